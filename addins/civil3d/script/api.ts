// AutoCAD's and Civil 3D's types by short names, and the conversions at their edge. Lengths stay in drawing units.
import { cached } from "../../../src/core/collections.ts";
import type { Point } from "../../../src/geometry/outline.ts";
import type { Vector } from "../../../src/geometry/transform.ts";
import type { AddinCall } from "../../bridge/script/addin.ts";
import type { Clr, ClrType } from "../../bridge/script/clr.ts";
import type { Types } from "../api.generated.ts";

export const { clr } = globalThis as unknown as { clr: Clr<Types> };

type NamesIn<Prefix extends string, Full = keyof Types> = Full extends `${Prefix}${infer Name}` ? Name : never;
type TypeAt<Full> = Full extends keyof Types ? NonNullable<Types[Full]> : never;
export type InstanceOf<Type> = Type extends ClrType<infer Instance> ? Instance : never;

const types = new Map<string, unknown>();

const within =
  <Prefix extends string>(prefix: Prefix) =>
  <Name extends NamesIn<Prefix>>(name: Name): TypeAt<`${Prefix}${Name}`> =>
    cached(types, prefix + name, (full) => clr.type(full as keyof Types)) as never;

const [DB, ACAD, CIVIL, AECC] = [
  "Autodesk.AutoCAD.DatabaseServices.",
  "Autodesk.AutoCAD.",
  "Autodesk.Civil.DatabaseServices.",
  "Autodesk.Civil.",
] as const;

/** `db("Line")`, `acad("Geometry.Point3d")`, `civil("TinSurface")`, `aecc("ApplicationServices.CivilDocument")`. */
export const [db, acad, civil, aecc] = [within(DB), within(ACAD), within(CIVIL), within(AECC)];

/** An instance of a type. The declarations cannot say what may be null, so that is left to the code. */
export type Db<Name extends NamesIn<typeof DB>> = InstanceOf<TypeAt<`${typeof DB}${Name}`>>;
export type Acad<Name extends NamesIn<typeof ACAD>> = InstanceOf<TypeAt<`${typeof ACAD}${Name}`>>;
export type Aecc<Name extends NamesIn<typeof AECC>> = InstanceOf<TypeAt<`${typeof AECC}${Name}`>>;
export type Id = Db<"ObjectId">;

/** The context is the loader's count of the changes that were not ours, in any drawing. */
export type Civil3dCall = AddinCall<string>;

export const as = <T>(value: unknown, type: ClrType<T>): T | undefined => (clr.is(value, type) ? value : undefined);

export const application = (): TypeAt<"Autodesk.AutoCAD.ApplicationServices.Core.Application"> =>
  acad("ApplicationServices.Core.Application");

export const handleOf = (id: Id): string => id.Handle.ToString();

/** The ids in a collection that does not say what it holds. */
export const idsIn = (collection: object): Id[] => clr.list(collection as Iterable<Id>);

/** The constructor that takes an array throws on an empty one. */
export const idCollection = (ids: readonly Id[]): Db<"ObjectIdCollection"> =>
  ids.length > 0 ? db("ObjectIdCollection").new(ids) : db("ObjectIdCollection").new();

export const point3 = ([x, y, z = 0]: Vector | Point): Acad<"Geometry.Point3d"> =>
  acad("Geometry.Point3d").new(x, y, z);
export const point2 = ([x, y]: Vector | Point): Acad<"Geometry.Point2d"> => acad("Geometry.Point2d").new(x, y);
export const vector3 = ([x, y, z]: Vector): Acad<"Geometry.Vector3d"> => acad("Geometry.Vector3d").new(x, y, z);
export const xyz = ({ X, Y, Z }: Pick<Acad<"Geometry.Point3d">, "X" | "Y" | "Z">): Vector => [X, Y, Z];
export const xy = ({ X, Y }: Pick<Acad<"Geometry.Point2d">, "X" | "Y">): Point => [X, Y];

/** Null if the program throws, as many getters of Civil 3D objects do in some states. */
export function attempt<T>(read: () => T): T | null {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Error && "clrType" in error)) throw error;
    return null;
  }
}
