import { Refusal } from "../../core/refusal.ts";
import { lengthened } from "../../geometry/scratch.ts";
import { firstMarked, wordsOf, zeroBytes } from "../words.ts";
import { CLOSE, digitsAt, EQUALS, HASH, isDigit, OPEN, skipBlank, skipName, statementEnd } from "./syntax.ts";

/** Where every record is, in file order. Typed arrays, since a 1 GB file has more records than a Map can hold. */
export interface StepIndex {
  /** The offset of each record's `#`. Its number is read from there, which saves a quarter of the index. */
  readonly starts: Uint32Array;
  /** Each record's place in `typeNames`. */
  readonly types: Uint8Array | Uint16Array;
  readonly typeNames: readonly string[];
  readonly maxId: number;
  /** One more than the row of each record number. Undefined when the numbers are too far apart for a table. */
  readonly rows: Uint32Array | undefined;
  /** The opening bracket of each header entry, by keyword. */
  readonly header: ReadonlyMap<string, number>;
  /** The offset of the ENDSEC that closes the data. */
  readonly dataEnd: number;
  /** Statements that are not well-formed records. */
  readonly faults: readonly Fault[];
  /** For a faultless edit of an earlier file: the rows that may not have the number and bytes of a record there. */
  readonly fresh?: readonly number[];
}

export interface Fault {
  readonly offset: number;
  readonly problem: string;
}

const SLICE_BYTES = 16 << 20;
const MAX_FAULTS = 100_000;
const MAX_ID = 0x7fffffff;
const MAX_TYPES = 4096;
/** A page of memory holds 1,024 rows. */
const PAGE_BITS = 10;
const HEAD_SLOTS = 8192;
/** Longer than any class's name. */
const LONGEST_HEAD = 80;

/** The most records that are compared at once with those of an earlier file. They stay in the processor's cache. */
const STRETCH_ROWS = 4096;

interface Indexed {
  readonly bytes: Buffer;
  readonly index: StepIndex;
}

/**
 * Indexes a file without parsing any attribute. `pause` is awaited between slices, for progress and cancellation.
 * Records that prove to have the same bytes in an `earlier` file are not searched for their ends again.
 */
export async function scan(
  bytes: Buffer,
  pause: (fraction: number) => Promise<void>,
  earlier?: Indexed,
): Promise<StepIndex> {
  const beside = earlier?.index.rows && earlier.index.faults.length === 0 ? earlier : undefined;
  const scanner = new Scanner(bytes, beside);
  const run = (from: number, until: number): number =>
    beside ? scanner.runBeside(beside, from, until) : scanner.run(from, until);
  const start = skipBlank(bytes, bytes[0] === 0xef ? 3 : 0);
  if (bytes.toString("latin1", start, start + 12).toUpperCase() !== "ISO-10303-21") {
    throw new Refusal("invalid_file", "It does not begin with ISO-10303-21, so it is not IFC in STEP form.");
  }
  if (!/END-ISO-10303-21/i.test(bytes.toString("latin1", Math.max(0, bytes.length - 65536)))) {
    throw new Refusal(
      "invalid_file",
      "It is truncated: the closing END-ISO-10303-21 is missing. Copy or export it again.",
    );
  }
  let at = run(start, SLICE_BYTES);
  while (at < bytes.length) {
    await pause(at / bytes.length);
    at = run(at, at + SLICE_BYTES);
  }
  return scanner.finish();
}

export const HIDDEN = "a later record has the same number";

class Scanner {
  readonly #bytes: Buffer;
  readonly #words: DataView;
  readonly #header = new Map<string, number>();
  readonly #faults: Fault[] = [];
  readonly #typeNames: string[] = [];
  readonly #codes = new Map<string, number>();
  /** Open addressing from the hash of a head, such as `=IFCWALL(`, to its type's code, so that each spelling is read once. */
  readonly #headHashes = new Int32Array(HEAD_SLOTS);
  readonly #headCodes = new Int32Array(HEAD_SLOTS).fill(-1);
  #heads = 0;
  /** The code in this file for each of an earlier file's codes, once it has been met. */
  readonly #earlierCodes = new Int32Array(MAX_TYPES).fill(-1);
  readonly #fresh: number[] | undefined;
  #starts: Uint32Array;
  #types: Uint8Array | Uint16Array;
  #rows: Uint32Array | undefined;
  /** Which pages of `#rows` hold anything. The system has to supply a page twice if it is read before it is written. */
  readonly #written = new Uint8Array((MAX_ID >>> PAGE_BITS) + 1);
  #count = 0;
  #maxId = 0;
  #inData = false;
  #dataEnd = -1;

  constructor(bytes: Buffer, earlier: Indexed | undefined) {
    this.#bytes = bytes;
    this.#fresh = earlier && [];
    this.#words = wordsOf(bytes);
    // Enough for most files, though some skip every other number. Pages that are never written cost no memory.
    const unforeseen = Math.ceil(Math.max(bytes.length - (earlier?.bytes.length ?? 0), 0) / 40) + 1024;
    const capacity = (earlier?.index.starts.length ?? 0) + unforeseen;
    this.#rows = new Uint32Array((earlier?.index.maxId ?? 0) + 3 * unforeseen);
    this.#starts = new Uint32Array(capacity);
    this.#types = new Uint8Array(capacity);
  }

  /** Reads whole statements until one starts at or after `until`, and returns where that is. */
  run(from: number, until: number): number {
    const bytes = this.#bytes;
    const limit = Math.min(until, bytes.length);
    let at = from;
    while (at < limit) {
      const end = bytes[at] === HASH ? this.#record(at) : this.#keyword(at);
      at = end < bytes.length - 2 ? skipBlank(bytes, end + 1) : bytes.length;
    }
    return at;
  }

  /** The same as `run`, given a faultless file of which this one is an edit. */
  runBeside(earlier: Indexed, from: number, until: number): number {
    const bytes = this.#bytes;
    const { starts, rows } = earlier.index;
    let at = from;
    // Stretches grow while they match, and shrink to find the record that does not.
    for (let length = 1; at < Math.min(until, bytes.length); ) {
      const row = bytes[at] === HASH && this.#inData ? (rows?.[digitsAt(bytes, at + 1)] ?? 0) - 1 : -1;
      const start = starts[row] ?? 0;
      const next = starts[row + length] ?? 0;
      // The `#` after the stretch is compared too.
      const end = at + next - start + 1;
      if (row >= 0 && next > 0 && end <= bytes.length && bytes.compare(earlier.bytes, start, next + 1, at, end) === 0) {
        this.#repeat(earlier.index, row, length, at - start);
        at = end - 1;
        length = Math.min(4 * length, STRETCH_ROWS);
      } else if (length > 1) length = Math.ceil(length / 8);
      else {
        const count = this.#count;
        at = this.run(at, at + 1);
        if (this.#count > count) this.#fresh?.push(count);
      }
    }
    return at;
  }

  /** Enters a stretch of an earlier file's records, which now lie `shift` bytes further on. */
  #repeat({ starts, types, typeNames }: StepIndex, first: number, length: number, shift: number): void {
    const codes = this.#earlierCodes;
    for (let row = first; row < first + length; row++) {
      const start = (starts[row] as number) + shift;
      const type = types[row] as number;
      if ((codes[type] as number) < 0) codes[type] = this.#codeOf(typeNames[type] as string);
      this.#enter(start, digitsAt(this.#bytes, start + 1), codes[type] as number);
    }
  }

  #record(start: number): number {
    const bytes = this.#bytes;
    const words = this.#words;
    let head = start + 1;
    let id = 0;
    for (let byte = bytes[head] as number; isDigit(byte); byte = bytes[++head] as number) id = id * 10 + byte - 48;
    // The head is hashed four bytes at a time, up to its bracket.
    let hash = 0;
    let open = -1;
    for (let at = head, last = Math.min(head + LONGEST_HEAD, bytes.length - 4); open < 0 && at <= last; at += 4) {
      const word = words.getInt32(at, true);
      const brackets = zeroBytes(word ^ 0x28282828);
      hash = Math.imul(hash ^ (hash >>> 15) ^ (word & (brackets ^ (brackets - 1))), 0x9e3779b1);
      if (brackets !== 0) open = at + firstMarked(brackets);
    }
    let slot = hash >>> 19;
    while ((this.#headCodes[slot] as number) >= 0 && this.#headHashes[slot] !== hash) slot = (slot + 1) % HEAD_SLOTS;
    let code = open < 0 ? -1 : (this.#headCodes[slot] as number);
    const found = statementEnd(bytes, words, code < 0 ? head : open);
    const end = Math.abs(found);
    if (found < 0) this.#fault(start, "an apostrophe in its text is not doubled");
    if (code < 0 && id <= MAX_ID) code = this.#readHead(head, open, slot, hash);
    if (code < 0 || id > MAX_ID) {
      this.#fault(start, "not a record of the form #1=NAME(…)");
      return end;
    }
    if (bytes[end - 1] !== CLOSE && !/(\)|\*\/)\s*$/.test(bytes.toString("latin1", Math.max(head, end - 200), end))) {
      this.#fault(start, "its brackets are not closed");
    }
    this.#enter(start, id, code);
    return end;
  }

  /** The code of the type that a head names, or -1 if it is malformed. It is remembered if it ends where its hash does. */
  #readHead(head: number, hashedTo: number, slot: number, hash: number): number {
    const bytes = this.#bytes;
    const equals = skipBlank(bytes, head);
    const nameStart = skipBlank(bytes, equals + 1);
    const nameEnd = skipName(bytes, nameStart);
    const open = skipBlank(bytes, nameEnd);
    if (bytes[equals] !== EQUALS || nameEnd === nameStart || bytes[open] !== OPEN) return -1;
    const code = this.#codeOf(bytes.toString("latin1", nameStart, nameEnd).toUpperCase());
    if (open === hashedTo && this.#heads++ < HEAD_SLOTS / 2) {
      this.#headHashes[slot] = hash;
      this.#headCodes[slot] = code;
    }
    return code;
  }

  #enter(start: number, id: number, code: number): void {
    const row = this.#count++;
    if (row === this.#starts.length) {
      this.#starts = lengthened(this.#starts, row);
      this.#types = lengthened(this.#types, row);
    }
    this.#starts[row] = start;
    this.#types[row] = code;
    if (id > this.#maxId) this.#maxId = id;
    if (this.#rows && id >= this.#rows.length) {
      this.#rows = id < this.#bytes.length / 4 + 1e6 ? lengthened(this.#rows, id) : undefined;
    }
    if (!this.#rows) return;
    const earlier = this.#written[id >>> PAGE_BITS] ? (this.#rows[id] as number) : 0;
    this.#written[id >>> PAGE_BITS] = 1;
    if (earlier !== 0) this.#fault(this.#starts[earlier - 1] as number, HIDDEN);
    this.#rows[id] = row + 1;
  }

  #codeOf(name: string): number {
    const known = this.#codes.get(name);
    if (known !== undefined) return known;
    const code = this.#typeNames.push(name) - 1;
    if (code >= MAX_TYPES)
      throw new Refusal("invalid_file", `It names over ${MAX_TYPES} kinds of record, so it is damaged or not IFC.`);
    // Few files use more classes than fit a byte.
    if (code === 256) this.#types = new Uint16Array(this.#types);
    this.#codes.set(name, code);
    return code;
  }

  #keyword(start: number): number {
    const bytes = this.#bytes;
    const nameEnd = skipName(bytes, start);
    const keyword = bytes.toString("latin1", start, Math.min(nameEnd, start + 40)).toUpperCase();
    if (keyword === "END") return bytes.length;
    if (keyword === "DATA") this.#inData = true;
    else if (!this.#inData) this.#header.set(keyword, skipBlank(bytes, nameEnd));
    else if (keyword === "ENDSEC") this.#dataEnd = start;
    else this.#fault(start, "text that is not a record");
    return Math.abs(statementEnd(bytes, this.#words, start));
  }

  #fault(offset: number, problem: string): void {
    if (this.#faults.push({ offset, problem }) > MAX_FAULTS) {
      throw new Refusal("invalid_file", `Over ${MAX_FAULTS} of its records are malformed, so it is damaged.`);
    }
  }

  finish(): StepIndex {
    if (this.#dataEnd < 0) {
      throw new Refusal("invalid_file", "Its DATA section is missing or never ends; a comment may be left open.");
    }
    return {
      starts: this.#starts.subarray(0, this.#count),
      types: this.#types.subarray(0, this.#count),
      typeNames: this.#typeNames,
      maxId: this.#maxId,
      rows: this.#rows?.subarray(0, this.#maxId + 1),
      header: this.#header,
      dataEnd: this.#dataEnd,
      faults: this.#faults,
      ...(this.#fresh && this.#rows && this.#faults.length === 0 && { fresh: this.#fresh }),
    };
  }
}
