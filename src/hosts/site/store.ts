import { CATEGORIES } from "../../civil/port.ts";
import { sectionsAt } from "../../civil/sections.ts";
import { feature, ownOf } from "../../formats/landxml/own.ts";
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
import { Tin } from "../../geometry/terrain/tin.ts";
import { volumesBetween } from "../../geometry/terrain/volumes.ts";
import type { Alignment, PipeNetwork, SampleLineGroup, Surface } from "../../land/objects.ts";
import type { Draft } from "./draft.ts";
import { mendReferences } from "./mend-references.ts";
import { checkErasing, followPoints } from "./point-users.ts";
import { markStale, storeDesigns } from "./store-designs.ts";
import { storePipeEdits } from "./store-pipe-edits.ts";
import { storePipes } from "./store-pipes.ts";
import { storePoints } from "./store-points.ts";
import { isWaiting } from "./waiting.ts";

const TITLED = CATEGORIES.filter((category) => category !== "cogo_point" && category !== "point_group");

/** A renamed object keeps its id, and so do its members, whose ids come from it. */
function storeTitles(draft: Draft): void {
  for (const { before, after, node } of TITLED.flatMap((category) => draft.edited(category))) {
    if (isWaiting(node)) continue;
    if (after.name !== before.name) draft.patch.set(node, { name: after.name });
    if (after.description !== before.description) draft.patch.set(node, { desc: after.description });
    draft.setOwn(node, draft.identity(after));
  }
  // Sections without a name are called after their alignment, and keep the name that they had.
  for (const { id, name, alignment } of draft.list("sample_line_group")) {
    const node = draft.nodeOf(id);
    const isCalledSo = draft.object(alignment)?.name === name;
    if (node && !node.get("name") && !isCalledSo) draft.patch.set(node, { name });
  }
}

function editSurface({ patch }: Draft, node: Node, before: Surface, after: Surface): void {
  const added = sourceMarkup({
    breaklines: after.lines?.breaklines.slice(before.lines?.breaklines.length) ?? [],
    boundaries: after.lines?.boundaries.slice(before.lines?.boundaries.length) ?? [],
  });
  const [source, old] = [node.child("SourceData"), node.child("Definition")];
  if (added.markup && source) patch.add(source, added);
  else if (added.markup) patch.add(node, block("SourceData", {}, added), "Definition", "Feature");
  const definition = after.tin !== before.tin && !after.followsPoints && after.tin && definitionMarkup(after.tin);
  if (definition && old) patch.replace(old, definition);
  else if (definition) patch.add(node, definition, "Feature");
}

/** The surfaces whose triangles the plan changes. */
const reshapedIn = (draft: Draft): Set<string> =>
  new Set(draft.edited("surface").flatMap(({ before, after }) => (after.tin === before.tin ? [] : after.id)));

/** Those that the file has, and that must be worked out again. */
function staleVolumes(draft: Draft): Surface[] {
  const reshaped = reshapedIn(draft);
  return draft
    .list("surface")
    .filter(
      ({ id, between }) =>
        between && draft.nodeOf(id) && [between.base, between.comparison].some((side) => reshaped.has(side)),
    );
}

/** A volume surface is stored as its figures, which other programs read, so they follow every change to its two surfaces. */
async function storeVolumes(draft: Draft): Promise<Markup[]> {
  const fresh: Markup[] = [];
  for (const volume of [...staleVolumes(draft), ...draft.fresh("surface")]) {
    const base = draft.object<"surface">(volume.between?.base);
    const comparison = draft.object<"surface">(volume.between?.comparison);
    if (!base || !comparison) continue;
    const { cut, fill } = await volumesBetween(base.tin ?? Tin.EMPTY, comparison.tin ?? Tin.EMPTY);
    const factor = volumeFactor(draft.file.root);
    const figures = { volCut: cut * factor, volFill: fill * factor, volTotal: (fill - cut) * factor };
    const sides = { surfBase: base.name, surfCompare: comparison.name };
    const node = draft.nodeOf(volume.id);
    if (node) draft.patch.set(node, figures);
    else fresh.push(tag("SurfVolume", { ...titleOf(volume), ...sides, ...figures }, feature(draft.identity(volume))));
  }
  // One without a name is called after its two surfaces, and keeps that name when they lose theirs.
  for (const { id, name, between } of draft.list("surface")) {
    const node = between && (draft.puts(between.base) || draft.puts(between.comparison)) && draft.nodeOf(id);
    if (node && node.get("name") === undefined) draft.patch.set(node, { name });
  }
  return fresh.length > 0 ? [block("SurfVolumes", { surfVolCalcMethod: "composite" }, fresh)] : [];
}

async function storeSurfaces(draft: Draft): Promise<void> {
  for (const { before, after, node } of draft.edited("surface")) {
    if (!after.between) editSurface(draft, node, before, after);
    draft.setOwn(node, { data_clips: dataClipsOf(after) });
  }
  const fresh = draft
    .fresh("surface")
    .flatMap((surface) => (surface.between ? [] : surfaceMarkup(surface, draft.identity(surface))));
  draft.collect("Surfaces", [...fresh, ...(await storeVolumes(draft))], "SurfVolumes");
}

/** Our own groups in the file whose stored sections, which other programs read, would no longer be true. */
function staleSections(draft: Draft): SampleLineGroup[] {
  const rerouted = new Set(
    draft.edited("alignment").map(({ before, after }) => after.segments !== before.segments && after.id),
  );
  return draft.list("sample_line_group").filter(({ id, alignment, sources }) => {
    const node = draft.nodeOf(id);
    return node && ownOf(node).sources && (rerouted.has(alignment) || [id, ...sources].some((one) => draft.puts(one)));
  });
}

/** With its sections cut from the surfaces as the plan leaves them. */
function groupMarkup(draft: Draft, group: SampleLineGroup): Markup {
  const alignment = draft.object<"alignment">(group.alignment) as Alignment;
  const surfaces = group.sources.flatMap((id) => {
    const surface = draft.object<"surface">(id);
    return surface ? [{ ...surface, tin: surface.tin ?? Tin.EMPTY }] : [];
  });
  const cut = group.lines.map((line) => ({
    ...line,
    sections: sectionsAt(alignment, { ...line, sections: [] }, surfaces),
  }));
  return sampleLinesMarkup({ ...group, lines: cut, sources: group.sources.map(draft.real) }, draft.identity(group));
}

function storeRoads(draft: Draft): void {
  for (const group of staleSections(draft))
    draft.patch.replace(draft.nodeOf(group.id) as Node, groupMarkup(draft, group));
  const children = [
    ...draft
      .fresh("profile")
      .map((profile) => [profile.alignment, profileMarkup(profile, draft.identity(profile))] as const),
    ...draft.fresh("sample_line_group").map((group) => [group.alignment, groupMarkup(draft, group)] as const),
  ];
  for (const [alignment, markup] of children) {
    const node = draft.nodeOf(alignment);
    if (node) draft.patch.add(node, markup);
  }
  const childrenOf = (id: string): Markup[] =>
    children.flatMap(([alignment, markup]) => (alignment === id ? markup : []));
  draft.collect(
    "Alignments",
    draft
      .fresh("alignment")
      .map((alignment) => alignmentMarkup(alignment, childrenOf(alignment.id), draft.identity(alignment))),
  );
}

function storeFeatureLines(draft: Draft): void {
  for (const { after, node } of draft.redrawnLines()) {
    for (const [place, old] of node.all("CoordGeom").entries())
      draft.patch.replace(old, place === 0 ? pathsMarkup(after.paths) : lines([]));
  }
  draft.collect(
    "PlanFeatures",
    draft.fresh("feature_line").map((line) => featureLineMarkup(line, draft.identity(line))),
  );
}

/** The networks in the file whose ground the plan deletes, and does not make again. */
function ungrounded(draft: Draft): PipeNetwork[] {
  const remade = new Set(Object.values(draft.created));
  return draft
    .list("pipe_network")
    .filter(({ id, surface = "" }) => draft.nodeOf(id) && draft.drops(surface) && !remade.has(surface));
}

/** Objects of one name have their ids by their order, so those behind one that goes must carry theirs from now on. */
function keepIds(draft: Draft): void {
  const stemOf = (id: string): string => id.replace(/\.\d+$/, "");
  const { ids } = draft.file.objects;
  const stems = new Set(ids.map((id) => (draft.drops(id) ? stemOf(id) : undefined)));
  for (const id of ids)
    if (id !== stemOf(id) && stems.has(stemOf(id)) && !draft.drops(id) && !draft.puts(id))
      draft.setOwn(draft.nodeOf(id) as Node, { id });
}

/** Deletes what the plan deletes, and keeps the rest of the file true. Gives a sentence for each knock-on effect. */
export function storeKnockOns(draft: Draft): string[] {
  const { notes } = mendReferences(draft);
  checkErasing(draft);
  keepIds(draft);
  const networks = ungrounded(draft);
  for (const { id } of networks) {
    const node = draft.nodeOf(id) as Node;
    if (!isWaiting(node)) draft.setOwn(node, { surface: undefined });
  }
  const unlinked = draft.redrawnLines().filter(({ before }) => before.followsPoints);
  return [
    ...notes,
    ...followPoints(draft),
    ...markStale(draft),
    ...networks.map(({ name }) => `The pipe network ${name} is left with no ground surface.`),
    ...unlinked.map(({ after }) => `The feature line ${after.name} no longer follows its survey points.`),
    ...staleVolumes(draft).map(({ name }) => `The volume surface ${name} is worked out again.`),
    ...staleSections(draft).map(({ name }) => `The sections of ${name} are cut again.`),
  ];
}

/** The rest, once the knock-on effects are stored. */
export async function store(draft: Draft): Promise<void> {
  storeTitles(draft);
  storePoints(draft);
  await storeSurfaces(draft);
  storeRoads(draft);
  storeDesigns(draft);
  storeFeatureLines(draft);
  storePipeEdits(draft);
  await storePipes(draft);
}
