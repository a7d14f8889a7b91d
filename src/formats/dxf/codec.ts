// Bytes to tags, from text or binary, and text to and from any code page.
import iconv from "iconv-lite";
import { Refusal } from "../../core/refusal.ts";
import { Figures } from "../figures.ts";
import { latin1Between, spelt } from "../remembering.ts";
import { firstMarked, wordsOf, zeroBytes } from "../words.ts";
import { isNumeric, kindOf, type Tag } from "./tags.ts";

const SENTINEL = "AutoCAD Binary DXF\r\n\x1a\0";
export const SIZES = { double: 8, int64: 8, int32: 4, int16: 2, flag: 1 };
const LINE_FEED = 10;
const RETURN = 13;
const SPACE = 32;
const ZERO = 48;
const BACKSLASH = 92;
const CARET = 94;
/** Records whose text comes in pieces of 250, and for the group code of a piece, that of the last. */
const LONG_TEXTS = new Set(["MTEXT", "ACAD_TABLE"]);
const PIECE_OF: Readonly<Record<number, number>> = { 3: 1, 303: 302 };

export interface Dialect {
  /** How many bytes a group code takes in a binary file. 0 for text. */
  readonly codeBytes: 0 | 1 | 2;
  readonly newline: string;
  readonly encoding: string;
  /** Where the first tag is. */
  readonly start: number;
}

export const TEXT_2018: Dialect = { codeBytes: 0, newline: "\r\n", encoding: "utf8", start: 0 };

/** All but the encoding, which the header names. */
export function dialectOf(bytes: Buffer): Dialect {
  const start = SENTINEL.length;
  if (bytes.toString("latin1", 0, start) === SENTINEL)
    return { codeBytes: bytes[start + 1] === 0 ? 2 : 1, newline: "", encoding: "cp1252", start };
  const newline = bytes[bytes.indexOf(LINE_FEED) - 1] === RETURN ? "\r\n" : "\n";
  return { codeBytes: 0, newline, encoding: "cp1252", start: bytes.toString("utf8", 0, 3) === "\ufeff" ? 3 : 0 };
}

/** By the first two bytes of a code, the number that they spell, or -1. */
const TENS = new Int8Array(1 << 16).fill(-1);
for (let tens = 0; tens < 100; tens++) TENS[Buffer.from(String(tens || "").padStart(2)).readUInt16LE()] = tens;

/** A new list for each record would grow several times over. */
const gathered: (Tag | undefined)[] = [];

/** Steps through the tags without decoding them. */
export class Cursor {
  code = 0;
  /** Where the tag begins, and where its value begins and ends. */
  begin = 0;
  from = 0;
  to = 0;
  readonly #words: DataView;
  readonly #figures: Figures;

  constructor(
    private readonly bytes: Buffer,
    private readonly dialect: Dialect,
    public position: number,
    private readonly end = bytes.length,
  ) {
    this.#words = wordsOf(bytes);
    this.#figures = new Figures(bytes);
  }

  /** Whether there was another tag. */
  next(): boolean {
    if (this.position >= this.end) return false;
    if (this.dialect.codeBytes === 0) {
      this.#readCode();
      this.#endLine(this.#lineEnd(this.from));
    } else this.#nextBinary();
    return true;
  }

  /** The same, but it passes over every tag whose code is not marked. */
  nextMarked(marks: Uint8Array): boolean {
    while (this.next()) if (this.code < marks.length && marks[this.code] === 1) return true;
    return false;
  }

  #readCode(): void {
    this.begin = this.position;
    const { bytes, position } = this;
    // Nearly every code is set right in three places, and can be read without a loop.
    const word = position + 5 < bytes.length ? this.#words.getInt32(position, true) : 0;
    const tens = TENS[word & 0xffff] as number;
    const units = ((word >> 16) & 255) - ZERO;
    const feed = word >> 24 === RETURN ? position + 4 : position + 3;
    const isUsual = tens >= 0 && units >>> 0 < 10 && bytes[feed] === LINE_FEED;
    if (isUsual) this.code = 10 * tens + units;
    this.from = (isUsual ? feed : this.#codeLine()) + 1;
  }

  #endLine(end: number): void {
    const { bytes } = this;
    this.to = bytes[end - 1] === RETURN ? end - 1 : end;
    this.position = Math.min(end + 1, bytes.length);
  }

  /** Reads a code however it is padded, and gives the end of its line. */
  #codeLine(): number {
    const { bytes } = this;
    const { length } = bytes;
    let at = this.position;
    let digits = 0;
    this.code = 0;
    for (; at < length && bytes[at] !== LINE_FEED; at++) {
      const digit = (bytes[at] as number) - ZERO;
      if (digit >= 0 && digit <= 9) {
        this.code = this.code * 10 + digit;
        digits++;
      } else if ((bytes[at] as number) > SPACE) throw this.fault("a group code was due");
    }
    if (digits === 0 || at >= length) throw this.fault(at >= length ? "it is cut short" : "a group code was due");
    return at;
  }

  #lineEnd(from: number): number {
    const { bytes } = this;
    const words = this.#words;
    let at = from;
    for (const last = bytes.length - 4; at <= last; at += 4) {
      const feeds = zeroBytes(words.getInt32(at, true) ^ 0x0a0a0a0a);
      if (feeds !== 0) return at + firstMarked(feeds);
    }
    while (at < bytes.length && bytes[at] !== LINE_FEED) at++;
    return at;
  }

  #nextBinary(): void {
    const { bytes } = this;
    let at = this.position;
    this.begin = at;
    if (at + 3 > bytes.length) throw this.fault("it is cut short");
    const wide = this.dialect.codeBytes === 2 || bytes[at] === 255;
    if (wide && this.dialect.codeBytes === 1) at++;
    this.code = wide ? bytes.readUInt16LE(at) : (bytes[at] as number);
    at += wide ? 2 : 1;
    const kind = kindOf(this.code);
    this.from = kind === "chunk" ? at + 1 : at;
    if (kind === "text") this.to = bytes.indexOf(0, at);
    else this.to = this.from + (kind === "chunk" ? (bytes[at] as number) : SIZES[kind]);
    if (this.to < 0 || this.to > bytes.length) throw this.fault("it is cut short");
    this.position = kind === "text" ? this.to + 1 : this.to;
  }

  /** The value's bytes, one character each. */
  raw(): string {
    // No handle is there twice.
    return (this.code === 5 ? spelt : latin1Between)(this.bytes, this.from, this.to);
  }

  /** The rest of the tags. With `keep`, each carries its bytes, so that writing it again changes nothing. */
  tags(keep = false): Tag[] {
    let count = 0;
    while (this.position < this.end) {
      const value = this.#nextValue();
      gathered[count++] = keep ? [this.code, value, this.bytes, this.begin, this.position] : [this.code, value];
    }
    const tags = gathered.slice(0, count) as Tag[];
    gathered.fill(undefined, 0, count);
    return tags;
  }

  /** Only those that are wanted are decoded. */
  some(wanted: (code: number) => boolean): Tag[] {
    const tags: Tag[] = [];
    while (this.next()) if (wanted(this.code)) tags.push([this.code, this.value()]);
    return tags;
  }

  /** As `next` and then `value`, but reading a plain number also finds the end of its line. */
  #nextValue(): string | number {
    if (this.dialect.codeBytes !== 0) {
      this.#nextBinary();
      return this.value();
    }
    this.#readCode();
    if (isNumeric(this.code)) return this.#number();
    this.#endLine(this.#lineEnd(this.from));
    return this.value();
  }

  /** The rest of the tags, with each long text whole in its last piece. An escape or a letter may span two pieces. */
  joinedTags(): Tag[] {
    const tags: Tag[] = [];
    const pieces = new Map<number, string>();
    let isLong = false;
    while (this.next()) {
      const { code } = this;
      if (code === 0 || code === 101) isLong = code === 101 || LONG_TEXTS.has(this.raw().trim());
      const last = isLong ? PIECE_OF[code] : undefined;
      const begun = pieces.get(last ?? code);
      if (last) pieces.set(last, (begun ?? "") + this.raw());
      else
        tags.push([code, begun === undefined ? this.value() : decodeText(begun + this.raw(), this.dialect.encoding)]);
      if (!last) pieces.delete(code);
    }
    // Some writers put the last piece first, or leave it out.
    for (const [last, raw] of pieces) tags.push([last === 1 ? 3 : 303, decodeText(raw, this.dialect.encoding)]);
    return tags;
  }

  value(): string | number {
    const { bytes, from, code } = this;
    const kind = kindOf(code);
    if (kind === "text") return code === 0 ? this.raw().trim() : decodeText(this.raw(), this.dialect.encoding);
    if (kind === "chunk") return this.dialect.codeBytes ? bytes.toString("hex", from, this.to) : this.raw();
    if (this.dialect.codeBytes === 0) return this.#number();
    if (kind === "double") return bytes.readDoubleLE(from);
    return kind === "int64" ? Number(bytes.readBigInt64LE(from)) : bytes.readIntLE(from, SIZES[kind]);
  }

  /** Reads it to the end of its line. */
  #number(): number {
    const { bytes } = this;
    const figures = this.#figures;
    figures.at = this.from;
    while (bytes[figures.at] === SPACE) figures.at++;
    const plain = figures.plain();
    const end = bytes[figures.at] === RETURN ? figures.at + 1 : figures.at;
    const isAlone = bytes[end] === LINE_FEED;
    this.#endLine(isAlone ? end : this.#lineEnd(this.from));
    if (isAlone && !Number.isNaN(plain)) return plain;
    const number = Number(spelt(this.bytes, this.from, this.to));
    if (Number.isNaN(number)) throw this.fault(`group ${this.code} takes a number, not "${this.raw().slice(0, 40)}"`);
    return number;
  }

  fault(what: string): Refusal {
    let line = 1;
    for (let at = 0; at < this.begin; at++) if (this.bytes[at] === LINE_FEED) line++;
    const where = this.dialect.codeBytes ? `byte ${this.begin}` : `line ${line}`;
    return new Refusal("invalid_file", `It cannot be read as DXF: at ${where}, ${what}.`);
  }
}

/** The code pages of `\M+1` to `\M+5`. */
const ASIAN = ["cp932", "cp950", "cp949", "cp949", "cp936"];

/** With the letters that `\U+` and `\M+` stand for. */
export const unescaped = (text: string): string =>
  !text.includes("\\")
    ? text
    : text
        .replace(/\\U\+([0-9a-f]{4})/gi, (_, unit) => String.fromCharCode(Number.parseInt(unit, 16)))
        .replace(/\\M\+([1-5])([0-9a-f]{4})/gi, (_, page, hex) =>
          iconv.decode(Buffer.from(hex, "hex"), ASIAN[page - 1] as string),
        );

function isPlain(raw: string): boolean {
  for (let at = 0; at < raw.length; at++) {
    const unit = raw.charCodeAt(at);
    if (unit > 127 || unit === BACKSLASH || unit === CARET) return false;
  }
  return true;
}

export function decodeText(raw: string, encoding: string): string {
  if (isPlain(raw)) return raw;
  return unescaped(
    iconv
      .decode(Buffer.from(raw, "latin1"), encoding)
      .replace(/\^([ IJM])/g, (_, letter) => (letter === " " ? "^" : String.fromCharCode(letter.charCodeAt(0) - 64))),
  );
}

/** A line break would end the value, so it is escaped, as is whatever the code page lacks. */
export function encodeText(text: string, encoding: string): string {
  if (!/[^ -[\]_-~]/.test(text)) return text;
  const escaped = (unit: string): string => `\\U+${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
  const fits = (unit: string): boolean =>
    unit > "~" && (encoding === "utf8" || iconv.decode(iconv.encode(unit, encoding), encoding) === unit);
  const safe = text
    .replace(/\\(?=U\+[0-9a-f]{4}|M\+[1-5][0-9a-f]{4})/gi, escaped)
    .replace(/[\^\t\n\r]/g, (mark) => `^${mark === "^" ? " " : String.fromCharCode(mark.charCodeAt(0) + 64)}`)
    .replace(/[^ -~]/g, (unit) => (fits(unit) ? unit : escaped(unit)));
  return Buffer.from(iconv.encode(safe, encoding)).toString("latin1");
}
