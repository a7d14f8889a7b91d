import { descriptionAttribute } from "../../formats/landxml/point-block.ts";
import type { Node } from "../../formats/landxml/tree.ts";
import { block, coordinates, lines, pointsMarkup, referencesMarkup, titleOf } from "../../formats/landxml/write.ts";
import type { Markup } from "../../formats/xml/write.ts";
import { type CogoPoint, samePlace } from "../../land/objects.ts";
import type { Draft } from "./draft.ts";

/** With their places in groups. Gives the points that a later step makes again under the same number. */
function erasePoints(draft: Draft): CogoPoint[] {
  const { file, patch } = draft;
  const erased = draft.touched("cogo_point").filter(({ before }) => draft.drops(before.id));
  for (const { node } of erased) patch.remove(node);
  for (const node of erased.length > 0
    ? [...file.pointBlocks.keys()].flatMap((block) => block.within("CgPoint"))
    : []) {
    const label = node.get("pntRef");
    if (label && draft.drops(file.points.idOf(label) ?? "")) patch.remove(node);
  }
  return erased.flatMap(({ after }) => after ?? []);
}

/** A group may hold points and other groups itself, or give its members to the group that it lies in. */
const outlivesItsName = (group: Node): boolean =>
  group.parent?.name === "CgPoints" ||
  group.children.some(({ name, words }) => name === "CgPoints" || (name === "CgPoint" && words.length > 0));

const referencesTo = (draft: Draft, ids: readonly string[]): Markup[] =>
  referencesMarkup(ids.map((id) => draft.object<"cogo_point">(id)).filter((point) => point !== undefined));

export function storePoints(draft: Draft): void {
  const { patch, file } = draft;
  const remade = erasePoints(draft);
  for (const { before, after, node } of draft.edited("cogo_point")) {
    if (draft.drops(before.id)) continue;
    if (!samePlace(after.at, before.at)) patch.setText(node, coordinates(after.at));
    if (after.description !== before.description)
      patch.set(node, { code: undefined, desc: undefined, [descriptionAttribute(node)]: after.description });
  }
  const fresh = pointsMarkup(draft.fresh("cogo_point").concat(remade));
  const loose = file.root.all("CgPoints").findLast((one) => !one.get("name"));
  if (fresh.length > 0)
    patch.add(
      loose ?? file.root,
      loose ? lines(fresh) : block("CgPoints", {}, fresh),
      ...(loose ? ["CgPoints", "Feature"] : []),
    );
  for (const group of draft.fresh("point_group"))
    patch.add(file.root, block("CgPoints", titleOf(group), referencesTo(draft, group.points)));
  for (const { before, after, node } of draft.touched("point_group")) {
    const had = new Set(before.points.filter((id) => !draft.drops(id)));
    const references = referencesTo(draft, after?.points.filter((id) => !had.has(id)) ?? []);
    if (references.length > 0) patch.add(node, lines(references), "CgPoints", "Feature");
    else if (!after && outlivesItsName(node)) patch.set(node, { name: undefined });
    else if (!after) patch.remove(node);
  }
}
