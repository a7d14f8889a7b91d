// Numbers read straight from a file's bytes, with no string made of each.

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

  /** Up to fifteen digits divide exactly by a power of ten. Anything else is left to the engine. */
  next(closer: number): number {
    const { bytes } = this;
    const start = this.at;
    let at = bytes[start] === MINUS ? start + 1 : start;
    let digits = 0;
    let point = -1;
    for (; ; at++) {
      const digit = (bytes[at] as number) - ZERO;
      if (digit >= 0 && digit <= 9) digits = digits * 10 + digit;
      else if (bytes[at] === POINT && point < 0) point = at;
      else break;
    }
    const end = at;
    while ((bytes[at] as number) > SPACE && bytes[at] !== closer && bytes[at] !== COMMA) at++;
    this.at = at;
    const decimals = point < 0 ? 0 : end - point - 1;
    if (at > end || digits > Number.MAX_SAFE_INTEGER || decimals > 22 || (digits === 0 && end - start < 3)) {
      return Number(bytes.toString("latin1", start, at) || "x");
    }
    return (bytes[start] === MINUS ? -digits : digits) / (POWERS[decimals] as number);
  }
}
