import type { StepFile } from "./file.ts";
import { valueEnd } from "./syntax.ts";
import { itemOffsets } from "./values.ts";

export interface StepPatch {
  /** New text for some attributes of existing records, by record number and attribute position. */
  readonly edited: ReadonlyMap<number, ReadonlyMap<number, string>>;
  readonly removed: ReadonlySet<number>;
  /** New records by number, such as `IFCDIRECTION((0.,0.,1.))`. */
  readonly added: ReadonlyMap<number, string>;
}

interface Splice {
  start: number;
  end: number;
  text: string;
}

export function attributeSplices(file: StepFile, id: number, attributes: ReadonlyMap<number, string>): Splice[] {
  const open = file.open(file.rowOf(id));
  const offsets = itemOffsets(file.bytes, open);
  const splices = offsets.flatMap((start, position) => {
    const text = attributes.get(position);
    return text === undefined ? [] : [{ start, end: valueEnd(file.bytes, start), text }];
  });
  // An exporter that wrote too few attributes leaves no place for the later ones.
  let missing = "";
  for (let position = offsets.length; position <= Math.max(...attributes.keys()); position++) {
    missing += `${position > 0 ? "," : ""}${attributes.get(position) ?? "$"}`;
  }
  const close = valueEnd(file.bytes, offsets.at(-1) ?? open + 1);
  return missing ? [...splices, { start: close, end: close, text: missing }] : splices;
}

/** The patched file. Whatever the patch does not name keeps its bytes. `appended` is more records. */
export function applyPatch(file: StepFile, { edited, removed, added }: StepPatch, appended?: Buffer): Buffer {
  const { bytes } = file;
  const { dataEnd } = file.index;
  const newline = bytes[bytes.indexOf(10) - 1] === 13 ? "\r\n" : "\n";
  const splices = [...edited].flatMap(([id, attributes]) => attributeSplices(file, id, attributes));
  for (const id of removed) {
    const row = file.rowOf(id);
    const end = file.end(row);
    const endsLine = bytes.toString("latin1", end, end + newline.length) === newline;
    splices.push({ start: file.start(row), end: endsLine ? end + newline.length : end, text: "" });
  }
  splices.sort((a, b) => a.start - b.start);
  splices.push({
    start: dataEnd,
    end: dataEnd,
    text: [...added].map(([id, record]) => `#${id}=${record};${newline}`).join(""),
  });

  const pieces: Buffer[] = [];
  let kept = 0;
  for (const { start, end, text } of splices) {
    if (start > kept) pieces.push(bytes.subarray(kept, start));
    if (text) pieces.push(Buffer.from(text, "latin1"));
    kept = end;
  }
  pieces.push(...(appended ? [appended] : []), bytes.subarray(kept));
  return Buffer.concat(pieces);
}
