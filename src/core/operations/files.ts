import { basename, extname } from "node:path";
import { z } from "zod";
import {
  checkSheets,
  MAX_TABLE_BYTES,
  type RowVisitor,
  readSheets,
  type Sheet,
  TABLE_EXTENSIONS,
  type TableCell,
  type TableOptions,
  visitRows,
  writeSheet,
} from "../../formats/table/table.ts";
import { choose } from "../answers/names.ts";
import { Pager, pageShape } from "../answers/paging.ts";
import { unique } from "../collections.ts";
import type { Answer } from "../documents/model.ts";
import { readWhole } from "../files/disk.ts";
import { type Output, overwriteInput, planOutput, writeOutput } from "../files/output.ts";
import { asRefusal, Refusal } from "../refusal.ts";
import { type Context, defineRead, defineWrite } from "../registry/operation.ts";

const extensionOf = (path: string): string => extname(path).toLowerCase();

export const separatorInput = z
  .enum([",", ";"])
  .optional()
  .describe("For CSV. A semicolon also brings decimal commas.");

export const encodingInput = z
  .string()
  .optional()
  .describe('Of a text file, such as "windows-1250". Left out: UTF-8, UTF-16, Windows-1252 or Shift-JIS.');

/** The file has passed the path guard. A refusal is given its name. */
async function fromTableFile<T>(path: string, read: (bytes: Buffer, extension: string) => Promise<T>): Promise<T> {
  const { bytes } = await readWhole(path, MAX_TABLE_BYTES);
  return read(bytes, extensionOf(path)).catch((error) => {
    throw asRefusal(error).within(basename(path));
  });
}

export const readTableFile = (path: string, encoding?: string): Promise<Sheet[]> =>
  fromTableFile(path, (bytes, extension) => readSheets(bytes, extension, encoding));

export const visitTableFile = (path: string, encoding: string | undefined, visit: RowVisitor): Promise<void> =>
  fromTableFile(path, (bytes, extension) => visitRows(bytes, extension, encoding, visit));

/** Writes a planned table, and keeps it only if every cell reads back. */
export async function writeTableFile(
  output: Output,
  sheet: Sheet,
  options: TableOptions,
  context: Pick<Context, "call">,
): Promise<Answer> {
  const extension = extensionOf(output.path);
  const written = await writeOutput(output, await writeSheet(sheet, extension, options), context, (bytes) =>
    checkSheets(bytes, extension, [sheet, ...(options.moreSheets ?? [])]),
  );
  return { ...written, rows: sheet.rows.length - 1 - (sheet.kinds?.size ?? 0) };
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what tell a binary file
const NOT_TEXT = /[\0-\x08\x0e-\x19]|^%PDF-/;
const SAMPLED_CHARACTERS = 16_384;

const readFile = defineRead({
  name: "files.read",
  port: "none",
  description:
    "Reads a CSV or XLSX table as rows, a JSON file as json, and other data as text. " +
    "Only in --root folders and the project folders of open documents.",
  input: z.strictObject({
    path: z.string(),
    sheet: z.string().optional().describe("Left out: the first."),
    encoding: encodingInput,
    ...pageShape,
  }),
  example: { path: "ratings.csv" },
  async run(args, context) {
    const path = context.paths.confinedInput(args.path);
    const extension = extensionOf(path);
    if (TABLE_EXTENSIONS.includes(extension)) {
      const sheets = await readTableFile(path, args.encoding);
      const sheet =
        args.sheet === undefined
          ? sheets[0]
          : choose(args.sheet, { what: "sheet", among: sheets, namesOf: ({ name }) => [name] });
      return {
        ...(extension === ".xlsx" && { sheets: sheets.map(({ name }) => name) }),
        ...new Pager(args, context).of(sheet?.rows ?? []),
      };
    }
    const text = (await import("../../formats/text.ts")).decodeFile(
      (await readWhole(path, MAX_TABLE_BYTES)).bytes,
      args.encoding,
    );
    if (NOT_TEXT.test(text.slice(0, SAMPLED_CHARACTERS)))
      throw new Refusal(
        "unsupported",
        `${basename(path)} is a binary file, and no text. A model is read with summary and query.`,
      );
    try {
      return extension === ".json" ? { json: JSON.parse(text) } : { text };
    } catch (error) {
      throw new Refusal("invalid_file", `${basename(path)} is not valid JSON: ${(error as Error).message}`);
    }
  },
});

/** Rows as lists, or as objects whose keys become the header. */
function tableOf(content: unknown): TableCell[][] {
  const lists = Array.isArray(content) && content.every(Array.isArray);
  if (
    !Array.isArray(content) ||
    !(lists || content.every((row) => typeof row === "object" && row !== null && !Array.isArray(row)))
  ) {
    throw new Refusal("invalid_input", "For a table, content is a list of rows: all lists, or all objects.");
  }
  const header = lists ? [] : unique((content as Answer[]).flatMap(Object.keys));
  const rows: unknown[][] = lists
    ? content
    : [header, ...(content as Answer[]).map((row) => header.map((key) => row[key]))];
  const cell = (value: unknown): TableCell =>
    typeof value === "object" && value !== null ? JSON.stringify(value) : ((value ?? null) as TableCell);
  return rows.map((row) => row.map(cell));
}

const writeInput = z.strictObject({
  path: z.string(),
  content: z
    .unknown()
    .describe("Text for .txt and .md; any value for .json; for .csv and .xlsx, rows as lists or as objects."),
  separator: separatorInput,
  overwrite: overwriteInput,
});

const writeFile = defineWrite({
  name: "files.write",
  port: "none",
  effect: "output",
  description: "Writes a text, JSON, CSV or XLSX file. In a spreadsheet, text stays text, even =1+1 or 001.",
  input: writeInput,
  example: { path: "rooms.xlsx", content: [{ name: "Kitchen", area: 12.5 }] },
  async plan({ path, overwrite, ...args }, context) {
    const extensions = [...TABLE_EXTENSIONS, ".json", ".txt", ".md"];
    const step = await planOutput({ kind: "write_file", verb: "write", path, overwrite, extensions, args }, context);
    const real = step.output.path;
    if (TABLE_EXTENSIONS.includes(extensionOf(real))) tableOf(args.content);
    else if (extensionOf(real) === ".json" ? args.content === undefined : typeof args.content !== "string") {
      throw new Refusal(
        "invalid_input",
        `content for ${basename(real)} must be ${extensionOf(real) === ".json" ? "given" : "text"}.`,
      );
    }
    return step;
  },
  async perform({ args }, context) {
    const { content, separator, ...output } = args as Output & z.output<typeof writeInput>;
    const extension = extensionOf(output.path);
    if (TABLE_EXTENSIONS.includes(extension)) {
      return writeTableFile(
        output,
        { name: basename(output.path, extname(output.path)), rows: tableOf(content) },
        { separator },
        context,
      );
    }
    return writeOutput(
      output,
      Buffer.from(extension === ".json" ? `${JSON.stringify(content, null, 2)}\n` : String(content)),
      context,
    );
  },
});

export const fileOperations = [readFile, writeFile];
