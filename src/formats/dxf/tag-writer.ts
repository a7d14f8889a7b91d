// Tags to bytes, as text or binary.
import { LONGEST_FIGURE, putFigure } from "../figures.ts";
import { type Dialect, encodeText, SIZES } from "./codec.ts";
import { kindOf, type Tag, type Tags } from "./tags.ts";

/** Some of a buffer's bytes. */
export interface Stretch {
  readonly bytes: Buffer;
  readonly start: number;
  readonly end: number;
}

/** In bytes. Each sheet is twice the size of the one before it, up to the second. */
const [FIRST_SHEET, LARGEST_SHEET] = [512, 1 << 20];

function binary([code, value]: Tag, { codeBytes, encoding }: Dialect): string {
  const wide = String.fromCharCode(code & 255, code >> 8);
  const head = codeBytes === 2 ? wide : code < 255 ? wide[0] : `\xff${wide}`;
  const kind = kindOf(code);
  if (kind === "text") return `${head}${encodeText(String(value), encoding)}\0`;
  const bytes = kind === "chunk" ? Buffer.from(`00${value}`, "hex") : Buffer.alloc(SIZES[kind]);
  if (kind === "chunk") bytes[0] = bytes.length - 1;
  else if (kind === "double") bytes.writeDoubleLE(value as number);
  else if (kind === "int64") bytes.writeBigInt64LE(BigInt(value));
  else bytes.writeIntLE(value as number, 0, SIZES[kind]);
  return head + bytes.toString("latin1");
}

const CODES: string[] = [];

/** Writes records one after another on large sheets, since a buffer or a string for each would cost more than the rest. */
export class TagWriter {
  #sheet = Buffer.alloc(0);
  /** Where the record in hand starts, and how far it has got. */
  #start = 0;
  #end = 0;

  constructor(private readonly dialect: Dialect) {}

  write(tags: Tags): Stretch {
    this.#start = this.#end;
    for (let at = 0; at < tags.length; at++) {
      const tag = tags[at] as Tag;
      if (tag.length === 5) this.#copy(tag[2], tag[3], tag[4]);
      else if (this.dialect.codeBytes) this.#put(binary(tag, this.dialect));
      else this.#lines(tag[0], tag[1]);
    }
    return { bytes: this.#sheet, start: this.#start, end: this.#end };
  }

  #lines(code: number, value: string | number): void {
    const { newline, encoding } = this.dialect;
    CODES[code] ??= String(code).padStart(3);
    this.#put(CODES[code]);
    this.#put(newline);
    if (typeof value === "string") this.#put(encodeText(value, encoding));
    else this.#end = putFigure(this.#withRoom(LONGEST_FIGURE), this.#end, value);
    if (Number.isSafeInteger(value) && kindOf(code) === "double") this.#put(".0");
    this.#put(newline);
  }

  /** One byte for each character. */
  #put(text: string): void {
    const { length } = text;
    const sheet = this.#withRoom(length);
    const end = this.#end;
    for (let at = 0; at < length; at++) sheet[end + at] = text.charCodeAt(at);
    this.#end = end + length;
  }

  #copy(bytes: Buffer, from: number, to: number): void {
    const sheet = this.#withRoom(to - from);
    const shift = this.#end - from;
    for (let at = from; at < to; at++) sheet[at + shift] = bytes[at] as number;
    this.#end = to + shift;
  }

  #withRoom(length: number): Buffer {
    if (this.#end + length <= this.#sheet.length) return this.#sheet;
    const usual = Math.min(Math.max(2 * this.#sheet.length, FIRST_SHEET), LARGEST_SHEET);
    const sheet = Buffer.allocUnsafe(Math.max(usual, 2 * (this.#end - this.#start + length)));
    this.#end = this.#sheet.copy(sheet, 0, this.#start, this.#end);
    this.#start = 0;
    this.#sheet = sheet;
    return sheet;
  }
}

export function joined(stretches: readonly Stretch[]): Buffer {
  const whole = Buffer.allocUnsafe(stretches.reduce((sum, { start, end }) => sum + end - start, 0));
  let at = 0;
  for (const { bytes, start, end } of stretches) at += bytes.copy(whole, at, start, end);
  return whole;
}

export function encodeTags(tags: Tags, dialect: Dialect): Buffer {
  const { bytes, start, end } = new TagWriter(dialect).write(tags);
  return bytes.subarray(start, end);
}
