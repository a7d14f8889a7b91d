import Papa from "papaparse";
import { Refusal } from "../../core/refusal.ts";
import { decodeFile } from "../text.ts";
import type { Sheet, TableCell, TableOptions } from "./table.ts";

/** Text that a spreadsheet would run as a formula, or turn into a number, date or truth value. */
const WOULD_CONVERT =
  /^\s*[=+\-@＝＋－＠]|^[\t\r\n']|^[\s\d.,:/()%$€£-]*\d[\s\d.,:/()%$€£-]*(e[-+]?\d+|[ap]m?)?$|^(true|false)$|^[\d\s.,/-]*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[\d\s.,/-]*(?<=\d.*)$/i;

/** An apostrophe in front keeps it text, and comes off again on reading. */
const guard = (text: string): string => (WOULD_CONVERT.test(text.slice(0, 100)) ? `'${text}` : text);
const unguard = (text: string): string =>
  text[0] === "'" && WOULD_CONVERT.test(text.slice(1, 101)) ? text.slice(1) : text;

export function writeCsv({ rows }: Sheet, { separator = "," }: TableOptions): Buffer {
  const shown = (cell: TableCell): string => {
    if (typeof cell === "string") return guard(cell);
    return typeof cell === "number"
      ? String(cell).replace(".", separator === ";" ? "," : ".")
      : String(cell ?? "").toUpperCase();
  };
  const text = Papa.unparse(
    rows.map((row) => row.map(shown)),
    { delimiter: separator, quotes: (cell) => /[,;\t|]/.test(cell) },
  );
  // Excel reads UTF-8 only behind a byte order mark.
  return Buffer.from(`\ufeff${text}\r\n`);
}

const SEPARATORS = [",", ";", "\t", "|"];
/** The library splits all that it is given into lines, however few it is to read. */
const SAMPLE_LETTERS = 500_000;

/** Title rows mislead a guess from the first lines, so the separator is the one that gives the most rows of equal width. */
function separatorOf(text: string): string {
  const score = (delimiter: string): number => {
    const { data } = Papa.parse<string[]>(text, { delimiter, preview: 50, skipEmptyLines: true });
    const widths = data.map(({ length }) => length).filter((width) => width > 1);
    return Math.max(0, ...widths.map((width) => widths.filter((other) => other === width).length + width / 1000));
  };
  const scores = SEPARATORS.map(score);
  return SEPARATORS[scores.indexOf(Math.max(...scores))] as string;
}

export function readCsv(bytes: Buffer, encoding?: string): TableCell[][] {
  const text = decodeFile(bytes, encoding).replace(/\r\n?/g, "\n");
  const { data, errors } = Papa.parse<string[]>(text.replace(/^sep=.\n/i, "\n"), {
    delimiter: separatorOf(text.slice(0, SAMPLE_LETTERS)),
    newline: "\n",
  });
  const [error] = errors;
  if (error)
    throw new Refusal(
      "invalid_file",
      `Row ${(error.row ?? 0) + 1} has a quotation mark that is not closed or not doubled.`,
    );
  if (data.at(-1)?.join("") === "") data.pop();
  // In place, since a second copy of a long table would double its memory.
  for (const row of data as TableCell[][])
    for (let at = 0; at < row.length; at++) row[at] = row[at] === "" ? null : unguard(row[at] as string);
  return data;
}
