// Survey point files: one point a line, in columns that the caller or a header row names.
import Papa from "papaparse";
import { Refusal } from "../../core/refusal.ts";
import type { Vector } from "../../geometry/transform.ts";
import { numberOf } from "../figures.ts";
import { readingsOf } from "../table/numbers.ts";
import { type ColumnRequest, type Columns, columnsOf, type StatedUnits, unitsOf } from "./columns.ts";
import { labelIn } from "./label.ts";
import { checkGridHeader, checkGridRows } from "./not-points.ts";

export interface FiledPoint {
  readonly line: number;
  /** Its number or name, if the format has one. */
  readonly label: string | undefined;
  /** The elevation is NaN when its cell is empty. */
  readonly at: Vector;
  readonly description?: string | undefined;
}

export interface PointFile {
  readonly format: string;
  readonly points: readonly FiledPoint[];
  readonly units: StatedUnits;
  /** The lines above the points, but for a header that gave the columns. */
  readonly skipped: string[];
}

/** Cells are made when they are asked for, so that those of a million lines are never alive at once. */
export interface Rows {
  readonly length: number;
  cellsAt(row: number): readonly string[];
  readonly separator: string;
}

const SEPARATORS = [";", "\t", ",", "|", " "];
const BAD_LINES_NAMED = 5;
const MOST_TITLE_LINES = 30;
/** What a spreadsheet would run. A negative number is not. */
const FORMULA = /^'*(?:[=+@\t\r]|-(?![\d.]+$))/;

const unquoted = (cell: string): string => cell.replace(/^"(.*)"$/, "$1").replaceAll('""', '"');

/** As `split` does, which takes twice as long on a short line. */
function split(line: string, separator: string): string[] {
  const cells: string[] = [];
  let from = 0;
  for (let to = line.indexOf(separator); to >= 0; to = line.indexOf(separator, from)) {
    cells.push(line.slice(from, to));
    from = to + 1;
  }
  cells.push(line.slice(from));
  return cells;
}

function cellsOf(line: string, separator: string): string[] {
  if (separator === " ") return (line.match(/"(?:[^"]|"")*"(?!\S)|\S+/g) ?? []).map(unquoted);
  if (!line.includes('"')) return split(line, separator);
  const { data, errors } = Papa.parse<string[]>(line, { delimiter: separator });
  // An inch mark is no quotation mark.
  return errors.length > 0 ? line.split(separator) : (data[0] ?? []);
}

/** A lone mark is the decimal one, since coordinates are not written in thousands. NaN for no number. */
function numberIn(cell: string | undefined = ""): number {
  const usual = numberOf(cell);
  if (Math.abs(usual) <= 1e10 && cell.includes(".")) return usual;
  const plain = /^\s*[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?\s*$/i.test(cell);
  const value = plain ? Number(cell.replace(",", ".")) : (readingsOf(cell)[0]?.value ?? NaN);
  return Math.abs(value) <= 1e10 ? value : NaN;
}

/** Only their starts are kept. */
function linesOf(given: string): { length: number; lineAt(row: number): string } {
  const text = given.replace(/\r\n?/g, "\n");
  const starts = [0];
  for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) starts.push(end + 1);
  const length = starts.push(text.length + 1) - 1;
  return { length, lineAt: (row) => (row < length ? text.slice(starts[row], (starts[row + 1] as number) - 1) : "") };
}

/** Under the separator that gives the most lines with two numbers among their first three cells. */
export function rowsOfText(text: string): Rows {
  // Data collectors end a file with Ctrl-Z, or pad it with nulls.
  const { length, lineAt } = linesOf(text.replace(/[^\P{Cc}\t\r\n]/gu, ""));
  const sample = Array.from({ length: Math.min(length, 200) }, (_, row) => lineAt(row));
  const scores = SEPARATORS.map((separator) => {
    const rows = sample.map((line) => cellsOf(line, separator));
    return rows.filter(
      (cells) => cells.length > 2 && cells.slice(0, 3).filter((cell) => !Number.isNaN(numberIn(cell))).length > 1,
    ).length;
  });
  const best = Math.max(...scores);
  // Decimal commas also divide a line into numbers, so a comma wins only when nothing else comes near it.
  const spaced = sample.every((line) => !/,\s|\s,/.test(line) || Number.isNaN(numberIn(line.split(/[\s,]/)[0])));
  const order = spaced ? [";", "\t", "|", " ", ","] : SEPARATORS;
  const separator = order.find((one) => (scores[SEPARATORS.indexOf(one)] as number) > best * 0.8) ?? ",";
  return { length, cellsAt: (row) => cellsOf(lineAt(row), separator), separator };
}

const isRemark = ({ 0: first = "" }: readonly string[]): boolean => /^\s*(#|\/\/)/.test(first);
const isBlank = (cells: readonly string[]): boolean => cells.every((cell) => cell.trim() === "") || isRemark(cells);

/** As `numberIn` takes it. */
function decimalMarkOf(cell: string): string | undefined {
  const marks = cell.match(/[.,]/g) ?? [];
  return marks.length > 1 ? readingsOf(cell)[0]?.mark : marks[0];
}

/** Refuses files whose commas can be read in two ways. */
function checkCommas(data: readonly (readonly string[])[], { N, E, Z }: Columns, separator: string): void {
  const first = Math.min(N, E, Z);
  if (
    separator === "," &&
    data.every(
      (cells) => cells.length >= first + 6 && cells.slice(first, first + 6).every((cell) => /^-?\d+$/.test(cell)),
    )
  ) {
    throw new Refusal(
      "ambiguous",
      "Its commas seem to mark both columns and decimals. Save it with semicolons, or with decimal points.",
    );
  }
  const marks = new Set(data.flatMap((cells) => [N, E, Z].map((column) => decimalMarkOf(cells[column] ?? ""))));
  if (marks.has(",") && marks.has(".")) {
    throw new Refusal(
      "ambiguous",
      "Some of its numbers have a comma and some a point, so a comma may mark decimals or thousands. Use one mark.",
    );
  }
}

/** A line with two numbers in it is a point, though perhaps a bad one. Only those before it can be titles. */
function headingOf({ length, cellsAt }: Rows, skip: number): (readonly string[])[] {
  const heading: (readonly string[])[] = [];
  for (let row = 0, titles = 0; row < length && titles <= MOST_TITLE_LINES; row++) {
    const cells = cellsAt(row);
    const counts = row >= skip && !isBlank(cells);
    if (counts && cells.slice(0, 4).filter((cell) => !Number.isNaN(numberIn(cell))).length >= 2) return heading;
    if (counts) titles++;
    heading.push(cells);
  }
  throw new Refusal(
    "invalid_file",
    "It does not begin with points: no early line has coordinates in its first columns.",
  );
}

function descriptionIn(cells: readonly string[], { D, afterD }: Columns, separator: string): string | undefined {
  if (D < 0) return undefined;
  const text = (
    cells.length === D + 1
      ? (cells[D] as string)
      : cells
          .slice(D, afterD)
          .filter((cell) => cell.trim() !== "")
          .join(separator === "," ? "," : " ")
  ).trim();
  return (text[0] === "'" && FORMULA.test(text) ? text.slice(1) : text) || undefined;
}

const NOT_MEASURED = /^\s*(|nan|null|<null>|none|#?n\/?a|-+|\?)\s*$/i;

/** The markers of no data, such as -3.4e38, are larger than any coordinate. */
function elevationIn(cell = ""): number {
  const usual = numberIn(cell);
  return Number.isNaN(usual) && /\de\+?0?3\d\s*$/i.test(cell) ? Number(cell.replace(",", ".")) : usual;
}

const ROWS_SAMPLED = 40;

const someRows = ({ length, cellsAt }: Rows, from: number): (readonly string[])[] =>
  Array.from({ length: Math.min(ROWS_SAMPLED, length - from) }, (_, row) => cellsAt(from + row));

/** Where spaces divide the columns, `Northing (US ft)` is still one heading. */
const withUnitsJoined = (cells: readonly string[]): string[] =>
  cells.join(" ").match(/[^\s([]+(?:\s*[([].*?[)\]])?|\S+/g) ?? [];

/** All of the points or, if any line is bad, none. */
export function readPoints(rows: Rows, request: ColumnRequest, skip = 0): PointFile {
  const { separator } = rows;
  checkGridHeader(someRows(rows, 0).map((cells) => cells.join(" ")));
  const heading = headingOf(rows, skip);
  const body = someRows(rows, heading.length).filter((cells) => !isBlank(cells));
  checkGridRows(body.map((cells) => cells.filter((cell) => cell !== "").map(numberIn)));
  const headers = separator === " " ? heading.map(withUnitsJoined) : heading;
  const columns = columnsOf(request, headers);
  const { format, P: named, N: north, E: east, Z: up } = columns;
  const [points, bad] = [[] as FiledPoint[], [] as string[]];
  for (let row = heading.length; row < rows.length; row++) {
    const cells = rows.cellsAt(row);
    const at: Vector = [numberIn(cells[east]), numberIn(cells[north]), elevationIn(cells[up])];
    const label = named < 0 ? undefined : labelIn(cells[named]);
    const fault = Number.isNaN(at[0] + at[1])
      ? "its coordinates are not two numbers"
      : Number.isNaN(at[2]) && !NOT_MEASURED.test(cells[up] ?? "missing")
        ? "its elevation is missing or no number"
        : label === "" && "it has no point number";
    if (fault ? isBlank(cells) : isRemark(cells)) continue;
    if (fault) bad.push(`line ${row + 1} (${JSON.stringify(cells.join(separator).slice(0, 60))}): ${fault}`);
    else points.push({ line: row + 1, label, at, description: descriptionIn(cells, columns, separator) });
  }
  if (bad.length > 0) {
    const more = bad.length > BAD_LINES_NAMED ? `; and ${bad.length - BAD_LINES_NAMED} more` : "";
    throw new Refusal(
      "invalid_file",
      `Read as ${format}, ${bad.slice(0, BAD_LINES_NAMED).join("; ")}${more}. No point was taken.`,
    );
  }
  checkCommas(
    points.slice(0, 5000).map(({ line }) => rows.cellsAt(line - 1)),
    columns,
    separator,
  );
  return {
    format,
    points,
    units: unitsOf(columns, headers),
    skipped: heading
      .filter((cells, row) => !isBlank(cells) && headers[row] !== columns.header)
      .map((cells) => cells.join(separator)),
  };
}

const cellOf = (text: string): string =>
  /^\w*$/.test(text) ? text : Papa.unparse([[(FORMULA.test(text) ? `'${text}` : text).replace(/[\r\n]+/g, " ")]]);

/** With no header, as survey instruments and CAD programs take it. */
export function writePoints(points: readonly Omit<FiledPoint, "line">[], format: string): Buffer {
  const letters = [...format];
  const lines = points.map(({ label = "", at: [E, N, Z], description = "" }) => {
    const cells: Record<string, string | number> = {
      P: cellOf(label),
      N,
      E,
      Z: Number.isNaN(Z) ? "" : Z,
      D: cellOf(description),
    };
    return letters.map((letter) => cells[letter]).join(",");
  });
  const text = `${lines.join("\r\n")}\r\n`;
  // Only a byte order mark tells other programs that it is UTF-8, but some would take it for part of the first number.
  return Buffer.from(/[^\0-\x7f]/.test(text) ? `\ufeff${text}` : text);
}
