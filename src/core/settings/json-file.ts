import { readFileSync, statSync } from "node:fs";

/** Something that was read, or why it could not be. Neither is set when there is nothing to read. */
export interface Found {
  readonly origin: string;
  readonly raw?: unknown;
  readonly fault?: string;
}

/** A small JSON file as Notepad or PowerShell saves it, with or without a byte order mark. */
export function readJsonFile(path: string): Found {
  try {
    if (!statSync(path, { throwIfNoEntry: false })) return { origin: path };
    const bytes = readFileSync(path);
    return { origin: path, raw: JSON.parse(new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes)) };
  } catch (error) {
    // The parser's own message quotes the file, so only the position is passed on.
    const position = /position \d+/.exec(String(error))?.[0];
    const syntax = `is not valid JSON${position ? ` at ${position}` : ""}`;
    return { origin: path, fault: error instanceof SyntaxError ? syntax : "cannot be read" };
  }
}
