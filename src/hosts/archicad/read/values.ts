import { append, cached, groupBy, unique } from "../../../core/collections.ts";
import type { Cell } from "../../../core/model.ts";
import { BATCH, type Client } from "../wire/client.ts";
import { CODES, type ErrorBody, explain, type OrError } from "../wire/errors.ts";
import { strayPropertiesAreSafe } from "../wire/hazards.ts";
import { elementItems, propertyItems } from "../wire/shapes.ts";
import { decodeText, decodeTyped, type TypedValue } from "./cells.ts";
import type { Classifications } from "./classifications.ts";
import type { Definition } from "./definitions.ts";
import type { Inventory } from "./inventory.ts";

const VALUES_PER_REQUEST = 4 * BATCH;

/** `asText` marks a value that only Tapir handles. */
export type Reading = Cell & { readonly asText?: true };

type Row<T> = OrError<{ readonly propertyValues: readonly OrError<{ readonly propertyValue: T }>[] }>;
/** The elements to read, for each property. */
type Wanted = Map<Definition, string[]>;

const unreadable = (error: ErrorBody): Cell => ({ value: null, note: explain(error) });

/** Property values: raw ones from the built-in command and, for what that refuses, Tapir's text. It lasts for one call. */
export class Values {
  /** Null where the element does not have the property. */
  readonly #known = new Map<Definition, Map<string, Reading | null>>();

  constructor(
    private readonly client: Client,
    private readonly inventory: Inventory,
    private readonly classifications: Classifications,
  ) {}

  /** A column for each property. Undefined where an element does not have it. */
  async read(ids: readonly string[], definitions: readonly Definition[]): Promise<(Reading | undefined)[][]> {
    const listed = await this.inventory.listed();
    const typed: Wanted = new Map();
    const asText: Wanted = new Map();
    for (const definition of unique(definitions)) {
      const known = this.#column(definition);
      for (const id of ids) {
        if (known.has(id)) continue;
        append(definition.typed && listed.has(id) ? typed : asText, definition, id);
      }
    }
    await this.#dropStrays(typed);
    await this.#readTyped(typed, asText);
    await this.#readText(asText);
    return definitions.map((definition) => {
      const known = this.#column(definition);
      return ids.map((id) => known.get(id) ?? undefined);
    });
  }

  #column(definition: Definition): Map<string, Reading | null> {
    return cached(this.#known, definition, () => new Map());
  }

  async #dropStrays(wanted: Wanted): Promise<void> {
    if (strayPropertiesAreSafe(this.client.release)) return;
    const custom = [...wanted.keys()].filter(({ origin }) => origin === "Custom");
    const guids = custom.map(({ guid }) => guid);
    const having = await this.classifications.having(guids, unique(custom.flatMap((one) => wanted.get(one) ?? [])));
    for (const [place, definition] of custom.entries()) wanted.set(definition, having[place] ?? []);
  }

  /** Properties that are wanted of the same elements share their requests. */
  async #ask<T>(
    name: string,
    wanted: Wanted,
    options: object,
    take: (definition: Definition, id: string, cell: OrError<{ propertyValue: T }>, wholeRow: boolean) => void,
  ): Promise<void> {
    const sameElements = (definition: Definition): string => (wanted.size > 1 ? String(wanted.get(definition)) : "");
    for (const definitions of groupBy(wanted.keys(), sameElements).values()) {
      const ids = wanted.get(definitions[0] as Definition) ?? [];
      const properties = propertyItems(definitions.map(({ guid }) => guid));
      const rows = await this.client.each<string, Row<T>>(
        name,
        "propertyValuesForElements",
        ids,
        (batch) => ({ elements: elementItems(batch), properties, ...options }),
        Math.min(BATCH, Math.ceil(VALUES_PER_REQUEST / definitions.length)),
      );
      for (const [place, definition] of definitions.entries()) {
        for (const [at, row] of rows.entries()) {
          const cell = row.error ? row : row.propertyValues[place];
          if (cell) take(definition, ids[at] as string, cell, row.error !== undefined);
        }
      }
    }
  }

  #readTyped(wanted: Wanted, refused: Wanted): Promise<void> {
    return this.#ask<TypedValue>("API.GetPropertyValuesOfElements", wanted, {}, (definition, id, cell) => {
      const code = cell.error?.code;
      if (code === CODES.unsupportedDefinition || code === CODES.unsupportedElement) append(refused, definition, id);
      else {
        const reading = cell.error ? unreadable(cell.error) : decodeTyped(cell.propertyValue, definition);
        this.#column(definition).set(id, reading ?? null);
      }
    });
  }

  async #readText(wanted: Wanted): Promise<void> {
    for (const [definition, ids] of wanted) {
      const types = await this.inventory.types(ids);
      const elements = ids.filter((_, row) => types[row]);
      wanted.set(definition, elements);
      if (this.client.has()) continue;
      for (const id of elements) this.#column(definition).set(id, { value: null, note: "only Tapir can read it" });
    }
    if (!this.client.has()) return;
    const exact = this.client.has("2.0.0");
    const options = exact ? { useSIUnits: true } : {};
    await this.#ask<{ value: string }>(
      "GetPropertyValuesOfElements",
      wanted,
      options,
      (definition, id, cell, wholeRow) => {
        // Tapir answers an error in a cell for a property that the element does not have.
        if (cell.error) this.#column(definition).set(id, wholeRow ? unreadable(cell.error) : null);
        else
          this.#column(definition).set(id, {
            ...decodeText(cell.propertyValue.value, definition, exact),
            asText: true,
          });
      },
    );
  }
}
