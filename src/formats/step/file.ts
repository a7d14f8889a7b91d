import { upperBound } from "../../geometry/sorted.ts";
import { wordsOf } from "../words.ts";
import { type Fault, HIDDEN, type StepIndex } from "./scan.ts";
import { digitsAt, EQUALS, isDigit, isNameByte, OPEN, SLASH, SPACE, skipBlank, statementEnd } from "./syntax.ts";
import { parseValue, referencesBetween, type StepValue } from "./values.ts";

/** Records are read this many at a time, which the processor's cache holds. */
export const BATCH = 256;

/** Written so that reads whose only purpose is to be made are not optimised away. */
const lastTouched = new Uint8Array(1);

/** The rows whose type is marked. */
function markedRows(types: StepIndex["types"], mask: Uint8Array): number[] {
  const rows: number[] = [];
  for (let row = nextMarked(types, 0, mask); row >= 0; row = nextMarked(types, row + 1, mask)) rows.push(row);
  return rows;
}

/** The next such row, or -1. */
function nextMarked(types: StepIndex["types"], from: number, mask: Uint8Array): number {
  const { length } = types;
  for (let row = from; row < length; row++) if (mask[types[row] as number] === 1) return row;
  return -1;
}

/** An indexed STEP file. A record is addressed by its row: its place in file order. */
export class StepFile {
  /** Statements that could not be read, and records hidden by a later one with the same number. */
  readonly faults: Fault[];
  /** The row of a record number, or -1. */
  readonly rowOf: (id: number) => number;
  readonly records: number;
  /** The bytes, to be read four at a time. */
  readonly words: DataView;

  constructor(
    readonly bytes: Buffer,
    readonly index: StepIndex,
  ) {
    this.words = wordsOf(bytes);
    this.records = index.starts.length;
    this.faults = [...index.faults];
    const { rows } = index;
    this.rowOf = rows ? (id) => (id >= 0 && id < rows.length ? (rows[id] as number) - 1 : -1) : this.#sortedLookup();
  }

  /** For files whose numbers are too far apart for a table. */
  #sortedLookup(): (id: number) => number {
    const ids = this.index.starts.map((_, row) => this.idAt(row));
    const rows = ids.map((_, row) => row).sort((a, b) => (ids[a] as number) - (ids[b] as number) || a - b);
    const idAt = (place: number): number => ids[rows[place] as number] as number;
    for (let place = 1; place < rows.length; place++) {
      if (idAt(place) === idAt(place - 1))
        this.faults.push({ offset: this.start(rows[place - 1] as number), problem: HIDDEN });
    }
    return (id) => {
      const place = upperBound(rows.length, idAt, id) - 1;
      return place >= 0 && idAt(place) === id ? (rows[place] as number) : -1;
    };
  }

  header(keyword: string): readonly StepValue[] {
    const open = this.index.header.get(keyword);
    return open !== undefined && this.bytes[open] === OPEN ? (parseValue(this.bytes, open) as StepValue[]) : [];
  }

  idAt(row: number): number {
    return digitsAt(this.bytes, this.start(row) + 1);
  }

  start(row: number): number {
    return this.index.starts[row] as number;
  }

  /** The last record that starts at or before this offset. */
  rowAt(offset: number): number {
    return upperBound(this.records, (row) => this.start(row), offset) - 1;
  }

  /** The bracket that opens a record's attributes. */
  open(row: number): number {
    const { bytes } = this;
    let at = this.start(row);
    // Nearly always it is just past the name, whose length is known.
    const { types, typeNames } = this.index;
    for (at++; isDigit(bytes[at] as number); ) at++;
    const usual = at + (bytes[at + 1] === SPACE ? 2 : 1) + (typeNames[types[row] as number] as string).length;
    if (bytes[at] === EQUALS && bytes[usual] === OPEN && isNameByte(bytes[at + 2] as number)) return usual;
    // The scan has seen to it that there is one. A slash before it can only open a comment.
    for (let byte = bytes[at]; byte !== OPEN; byte = bytes[at]) at = byte === SLASH ? skipBlank(bytes, at) : at + 1;
    return at;
  }

  /** Has the processor fetch these records together. In a large file, that is far quicker than waiting for each in turn. */
  prefetch(ids: readonly number[]): void {
    const { bytes, index } = this;
    let touched = 0;
    for (let at = 0; at < ids.length; at++) {
      const row = this.rowOf(ids[at] as number);
      if (row >= 0) touched |= bytes[index.starts[row] as number] as number;
    }
    lastTouched[0] = touched;
  }

  /** Just past a record's semicolon. */
  end(row: number): number {
    return Math.abs(statementEnd(this.bytes, this.words, this.start(row))) + 1;
  }

  references(row: number): number[] {
    return referencesBetween(this.bytes, this.open(row), this.end(row));
  }

  #maskOf(wanted: (typeCode: number) => boolean): Uint8Array {
    return Uint8Array.from(this.index.typeNames, (_, code) => Number(wanted(code)));
  }

  /** Visits the bytes of each unbroken run of records of these types. */
  eachStretch(wanted: (typeCode: number) => boolean, visit: (start: number, end: number) => void): void {
    const { types, starts } = this.index;
    const mask = this.#maskOf(wanted);
    const others = mask.map((mark) => 1 - mark);
    for (let row = nextMarked(types, 0, mask); row >= 0; ) {
      const after = nextMarked(types, row, others);
      visit(this.start(row), starts[after] ?? this.bytes.length);
      row = after < 0 ? -1 : nextMarked(types, after, mask);
    }
  }

  /** In file order, without those that a later record hides. */
  rowsOfTypes(wanted: (typeCode: number) => boolean): number[] {
    const mask = this.#maskOf(wanted);
    const rows = mask.includes(1) ? markedRows(this.index.types, mask) : [];
    return this.faults.length === 0 ? rows : rows.filter((row) => this.rowOf(this.idAt(row)) === row);
  }

  /** The numbers of these rows. */
  idsAt(rows: readonly number[]): number[] {
    // The first bytes are read by themselves, so that the processor fetches many records at once.
    const ids = rows.map((row) => this.bytes[this.start(row)] as number);
    for (let at = 0; at < rows.length; at++) ids[at] = this.idAt(rows[at] as number);
    return ids;
  }

  idsOfTypes(wanted: (typeCode: number) => boolean): number[] {
    return this.idsAt(this.rowsOfTypes(wanted));
  }
}
