import type { Answer } from "../model.ts";
import { Pager } from "../paging.ts";
import type { Query } from "./input.ts";
import { type Reading, readFields, scopeOf, select } from "./select.ts";
import { parseSortKey, provenance, shownColumn, sortedRows, transpose } from "./table.ts";
import { type Selected, totals } from "./totals.ts";

export async function runQuery(query: Query, reading: Reading): Promise<Answer> {
  const pager = new Pager(query, reading);
  const { ids, notes } = await select(query, reading);
  const answer = query.group_by?.length || query.sum?.length ? totals : listed;
  return answer({ query, ids, notes, pager }, reading);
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
  return {
    total: ids.length,
    columns: fields,
    ...page,
    ...provenance(fields, shown, [...reading.model.caveats, ...notes]),
  };
}
