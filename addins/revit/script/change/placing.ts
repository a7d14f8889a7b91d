// Where an element is by Revit's own account. Joins and cuts change its shape, but never this.
import type { Vector } from "../../../../src/geometry/transform.ts";
import { FOOT } from "../../../../src/hosts/revit/port/units.ts";
import { as, type Db, type Document, type Element, elementAt, pointOf } from "../api.ts";
import { type BuiltIn, builtInOn } from "../parameters.ts";
import type { Site } from "./site.ts";

/** In m. */
export const SAME_PLACE = 0.002;

/** The parameter that holds an element's level, and those that may hold its height above it. */
export const FOOTINGS: readonly (readonly [level: BuiltIn, ...offsets: BuiltIn[]])[] = [
  ["WALL_BASE_CONSTRAINT", "WALL_BASE_OFFSET"],
  ["FAMILY_BASE_LEVEL_PARAM", "FAMILY_BASE_LEVEL_OFFSET_PARAM"],
  ["ROOF_BASE_LEVEL_PARAM", "ROOF_LEVEL_OFFSET_PARAM"],
  ["LEVEL_PARAM", "FLOOR_HEIGHTABOVELEVEL_PARAM", "CEILING_HEIGHTABOVELEVEL_PARAM"],
  ["FAMILY_LEVEL_PARAM", "INSTANCE_SILL_HEIGHT_PARAM", "INSTANCE_ELEVATION_PARAM"],
  ["RBS_START_LEVEL_PARAM"],
];

export const heightOf = (document: Document, level: Db<"ElementId">): number =>
  (as(elementAt(document, level), "Level")?.ProjectElevation ?? 0) * FOOT;

/** The location of a wall or a column says nothing of its height. */
function baseOf(document: Document, element: Element): number | undefined {
  for (const [level, offset] of FOOTINGS.slice(0, 2)) {
    const [own, above] = [builtInOn(element, level), builtInOn(element, offset as BuiltIn)];
    if (own && above) return heightOf(document, own.AsElementId()) + above.AsDouble() * FOOT;
  }
  return undefined;
}

/** The ends of its line, or its point. Undefined for what is drawn as an outline, and for a room, whose point wanders. */
export function anchorOf(document: Document, element: Element): Vector[] | undefined {
  const location = as(element, "SpatialElement") ? null : element.Location;
  const [curve, point] = [as(location, "LocationCurve")?.Curve, as(location, "LocationPoint")?.Point];
  const points = curve?.IsBound ? [0, 1].map((end) => curve.GetEndPoint(end)) : point && [point];
  const base = points && baseOf(document, element);
  return points?.map(pointOf).map(([x, y, z]) => [x, y, base ?? z]);
}

/** Has the read-back find an element here. A mirrored line may come back reversed. */
export function expectAt(site: Site, id: string, points: readonly Vector[]): void {
  site.anchors.set(site.real(id), points);
  const find = (): number[] => {
    const found = anchorOf(site.document, site.element(id)) ?? [];
    const gap = (end: Vector | undefined): number =>
      Math.hypot(...(points[0] ?? []).map((one, axis) => one - (end?.[axis] ?? 0)));
    return (gap(found.at(-1)) < gap(found[0]) ? found.toReversed() : found).flat();
  };
  site.check(id, "location", points.flat(), find, SAME_PLACE);
}
