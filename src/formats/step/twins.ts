import { sameBytes } from "../words.ts";
import type { StepFile } from "./file.ts";
import { itemOffset } from "./values.ts";

const SLOT_BITS = 16;
/** A longer record seldom has a twin. */
const LONGEST = 256;

/** Finds records that are written just like one met before. Some exporters write `IsExternal` anew for each wall. */
export class Twins {
  /** By the hash of its attributes, one more than the row of the last record that had no twin. */
  readonly #rows = new Uint32Array(1 << SLOT_BITS);
  readonly #hashes = new Int32Array(1 << SLOT_BITS);
  readonly #opens = new Uint32Array(1 << SLOT_BITS);
  readonly #ids = new Uint32Array(1 << SLOT_BITS);

  constructor(private readonly file: StepFile) {}

  /** An earlier record of the same type and attributes, but for the first few, or else this one. */
  of(id: number, ignored: number): number {
    const { file } = this;
    const { words, index } = file;
    const row = file.rowOf(id);
    if (row < 0 || row + 1 === file.records) return id;
    const open = ignored > 0 ? itemOffset(file.bytes, file.open(row), ignored) : file.open(row);
    // The last four bytes to be read end at the next record at the latest, and may overlap those before them.
    const last = file.start(row + 1) - open - 4;
    if (open < 0 || last < 0 || last > LONGEST) return id;
    let hash = Math.imul(words.getInt32(open + last, true) ^ (index.types[row] as number), 0x9e3779b1);
    for (let at = 0; at < last; at += 4)
      hash = Math.imul(hash ^ (hash >>> 15) ^ words.getInt32(open + at, true), 0x9e3779b1);
    const slot = hash >>> (32 - SLOT_BITS);
    const other = (this.#rows[slot] as number) - 1;
    if (other >= 0 && this.#hashes[slot] === hash && index.types[other] === index.types[row]) {
      const theirs = this.#opens[slot] as number;
      if (file.start(other + 1) - theirs - 4 === last && sameBytes(file.words, open, file.words, theirs, last + 4))
        return this.#ids[slot] as number;
    }
    this.#rows[slot] = row + 1;
    this.#hashes[slot] = hash;
    this.#opens[slot] = open;
    this.#ids[slot] = id;
    return id;
  }
}
