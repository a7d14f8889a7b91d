// What moving or erasing a survey point does to the elements that refer to it.

import { listSome } from "../../core/answers/names.ts";
import { groupBy, unique } from "../../core/collections.ts";
import { Refusal } from "../../core/refusal.ts";
import { placeOf } from "../../formats/landxml/coord-geom.ts";
import { ownerOf, type Reference, References } from "../../formats/landxml/references.ts";
import type { Node } from "../../formats/landxml/tree.ts";
import { distance, type Point } from "../../geometry/outline.ts";
import { areaOf } from "../../geometry/road/path.ts";
import { AGREES } from "../../geometry/road/segment.ts";
import { planOf } from "../../geometry/terrain/tin.ts";
import { type Alignment, type Parcel, samePlace } from "../../land/objects.ts";
import type { Draft } from "./draft.ts";

/** The references to these points, in the elements that the plan leaves. */
function usersOf(draft: Draft, ids: ReadonlySet<string>): Reference[] {
  if (ids.size === 0) return [];
  const { file, patch } = draft;
  const redrawn = new Set(draft.redrawnLines().flatMap(({ node }) => node.all("CoordGeom")));
  const stays = (node: Node | undefined): boolean =>
    !node || (!patch.isRemoved(node) && !redrawn.has(node) && stays(node.parent));
  return new References(file.root).all.flatMap((reference) => {
    const names = reference.target === "point" ? reference.names : [];
    const used = names.filter((name) => ids.has(file.points.idOf(name) ?? ""));
    return used.length > 0 && stays(reference.node) ? [{ ...reference, names: used }] : [];
  });
}

/** Refuses if anything that stays is drawn or measured through a point that goes. */
export function checkErasing(draft: Draft): void {
  const erased = draft.touched("cogo_point").flatMap(({ before }) => (draft.drops(before.id) ? before.id : []));
  const [user] = usersOf(draft, new Set(erased));
  if (!user) return;
  throw new Refusal(
    "invalid_input",
    `Point ${user.names[0]} cannot be erased: the file's ${ownerOf(user.node)} refers to it.`,
  );
}

const DIRECTIONS = { dir: undefined, dirStart: undefined, dirEnd: undefined };

/** The points of a line, curve or spiral in plan, as a model has them. */
function cornersOf(element: Node, { file }: Draft, model: Pick<Draft, "object"> | Draft["file"]): Point[] {
  const referred = (name: string) => {
    const point = model.object(file.points.idOf(name) ?? "");
    return point?.category === "cogo_point" ? point.at : undefined;
  };
  return element.children.flatMap((child) => {
    const place = ["Start", "End", "Center", "PI"].includes(child.name) && placeOf(child, referred);
    return place ? [planOf(place)] : [];
  });
}

/** Exporters disagree on what a direction means, so one that no longer holds is taken away. */
function restateElement(draft: Draft, element: Node): void {
  const before = cornersOf(element, draft, draft.file);
  const after = cornersOf(element, draft, draft);
  if (after.every((corner, at) => distance(corner, before[at] as Point) === 0)) return;
  const gaps = (corners: readonly Point[]): number[] => corners.flatMap((a) => corners.map((b) => distance(a, b)));
  const keepsShape = gaps(after).every((gap, at) => Math.abs(gap - (gaps(before)[at] as number)) < AGREES);
  if (!keepsShape && !element.name.endsWith("Line")) {
    throw new Refusal(
      "invalid_input",
      `That would pull apart a ${element.name} of the file's ${ownerOf(element.parent as Node)}, which is drawn through the point. Move all of its points together, or change only their elevations.`,
    );
  }
  const isStated = element.name === "Line" && element.get("length") !== undefined && after.length === 2;
  const length = isStated ? distance(after[0] as Point, after[1] as Point) : undefined;
  draft.patch.set(element, { ...DIRECTIONS, ...(!keepsShape && { length }) });
}

const lengthOf = ({ segments }: Alignment): number => segments.reduce((sum, { length }) => sum + length, 0);
const parcelArea = ({ paths }: Parcel): number => Math.abs(paths.reduce((sum, path) => sum + areaOf(path), 0));

/** The figures that reshaped objects state of themselves. */
function restateObjects(draft: Draft): void {
  const { patch } = draft;
  for (const { before, after, node } of draft.edited("alignment")) {
    if (lengthOf(after) === lengthOf(before)) continue;
    patch.set(node, { length: lengthOf(after) });
    for (const element of node.all("CoordGeom").flatMap(({ children }) => children))
      patch.set(element, { staStart: undefined });
  }
  for (const { before, after, node } of draft.edited("parcel")) {
    const stated = node.figure("area");
    // By proportion, since the file's areas may be in acres or hectares.
    const share = parcelArea(after) / parcelArea(before);
    if (stated !== undefined && share !== 1)
      patch.set(node, { area: Number.isFinite(share) ? stated * share : undefined });
  }
  for (const { node } of draft.edited("pipe")) patch.set(node, { length: undefined, slope: undefined });
}

/** Keeps what is drawn through moved points true to them. Gives a sentence for each user that is no object of the plan. */
export function followPoints(draft: Draft): string[] {
  const moved = draft
    .edited("cogo_point")
    .flatMap(({ before, after }) => (samePlace(before.at, after.at) ? [] : before.id));
  // An element with coordinates of its own stays where they say.
  const users = usersOf(draft, new Set(moved)).filter(({ node, attribute }) => !attribute || node.numbers.length < 2);
  if (users.length === 0) return [];
  const isGeometry = ({ node }: Reference): boolean => node.parent?.parent?.name === "CoordGeom";
  for (const element of unique(users.filter(isGeometry).map(({ node }) => node.parent as Node)))
    restateElement(draft, element);
  restateObjects(draft);
  const objects = new Set<Node | undefined>(
    draft.file.objects.ids.filter((id) => draft.puts(id)).map((id) => draft.nodeOf(id)),
  );
  const inPlan = (node: Node | undefined): boolean => !!node && (objects.has(node) || inPlan(node.parent));
  const others = groupBy(
    users.filter(({ node }) => !inPlan(node)),
    ({ node }) => ownerOf(node),
  );
  return Array.from(others, ([owner, references]) => {
    const points = listSome(unique(references.flatMap(({ names }) => names)), 5);
    return `The file's ${owner} refers to point ${points}, and so to its new place. Nothing that it states is recomputed.`;
  });
}
