import Papa from "papaparse";
import { Refusal } from "../../core/refusal.ts";
import { decodeFile } from "../text.ts";
import type { RowVisitor, Sheet, TableCell, TableOptions } from "./table.ts";

/** Text that a spreadsheet would run as a formula, or turn into a number, date or truth value. */
const WOULD_CONVERT =
  /^\s*[=+\-@＝＋－＠]|^[\t\r\n']|^[\s\d.,:/()%$€£-]*\d[\s\d.,:/()%$€£-]*(e[-+]?\d+|[ap]m?)?$|^(true|false)$|^[\d\s.,/-]*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[\d\s.,/-]*(?<=\d.*)$/i;

/** An apostrophe in front keeps it text, and comes off again on reading. */
const guard = (text: string): string => (WOULD_CONVERT.test(text.slice(0, 100)) ? `'${text}` : text);
const unguard = (text: string): string =>
  text[0] === "'" && WOULD_CONVERT.test(text.slice(1, 101)) ? text.slice(1) : text;

/** The text of so many is let go of before the next are spelt. */
const ROWS_AT_ONCE = 1000;

export function writeCsv({ rows }: Sheet, { separator = "," }: TableOptions): Buffer {
  const shown = (cell: TableCell): string => {
    if (typeof cell === "string") return guard(cell);
    if (typeof cell !== "number") return String(cell ?? "").toUpperCase();
    return separator === ";" ? String(cell).replace(".", ",") : String(cell);
  };
  const options = { delimiter: separator, quotes: (cell: string) => /[,;\t|]/.test(cell) };
  // Excel reads UTF-8 only behind a byte order mark.
  const parts = [Buffer.from("\ufeff")];
  for (let first = 0; first < rows.length; first += ROWS_AT_ONCE) {
    const some = rows.slice(first, first + ROWS_AT_ONCE).map((row) => row.map(shown));
    parts.push(Buffer.from(`${Papa.unparse(some, options)}\r\n`));
  }
  return Buffer.concat(parts);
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

/** Only the rows of one chunk are alive at once. A row is read again with each chunk that it spans, so there are few. */
const [LEAST_CHUNK_LETTERS, MOST_CHUNKS] = [200_000, 100];

export function visitCsv(bytes: Buffer, encoding: string | undefined, visit: RowVisitor): void {
  const text = decodeFile(bytes, encoding)
    .replace(/\r\n?/g, "\n")
    .replace(/^sep=.\n/i, "\n");
  const chunkSize = Math.max(LEAST_CHUNK_LETTERS, Math.ceil(text.length / MOST_CHUNKS));
  let [read, rows] = [0, 0];
  const chunk = ({ data, errors }: Papa.ParseResult<TableCell[]>): void => {
    read += chunkSize;
    const isLast = read >= text.length;
    // A row that a chunk cuts short is read again with the next.
    const error = errors.find(({ row = 0 }) => isLast || row < data.length);
    if (error)
      throw new Refusal(
        "invalid_file",
        `Row ${rows + (error.row ?? 0) + 1} has a quotation mark that is not closed or not doubled.`,
      );
    if (isLast && data.at(-1)?.join("") === "") data.pop();
    for (const cells of data) {
      for (let at = 0; at < cells.length; at++) cells[at] = cells[at] === "" ? null : unguard(cells[at] as string);
      visit(cells, rows++);
    }
  };
  const delimiter = separatorOf(text.slice(0, SAMPLE_LETTERS));
  Papa.parse(text, { delimiter, newline: "\n", chunkSize, chunk, complete() {} } as Papa.ParseConfig);
}
