import type { TableCell } from "./table.ts";

/** Which comes first, where a date does not show it. */
export type DateOrder = "day" | "month";

export interface DateReading {
  readonly order?: DateOrder;
  /** `2026-03-04` */
  readonly value: string;
}

const MONTHS = "january february march april may june july august september october november december".split(" ");
/** A spreadsheet counts days from here. A figure outside these years, 1954 to 2119, is not taken for a date. */
const SERIAL = { zero: Date.UTC(1899, 11, 30), least: 20_000, most: 80_000 };
const DAY_MS = 86_400_000;

export const isIsoDate = (value: unknown): boolean => typeof value === "string" && /^\d{4}-\d\d-\d\d$/.test(value);

function dated(year: string, month: string | number, day: string, order?: DateOrder): DateReading[] {
  const value = [year.padStart(4, "20"), ...[month, day].map((part) => String(part).padStart(2, "0"))].join("-");
  const exists = isIsoDate(value) && new Date(value).toJSON()?.startsWith(value);
  return exists ? [{ value, ...(order && { order }) }] : [];
}

/** The days that a cell may name. `04/03/2026` has two readings, `4 Mar 2026` one and `soon` none. */
export function datesIn(cell: TableCell): DateReading[] {
  const text = String(cell).trim().toLowerCase();
  if (/^\d{5}$/.test(text) && Number(text) >= SERIAL.least && Number(text) <= SERIAL.most)
    return [{ value: new Date(SERIAL.zero + Number(text) * DAY_MS).toJSON().slice(0, 10) }];
  const [first = "", second = "", last = "", more] = text.replace(/ 0?0:00(:00)?$/, "").split(/[\s.,/-]+/);
  if (more) return [];
  if (first.length === 4 && /^\d+$/.test(first)) return dated(first, second, last);
  if (!/^(\d\d){1,2}$/.test(last)) return [];
  const named = (word: string): number => MONTHS.findIndex((month) => word.length >= 3 && month.startsWith(word)) + 1;
  if (named(first)) return dated(last, named(first), second);
  if (named(second)) return dated(last, named(second), first);
  // Nobody who writes the month first uses points.
  if (text.includes(".") || Number(first) === Number(second)) return dated(last, second, first);
  return [...dated(last, second, first, "day"), ...dated(last, first, second, "month")];
}
