import {
  APOSTROPHE,
  CLOSE,
  COMMA,
  digitsAt,
  HASH,
  isDigit,
  isNameByte,
  OPEN,
  SEMICOLON,
  SPACE,
  skipBlank,
  skipName,
  stringEnd,
  valueEnd,
} from "./syntax.ts";
import { decodeName, decodeText } from "./text.ts";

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
const PLUS = 43;
const MINUS = 45;
const CAPITAL_E = 69;
const CAPITAL_T = 84;
const TRUTHS = new Map<number | undefined, Enumeration>([..."TF"].map((word) => [word.charCodeAt(0), { enum: word }]));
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

/** Those that a double holds exactly. */
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/** Just past the number that `plainNumber` last read. */
let numberEnd = 0;

/** Reads a number, mostly without making a string of it. NaN unless it is plain, and ends at a comma or a bracket. */
function plainNumber(bytes: Buffer, from: number): number {
  const isNegative = bytes[from] === MINUS;
  const first = isNegative ? from + 1 : from;
  let at = first;
  let digits = 0;
  let power = 0;
  let byte = bytes[at] as number;
  for (; isDigit(byte); byte = bytes[++at] as number) digits = digits * 10 + (byte - 48);
  if (at === first) return Number.NaN;
  if (byte === DOT) {
    // Nine digits at a time are whole numbers to the processor, which is quicker at those.
    for (byte = bytes[++at] as number; isDigit(byte); ) {
      let run = 0;
      let count = 0;
      for (; count < 9 && isDigit(byte); byte = bytes[++at] as number, count++) run = (run * 10 + (byte - 48)) | 0;
      digits = digits * (POWERS_OF_TEN[count] as number) + run;
      power -= count;
    }
  }
  if (byte === CAPITAL_E && (bytes[at + 1] === MINUS || bytes[at + 1] === PLUS) && isDigit(bytes[at + 2] as number)) {
    power += digitsAt(bytes, at + 2) * (bytes[at + 1] === MINUS ? -1 : 1);
    for (at += 2; isDigit(bytes[at] as number); ) at++;
    byte = bytes[at] as number;
  }
  if (byte !== COMMA && byte !== CLOSE) return Number.NaN;
  numberEnd = at;
  const isExact = digits <= Number.MAX_SAFE_INTEGER && Math.abs(power) < POWERS_OF_TEN.length;
  if (!isExact) return Number(bytes.toString("latin1", from, at));
  const size = power < 0 ? digits / (POWERS_OF_TEN[-power] as number) : digits * (POWERS_OF_TEN[power] as number);
  return isNegative ? -size : size;
}

/** A list is gathered in this and then copied, since one that grows by itself takes several times the room. */
const gatheredNumbers = [0.5];

/** A list of nothing but plain numbers, as coordinates and indices nearly always are. */
function plainNumbers(bytes: Buffer, open: number): number[] | undefined {
  let count = 0;
  for (let at = open; bytes[at] !== CLOSE; at = numberEnd) {
    const number = plainNumber(bytes, bytes[at + 1] === SPACE ? at + 2 : at + 1);
    if (!Number.isFinite(number)) return undefined;
    gatheredNumbers[count++] = number;
  }
  return gatheredNumbers.slice(0, count);
}

/** Adds a list of three plain numbers, each times a factor. False, and nothing is added, for any other value. */
export function addTriple(bytes: Buffer, open: number, factor: number, numbers: number[]): boolean {
  if (bytes[open] !== OPEN) return false;
  const x = plainNumber(bytes, open + 1);
  const y = bytes[numberEnd] === COMMA ? plainNumber(bytes, numberEnd + 1) : Number.NaN;
  const z = bytes[numberEnd] === COMMA ? plainNumber(bytes, numberEnd + 1) : Number.NaN;
  if (!Number.isFinite(x + y + z) || bytes[numberEnd] !== CLOSE) return false;
  numbers.push(x * factor, y * factor, z * factor);
  return true;
}

export function parseValue(bytes: Buffer, at: number, depth = 0): StepValue {
  const byte = bytes[at] as number;
  if (byte === HASH) return { ref: digitsAt(bytes, at + 1) };
  if (byte === APOSTROPHE) return decodeText(bytes, at + 1, stringEnd(bytes, at));
  if (depth > MAX_DEPTH) return null;
  if (byte === OPEN) {
    return plainNumbers(bytes, at) ?? itemOffsets(bytes, at).map((item) => parseValue(bytes, item, depth + 1));
  }
  if (byte >= 65 && isNameByte(byte)) {
    const end = skipName(bytes, at);
    const open = skipBlank(bytes, end);
    if (bytes[open] !== OPEN) return null;
    const value = parseValue(bytes, skipBlank(bytes, open + 1), depth + 1);
    return { type: decodeName(bytes, at, end), value };
  }
  if (byte === 36) return null;
  if (byte === DOT && bytes[at + 2] === DOT && TRUTHS.has(bytes[at + 1])) return TRUTHS.get(bytes[at + 1]) ?? null;
  const plain = plainNumber(bytes, at);
  if (Number.isFinite(plain)) return plain;
  const token = bytes.toString("latin1", at, valueEnd(bytes, at)).replace(/\/\*.*?\*\/|\s/gs, "");
  if (byte === QUOTE) return token.slice(1, -1);
  if (byte === DOT && /^\.[A-Z_]/i.test(token)) return { enum: token.slice(1, token.lastIndexOf(".")).toUpperCase() };
  const number = token === "" ? Number.NaN : Number(token);
  return Number.isFinite(number) ? number : null;
}

/** Every record that the values between two offsets refer to, however nested. With no end, those of one value. */
export function referencesBetween(bytes: Buffer, start: number, end = start + 1): number[] {
  if (end === start + 1 && bytes[start] === HASH) return [digitsAt(bytes, start + 1)];
  const ids: number[] = [];
  for (let at = start; at < end; ) at = valueEnd(bytes, at, ids) + 1;
  return ids;
}

/** Adds the references of a record that holds nothing else but `.T.` to `ids`, and none for any other. */
export function addPlainReferences(bytes: Buffer, open: number, ids: number[]): void {
  const before = ids.length;
  for (let at = open; ; ) {
    let byte = bytes[at++] as number;
    if (byte === HASH) {
      let id = 0;
      for (byte = bytes[at] as number; isDigit(byte); byte = bytes[++at] as number) id = id * 10 + byte - 48;
      ids.push(id);
    } else if (byte === SEMICOLON) return;
    else if (
      !(byte === COMMA || byte === OPEN || byte === CLOSE || byte === DOT || byte === CAPITAL_T || byte <= SPACE)
    ) {
      ids.length = before;
      return;
    }
  }
}

/** A real always has a point, and its exponent a capital: `3.`, `1.E-7`. */
export function encodeReal(value: number): string {
  if (!Number.isFinite(value)) throw new RangeError(`${value} cannot be written as a real number.`);
  const [mantissa = "", exponent] = String(value).split("e");
  return `${mantissa.includes(".") ? mantissa : `${mantissa}.`}${exponent ? `E${exponent}` : ""}`;
}
