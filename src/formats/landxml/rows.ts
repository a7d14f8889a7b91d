// The points and faces of a surface, read from bytes straight into typed arrays. They are nearly all of a large file.

const [LESS, GREATER, SLASH, QUOTE, APOSTROPHE] = [60, 62, 47, 34, 39];
const [COMMA, MINUS, POINT, ZERO, SPACE, LETTER_I] = [44, 45, 46, 48, 32, 105];
const POWERS = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
/** The fewest bytes that a row can take. Room that is never written to costs no memory. */
const SHORTEST_ROW = 12;

export class Rows {
  /** For points: the id of each. */
  readonly ids: Float64Array;
  /** For points: easting, northing and elevation in turn. */
  readonly points: Float64Array;
  /** For faces: the ids of three points each. Visible ones fill it from the front, and invisible ones from the back. */
  readonly faces: Uint32Array;
  count = 0;
  invisible = 0;
  /** Rows that are not three numbers, or four for a grid's face. */
  faults = 0;
  #at = 0;
  readonly #values = new Float64Array(5);

  /** `letter` is the rows' name, and `prefix` the length of what comes before it. */
  constructor(
    private readonly bytes: Buffer,
    readonly letter: "P" | "F",
    private readonly prefix: number,
    length: number,
  ) {
    const most = Math.ceil(length / SHORTEST_ROW);
    this.ids = new Float64Array(letter === "P" ? most : 0);
    this.points = new Float64Array(this.ids.length * 3);
    this.faces = new Uint32Array(letter === "F" ? most * 6 : 0);
  }

  /** Reads rows for as long as they follow each other, and gives the place after the last. */
  readFrom(start: number): number {
    const { bytes, prefix } = this;
    const letter = this.letter.charCodeAt(0);
    for (let at = start; ; at = this.#at) {
      const from = at;
      while ((bytes[at] as number) <= SPACE) at++;
      const after = bytes[at + prefix + 2] as number;
      const named = bytes[at + prefix + 1] === letter && (after === GREATER || after <= SPACE);
      if (bytes[at] !== LESS || !named || !this.#row(at + prefix + 2)) return from;
    }
  }

  /** False for a row that holds more than numbers, which is left to the general reader. */
  #row(start: number): boolean {
    const { bytes } = this;
    let at = start;
    // A point's id and a face's i are the only attributes that begin so.
    let mark = Number.NaN;
    for (let wanted = false; bytes[at] !== GREATER; at++) {
      const byte = bytes[at];
      if (byte === undefined || byte === SLASH) return false;
      if (byte === QUOTE || byte === APOSTROPHE) {
        this.#at = ++at;
        if (wanted) mark = this.#number(byte);
        while (at < bytes.length && bytes[at] !== byte) at++;
        wanted = false;
      } else if (byte === LETTER_I && (bytes[at - 1] as number) <= SPACE) wanted = true;
    }
    let found = 0;
    for (at++; ; at = this.#at) {
      while ((bytes[at] as number) <= SPACE || bytes[at] === COMMA) at++;
      if (bytes[at] === LESS || at >= bytes.length) break;
      this.#at = at;
      this.#values[Math.min(found++, 4)] = this.#number(LESS);
    }
    if (bytes[at + 1] !== SLASH || bytes[at + this.prefix + 3] !== GREATER) return false;
    this.#at = at + this.prefix + 4;
    this.add(mark, this.#values, found);
    return true;
  }

  add(mark: number, values: ArrayLike<number>, found: number): void {
    const a = values[0] as number;
    const b = values[1] as number;
    const c = values[2] as number;
    const grid = found === 4 && this.letter === "F";
    if ((found !== 3 && !grid) || !Number.isFinite(a + b + c)) this.faults++;
    else if (this.letter === "P") {
      this.ids[this.count] = mark;
      this.points[this.count * 3] = b;
      this.points[this.count * 3 + 1] = a;
      this.points[this.count++ * 3 + 2] = c;
    } else {
      this.#face(mark, a, b, c);
      if (grid) this.#face(mark, a, c, values[3] as number);
    }
  }

  #face(mark: number, a: number, b: number, c: number): void {
    const at = mark === 1 ? this.faces.length - ++this.invisible * 3 : this.count++ * 3;
    this.faces[at] = a;
    this.faces[at + 1] = b;
    this.faces[at + 2] = c;
  }

  /** Up to fifteen digits divide exactly by a power of ten. Anything else is left to the engine. */
  #number(closer: number): number {
    const { bytes } = this;
    const start = this.#at;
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
    this.#at = at;
    const decimals = point < 0 ? 0 : end - point - 1;
    if (at > end || digits > Number.MAX_SAFE_INTEGER || decimals > 22 || (digits === 0 && end - start < 3)) {
      return Number(bytes.toString("latin1", start, at) || "x");
    }
    return (bytes[start] === MINUS ? -digits : digits) / (POWERS[decimals] as number);
  }
}
