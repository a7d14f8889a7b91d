// Long sections of a gravity network: a page for each run of pipes, the longest first.

import { parseFigure } from "../../core/answers/units.ts";
import { groupBy } from "../../core/collections.ts";
import { Refusal } from "../../core/refusal.ts";
import type { Point } from "../../geometry/outline.ts";
import { lengthOf, straightened } from "../../geometry/road/path.ts";
import { groundAlong } from "../../geometry/terrain/along.ts";
import { planOf } from "../../geometry/terrain/tin.ts";
import type { ReadonlyById } from "../../land/by-id.ts";
import type { Pipe, Structure } from "../../land/objects.ts";
import { FAINT, INK, type Mark, onLayer, polygon, WHITE } from "../../render/marks.ts";
import { slopeOf } from "../fields.ts";
import type { Terrain } from "../operations/earthworks.ts";
import { isFeet } from "../operations/earthworks.ts";
import type { SiteViewRequest } from "../operations/view.ts";
import type { PlannedSite } from "../planned-site.ts";
import { terrainsOf } from "../sections.ts";
import { SAG } from "../sources.ts";
import { doubtsOf, figureText } from "../wording.ts";
import { boxOfTraces, type Chart, charted } from "./chart.ts";
import { bound, label, type Page } from "./page.ts";

const WATER = "#0057b8";

/** Every pipe is in one run. A branch ends where it joins a longer run. */
function runsOf(pipes: readonly Pipe[]): Pipe[][] {
  const outlets = groupBy(pipes, ({ from }) => from);
  const left = new Set(pipes);
  const downFrom = (first: Pipe): Pipe[] => {
    const run = new Set([first]);
    for (const { to } of run) {
      const next = to === undefined ? undefined : outlets.get(to)?.find((pipe) => left.has(pipe) && !run.has(pipe));
      if (next) run.add(next);
    }
    return [...run];
  };
  const lengthAlong = (run: readonly Pipe[]): number => run.reduce((sum, { path }) => sum + lengthOf(path), 0);
  const ends = new Set(pipes.map(({ to }) => to));
  const heads = pipes
    .filter(({ from }) => from === undefined || !ends.has(from))
    .map((pipe) => ({ pipe, length: lengthAlong(downFrom(pipe)) }))
    .sort((a, b) => b.length - a.length);
  return [...heads.map(({ pipe }) => pipe), ...pipes].flatMap((first) => {
    const run = left.has(first) ? downFrom(first) : [];
    for (const pipe of run) left.delete(pipe);
    return run.length > 0 ? [run] : [];
  });
}

interface Laid {
  readonly pipe: Pipe;
  /** The distances along the run, and the inverts, of its two ends. */
  readonly from: Point;
  readonly to: Point;
}

function laidOut(run: readonly Pipe[]): Laid[] {
  let along = 0;
  return run.map((pipe) => {
    const { points } = pipe.path;
    const from: Point = [along, points[0]?.[2] ?? NaN];
    along += lengthOf(pipe.path);
    return { pipe, from, to: [along, points.at(-1)?.[2] ?? NaN] };
  });
}

function pipeMarks({ pipe, from, to }: Laid, chart: Chart, unit: string): Mark[] {
  const bore = pipe.diameter ?? 0;
  const corners = [from, to, [to[0], to[1] + bore], [from[0], from[1] + bore]] as Point[];
  const [[left, y1], [right, y2]] = [chart.dotOf(from), chart.dotOf(to)];
  const small = isFeet({ unit }) ? "in" : "mm";
  const size = `${figureText(Math.round((parseFigure(`${bore} ${unit}`, small) ?? 0) * 10) / 10)} ${small}`;
  const middle: Point = [(left + right) / 2, (y1 + y2) / 2 + 34];
  const lettering = { anchor: "middle", fill: WATER } as const;
  const words = [
    label(`${pipe.name.slice(0, 24)}, ${size}`, middle, 11, lettering),
    label(
      `${(to[0] - from[0]).toFixed(2)} at ${(slopeOf(pipe) * 100).toFixed(2)} %`,
      [middle[0], middle[1] + 13],
      11,
      lettering,
    ),
    label(from[1].toFixed(3), [left + 6, y1 + 14], 10, { fill: FAINT }),
    label(to[1].toFixed(3), [right - 6, y2 + 14], 10, { fill: FAINT, anchor: "end" }),
  ];
  return [
    polygon([corners.map(chart.dotOf)], { stroke: WATER, fill: "#d1e5f0", layer: "C-STRM-PIPE" }),
    ...(right - left > 100 ? onLayer("C-ANNO-TEXT", words) : []),
  ];
}

/** `invert` is its place along the run, and how low it is drawn if its floor is not known. */
function structureMarks({ name, rim, sump }: Structure, [along, invert]: Point, chart: Chart): Mark[] {
  const [x, top] = chart.dotOf([along, rim ?? invert]);
  const [, floor] = chart.dotOf([along, sump ?? invert]);
  const corners: Point[] = [
    [x - 3, top],
    [x + 3, top],
    [x + 3, floor],
    [x - 3, floor],
  ];
  const lettering = { anchor: "middle", layer: "C-ANNO-TEXT" } as const;
  return [
    polygon([corners], { stroke: INK, fill: WHITE, layer: "C-STRM-STRC" }),
    label(name.slice(0, 16), [x, top - 20], 11, lettering),
    ...(rim === undefined ? [] : [label(rim.toFixed(3), [x, top - 7], 10, { ...lettering, fill: FAINT })]),
  ];
}

function pageOf(
  run: readonly Pipe[],
  structures: ReadonlyById<Structure>,
  surfaces: readonly Terrain[],
  unit: string,
): Page {
  const laid = laidOut(run);
  const ends = [[run[0]?.from, laid[0]?.from], ...laid.map(({ pipe, to }) => [pipe.to, to])] as [
    string | undefined,
    Point,
  ][];
  const stops = ends.flatMap(([id = "", at]) =>
    structures.has(id) ? { structure: structures.get(id) as Structure, at } : [],
  );
  const grounds = surfaces.map(({ name, tin }) => ({
    name,
    runs: laid.flatMap(({ pipe, from }) =>
      groundAlong(tin, straightened(pipe.path, SAG).map(planOf)).map((part) =>
        part.map(([at, z]): Point => [from[0] + at, z]),
      ),
    ),
  }));
  const traces = grounds.filter(({ runs }) => runs.length > 0);
  const levels = stops.flatMap(({ structure: { rim, sump }, at }) =>
    [rim, sump].map((z): Point => [at[0], z ?? at[1]]),
  );
  const [first, last] = [ends[0], ends.at(-1)].map((end) => structures.get(end?.[0] ?? "")?.name ?? "its end");
  const draw = (chart: Chart): ReturnType<Page["draw"]> => {
    const grid = chart.roundGrid();
    return {
      marks: [
        ...grid.lines,
        ...chart.lines(),
        ...laid.flatMap((one) => pipeMarks(one, chart, unit)),
        ...stops.flatMap(({ structure, at }) => structureMarks(structure, at, chart)),
      ],
      around: grid.labels,
      key: [...chart.key(unit, "Distance"), { label: "Pipes, with their inverts", color: WATER, line: true }],
      facts: { vertical_exaggeration: chart.exaggeration, pipes: run.map(({ name }) => name) },
      notes: doubtsOf(...surfaces, ...run),
    };
  };
  const shown = boxOfTraces([...traces, { name: "", runs: [levels, ...laid.map(({ from, to }) => [from, to])] }]);
  return charted(`Long section from ${first} to ${last}`, traces, draw, undefined, shown);
}

export async function longSections(request: SiteViewRequest, site: PlannedSite): Promise<Page> {
  const network = request.network === undefined ? undefined : await site.find("pipe_network", request.network);
  const pipes = (await site.list("pipe")).filter((pipe) => !network || pipe.network === network.id);
  const placed = pipes.filter(({ path }) => path.points.length > 1 && path.points.flat().every(Number.isFinite));
  if (placed.length === 0) throw new Refusal("not_found", "There is no pipe with a place and inverts to draw.");
  const [structures, surfaces] = [await site.byId("structure"), await terrainsOf(site, request.surfaces)];
  const first = bound(runsOf(placed).map((run) => pageOf(run, structures, surfaces, site.unit)));
  const missing = pipes.length - placed.length;
  const note = missing > 0 && `Pipes with no place or no invert are not drawn: ${missing}.`;
  const draw: Page["draw"] = (area) => {
    const drawing = first.draw(area);
    return { ...drawing, notes: [...drawing.notes, note] };
  };
  return { ...first, draw };
}
