// Numbers straight from a file's bytes and back, with no string made of each.

const [LESS, COMMA, MINUS, POINT, ZERO, SPACE] = [60, 44, 45, 46, 48, 32];
const POWERS = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

export class Figures {
  /** Where the next number starts, and afterwards where it ended. */
  at = 0;

  constructor(private readonly bytes: Buffer) {}

  /** Moves on to the next number. False if a tag or the end of the file comes first. */
  more(): boolean {
    const { bytes } = this;
    let { at } = this;
    while ((bytes[at] as number) <= SPACE || bytes[at] === COMMA) at++;
    this.at = at;
    return at < bytes.length && bytes[at] !== LESS;
  }

  /** Reads a sign, digits and a point. Up to fifteen digits divide exactly by a power of ten; more may give NaN. */
  plain(): number {
    const { bytes } = this;
    const start = this.at;
    const first = bytes[start] === MINUS ? start + 1 : start;
    let at = first;
    let digits = 0;
    let point = -1;
    for (; ; at++) {
      const digit = (bytes[at] as number) - ZERO;
      if (digit >= 0 && digit <= 9) digits = digits * 10 + digit;
      else if (bytes[at] === POINT && point < 0) point = at;
      else break;
    }
    this.at = at;
    const decimals = point < 0 ? 0 : at - point - 1;
    if (digits > Number.MAX_SAFE_INTEGER || decimals > 22 || at - first === (point < 0 ? 0 : 1)) return Number.NaN;
    return (first > start ? -digits : digits) / (POWERS[decimals] as number);
  }

  /** The number up to a blank, a comma or `closer`. What is not plain is left to the engine. */
  next(closer: number): number {
    const { bytes, at: start } = this;
    const plain = this.plain();
    let { at } = this;
    while ((bytes[at] as number) > SPACE && bytes[at] !== closer && bytes[at] !== COMMA) at++;
    const isPlain = at === this.at && !Number.isNaN(plain);
    this.at = at;
    return isPlain ? plain : Number(bytes.toString("latin1", start, at) || "x");
  }
}

/** The most bytes that `putFigure` writes. */
export const LONGEST_FIGURE = 32;

const copied = Buffer.alloc(LONGEST_FIGURE + 1);
const copiedFigures = new Figures(copied);

/** What `Number` gives, in a third of its time where the text is a plain figure. */
export function numberOf(text: string): number {
  const { length } = text;
  if (length > LONGEST_FIGURE) return Number(text);
  for (let at = 0; at < length; at++) copied[at] = Math.min(text.charCodeAt(at), 255);
  copied[length] = copiedFigures.at = 0;
  const plain = copiedFigures.plain();
  return copiedFigures.at === length && !Number.isNaN(plain) ? plain : Number(text);
}

/** How many decimals make the one whole number of it that divides back exactly, or -1. */
function decimalsOf(size: number, wholeDigits: number): number {
  for (let decimals = 15 - wholeDigits; decimals <= 16 - wholeDigits; decimals++) {
    const power = POWERS[decimals] as number;
    const digits = Math.round(size * power);
    if (digits >= Number.MAX_SAFE_INTEGER || digits / power !== size) continue;
    return (digits - 1) / power === size || (digits + 1) / power === size ? -1 : decimals;
  }
  return -1;
}

/** Writes the last digits of a whole number below a billion, up to but not including `end`. */
function putDigits(bytes: Buffer, start: number, end: number, whole: number): void {
  for (let at = end - 1, rest = whole | 0; at >= start; at--) {
    const tenth = (rest / 10) | 0;
    bytes[at] = ZERO + rest - 10 * tenth;
    rest = tenth;
  }
}

/** Writes a number as `String` spells it, and gives where it ends. */
export function putFigure(bytes: Buffer, start: number, value: number): number {
  const size = Math.abs(value);
  let wholeDigits = 1;
  while (wholeDigits < 15 && size >= (POWERS[wholeDigits] as number)) wholeDigits++;
  if (size < 1e9 && Number.isInteger(size) && value >= 0) {
    putDigits(bytes, start, start + wholeDigits, size);
    return start + wholeDigits;
  }
  const decimals = size >= 1e-4 && size < 1e15 ? decimalsOf(size, wholeDigits) : -1;
  if (decimals < 0) return start + bytes.write(String(value), start, "latin1");
  if (value < 0) bytes[start] = MINUS;
  const first = value < 0 ? start + 1 : start;
  const point = first + wholeDigits;
  let end = point + decimals + 1;
  const digits = Math.round(size * (POWERS[decimals] as number));
  const high = Math.floor(digits / 1e9);
  putDigits(bytes, first + 1, end - 9, high);
  putDigits(bytes, end - 9, end, digits - high * 1e9);
  for (let at = first; at < point; at++) bytes[at] = bytes[at + 1] as number;
  bytes[point] = POINT;
  while (bytes[end - 1] === ZERO) end--;
  return end - 1 === point ? point : end;
}
