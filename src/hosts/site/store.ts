import { CATEGORIES } from "../../civil/port.ts";
import { feature } from "../../formats/landxml/own.ts";
import type { Node } from "../../formats/landxml/tree.ts";
import { volumeFactor } from "../../formats/landxml/units.ts";
import {
  alignmentMarkup,
  block,
  dataClipsOf,
  definitionMarkup,
  featureLineMarkup,
  lines,
  pathsMarkup,
  profileMarkup,
  sampleLinesMarkup,
  sourceMarkup,
  surfaceMarkup,
  titleOf,
} from "../../formats/landxml/write.ts";
import { type Markup, tag } from "../../formats/xml/write.ts";
import type { Surface } from "../../geometry/site.ts";
import { Tin } from "../../geometry/terrain/tin.ts";
import { volumesBetween } from "../../geometry/terrain/volumes.ts";
import type { Draft } from "./draft.ts";
import { storePipes } from "./store-pipes.ts";
import { storePoints } from "./store-points.ts";

function editSurface({ patch }: Draft, node: Node, before: Surface, after: Surface): void {
  const added = sourceMarkup({
    breaklines: after.lines?.breaklines.slice(before.lines?.breaklines.length) ?? [],
    boundaries: after.lines?.boundaries.slice(before.lines?.boundaries.length) ?? [],
  });
  const [source, old] = [node.child("SourceData"), node.child("Definition")];
  if (added.markup && source) patch.add(source, added);
  else if (added.markup) patch.add(node, block("SourceData", {}, added), "Definition", "Feature");
  const definition = after.tin !== before.tin && after.tin && definitionMarkup(after.tin);
  if (definition && old) patch.replace(old, definition);
  else if (definition) patch.add(node, definition, "Feature");
}

/** A volume surface is stored as its figures, which other programs read, so they follow every change to its two surfaces. */
async function storeVolumes(draft: Draft): Promise<Markup[]> {
  const touched = new Set(draft.touched("surface").map(({ after }) => after?.id));
  const fresh: Markup[] = [];
  for (const volume of draft.list("surface")) {
    const [base, comparison] = [
      draft.object<"surface">(volume.between?.base),
      draft.object<"surface">(volume.between?.comparison),
    ];
    const node = draft.nodeOf(volume.id);
    if (!base || !comparison || (node && !touched.has(base.id) && !touched.has(comparison.id))) continue;
    const { cut, fill } = await volumesBetween(base.tin ?? Tin.EMPTY, comparison.tin ?? Tin.EMPTY);
    const factor = volumeFactor(draft.file.root);
    const figures = {
      surfBase: base.name,
      surfCompare: comparison.name,
      volCut: cut * factor,
      volFill: fill * factor,
      volTotal: (fill - cut) * factor,
    };
    if (node) draft.patch.set(node, { name: volume.name, ...figures });
    else fresh.push(tag("SurfVolume", { ...titleOf(volume), ...figures }, feature(draft.identity(volume))));
  }
  return fresh.length > 0 ? [block("SurfVolumes", { surfVolCalcMethod: "composite" }, fresh)] : [];
}

async function storeSurfaces(draft: Draft): Promise<void> {
  for (const { before, after, node } of draft.touched("surface")) {
    if (!before || !after || !node) continue;
    if (after.name !== before.name) draft.patch.set(node, { name: after.name });
    if (!after.between) editSurface(draft, node, before, after);
    draft.setOwn(node, { ...draft.identity(after), data_clips: dataClipsOf(after) });
  }
  const fresh = draft
    .fresh("surface")
    .flatMap((surface) => (surface.between ? [] : surfaceMarkup(surface, draft.identity(surface))));
  draft.collect("Surfaces", [...fresh, ...(await storeVolumes(draft))], "SurfVolumes");
}

function storeRoads(draft: Draft): void {
  const children = [
    ...draft.fresh("profile").map((profile) => [profile.alignment, profileMarkup(profile)] as const),
    ...draft
      .fresh("sample_line_group")
      .map(
        (group) => [group.alignment, sampleLinesMarkup({ ...group, sources: group.sources.map(draft.real) })] as const,
      ),
  ];
  for (const [alignment, markup] of children) {
    const node = draft.nodeOf(alignment);
    if (node) draft.patch.add(node, markup);
  }
  const childrenOf = (id: string): Markup[] =>
    children.flatMap(([alignment, markup]) => (alignment === id ? markup : []));
  draft.collect(
    "Alignments",
    draft.fresh("alignment").map((alignment) => alignmentMarkup(alignment, childrenOf(alignment.id))),
  );
}

function storeFeatureLines(draft: Draft): void {
  for (const { before, after, node } of draft.touched("feature_line")) {
    if (!before || !after || !node) continue;
    if (after.name !== before.name) draft.patch.set(node, { name: after.name });
    if (after.paths !== before.paths) {
      for (const [place, old] of node.all("CoordGeom").entries())
        draft.patch.replace(old, place === 0 ? pathsMarkup(after.paths) : lines([]));
    }
    draft.setOwn(node, draft.identity(after));
  }
  draft.collect(
    "PlanFeatures",
    draft.fresh("feature_line").map((line) => featureLineMarkup(line, draft.identity(line))),
  );
}

export async function store(draft: Draft): Promise<void> {
  draft.remove(CATEGORIES.flatMap((category) => (category.includes("point") ? [] : draft.deleted(category))));
  storePoints(draft);
  await storeSurfaces(draft);
  storeRoads(draft);
  storeFeatureLines(draft);
  await storePipes(draft);
}
