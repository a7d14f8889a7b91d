import { lengthened } from "../../geometry/scratch.ts";
import { BATCH, type StepFile } from "./file.ts";
import { valueEnd } from "./syntax.ts";
import { itemOffset } from "./values.ts";

const NONE: readonly number[] = [];

/** Sources and their targets, in turn. */
class Pairs {
  table: Uint32Array;
  count = 0;

  constructor(expected: number) {
    // Pages that are never written cost no memory.
    this.table = new Uint32Array(4 * expected + 2);
  }

  add(source: number, target: number): void {
    const at = 2 * this.count++;
    if (at === this.table.length) this.table = lengthened(this.table, at);
    this.table[at] = source;
    this.table[at + 1] = Math.min(target, 0xffffffff);
  }
}

/** Who refers to whom through one attribute: about fourteen bytes a reference, where a Map of lists takes a hundred. */
export class ReverseIndex {
  /** References lie in buckets by the low bits of their target. Each leads to the next of its bucket, counted from 1. */
  readonly #firsts: Uint32Array;
  readonly #nexts: Uint32Array;
  readonly #pairs: Uint32Array;

  /**
   * `positions` gives the attribute's place in a record, by type code, or -1. Given the same index of the file that
   * this one is an edit of, only the fresh records are read.
   */
  constructor(file: StepFile, positions: readonly number[], earlier?: ReverseIndex) {
    const { fresh, types } = file.index;
    const isWanted = (code: number): boolean => positions[code] !== -1;
    const rows = earlier && fresh ? fresh.filter((row) => isWanted(types[row] as number)) : file.rowsOfTypes(isWanted);
    const pairs = new Pairs(rows.length + (earlier && fresh ? earlier.#nexts.length : 0));
    if (earlier && fresh) earlier.#addKept(file, pairs);
    for (let at = 0; at < rows.length; at += BATCH) gather(file, rows.slice(at, at + BATCH), positions, pairs);
    this.#pairs = pairs.table;
    this.#nexts = new Uint32Array(pairs.count);
    this.#firsts = new Uint32Array(2 ** (32 - Math.clz32(pairs.count >> 2)));
    this.#link();
  }

  /** Adds the references of the records that an edit of the file has left as they were. */
  #addKept(edited: StepFile, kept: Pairs): void {
    const fresh = new Set(edited.idsAt(edited.index.fresh ?? []));
    for (let at = 0; at < this.#nexts.length; at++) {
      const source = this.#pairs[2 * at] as number;
      if (edited.rowOf(source) >= 0 && !fresh.has(source)) kept.add(source, this.#pairs[2 * at + 1] as number);
    }
  }

  #bucketOf(target: number): number {
    return (target ^ (target >>> 11)) & (this.#firsts.length - 1);
  }

  #link(): void {
    for (let at = this.#nexts.length; at > 0; at--) {
      const bucket = this.#bucketOf(this.#pairs[2 * at - 1] as number);
      this.#nexts[at - 1] = this.#firsts[bucket] as number;
      this.#firsts[bucket] = at;
    }
  }

  /** In ascending order, each once. */
  sourcesOf(target: number): readonly number[] {
    let found: number[] | undefined;
    let isSorted = true;
    for (let at = this.#firsts[this.#bucketOf(target)] as number; at > 0; at = this.#nexts[at - 1] as number) {
      if (this.#pairs[2 * at - 1] !== target) continue;
      const source = this.#pairs[2 * at - 2] as number;
      const last = found ? (found[found.length - 1] as number) : -1;
      if (source < last) isSorted = false;
      if (!found) found = [source];
      else if (source !== last) found.push(source);
    }
    return (isSorted ? found : found?.sort((a, b) => a - b)) ?? NONE;
  }
}

/** Adds the references that these rows make. */
function gather(file: StepFile, rows: readonly number[], positions: readonly number[], pairs: Pairs): void {
  const { bytes, index } = file;
  const ids = file.idsAt(rows);
  const targets: number[] = [];
  for (let at = 0, added = 0; at < rows.length; at++) {
    const row = rows[at] as number;
    const offset = itemOffset(bytes, file.open(row), positions[index.types[row] as number] as number);
    if (offset >= 0) valueEnd(bytes, offset, targets);
    while (added < targets.length) pairs.add(ids[at] as number, targets[added++] as number);
  }
}
