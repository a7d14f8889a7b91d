import { Refusal } from "../../core/refusal.ts";
import { descriptionAttribute } from "../../formats/landxml/read-points.ts";
import { pointBlocksOf, pointElements, type Reading } from "../../formats/landxml/reading.ts";
import type { Node } from "../../formats/landxml/tree.ts";
import { block, coordinates, lines, pointMarkup, referenceMarkup, titleOf } from "../../formats/landxml/write.ts";
import { samePlace } from "../../geometry/site.ts";
import type { Draft } from "./draft.ts";

/** Refuses if anything that stays is drawn or measured through a point that goes. */
export function checkErasing(file: Reading, dropped: ReadonlySet<string>): void {
  const gone = new Set([...file.entries].flatMap(([id, { where }]) => (dropped.has(id) ? where : [])));
  const visit = (node: Node): void => {
    if (gone.has(node) || node.name === "CgPoints" || node.name === "Definition") return;
    const labels = node.name === "Chain" ? node.words : [node.get("pntRef")];
    const label = labels.find((one) => one !== undefined && dropped.has(file.points.idOf(one) ?? ""));
    if (label !== undefined) {
      let owner = node;
      while (owner.parent?.parent && !owner.get("name")) owner = owner.parent;
      throw new Refusal(
        "invalid_input",
        `Point ${label} cannot be erased: the file's ${owner.name} "${owner.get("name") ?? ""}" refers to it.`,
      );
    }
    node.children.forEach(visit);
  };
  visit(file.root);
}

/** With their places in groups. */
function erasePoints(draft: Draft): void {
  const [{ file, patch }, nodes] = [draft, draft.deleted("cogo_point")];
  for (const node of nodes) patch.remove(node);
  for (const node of nodes.length > 0 ? pointElements(pointBlocksOf(file)) : []) {
    const label = node.get("pntRef");
    const id = label && file.points.idOf(label);
    if (id && !draft.object(id)) patch.remove(node);
  }
}

export function storePoints(draft: Draft): void {
  const { patch, file } = draft;
  erasePoints(draft);
  for (const { before, after, node } of draft.touched("cogo_point")) {
    if (!before || !after || !node) continue;
    if (!samePlace(after.at, before.at)) patch.setText(node, coordinates(after.at));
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
    const references = joining.map(referenceMarkup);
    if (after && !node) patch.add(file.root, block("CgPoints", titleOf(after), references));
    else if (node && references.length > 0) patch.add(node, lines(references), "CgPoints", "Feature");
    // A group may hold its points itself, and they outlive it.
    else if (node && !after && node.within("CgPoint").some((one) => one.words.length > 0))
      patch.set(node, { name: undefined });
    else if (node && !after) patch.remove(node);
  }
}
