import {
  APOSTROPHE,
  COMMA,
  digitsAt,
  HASH,
  isNameByte,
  OPEN,
  skipBlank,
  skipName,
  stringEnd,
  valueEnd,
} from "./syntax.ts";
import { decodeText } from "./text.ts";

export interface Reference {
  readonly ref: number;
}
export interface Enumeration {
  readonly enum: string;
}
/** A value with its type spelt out, such as `IFCLABEL('EI30')`. The name is in upper case. */
export interface Typed {
  readonly type: string;
  readonly value: StepValue;
}
/** Unset (`$`), derived (`*`) and unreadable values are null. */
export type StepValue = null | number | string | Reference | Enumeration | Typed | readonly StepValue[];

const DOT = 46;
const QUOTE = 34;
const CLOSERS = new Set([undefined, 41, 59]);
/** Real schemas nest lists three deep. The cap keeps a broken file off the call stack. */
const MAX_DEPTH = 32;

/** Where each item of the list that opens at this bracket starts. */
export function itemOffsets(bytes: Buffer, open: number): number[] {
  const offsets: number[] = [];
  let at = skipBlank(bytes, open + 1);
  if (CLOSERS.has(bytes[at])) return offsets;
  for (;;) {
    offsets.push(at);
    at = valueEnd(bytes, at);
    if (bytes[at] !== COMMA) return offsets;
    at = skipBlank(bytes, at + 1);
  }
}

/** Where one item of the list starts, or -1 when the list is shorter. */
export function itemOffset(bytes: Buffer, open: number, index: number): number {
  let at = open + 1;
  for (let passed = 0; passed < index; passed++) {
    at = valueEnd(bytes, at);
    if (bytes[at++] !== COMMA) return -1;
  }
  return skipBlank(bytes, at);
}

export function parseValue(bytes: Buffer, at: number, depth = 0): StepValue {
  const byte = bytes[at] as number;
  if (byte === HASH) return { ref: digitsAt(bytes, at + 1) };
  if (byte === APOSTROPHE) return decodeText(bytes, at + 1, stringEnd(bytes, at));
  if (depth > MAX_DEPTH) return null;
  if (byte === OPEN) return itemOffsets(bytes, at).map((item) => parseValue(bytes, item, depth + 1));
  if (byte >= 65 && isNameByte(byte)) {
    const end = skipName(bytes, at);
    const open = skipBlank(bytes, end);
    if (bytes[open] !== OPEN) return null;
    const value = parseValue(bytes, skipBlank(bytes, open + 1), depth + 1);
    return { type: bytes.toString("latin1", at, end).toUpperCase(), value };
  }
  if (byte === 36) return null;
  const token = bytes.toString("latin1", at, valueEnd(bytes, at)).replace(/\/\*.*?\*\/|\s/gs, "");
  if (byte === QUOTE) return token.slice(1, -1);
  if (byte === DOT && /^\.[A-Z_]/i.test(token)) return { enum: token.slice(1, token.lastIndexOf(".")).toUpperCase() };
  const number = token === "" ? Number.NaN : Number(token);
  return Number.isFinite(number) ? number : null;
}

/** Every record that the values between two offsets refer to, however nested. With no end, those of one value. */
export function referencesBetween(bytes: Buffer, start: number, end = start + 1): number[] {
  const ids: number[] = [];
  for (let at = start; at < end; ) at = valueEnd(bytes, at, ids) + 1;
  return ids;
}

/** A real always has a point, and its exponent a capital: `3.`, `1.E-7`. */
export function encodeReal(value: number): string {
  if (!Number.isFinite(value)) throw new RangeError(`${value} cannot be written as a real number.`);
  const [mantissa = "", exponent] = String(value).split("e");
  return `${mantissa.includes(".") ? mantissa : `${mantissa}.`}${exponent ? `E${exponent}` : ""}`;
}
