import { groupBy, unique } from "../collections.ts";
import type { Answer, Cell, Share } from "../model.ts";
import { choose, count } from "../names.ts";
import type { Pager } from "../paging.ts";
import { Refusal } from "../refusal.ts";
import type { Query } from "./input.ts";
import { type Reading, readFields } from "./select.ts";
import { parseSortKey, provenance, shownColumn, shownRows, sortedRows, transpose, unitsOf } from "./table.ts";

export interface Selected {
  readonly query: Query;
  readonly ids: string[];
  readonly notes: string[];
  readonly pager: Pager;
}

type Cells = readonly Cell[];

/** One element in one group: all of it, or the share that is of one material. */
interface Portion {
  readonly row: number;
  readonly share?: Share;
}

const BULK = new Set(["m³", "kg"]);
const AREA = "m²";

function portionsOf(length: number, divider: Cells | undefined): Portion[] {
  const whole = Array.from({ length }, (_, row) => ({ row }));
  return divider ? whole.flatMap((one) => divider[one.row]?.shares?.map((share) => ({ ...one, share })) ?? one) : whole;
}

/** A volume or mass is divided, an area is that of every layer, and anything else stays whole. */
function weightOf(share: Share | undefined, unit = ""): number {
  return (BULK.has(unit) ? share?.fraction : unit === AREA ? share?.layers : 1) ?? 1;
}

/** A group with no figure at all sums to null, not 0. A part is left out where its whole is counted. */
function sumOf(portions: readonly Portion[], cells: Cells, wholeRows: readonly (number | undefined)[]): Cell {
  const figures = portions.filter(({ row }) => typeof cells[row]?.value === "number");
  const unit = figures[0] && cells[figures[0].row]?.unit;
  const counted = new Set<number | undefined>(
    unit === AREA || BULK.has(unit ?? "") ? figures.map(({ row }) => row) : [],
  );
  const total = figures
    .filter(({ row }) => !counted.has(wholeRows[row]))
    .reduce((sum, { row, share }) => sum + (cells[row]?.value as number) * weightOf(share, unit), 0);
  return { value: figures.length > 0 ? total : null, unit };
}

/** For each element, the row of the whole that it is a part of, if that is among them. */
async function wholeRowsOf(ids: readonly string[], { model, call }: Reading): Promise<(number | undefined)[]> {
  const wholes = (await model.elements.wholes?.(ids, call)) ?? [];
  const rows = new Map<string | undefined, number>(wholes.some(Boolean) ? ids.map((id, row) => [id, row]) : []);
  return wholes.map((whole) => rows.get(whole));
}

/** What must be said when elements are divided among groups, or could have been. */
async function divisionNotes(
  { query, ids }: Selected,
  divided: string | undefined,
  reading: Reading,
): Promise<string[]> {
  if (divided) {
    const how = "volume and mass are split by layer thickness, and each layer has its element's area";
    return [`An element counts under each ${divided} that it has${query.sum?.length ? `: ${how}` : ""}.`];
  }
  const fields = query.sum?.length ? unique((query.where ?? []).map(({ field }) => field)) : [];
  const columns = await readFields(ids, fields, reading);
  return fields
    .filter((_, place) => columns[place]?.some(({ value, shares }) => shares && Array.isArray(value)))
    .map((field) => `These sums are of whole elements. Add ${field} to group_by for the share of each.`);
}

/** Counts and sums by group. */
export async function totals(selected: Selected, reading: Reading): Promise<Answer> {
  const { query, ids, notes, pager } = selected;
  const { group_by: keyFields = [], sum: sumFields = [] } = query;
  const fields = [...keyFields, "count", ...sumFields];
  const stray = query.fields?.find((field) => !fields.includes(field));
  if (stray) throw new Refusal("invalid_input", `A grouped answer cannot show ${stray}. Put it in group_by or sum.`);
  const read = await readFields(ids, [...keyFields, ...sumFields], reading);
  const [keyColumns, sumColumns] = [read.slice(0, keyFields.length), read.slice(keyFields.length)];
  notes.push(...sumColumns.flatMap((cells, place) => checkSummable(sumFields[place] as string, cells)));

  const divider = keyColumns.findIndex((cells) => cells.some(({ shares }) => shares));
  const portions = portionsOf(ids.length, keyColumns[divider]);
  notes.push(
    ...(await divisionNotes(selected, portions.length > ids.length ? keyFields[divider] : undefined, reading)),
  );
  const wholeRows = sumFields.length > 0 ? await wholeRowsOf(ids, reading) : [];
  const parts = wholeRows.filter((row) => row !== undefined).length;
  if (parts > 0) {
    const warning = "No row counts an area or volume twice, but two rows may hold the same one";
    notes.push(`Both ${count(parts, "part")} and the wholes that they make up are selected. ${warning}.`);
  }

  const keyCells = keyColumns.map((cells, place) =>
    portions.map(({ row, share }) => (share && place === divider ? { value: share.value } : (cells[row] as Cell))),
  );
  const keyRows = transpose(keyCells.map(shownColumn), portions.length);
  const groups = [...groupBy(keyRows.keys(), (place) => JSON.stringify(keyRows[place])).values()];
  const members = groups.map((places) => places.map((place) => portions[place] as Portion));
  const columns: Cell[][] = [
    ...keyCells.map((cells) => groups.map(([first]) => cells[first as number] as Cell)),
    groups.map(({ length }) => ({ value: length })),
    ...sumColumns.map((cells) => members.map((some) => sumOf(some, cells, wholeRows))),
  ];
  const reached = sorted(fields, columns, query.sort?.length ? query.sort : keyFields).slice(pager.start, pager.end);
  const shown = columns.map((cells) => shownRows(cells, reached));
  const [total, page] = [groups.length, pager.fit(transpose(shown, reached.length), groups.length)];
  const about = provenance([...keyFields, ...sumFields], read, [...reading.model.caveats, ...notes]);
  return { total, elements: ids.length, columns: fields, ...page, ...about };
}

function sorted(fields: readonly string[], columns: readonly Cells[], sort: readonly string[]): number[] {
  const keys = sort.map(parseSortKey);
  const sortColumns = keys.map(({ field }) => {
    const name = choose(field, { what: "column of this grouping", among: unique(fields), namesOf: (one) => [one] });
    return columns[fields.indexOf(name)] as Cells;
  });
  return sortedRows(columns[0]?.length ?? 0, keys, sortColumns);
}

/** Refuses a sum that would mean nothing, and returns what must be said of one that is incomplete or mixed. */
function checkSummable(field: string, cells: readonly Cell[]): string[] {
  const figures = cells.filter(({ value }) => typeof value === "number");
  const units = unitsOf(figures);
  if (units.length > 1) {
    throw new Refusal("ambiguous", `${field} cannot be summed: its values are in different units.`, {
      candidates: units,
    });
  }
  const other = cells.find(({ value }) => value !== null)?.value;
  if (figures.length === 0 && other !== undefined) {
    throw new Refusal("invalid_input", `${field} cannot be summed: it holds values such as ${JSON.stringify(other)}.`);
  }
  const notes: string[] = [];
  const missing = cells.length - figures.length;
  if (missing > 0)
    notes.push(`The sum of ${field} leaves out ${missing} of ${cells.length} elements, which have no figure.`);
  if (unique(figures.map(({ source }) => source)).length > 1) notes.push(`The sum of ${field} mixes sources.`);
  if (units.length > 0 && figures.some(({ unit }) => !unit)) notes.push(`Some values of ${field} state no unit.`);
  return notes;
}
