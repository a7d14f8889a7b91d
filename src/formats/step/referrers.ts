// Finds the records that refer to some others, without an index of all references.
import { firstMarked, wordsOf, zeroBytes } from "../words.ts";
import type { StepFile } from "./file.ts";
import { digitsAt } from "./syntax.ts";

const SIEVE_BITS = 20;
const ZERO = 48;
/** A `#` and the two words after it. No record reaches into so many last bytes, which close the file. */
const TAIL = 12;

/** A hash of the number that is written here, from its first eight digits. What may follow one lacks their fifth bit. */
function slotAt(words: DataView, at: number): number {
  const first = words.getInt32(at, true);
  const second = words.getInt32(at + 4, true);
  const firstEnds = ~first & 0x10101010;
  const secondEnds = ~second & 0x10101010;
  const head = first & 0x0f0f0f0f & (((firstEnds & -firstEnds) >> 4) - 1);
  const tail = firstEnds === 0 ? second & (((secondEnds & -secondEnds) >> 4) - 1) : 0;
  return Math.imul(Math.imul(head, 0x85ebca6b) ^ tail, 0x9e3779b1) >>> (32 - SIEVE_BITS);
}

function sieveFor(targets: Iterable<number>): Uint8Array {
  const sieve = new Uint8Array(1 << SIEVE_BITS);
  const text = Buffer.alloc(TAIL);
  const words = wordsOf(text);
  for (const id of targets) {
    text.write(`${id},`, "latin1");
    sieve[slotAt(words, 0)] = 1;
  }
  return sieve;
}

/** The next `#` whose number passes the sieve or starts with a zero, or -1. It may lie just past `last`. */
function nextSieved({ bytes, words }: StepFile, from: number, last: number, sieve: Uint8Array): number {
  for (let at = from; at < last; ) {
    const hashes = zeroBytes(words.getInt32(at, true) ^ 0x23232323);
    if (hashes === 0) {
      at += 4;
      continue;
    }
    at += firstMarked(hashes) + 1;
    if (sieve[slotAt(words, at)] === 1 || bytes[at] === ZERO) return at - 1;
  }
  return -1;
}

/** The searches of one file. An edit asks again about what it has removed, so what was found is kept. */
export class Referrers {
  readonly #searched = new Set<number>();
  readonly #rows = new Set<number>();

  constructor(
    private readonly file: StepFile,
    /** Which types of record are looked through. */
    private readonly isWanted: (typeCode: number) => boolean = () => true,
  ) {}

  /** In file order. It takes one pass over the file, so ask for many at once. */
  of(targets: ReadonlySet<number>): number[] {
    if (targets.size === 0) return [];
    const { file } = this;
    const unsearched = new Set([...targets].filter((id) => !this.#searched.has(id)));
    if (unsearched.size > 0) this.#search(unsearched);
    // Only now are the records read properly, strings and comments aside.
    const refers = (row: number): boolean => file.references(row).some((reference) => targets.has(reference));
    return file.idsAt([...this.#rows].filter(refers).sort((a, b) => a - b));
  }

  #search(targets: ReadonlySet<number>): void {
    const { file } = this;
    const sieve = sieveFor(targets);
    file.eachStretch(this.isWanted, (start, end) => this.#searchBetween(start, end, targets, sieve));
    for (const id of targets) this.#searched.add(id);
  }

  #searchBetween(start: number, end: number, targets: ReadonlySet<number>, sieve: Uint8Array): void {
    const { file } = this;
    const last = Math.min(end, file.bytes.length - TAIL);
    for (let at = nextSieved(file, start, last, sieve); at >= 0; at = nextSieved(file, at + 1, last, sieve)) {
      if (!targets.has(digitsAt(file.bytes, at + 1))) continue;
      const row = file.rowAt(at);
      if (file.start(row) === at) continue;
      this.#rows.add(row);
      at = Math.max(at, file.end(row) - 1);
    }
  }
}
