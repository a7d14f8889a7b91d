// What all Civil 3D objects have in common.
import { Refusal } from "../../../../src/core/refusal.ts";
import { MODEL_SPACE } from "../../../../src/geometry/drawn/shape.ts";
import type { Vector } from "../../../../src/geometry/transform.ts";
import type { Bulk } from "../../../bridge/script/clr.ts";
import { type Acad, type Aecc, acad, civil, clr, db, handleOf, type Id, idsIn, point3 } from "../api.ts";
import type { Site } from "../site.ts";

/** Many getters throw where an object has no such value. */
export function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Error && "clrType" in error)) throw error;
    return undefined;
  }
}

export const finite = (value: number | undefined): number | undefined => (Number.isFinite(value) ? value : undefined);
export const handleIn = (id: Id): string | undefined => (id.IsNull ? undefined : handleOf(id));

export function headOf(object: Aecc<"DatabaseServices.Entity">) {
  return {
    id: handleOf(object.ObjectId),
    name: attempt(() => object.Name) ?? "",
    description: attempt(() => object.Description) || undefined,
    layer: object.Layer,
    style: attempt(() => object.StyleName) || undefined,
    reference: object.IsReferenceObject,
  };
}

export const headsOf = (site: Site, ids: object) => idsIn(ids).map((id) => headOf(site.open(id, civil("Entity"))));

export const nameAt = (site: Site, id: Id): string | null => (id.IsNull ? null : site.open(id, civil("Entity")).Name);

/** Some objects, such as the feature lines of gradings, are in no collection but model space. */
export function inModelSpace(site: Site, type: RegExp): Id[] {
  const ids = clr.column(site.open(site.block(MODEL_SPACE), db("BlockTableRecord")) as Iterable<Id>);
  const types = clr.plain(clr.each(clr.each(ids, "ObjectClass"), "DxfName"));
  return (clr.list(ids) as Id[]).filter((_, at) => type.test(types[at] ?? ""));
}

/** What a new object is given. The server has checked each name, and chosen a style where one is needed. */
export interface Look {
  readonly name: string;
  readonly description?: string | undefined;
  readonly layer?: string | undefined;
  readonly style?: string | undefined;
  /** The name of a site. */
  readonly site?: string | undefined;
  readonly label_set?: string | undefined;
}

export function layerId(site: Site, { layer }: Pick<Look, "layer">): Id {
  const id = layer === undefined ? site.database.Clayer : site.entry(site.database.LayerTableId, layer);
  if (id) return id;
  throw new Refusal("not_found", `No layer is called "${layer}".`);
}

export function siteId(site: Site, { site: name }: Look): Id {
  const id =
    name === undefined ? db("ObjectId").Null : idsIn(site.civil.GetSiteIds()).find((one) => nameAt(site, one) === name);
  if (id) return id;
  throw new Refusal("not_found", `No site is called "${name}".`);
}

/** Notes a new object, and gives it what its constructor could not. */
export function adopt(
  site: Site,
  name: string | undefined,
  id: Id,
  { layer, description }: Pick<Look, "layer" | "description">,
): void {
  site.made(name, id);
  if (layer !== undefined) site.open(id, civil("Entity"), "ForWrite").Layer = layer;
  if (description !== undefined) site.open(id, civil("Entity"), "ForWrite").Description = description;
}

export function triples(numbers: Bulk): Vector[] {
  const all = clr.list(numbers);
  return Array.from({ length: all.length / 3 }, (_, at) => all.slice(at * 3, at * 3 + 3) as unknown as Vector);
}

export const collected = (points: readonly Vector[]): Acad<"Geometry.Point3dCollection"> =>
  acad("Geometry.Point3dCollection").new(points.map(point3));

/** The declarations leave `ref` parameters out. By its full name, an overload takes values for them too. */
export const withRefs = (type: object, overload: string, ...args: unknown[]): unknown[] =>
  (type as Record<string, (...given: unknown[]) => unknown[]>)[overload]?.(...args) as unknown[];
