import { groupBy, unique } from "../collections.ts";
import type { Answer, Cell, Value } from "../model.ts";
import { choose } from "../names.ts";
import { Pager } from "../paging.ts";
import { Refusal } from "../refusal.ts";
import type { Query } from "./input.ts";
import { type Reading, readFields, scopeOf, select } from "./select.ts";
import { parseSortKey, provenance, shownColumn, sortedRows, transpose, unitsOf } from "./table.ts";

export async function runQuery(query: Query, reading: Reading): Promise<Answer> {
  const pager = new Pager(query, reading);
  const { ids, notes } = await select(query, reading);
  const answer = query.group_by?.length || query.sum?.length ? grouped : listed;
  return answer({ query, ids, notes: [...reading.model.caveats, ...notes], pager }, reading);
}

interface Selected {
  readonly query: Query;
  readonly ids: string[];
  readonly notes: string[];
  readonly pager: Pager;
}

export async function sortIds(ids: string[], sort: readonly string[] | undefined, reading: Reading): Promise<string[]> {
  if (!sort?.length) return ids;
  const keys = sort.map(parseSortKey);
  const fields = keys.map(({ field }) => field);
  return sortedRows(ids.length, keys, await readFields(ids, fields, reading)).map((row) => ids[row] as string);
}

async function listed({ query, ids, notes, pager }: Selected, reading: Reading): Promise<Answer> {
  const fields = query.fields?.length ? query.fields : await reading.model.elements.defaultFields(scopeOf(query));
  const reached = (await sortIds(ids, query.sort, reading)).slice(pager.start, pager.end);
  const columns = await readFields(reached, fields, reading);
  const page = pager.fit(transpose(columns.map(shownColumn), reached.length), ids.length, fields);
  const shown = columns.map((cells) => cells.slice(0, page.rows.length));
  return { total: ids.length, columns: fields, ...page, ...provenance(fields, shown, notes) };
}

async function grouped({ query, ids, notes, pager }: Selected, reading: Reading): Promise<Answer> {
  const { group_by: keyFields = [], sum: sumFields = [] } = query;
  const stray = query.fields?.find((field) => ![...keyFields, "count", ...sumFields].includes(field));
  if (stray) throw new Refusal("invalid_input", `A grouped answer cannot show ${stray}. Put it in group_by or sum.`);
  const read = await readFields(ids, [...keyFields, ...sumFields], reading);
  const [keyColumns, sumColumns] = [read.slice(0, keyFields.length), read.slice(keyFields.length)];
  const keyRows = transpose(keyColumns.map(shownColumn), ids.length);
  const groups = [...groupBy(keyRows.keys(), (row) => JSON.stringify(keyRows[row])).values()];

  const fields = [...keyFields, "count", ...sumFields];
  const columns: Cell[][] = [
    ...keyColumns.map((cells) => groups.map(([first]) => cells[first as number] as Cell)),
    groups.map(({ length }) => ({ value: length })),
    ...sumColumns.map((cells, place) => {
      notes.push(...checkSummable(sumFields[place] as string, cells));
      return groups.map((rows) => sumOf(rows.map((row) => cells[row] as Cell)));
    }),
  ];
  const keys = (query.sort?.length ? query.sort : keyFields).map(parseSortKey);
  const sortColumns = keys.map(({ field }) => {
    const name = choose(field, { what: "column of this grouping", among: unique(fields), namesOf: (one) => [one] });
    return columns[fields.indexOf(name)] as Cell[];
  });
  const rows = transpose(columns.map(shownColumn), groups.length);
  const { total, ...page } = pager.of(sortedRows(rows.length, keys, sortColumns).map((row) => rows[row] as Value[]));
  return {
    total,
    elements: ids.length,
    columns: fields,
    ...page,
    ...provenance([...keyFields, ...sumFields], read, notes),
  };
}

/** A group with no figure at all sums to null, not 0. */
function sumOf(cells: readonly Cell[]): Cell {
  const figures = cells.filter(({ value }) => typeof value === "number");
  const total = figures.reduce((sum, { value }) => sum + (value as number), 0);
  return { value: figures.length > 0 ? total : null, unit: figures[0]?.unit };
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
