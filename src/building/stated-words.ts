// What a model says in its own properties, under any of the names that exporters use for it.

import { fold } from "../core/answers/names.ts";
import { cached, unique } from "../core/collections.ts";
import type { Cell } from "../core/documents/model.ts";
import { EMPTY } from "../core/documents/model.ts";
import { isFilled } from "../core/query/conditions.ts";
import { textsOf } from "./lookup.ts";
import type { Read } from "./measures.ts";
import type { Property } from "./port.ts";

export const isText = ({ name, value }: Property): boolean => typeof value === "string" && isFilled(value, name);

/** In m. Exporters write 0 for what they do not know. */
export const isLength =
  (least = 0, most = Number.POSITIVE_INFINITY) =>
  ({ value, unit }: Property): boolean =>
    unit === "m" && Number(value) > least && Number(value) < most;

/** For each element, the first of these properties whose value fits. */
export async function statedAmong(
  { port, ids }: Pick<Read, "port" | "ids">,
  names: readonly string[],
  fits: (property: Property) => boolean,
): Promise<(Cell | undefined)[]> {
  const wanted = names.map(fold);
  const ranks = new Map<string, number>();
  const rankOf = (name: string): number => wanted.indexOf(fold(name));
  return (await port.properties(ids, new Set(wanted))).map((sets) => {
    let best: { rank: number; cell: Cell } | undefined;
    for (const set of sets) {
      for (const property of set.properties) {
        const { name, unit } = property;
        const rank = cached(ranks, name, rankOf);
        if (rank < 0 || (best && best.rank <= rank)) continue;
        // Some standard properties are lists, to allow for a reducer's two ends.
        const values = Array.isArray(property.value) ? unique(property.value) : [property.value];
        const value = values[0] ?? null;
        if (values.length > 1 || !fits({ ...property, value })) continue;
        best = { rank, cell: { value, unit, source: `${set.name}.${name}` } };
      }
    }
    return best?.cell;
  });
}

/** The stated cells, and for the other elements what `measure` finds. */
export async function orFromShapes(
  read: Read,
  stated: readonly (Cell | undefined)[],
  measure: (bare: Read) => Promise<readonly (Cell | undefined)[]>,
): Promise<Cell[]> {
  const ids = read.ids.filter((_, row) => !stated[row]);
  const found = ids.length > 0 ? await measure({ port: read.port, call: read.call, ids }) : [];
  let next = 0;
  return read.ids.map((_, row) => stated[row] ?? found[next++] ?? EMPTY);
}

/** Reads the elements of some categories. The others have no such field. */
export async function onlyFor(
  categories: RegExp,
  read: Read,
  cellsOf: (some: Read) => Promise<readonly Cell[]>,
): Promise<Cell[]> {
  const own = await textsOf(read.port, read.ids, "category");
  return orFromShapes(
    read,
    own.map((category) => (categories.test(category ?? "") ? undefined : EMPTY)),
    cellsOf,
  );
}
