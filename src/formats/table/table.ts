import { Refusal } from "../../core/refusal.ts";

export type TableCell = string | number | boolean | null;

export interface Sheet {
  readonly name: string;
  /** Empty rows are kept, so that a row's place gives its number in a spreadsheet. */
  readonly rows: readonly (readonly TableCell[])[];
  /** For XLSX: columns that are for the program and not the reader, shown narrow and grey. */
  readonly quietColumns?: readonly number[];
  /** For XLSX: each column's number format, and the rows that are not plain ones. */
  readonly formats?: readonly (string | undefined)[];
  readonly kinds?: ReadonlyMap<number, RowKind>;
}

export type RowKind = "heading" | "subtotal" | "total";

export interface TableOptions {
  /** For CSV. A semicolon also brings decimal commas, as spreadsheets in those countries expect. */
  readonly separator?: "," | ";" | undefined;
  /** For XLSX: sheets to follow the first. */
  readonly moreSheets?: readonly Sheet[];
}

export const TABLE_EXTENSIONS = [".xlsx", ".csv"];
export const MAX_TABLE_BYTES = 100e6;

/** Undefined for a text table. */
async function workbookIn(bytes: Buffer, extension: string): Promise<Sheet[] | undefined> {
  if (bytes.toString("latin1", 0, 2) === "PK") return (await import("./xlsx.ts")).readXlsx(bytes);
  if (bytes[0] === 0xd0 && bytes[1] === 0xcf) {
    throw new Refusal("invalid_file", "It is an old .xls workbook or one with a password. Save it as a plain .xlsx.");
  }
  if (extension === ".xlsx") throw new Refusal("invalid_file", "It is not an XLSX workbook, whatever its name says.");
  return undefined;
}

export type RowVisitor = (cells: readonly TableCell[], row: number) => void;

/** The rows of the first sheet, one at a time, so that a long text table is never held whole. */
export async function visitRows(
  bytes: Buffer,
  extension: string,
  encoding: string | undefined,
  visit: RowVisitor,
): Promise<void> {
  const sheets = await workbookIn(bytes, extension);
  if (sheets) sheets[0]?.rows.forEach(visit);
  else (await import("./csv.ts")).visitCsv(bytes, encoding, visit);
}

/** Every sheet of a workbook, or the one of a text table. Cells of a text table are all text. */
export async function readSheets(bytes: Buffer, extension: string, encoding?: string): Promise<Sheet[]> {
  const sheets = await workbookIn(bytes, extension);
  if (sheets) return sheets;
  const rows: (readonly TableCell[])[] = [];
  await visitRows(bytes, extension, encoding, (cells) => rows.push(cells));
  return [{ name: "", rows }];
}

/** The first row is the header. */
export async function writeSheet(sheet: Sheet, extension: string, options: TableOptions = {}): Promise<Buffer> {
  if (extension === ".xlsx") return (await import("./xlsx.ts")).writeXlsx(sheet, options);
  return (await import("./csv.ts")).writeCsv(sheet, options);
}

/** Refuses unless the bytes read back as these sheets, or as the first where the format holds one. */
export async function checkSheets(bytes: Buffer, extension: string, sheets: readonly Sheet[]): Promise<void> {
  const workbook = await workbookIn(bytes, extension);
  for (const [place, { rows }] of (workbook ? sheets : sheets.slice(0, 1)).entries()) {
    let checked = 0;
    const check: RowVisitor = (found) => checkRow(found, rows[checked] ?? [], checked++);
    if (workbook) workbook[place]?.rows.forEach(check);
    else await visitRows(bytes, extension, undefined, check);
    while (checked < rows.length) check([], checked);
  }
}

const textOf = (cell: TableCell | undefined): string => String(cell ?? "").replace(/\r\n?/g, "\n");

function readsAs(found: TableCell | undefined, cell: TableCell): boolean {
  if (found === cell) return true;
  return (typeof cell === "string" ? textOf(found) : textOf(found).replace(",", ".").toLowerCase()) === textOf(cell);
}

function checkRow(found: readonly TableCell[], cells: readonly TableCell[], row: number): void {
  const column = cells.findIndex((cell, place) => !readsAs(found[place], cell));
  if (column >= 0)
    throw new Refusal(
      "verification_failed",
      `Row ${row + 1}, column ${column + 1} did not read back as written, so no file was kept.`,
    );
}
