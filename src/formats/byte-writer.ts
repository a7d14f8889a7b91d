import { LONGEST_FIGURE, putFigure } from "./figures.ts";

/** Some of a buffer's bytes. */
export interface Stretch {
  readonly bytes: Buffer;
  readonly start: number;
  readonly end: number;
}

/** In bytes. Each sheet is twice the size of the one before it, up to the second. */
const [FIRST_SHEET, LARGEST_SHEET] = [512, 1 << 20];

/** Its UTF-8, with one character for each byte. */
export const bytewise = (text: string): string =>
  /[^\0-\x7f]/.test(text) ? Buffer.from(text).toString("latin1") : text;

/** Writes records one after another on large sheets, since a buffer or a string for each would cost more than the rest. */
export class ByteWriter {
  #sheet = Buffer.alloc(0);
  /** Where the record in hand starts, and how far it has got. */
  #start = 0;
  #end = 0;

  /** Ends the record in hand. */
  take(): Stretch {
    const record = { bytes: this.#sheet, start: this.#start, end: this.#end };
    this.#start = this.#end;
    return record;
  }

  /** Ends it as text, which leaves its room for the next. */
  takeText(): string {
    const text = this.#sheet.toString("utf8", this.#start, this.#end);
    this.#end = this.#start;
    return text;
  }

  /** One byte for each character. */
  latin1(text: string): this {
    const { length } = text;
    const sheet = this.#withRoom(length);
    const end = this.#end;
    for (let at = 0; at < length; at++) sheet[end + at] = text.charCodeAt(at);
    this.#end = end + length;
    return this;
  }

  utf8(text: string): this {
    return this.latin1(bytewise(text));
  }

  figure(value: number): this {
    this.#end = putFigure(this.#withRoom(LONGEST_FIGURE), this.#end, value);
    return this;
  }

  copy(bytes: Buffer, from: number, to: number): void {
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

/** Text goes in as UTF-8. */
export function joined(pieces: readonly (Stretch | string)[]): Buffer {
  let at = 0;
  for (const piece of pieces) at += typeof piece === "string" ? Buffer.byteLength(piece) : piece.end - piece.start;
  const whole = Buffer.allocUnsafe(at);
  at = 0;
  for (const piece of pieces)
    at += typeof piece === "string" ? whole.write(piece, at) : piece.bytes.copy(whole, at, piece.start, piece.end);
  return whole;
}
