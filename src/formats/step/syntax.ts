// Byte-level moves over ISO 10303-21 text. Each takes an offset and returns a later one. Reading past the end gives
// `undefined`, which every loop here treats as "not this character".

import { firstMarked, zeroBytes } from "../words.ts";

export const HASH = 35;
export const APOSTROPHE = 39;
export const OPEN = 40;
export const CLOSE = 41;
export const COMMA = 44;
export const SEMICOLON = 59;
export const EQUALS = 61;
export const BACKSLASH = 92;
const STAR = 42;
export const SLASH = 47;
export const SPACE = 32;
const CAPITAL_S = 83;

export const isDigit = (byte: number): boolean => byte >= 48 && byte <= 57;

const NAME_BYTES = Uint8Array.from({ length: 256 }, (_, byte) => Number(/\w/.test(String.fromCharCode(byte))));

export const isNameByte = (byte: number): boolean => NAME_BYTES[byte] === 1;

/** Past white space, control characters and comments. */
export function skipBlank(bytes: Buffer, from: number): number {
  for (let at = from; ; ) {
    const byte = bytes[at] as number;
    if (byte <= SPACE) at++;
    else if (byte === SLASH && bytes[at + 1] === STAR) {
      const end = bytes.indexOf("*/", at + 2, "latin1");
      at = end < 0 ? bytes.length : end + 2;
    } else return at;
  }
}

function skipDigits(bytes: Buffer, from: number): number {
  let at = from;
  while (isDigit(bytes[at] as number)) at++;
  return at;
}

export function skipName(bytes: Buffer, from: number): number {
  let at = from;
  while (isNameByte(bytes[at] as number)) at++;
  return at;
}

/** The whole number whose digits start here. */
export function digitsAt(bytes: Buffer, from: number): number {
  let value = 0;
  for (let at = from, byte = bytes[at] as number; isDigit(byte); byte = bytes[++at] as number)
    value = value * 10 + byte - 48;
  return value;
}

/** Whether the next line starts a record: `#12=`, or ends the section. */
function recordFollows(bytes: Buffer, from: number): boolean {
  if (bytes[from] !== 10 && bytes[from] !== 13) return false;
  const at = skipBlank(bytes, from);
  if (bytes[at] !== HASH) return bytes.toString("latin1", at, at + 7) === "ENDSEC;";
  return bytes[skipBlank(bytes, skipDigits(bytes, at + 1))] === EQUALS;
}

const STRING_STOPS = NAME_BYTES.map((_, byte) => Number([APOSTROPHE, BACKSLASH, SEMICOLON].includes(byte)));

/**
 * From a string's opening apostrophe to its closing one. A string that was never closed stops at the semicolon that
 * ends its record, so that one stray apostrophe does not swallow the records after it.
 */
export function stringEnd(bytes: Buffer, open: number): number {
  const length = bytes.length;
  for (let at = open + 1; at < length; at++) {
    const byte = bytes[at] as number;
    if (STRING_STOPS[byte] === 0) continue;
    if (byte === APOSTROPHE) {
      if (bytes[at + 1] !== APOSTROPHE) return at;
      at++;
    } else if (byte === BACKSLASH) at = escapeEnd(bytes, at);
    else if (byte === SEMICOLON && bytes[at - 1] === CLOSE && recordFollows(bytes, at + 1)) return at;
  }
  return length;
}

/** The last byte of the escape at this backslash. `\S\` takes the next character, even an apostrophe. */
function escapeEnd(bytes: Buffer, at: number): number {
  const first = bytes[at + 1] as number;
  if (first === BACKSLASH) return at + 1;
  if (bytes[at + 2] === BACKSLASH && isNameByte(first)) return first === CAPITAL_S ? at + 3 : at + 2;
  const directive = (first === 88 || first === 80) && isNameByte(bytes[at + 2] as number); // \X2\, \X0\, \PB\
  return directive && bytes[at + 3] === BACKSLASH ? at + 3 : at;
}

/**
 * The semicolon that ends the statement, or the end of the bytes. It is negated if a string was left open.
 * This is the hot loop of opening a file.
 */
export function statementEnd(bytes: Buffer, words: DataView, from: number): number {
  const length = bytes.length;
  let at = from;
  while (at < length) {
    if (at + 4 <= length) {
      // `;` is one test, and `'` or `/`, which are one bit apart, the other.
      const word = words.getInt32(at, true);
      const hits = zeroBytes(word ^ 0x3b3b3b3b) | zeroBytes((word | 0x08080808) ^ 0x2f2f2f2f);
      if (hits === 0) {
        at += 4;
        continue;
      }
      at += firstMarked(hits);
    }
    if (bytes[at] === SEMICOLON) return at;
    if (bytes[at] !== APOSTROPHE) at = skipToken(bytes, at);
    else {
      at = stringEnd(bytes, at);
      if (bytes[at++] === SEMICOLON) return 1 - at;
    }
  }
  return length;
}

/** Past one string, one comment or one other byte. */
function skipToken(bytes: Buffer, at: number): number {
  const byte = bytes[at];
  if (byte === APOSTROPHE) {
    const end = stringEnd(bytes, at);
    return bytes[end] === APOSTROPHE ? end + 1 : end;
  }
  return byte === SLASH && bytes[at + 1] === STAR ? skipBlank(bytes, at) : at + 1;
}

/** From the start of a value to the comma or bracket that follows it. Its references are added to `ids`, if given. */
export function valueEnd(bytes: Buffer, from: number, ids?: number[]): number {
  const length = bytes.length;
  let depth = 0;
  for (let at = from; at < length; at++) {
    const byte = bytes[at] as number;
    if (byte > SLASH) {
      if (byte === SEMICOLON) return at;
    } else if (byte === COMMA || byte === CLOSE) {
      if (depth === 0) return at;
      if (byte === CLOSE) depth--;
    } else if (byte === OPEN) depth++;
    else if (byte === HASH) ids?.push(digitsAt(bytes, at + 1));
    else if (byte === APOSTROPHE || byte === SLASH) at = skipToken(bytes, at) - 1;
  }
  return length;
}
