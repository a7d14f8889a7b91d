import { distance, type Point } from "../../geometry/outline.ts";
import { type Pvi, pvisOf } from "../../geometry/road/grade-line.ts";
import { AGREES } from "../../geometry/road/segment.ts";
import type { Equation } from "../../geometry/road/stations.ts";
import { planOf } from "../../geometry/terrain/tin.ts";
import type { SampleLine, StoredSection } from "../../land/objects.ts";
import { type Contents, problemOf } from "./contents.ts";
import { figureOf } from "./coord-geom.ts";
import { ownOf } from "./own.ts";
import type { Node } from "./tree.ts";

function pairsOf({ numbers }: Node): Point[] {
  const pairs = Array.from(
    { length: numbers.length >> 1 },
    (_, pair) => numbers.slice(pair * 2, pair * 2 + 2) as [number, number],
  );
  return pairs.filter(([a, b]) => Number.isFinite(a + b));
}

function equationsOf(node: Node): Equation[] {
  const equations = node.all("StaEquation").flatMap((one) => {
    const [at, ahead] = [one.figure("staInternal"), one.figure("staAhead")];
    return at === undefined || ahead === undefined
      ? []
      : [{ at, ahead, decreasing: one.get("staIncrement") === "decreasing" }];
  });
  return equations.sort((a, b) => a.at - b.at);
}

function designOf(node: Node): Pvi[] {
  return node.children.flatMap((child): Pvi[] => {
    const [[station, elevation] = []] = child.name === "Feature" ? [] : pairsOf(child);
    if (station === undefined || elevation === undefined) return [];
    const half = (child.figure("length") ?? 0) / 2;
    if (child.name === "CircCurve") return [{ station, elevation, radius: Math.abs(child.figure("radius") ?? 0) }];
    if (child.name === "PVI") return [{ station, elevation }];
    return [{ station, elevation, parabola: [child.figure("lengthIn") ?? half, child.figure("lengthOut") ?? half] }];
  });
}

/** By the schema a design's elevations are real ones. Civil 3D counts them from the profile, with the crown at 0. */
function countsFromProfile({ root }: Contents, group: Node): boolean {
  if (/civil 3d/i.test(root.child("Application")?.get("name") ?? "")) return true;
  const points = (line: Node): Point[] => line.all("DesignCrossSectSurf", "CrossSectPnt").flatMap(pairsOf);
  const designed = group
    .all("CrossSect")
    .map(points)
    .filter(({ length }) => length > 0);
  return designed.every((line) => line.some(([offset, elevation]) => offset === 0 && elevation === 0));
}

/** Civil 3D calls a section `Group - Sample line - Surface(12)`. */
function sourceIn(name: string, line: Node): string | undefined {
  const [, rest] = name.split(` - ${line.get("name")} - `);
  return (rest ?? /^.+? - -?\d+\+[\d.]+ - (.+)$/.exec(name)?.[1])?.replace(/\(\d+\)$/, "");
}

function sampleLineOf(node: Node, relative: boolean): SampleLine {
  const sections = node.children.flatMap((child): StoredSection[] => {
    const name = child.get("name") ?? "";
    if (child.name === "CrossSectSurf")
      return [{ name, source: sourceIn(name, node), runs: child.all("PntList2D").map(pairsOf) }];
    return child.name === "DesignCrossSectSurf"
      ? [{ name, runs: [child.all("CrossSectPnt").flatMap(pairsOf)], relative }]
      : [];
  });
  const offsets = sections.flatMap(({ runs }) => runs.flat().map(([offset]) => offset));
  return { station: node.figure("sta") ?? 0, left: -Math.min(0, ...offsets), right: Math.max(0, ...offsets), sections };
}

function readSampleLines(contents: Contents, node: Node, alignment: { id: string; name: string }): void {
  const own = ownOf(node);
  // The sections of our own groups are written for other programs. Here they are cut afresh.
  const widths = own.left !== undefined && { left: Number(own.left), right: Number(own.right), sections: [] };
  const relative = countsFromProfile(contents, node);
  const lines = node.all("CrossSect").map((line) => ({ ...sampleLineOf(line, relative), ...widths }));
  contents.add(node, {
    ...contents.named("sample_line_group", node, alignment.id, node.get("name") || alignment.name),
    alignment: alignment.id,
    lines: lines.sort((a, b) => a.station - b.station),
    sources: own.sources?.split(" ").filter((id) => contents.objects.has(id)) ?? [],
  });
}

function readAlignment(contents: Contents, node: Node): void {
  const named = contents.named("alignment", node);
  const { stretches, faults } = figureOf(node, contents.referredBy(named.id));
  const length = stretches.reduce((sum, { segment }) => sum + segment.length, 0);
  const gap = stretches.reduce(
    (widest, { start }, place) => Math.max(widest, distance(planOf(start), planOf(stretches[place - 1]?.end ?? start))),
    0,
  );
  const stated = node.figure("length");
  const problem = problemOf(
    ...faults,
    gap > AGREES && `its elements are up to ${gap.toFixed(3)} apart`,
    stated !== undefined &&
      Math.abs(stated - length) > AGREES &&
      `its length is stated as ${stated}, but its elements sum to ${length.toFixed(3)}`,
  );
  const alignment = contents.add(node, {
    ...named,
    start: node.figure("staStart") ?? 0,
    segments: stretches.map(({ segment }) => segment),
    equations: equationsOf(node),
    problem,
    unusable: faults.length > 0 ? `${problem}.` : undefined,
    extra: { stated_length: stated ?? null },
  });
  for (const child of node.all("Profile").flatMap(({ children }) => children)) {
    if (child.name !== "ProfAlign" && child.name !== "ProfSurf") continue;
    const [type, pvis] =
      child.name === "ProfAlign"
        ? (["design", designOf(child)] as const)
        : (["ground", pvisOf(child.all("PntList2D").map(pairsOf))] as const);
    const sorted = pvis.sort((a, b) => a.station - b.station);
    contents.add(child, {
      ...contents.named("profile", child, alignment.id),
      alignment: alignment.id,
      type,
      pvis: sorted,
    });
  }
  for (const group of node.all("CrossSects")) readSampleLines(contents, group, alignment);
}

export function readRoads(contents: Contents): void {
  for (const node of contents.root.all("Alignments", "Alignment")) readAlignment(contents, node);
}
