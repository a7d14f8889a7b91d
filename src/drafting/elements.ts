// A drawing as a table, for queries and the read-back.

import { choose, fold, listSome } from "../core/answers/names.ts";
import { groupBy, unique } from "../core/collections.ts";
import {
  type Cell,
  type Column,
  type Elements,
  EMPTY,
  type Model,
  type Scope,
  type Value,
} from "../core/documents/model.ts";
import { Refusal } from "../core/refusal.ts";
import type { Call } from "../core/runtime/call.ts";
import { isDefined } from "../geometry/drawn/curves.ts";
import { asHandle, copiesOf, type Entity, type Head, MODEL_SPACE } from "../geometry/drawn/shape.ts";
import { ofTypes } from "./entity-types.ts";
import { ENTITY_FIELDS, entityField } from "./facts.ts";
import { Library } from "./library.ts";
import { allHeads, find, headsIn, inBatches, layoutNames, placedHeads, readAll, spaceOf } from "./lookup.ts";
import { placementsIn } from "./placements.ts";
import { type Contents, idOf, isAnonymous, isCivilObject, KINDS, type Kind, referenceOf } from "./port.ts";

const COMMON_FIELDS = ["id", "name", "category", "class", "level", "layout"];
const LENGTHS = "start end center position length bounds elevation radius height width view_center base_point";
const ANGLES = "start_angle end_angle rotation slope twist oblique";
const IN_HEAD = new Map<string, keyof Head>([
  ["id", "handle"],
  ["class", "type"],
  ["type", "type"],
  ["layer", "layer"],
]);

const DEFAULT_FIELDS: Partial<Record<Kind, string[]>> = {
  layer: ["id", "name", "color", "linetype", "lineweight", "off", "frozen", "locked"],
  block: ["id", "name", "description", "xref", "references"],
};

export const UNREADABLE = "Its geometry is stored in a form that only its own program reads";
export const NEEDS_CIVIL_3D = "The geometry of Civil 3D objects needs a LandXML export or live Civil 3D";

const NESTED =
  "Inserts within blocks are not rows here. The category block has the field references, which counts them.";
const ARRAYED = "An array is one row. Sum copies to count its cells";

const namesBlock = (field: string): boolean => /^(block|name)$/i.test(field);

function kindNamed(category: string): Kind | undefined {
  const word = fold(category).trim().replace(/[\s-]/g, "_").replace(/s$/, "");
  return Object.hasOwn(KINDS, word) ? (word as Kind) : undefined;
}

function remarkOn({ type, shape }: Entity, field: string): Pick<Cell, "note" | "source"> | undefined {
  if (shape?.type === "insert" && namesBlock(field) && copiesOf(shape) > 1) return { note: ARRAYED };
  if (field !== "length" && field !== "area" && field !== "bounds") return undefined;
  if (!shape) return { note: isCivilObject(type) ? NEEDS_CIVIL_3D : UNREADABLE };
  if (shape.type === "spline" && !isDefined(shape)) return { note: "Only its fit points are stored" };
  if (field === "bounds" && "text" in shape) return { note: "The width of text is an estimate" };
  return field === "area" && shape.type === "hatch" && shape.approximate ? { source: "short chords" } : undefined;
}

export class DraftingElements implements Elements {
  constructor(
    private readonly port: Contents,
    private readonly units: Model["units"],
  ) {}

  async select({ category, level, ids, tested = [] }: Scope): Promise<string[]> {
    const wanted = ids && (await this.#resolve(ids));
    if (wanted && !category && !level) return wanted;
    const named: string[] = [];
    for (const kind of unique((category ?? []).map(kindNamed)).filter((one) => one !== undefined)) {
      const names = (await this.port.named(kind)).map(({ name }) => name);
      named.push(...names.filter((name) => kind !== "block" || !isAnonymous(name)).map((name) => idOf(kind, name)));
    }
    const types = category ? category.filter((name) => !kindNamed(name)) : ["entity"];
    const spaces = await Promise.all((level ?? [undefined]).map((layout) => spaceOf(this.port, layout)));
    // Whoever asks for a block by name wants it wherever it is placed.
    const headsOf = level ? undefined : wanted ? allHeads : tested.some(namesBlock) ? placedHeads : undefined;
    const heads = types.length === 0 ? [] : await (headsOf?.(this.port) ?? headsIn(this.port, spaces));
    const all = [...named, ...ofTypes(heads, types, ["entity", ...Object.keys(KINDS)]).map(({ handle }) => handle)];
    const only = wanted && new Set(wanted);
    return only ? all.filter((id) => only.has(id)) : all;
  }

  async leftOut({ category = [], level, ids, tested = [] }: Scope): Promise<string[]> {
    const byName = tested.some(namesBlock);
    if (ids || !(byName || category.some((name) => /insert|reference/i.test(name)))) return [];
    const layouts = await layoutNames(this.port);
    const blocks = (await this.port.named("block")).map(({ name }) => name).filter((name) => name !== MODEL_SPACE);
    const contents = await this.port.contentsOf(blocks);
    const holders = blocks.filter((_, at) => contents[at]?.some(({ type }) => type === "INSERT"));
    const on = level || byName ? [] : holders.flatMap((block) => layouts.get(block) ?? []);
    return [
      ...(on.length > 0 ? [`This is model space. There are more inserts on ${listSome(on)}: pass one as level.`] : []),
      ...(holders.some((block) => !layouts.has(block)) ? [NESTED] : []),
    ];
  }

  async #resolve(given: readonly string[]): Promise<string[]> {
    const ids: string[] = [];
    for (const id of given) {
      const reference = referenceOf(id);
      ids.push(
        reference ? idOf(reference.kind, (await find(this.port, reference.kind, reference.name)).name) : asHandle(id),
      );
    }
    const exists = await this.exists(ids);
    const missing = given.filter((_, at) => !exists[at]);
    if (missing.length > 0) throw new Refusal("not_found", `No entity has the handle ${listSome(missing)}.`);
    return unique(ids);
  }

  async exists(ids: readonly string[]): Promise<boolean[]> {
    const named = await this.#named(ids);
    const heads = await this.#forHandles(ids, (handles) => this.port.heads(handles));
    return ids.map((id, row) => heads[row] !== undefined || named.has(id));
  }

  async #named(ids: readonly string[], fields: readonly string[] = []): Promise<Map<string, Record<string, Value>>> {
    const placements = fields.includes("references") ? await placementsIn(this.port) : undefined;
    const records = new Map<string, Record<string, Value>>();
    for (const kind of unique(ids.filter(referenceOf).map((id) => referenceOf(id)?.kind as Kind))) {
      for (const item of await this.port.named(kind)) {
        const id = idOf(kind, item.name);
        const counted = kind === "block" && placements && { references: placements(item.name).references };
        records.set(id, { id, category: kind, class: kind, ...counted, ...(item as Record<string, Value>) });
      }
    }
    return records;
  }

  /** Row by row, with nothing for the ids of named things. */
  async #forHandles<T>(ids: readonly string[], read: (handles: string[]) => Promise<T[]>): Promise<(T | undefined)[]> {
    const handles = ids.filter((id) => !referenceOf(id));
    const found = await read(handles);
    let next = 0;
    return handles.length === ids.length ? found : ids.map((id) => (referenceOf(id) ? undefined : found[next++]));
  }

  async read(ids: readonly string[], fields: readonly string[], call: Call): Promise<Column[]> {
    const quick = await this.#fromHeads(ids, fields);
    if (quick) return quick;
    const [named, layouts] = [await this.#named(ids, fields), await layoutNames(this.port)];
    const library = fields.includes("bounds") ? await Library.of(this.port) : undefined;
    const columns = fields.map((field) => ({ cells: [] as Cell[], found: COMMON_FIELDS.includes(field) }));
    await inBatches(ids, call, async (some) => {
      const entities = await this.#forHandles(some, (handles) => this.port.entities(handles));
      await library?.fetchFor(entities.filter((entity) => entity !== undefined));
      for (const [place, column] of columns.entries()) {
        const field = fields[place] as string;
        const unit = this.unitOf(field);
        for (let row = 0; row < some.length; row++) {
          const entity = entities[row];
          const value = entity
            ? fieldOf(entity, field, layouts, library)
            : ownOf(named.get(some[row] as string), field);
          column.found ||= value !== undefined;
          const cell = { value, unit: field === "measurement" ? this.#measurementUnit(entity) : unit } as Cell;
          const remark = entity && remarkOn(entity, field);
          column.cells.push(value === undefined ? EMPTY : remark ? { ...cell, ...remark } : cell);
        }
      }
    });
    return columns;
  }

  /** Counting a large drawing by type or layer needs no entity to be read. */
  async #fromHeads(ids: readonly string[], fields: readonly string[]): Promise<Column[] | undefined> {
    if (ids.length === 0 || !fields.every((field) => IN_HEAD.has(field))) return undefined;
    const heads = await this.#forHandles(ids, (handles) => this.port.heads(handles));
    if (!heads.every((head) => head !== undefined)) return undefined;
    const keys = fields.map((field) => IN_HEAD.get(field) as keyof Head);
    return keys.map((key) => ({ cells: heads.map((head) => ({ value: head[key] })), found: true }));
  }

  #measurementUnit(entity: Entity | undefined): string | undefined {
    return entity?.shape?.type === "dimension" && entity.shape.kind === "angular" ? "deg" : this.units.length;
  }

  unitOf(field: string): string | undefined {
    if (field === "area") return this.units.area;
    if (field === "lineweight" || field === "paper_mm") return "mm";
    if (field === "measurement") return `${this.units.length} or deg`;
    return LENGTHS.split(" ").includes(field)
      ? this.units.length
      : ANGLES.split(" ").includes(field)
        ? "deg"
        : undefined;
  }

  /** Every field that this drawing has, by what has it. */
  async fields(): Promise<Record<string, string[]>> {
    const inserts = await readAll(this.port, ofTypes(await placedHeads(this.port), ["INSERT"]));
    const own = inserts.flatMap(({ shape }) =>
      shape?.type === "insert"
        ? [
            ...shape.attributes.map(({ tag }) => `attribute.${tag}`),
            ...Object.keys(shape.dynamic ?? {}).map((name) => `dynamic.${name}`),
          ]
        : [],
    );
    const fields: Record<string, string[]> = {
      entity: [...COMMON_FIELDS, ...ENTITY_FIELDS],
      insert: unique(own),
    };
    for (const kind of Object.keys(KINDS) as Kind[])
      fields[kind] = unique((await this.port.named(kind)).flatMap(Object.keys));
    fields.block?.push("references");
    return fields;
  }

  async resolveField(field: string): Promise<string> {
    const among = unique(Object.values(await this.fields()).flat());
    const alike = groupBy(among, fold);
    const namesOf = (name: string): string[] =>
      alike.has(fold(field)) ? [name] : [name, name.replace(/^attribute\./, "")];
    return choose(field, { what: "field", among, namesOf });
  }

  async defaultFields({ category = [] }: Scope): Promise<string[]> {
    const kind = kindNamed(category[0] ?? "");
    if (kind) return DEFAULT_FIELDS[kind] ?? ["id", "name"];
    const asked = fold(category.join());
    const own = /text|leader/.test(asked)
      ? ["text", "position"]
      : /insert|reference/.test(asked)
        ? ["block", "position", "rotation"]
        : /dimension/.test(asked)
          ? ["kind", "measurement", "text"]
          : ["length", "area"];
    return ["id", "type", "layer", ...own];
  }
}

const ownOf = (record: Record<string, Value> | undefined, field: string): Value | undefined =>
  record && Object.hasOwn(record, field) ? record[field] : undefined;

function fieldOf(
  entity: Entity,
  field: string,
  layouts: ReadonlyMap<string, string>,
  library?: Library,
): Value | undefined {
  switch (field) {
    case "id":
      return entity.handle;
    case "name":
      return entityField(entity, "block");
    case "category":
      return "entity";
    case "class":
      return entity.type;
    case "level":
    case "layout":
      return layouts.get(entity.owner) ?? null;
    case "bounds":
      return library?.bounds(entity);
    default:
      return entityField(entity, field);
  }
}
