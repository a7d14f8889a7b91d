// Writes what a plan leaves different into the file's own elements. What Plumbline does not model stays as it was.
import { Refusal } from "../../core/refusal.ts";
import { feature } from "../../formats/landxml/own.ts";
import { descriptionAttribute } from "../../formats/landxml/read-points.ts";
import type { Node } from "../../formats/landxml/tree.ts";
import { volumeFactor } from "../../formats/landxml/units.ts";
import {
  alignmentMarkup,
  block,
  coordinates,
  dataClipsOf,
  definitionMarkup,
  featureLineMarkup,
  labelOf,
  lines,
  pathsMarkup,
  pointMarkup,
  profileMarkup,
  sampleLinesMarkup,
  sourceMarkup,
  surfaceMarkup,
  titleOf,
} from "../../formats/landxml/write.ts";
import { type Markup, tag } from "../../formats/xml/write.ts";
import type { CogoPoint, Surface } from "../../geometry/site.ts";
import { Tin } from "../../geometry/terrain/tin.ts";
import { volumesBetween } from "../../geometry/terrain/volumes.ts";
import type { Draft } from "./draft.ts";
import { storePipes } from "./store-pipes.ts";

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

/** Takes erased points out of their groups, and refuses if anything else is drawn or measured through them. */
function erasePoints(draft: Draft): void {
  const { file, patch } = draft;
  const nodes = draft.touched("cogo_point").flatMap(({ after, node }) => (node && !after ? node : []));
  const labels = new Set(nodes.map((node) => node.get("name")));
  const visit = (node: Node): void => {
    if (patch.isRemoved(node)) return;
    const label = (node.name === "Chain" ? node.words : [node.get("pntRef")]).find(
      (one) => one !== undefined && labels.has(one),
    );
    if (label !== undefined && node.name === "CgPoint") patch.remove(node);
    else if (label !== undefined) {
      let owner = node;
      while (owner.parent?.parent && !owner.get("name")) owner = owner.parent;
      throw new Refusal(
        "invalid_input",
        `Point ${label} cannot be erased: the file's ${owner.name} "${owner.get("name") ?? ""}" refers to it.`,
      );
    }
    node.children.forEach(visit);
  };
  for (const node of nodes) patch.remove(node);
  if (nodes.length > 0) visit(file.root);
}

function storePoints(draft: Draft): void {
  const { patch, file } = draft;
  const points = draft.touched("cogo_point");
  for (const { before, after, node } of points) {
    if (!before || !after || !node) continue;
    if (String(after.at) !== String(before.at)) patch.setText(node, coordinates(after.at));
    if (after.description !== before.description)
      patch.set(node, { code: undefined, desc: undefined, [descriptionAttribute(node)]: after.description });
  }
  const fresh = draft.fresh("cogo_point").map(pointMarkup);
  const loose = file.root.all("CgPoints").findLast((one) => !one.get("name"));
  if (fresh.length > 0)
    patch.add(
      loose ?? file.root,
      loose ? lines(fresh) : block("CgPoints", {}, fresh),
      ...(loose ? ["CgPoints", "Feature"] : []),
    );
  for (const { before, after, node } of draft.touched("point_group")) {
    const had = new Set(before?.points);
    const joining = (after?.points ?? []).flatMap((id) => (had.has(id) ? [] : (draft.object<"cogo_point">(id) ?? [])));
    const references = joining.map((point: CogoPoint) => tag("CgPoint", { pntRef: labelOf(point) }));
    if (after && !node) patch.add(file.root, block("CgPoints", titleOf(after), references));
    else if (node && references.length > 0) patch.add(node, lines(references), "CgPoints", "Feature");
    // A group may hold its points itself, and they outlive it.
    else if (node && !after && node.within("CgPoint").some((one) => one.words.length > 0))
      patch.set(node, { name: undefined });
    else if (node && !after) patch.remove(node);
  }
}

/** A plan runs this too, since it can refuse. */
export function storeDeletions(draft: Draft): void {
  draft.removeDeleted(
    "surface",
    "alignment",
    "profile",
    "sample_line_group",
    "feature_line",
    "parcel",
    "pipe_network",
    "structure",
    "pipe",
  );
  erasePoints(draft);
}

export async function store(draft: Draft): Promise<void> {
  storeDeletions(draft);
  storePoints(draft);
  await storeSurfaces(draft);
  storeRoads(draft);
  storeFeatureLines(draft);
  storePipes(draft);
}
