import { batchesOf, cached, unique } from "../../../core/collections.ts";
import type { Cell } from "../../../core/documents/model.ts";
import { BATCH, type Client } from "../wire/client.ts";
import { CODES, type ErrorBody, explain, type OrError } from "../wire/errors.ts";
import { strayPropertiesAreSafe } from "../wire/hazards.ts";
import { elementItems, propertyItems } from "../wire/shapes.ts";
import { decodeText, decodeTyped, type TypedValue } from "./cells.ts";
import type { Classifications } from "./classifications.ts";
import type { Definition } from "./definitions.ts";
import type { Inventory } from "./inventory.ts";
import { Seen } from "./memo.ts";

const VALUES_PER_REQUEST = 4 * BATCH;

/** `asText` marks a value that only Tapir handles. */
export type PropertyCell = Cell & { readonly asText?: true };

type Row<T> = OrError<{ readonly propertyValues: readonly OrError<{ readonly propertyValue: T }>[] }>;

/** One property of the elements of one read. */
interface Column {
  readonly definition: Definition;
  readonly cells: (PropertyCell | undefined)[];
  /** The rows still to be asked of the built-in command, and of Tapir's. */
  typed: number[];
  asText: number[];
}

type Take<T> = (column: Column, row: number, cell: OrError<{ propertyValue: T }>, wholeRow: boolean) => void;

const unreadable = (error: ErrorBody): Cell => ({ value: null, note: explain(error) });

const sameRows = (a: readonly number[], b: readonly number[]): boolean =>
  a.length === b.length && a.every((row, place) => row === b[place]);

/** Property values: raw ones from the built-in command and, for what that refuses, Tapir's text. It lasts for one call. */
export class Values {
  /** A built-in property that will be wanted too. It goes along in the requests for others, and causes none itself. */
  alongside: Definition | undefined;
  readonly #seen = new Map<Definition, Seen<PropertyCell | undefined>>();

  constructor(
    private readonly client: Client,
    private readonly inventory: Inventory,
    private readonly classifications: Classifications,
  ) {}

  /** A column for each property. Undefined where an element does not have it. */
  async read(ids: readonly string[], definitions: readonly Definition[]): Promise<(PropertyCell | undefined)[][]> {
    const whole = await this.inventory.areBuiltIn(ids);
    const columns = unique(definitions).map((definition) => {
      const known = cached(this.#seen, definition, () => new Seen<PropertyCell | undefined>()).index();
      const column: Column = { definition, cells: new Array(ids.length).fill(undefined), typed: [], asText: [] };
      ids.forEach((id, row) => {
        if (known.size > 0 && known.has(id)) column.cells[row] = known.get(id);
        else (definition.typed && whole[row] ? column.typed : column.asText).push(row);
      });
      return column;
    });
    await this.#dropStrays(ids, columns);
    const extra = this.#extraColumn(ids, columns);
    const all = extra ? [...columns, extra] : columns;
    await this.#readTyped(ids, all);
    await this.#readText(ids, all);
    if (extra) {
      const atRows = <T>(column: readonly T[]): T[] => extra.typed.map((row) => column[row] as T);
      this.#seen.get(extra.definition)?.add(atRows(ids), atRows(extra.cells));
    }
    for (const { definition, cells } of columns) this.#seen.get(definition)?.add(ids, cells);
    const byDefinition = new Map(columns.map(({ definition, cells }) => [definition, cells]));
    return definitions.map((definition) => byDefinition.get(definition) ?? []);
  }

  #extraColumn(ids: readonly string[], columns: readonly Column[]): Column | undefined {
    const definition = this.alongside;
    if (!definition?.typed || columns.some((column) => column.definition === definition)) return undefined;
    const known = cached(this.#seen, definition, () => new Seen<PropertyCell | undefined>()).index();
    const rows = columns.find(({ typed }) => typed.length > 0)?.typed;
    if (!rows || rows.some((row) => known.has(ids[row] as string))) return undefined;
    return { definition, cells: new Array(ids.length).fill(undefined), typed: rows, asText: [] };
  }

  async #dropStrays(ids: readonly string[], columns: readonly Column[]): Promise<void> {
    if (strayPropertiesAreSafe(this.client.release)) return;
    const custom = columns.filter(({ definition, typed }) => definition.origin === "Custom" && typed.length > 0);
    const guids = custom.map(({ definition }) => definition.guid);
    const having = await this.classifications.having(guids, ids);
    for (const [place, column] of custom.entries()) column.typed = column.typed.filter((row) => having[place]?.[row]);
  }

  /** Properties that are wanted of the same elements share their requests. */
  async #ask<T>(
    way: "typed" | "asText",
    ids: readonly string[],
    columns: readonly Column[],
    options: object,
    take: Take<T>,
  ): Promise<void> {
    const name = way === "typed" ? "API.GetPropertyValuesOfElements" : "GetPropertyValuesOfElements";
    for (let left = columns.filter((column) => column[way].length > 0); left[0]; ) {
      const rows = left[0][way];
      const together = left.filter((column) => sameRows(column[way], rows));
      left = left.filter((column) => !together.includes(column));
      const properties = propertyItems(together.map(({ definition }) => definition.guid));
      const size = Math.min(BATCH, Math.ceil(VALUES_PER_REQUEST / together.length));
      for (const [place, batch] of batchesOf(rows, size).entries()) {
        if (rows.length > size) this.client.call.progress(name, (place * size) / rows.length);
        const entries = await this.client.each<number, Row<T>>(name, "propertyValuesForElements", batch, () => ({
          elements: elementItems(batch.map((row) => ids[row] as string)),
          properties,
          ...options,
        }));
        together.forEach((column, at) => {
          entries.forEach((entry, line) => {
            const cell = entry.error ? entry : entry.propertyValues[at];
            if (cell) take(column, batch[line] as number, cell, entry.error !== undefined);
          });
        });
      }
    }
  }

  #readTyped(ids: readonly string[], columns: readonly Column[]): Promise<void> {
    return this.#ask<TypedValue>("typed", ids, columns, {}, ({ definition, cells, asText }, row, cell) => {
      const code = cell.error?.code;
      if (code === CODES.unsupportedDefinition || code === CODES.unsupportedElement) asText.push(row);
      else cells[row] = cell.error ? unreadable(cell.error) : decodeTyped(cell.propertyValue, definition);
    });
  }

  async #readText(ids: readonly string[], columns: readonly Column[]): Promise<void> {
    if (columns.every(({ asText }) => asText.length === 0)) return;
    const types = await this.inventory.types(ids);
    for (const column of columns) column.asText = column.asText.filter((row) => types[row]);
    if (!this.client.has()) {
      for (const { cells, asText } of columns)
        for (const row of asText) cells[row] = { value: null, note: "only Tapir can read it" };
      return;
    }
    const exact = this.client.has("2.0.0");
    const take: Take<{ value: string }> = ({ definition, cells }, row, cell, wholeRow) => {
      // Tapir answers an error in a cell for a property that the element does not have.
      if (cell.error) cells[row] = wholeRow ? unreadable(cell.error) : undefined;
      else cells[row] = { ...decodeText(cell.propertyValue.value, definition, exact), asText: true };
    };
    await this.#ask("asText", ids, columns, exact ? { useSIUnits: true } : {}, take);
  }
}
