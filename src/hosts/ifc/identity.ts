import { randomUUID } from "node:crypto";
import { cached } from "../../core/collections.ts";
import { Refusal } from "../../core/refusal.ts";
import { BATCH } from "../../formats/step/file.ts";
import type { Entities } from "./entities.ts";
import { RecordTable } from "./record-table.ts";

const DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_$";

/** A random UUID in IFC's base 64: two digits for every twelve bits, of which the first four are zero. */
export function newGlobalId(): string {
  const hex = `0${randomUUID().replaceAll("-", "")}`;
  let id = "";
  for (let at = 0; at < hex.length; at += 3) {
    const bits = Number.parseInt(hex.slice(at, at + 3), 16);
    id += DIGITS.charAt(bits >> 6) + DIGITS.charAt(bits & 63);
  }
  return id;
}

interface GlobalIds {
  readonly objects: readonly number[];
  /** The first record that has each. */
  readonly records: Map<string, number>;
  /** All the records of each that is not unique. */
  readonly shared: Map<string, number[]>;
  /** Those that are unique. */
  readonly ids: RecordTable<string | undefined>;
}

function globalIdsOf(entities: Entities): GlobalIds {
  const objects = entities.all("IfcObjectDefinition");
  const { records, shared, ids }: Omit<GlobalIds, "objects"> = {
    records: new Map(),
    shared: new Map(),
    ids: new RecordTable(),
  };
  for (let at = 0; at < objects.length; at++) {
    if (at % BATCH === 0) entities.file.prefetch(objects.slice(at, at + BATCH));
    const record = objects[at] as number;
    const globalId = entities.text(record, "GlobalId") ?? "";
    if (!/^[\w$+/-]{8,}$/.test(globalId)) continue;
    const first = records.get(globalId);
    if (first === undefined) {
      records.set(globalId, record);
      ids.set(record, globalId);
    } else {
      cached(shared, globalId, () => [first]).push(record);
      ids.set(first, undefined);
    }
  }
  return { objects, records, shared, ids };
}

/** Whether an edit has left a file with the objects that it had, under the same GlobalIds. */
function holdsAfterEdit({ objects, ids }: GlobalIds, entities: Entities): boolean {
  const { file } = entities;
  const isObject = (record: number): boolean => entities.is(record, "IfcObjectDefinition");
  const keepsId = (record: number): boolean => ids.get(record) === (entities.text(record, "GlobalId") ?? "");
  const { fresh } = file.index;
  return !!fresh && file.idsAt(fresh).filter(isObject).every(keepsId) && objects.every(isObject);
}

/** The ids of a file's objects: the GlobalId, or `#123` where that is missing or not unique. `#123` works for any. */
export class Identities {
  readonly #known: GlobalIds;

  /** `earlier` are those of the file that this one is an edit of. */
  constructor(
    private readonly entities: Entities,
    earlier?: Identities,
  ) {
    this.#known = earlier && holdsAfterEdit(earlier.#known, entities) ? earlier.#known : globalIdsOf(entities);
  }

  idOf(record: number): string {
    return this.#known.ids.get(record) ?? `#${record}`;
  }

  records(id: string): readonly number[] {
    const numbered = id[0] === "#" ? Number(id.slice(1)) : Number.NaN;
    if (Number.isInteger(numbered) && numbered >= 0)
      return this.entities.is(numbered, "IfcObjectDefinition") ? [numbered] : [];
    const record = this.#known.records.get(id);
    return record === undefined ? [] : (this.#known.shared.get(id) ?? [record]);
  }

  record(id: string): number {
    const record = this.#known.records.get(id) ?? this.records(id)[0];
    if (record === undefined) throw new Refusal("not_found", `No element has the id ${id}.`);
    return record;
  }
}
