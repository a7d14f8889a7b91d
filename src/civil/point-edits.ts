// Changes to survey points that exist, with what follows from them.

import { count, listSome } from "../core/answers/names.ts";
import { tally } from "../core/collections.ts";
import type { Step } from "../core/registry/operation.ts";
import { type Change, type Facts, sameValue } from "../core/write/change.ts";
import type { Tin } from "../geometry/terrain/tin.ts";
import type { Vector } from "../geometry/transform.ts";
import { type Category, type CogoPoint, type SiteObject, samePlace } from "../land/objects.ts";
import { ALL_POINTS, resultOf } from "./changes.ts";
import { checksumOf, factsOf } from "./fields.ts";
import { categoryInWords, type PlannedSite } from "./planned-site.ts";
import { changeOf } from "./planning.ts";
import { labelOf } from "./points.ts";

export interface PointChange {
  readonly before: CogoPoint;
  readonly after: CogoPoint;
}

/** What shows the shape of each object that can be drawn through points. */
const SHAPE_FIELDS: Partial<Record<Category, readonly string[]>> = {
  feature_line: ["length", "min_elevation", "max_elevation"],
  parcel: ["length", "area"],
  alignment: ["length", "start", "end"],
  structure: ["x", "y"],
  pipe: ["length", "slope_pct"],
  surface: ["area", "bounds", "mean_elevation"],
};

/** The parts of an object that its points decide. */
function shapeOf(object: SiteObject): object {
  if ("paths" in object) return { paths: object.paths };
  if (object.category === "alignment") return { segments: object.segments, unusable: object.unusable };
  if (object.category === "structure") return { at: object.at };
  if (object.category === "surface") return { tin: object.tin };
  return object.category === "pipe" ? { path: object.path } : {};
}

async function reshapings(site: PlannedSite, moved: readonly PointChange[]): Promise<Change[]> {
  if (!site.port.drawnThrough || !moved.some(({ before }) => before.isUsed)) return [];
  const used = (await site.list("cogo_point")).filter(({ isUsed }) => isUsed);
  const places = (points: readonly CogoPoint[]) => new Map<string, Vector>(points.map(({ id, at }) => [id, at]));
  const shapes = new Map(site.port.drawnThrough(places(used)).map((one) => [one.id, JSON.stringify(shapeOf(one))]));
  const changes: Change[] = [];
  for (const drawn of site.port.drawnThrough(places([...used, ...moved.map(({ after }) => after)]))) {
    const before = (await site.byId(drawn.category)).get(drawn.id);
    // An earlier step may have deleted it, or given it a shape of its own.
    if (!before?.followsPoints || JSON.stringify(shapeOf(drawn)) === shapes.get(drawn.id)) continue;
    const after = { ...before, ...shapeOf(drawn) };
    const fields = [...(SHAPE_FIELDS[drawn.category] ?? [])];
    const [was, is] = await Promise.all([before, after].map((one) => factsOf(one, fields, site)));
    if ("paths" in after && sameValue(Object.values(was ?? {}), Object.values(is ?? {}))) fields.push("vertices");
    changes.push(await changeOf(site, { kind: "follow_points", intent: {}, before, after, fields }));
  }
  return changes;
}

/** In drawing units: a vertex this near to a point was made from it, though a file may have rounded it. */
const SAME_SPOT = 1e-3;

const hasVertexAt = (tin: Tin, [x, y]: Vector): boolean =>
  tin.near(x - SAME_SPOT, y - SAME_SPOT, x + SAME_SPOT, y + SAME_SPOT).some((triangle) =>
    [0, 1, 2].some((corner) => {
      const [east, north] = tin.pointAt(tin.triangles[triangle * 3 + corner] as number);
      return Math.hypot(east - x, north - y) <= SAME_SPOT;
    }),
  );

/** A sentence for each surface that was built through any of these points, which move or go. */
export async function surfacesUsing(site: PlannedSite, points: readonly CogoPoint[]): Promise<string[]> {
  const notes: string[] = [];
  for (const surface of points.length > 0 ? await site.list("surface") : []) {
    if (surface.between || surface.opaque || surface.followsPoints) continue;
    const tin = await site.tinOf(surface);
    const labels = points.filter(({ at }) => hasVertexAt(tin, at)).map(labelOf);
    if (labels.length === 0) continue;
    notes.push(
      `The surface ${surface.name} still uses ${count(labels.length, "point")} (${listSome(labels, 5)}): this step leaves its vertices as they are.`,
    );
  }
  return notes;
}

/** Points that an earlier step creates are read back by the count and checksum of all, which later steps alter. */
export async function restatedPoints(
  site: PlannedSite,
  edited: readonly CogoPoint[],
  erased: readonly CogoPoint[],
): Promise<Record<string, Facts>> {
  if (site.expectedOf(ALL_POINTS).length === 0) return {};
  const points = new Map((await site.list("cogo_point")).map((point) => [point.id, point]));
  for (const point of edited) points.set(point.id, point);
  for (const { id } of erased) points.delete(id);
  return { [ALL_POINTS]: { points: points.size, checksum: checksumOf([...points.values()]) } };
}

/** `summary` says what is done to the points, and is given back with what that reshapes. */
export async function editPoints(
  site: PlannedSite,
  summary: string,
  edits: readonly PointChange[],
): Promise<Step & Required<Pick<Step, "warnings">>> {
  const changes: Change[] = [];
  const restates = await restatedPoints(
    site,
    edits.map(({ after }) => after),
    [],
  );
  for (const { before, after } of edits) {
    // A file's full description explains the old one, and goes with it.
    const losesFull = !site.port.computes && before.extra?.full_description && after.description !== before.description;
    const fields = ["x", "y", "z", "description", ...(losesFull ? ["full_description"] : [])];
    const edited = losesFull ? { ...after, extra: {} } : after;
    const change = await changeOf(site, { kind: "set_point", intent: {}, before, after: edited, fields });
    changes.push(Object.assign(change, { restates }));
  }
  const moved = edits.filter(({ before, after }) => !samePlace(before.at, after.at));
  const reshaped = await reshapings(site, moved);
  const objects = reshaped.flatMap((change) => resultOf(change)?.put ?? []);
  const counted = Object.entries(tally(objects.map(({ category }) => categoryInWords(category))));
  const named = objects.map(({ category, name, id }) => `the ${categoryInWords(category)} ${name || id}`);
  const warnings = [
    named.length > 0 && `Drawn through these points, and reshaped with them: ${listSome(named, 20)}.`,
    objects.some(({ category }) => category === "alignment") &&
      "An alignment's profiles, sections and superelevation keep their stations, though it is reshaped.",
    ...(await surfacesUsing(
      site,
      moved.map(({ before }) => before),
    )),
  ];
  return {
    summary:
      objects.length > 0
        ? `${summary}, which reshapes ${counted.map(([noun, many]) => count(many, noun)).join(", ")}`
        : summary,
    changes: [...changes, ...reshaped],
    warnings: warnings.filter((text) => text !== false),
  };
}
