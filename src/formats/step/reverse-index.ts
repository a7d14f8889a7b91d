import type { StepFile } from "./file.ts";
import { valueEnd } from "./syntax.ts";
import { itemOffset } from "./values.ts";

const NONE: readonly number[] = [];
/** Records are read this many at a time, which the processor's cache holds. */
const BATCH = 256;

/** Who refers to whom through one attribute: about sixteen bytes a reference, where a Map of lists takes a hundred. */
export class ReverseIndex {
  /** References lie in buckets by the low bits of their target. Each leads to the next of its bucket, counted from 1. */
  readonly #firsts: Uint32Array;
  readonly #nexts: Uint32Array;
  readonly #targets: Uint32Array;
  readonly #sources: Uint32Array;

  /**
   * `positions` gives the attribute's place in a record, by type code, or -1. Given the same index of the file that
   * this one is an edit of, only the fresh records are read.
   */
  constructor(file: StepFile, positions: readonly number[], earlier?: ReverseIndex) {
    const { fresh, types } = file.index;
    const isWanted = (code: number): boolean => positions[code] !== -1;
    const [sources, targets]: [number[], number[]] = [[], []];
    const rows = earlier && fresh ? fresh.filter((row) => isWanted(types[row] as number)) : file.rowsOfTypes(isWanted);
    if (earlier && fresh) earlier.#addKept(file, sources, targets);
    for (let at = 0; at < rows.length; at += BATCH)
      gather(file, rows.slice(at, at + BATCH), positions, sources, targets);
    this.#sources = new Uint32Array(sources);
    this.#targets = new Uint32Array(targets.map((target) => Math.min(target, 0xffffffff)));
    this.#nexts = new Uint32Array(targets.length);
    this.#firsts = new Uint32Array(2 ** (32 - Math.clz32(targets.length >> 1)));
    this.#link();
  }

  /** Adds the references of the records that an edit of the file has left as they were. */
  #addKept(edited: StepFile, sources: number[], targets: number[]): void {
    const isFresh = new Uint8Array(edited.records);
    for (const row of edited.index.fresh ?? []) isFresh[row] = 1;
    for (let at = 0; at < this.#sources.length; at++) {
      const source = this.#sources[at] as number;
      const row = edited.rowOf(source);
      if (row < 0 || isFresh[row] === 1) continue;
      sources.push(source);
      targets.push(this.#targets[at] as number);
    }
  }

  #bucketOf(target: number): number {
    return (target ^ (target >>> 11)) & (this.#firsts.length - 1);
  }

  #link(): void {
    for (let at = this.#targets.length; at > 0; at--) {
      const bucket = this.#bucketOf(this.#targets[at - 1] as number);
      this.#nexts[at - 1] = this.#firsts[bucket] as number;
      this.#firsts[bucket] = at;
    }
  }

  /** In ascending order, each once. */
  sourcesOf(target: number): readonly number[] {
    let found: number[] | undefined;
    let isSorted = true;
    for (let at = this.#firsts[this.#bucketOf(target)] as number; at > 0; at = this.#nexts[at - 1] as number) {
      if (this.#targets[at - 1] !== target) continue;
      const source = this.#sources[at - 1] as number;
      const last = found ? (found[found.length - 1] as number) : -1;
      if (source < last) isSorted = false;
      if (!found) found = [source];
      else if (source !== last) found.push(source);
    }
    return (isSorted ? found : found?.sort((a, b) => a - b)) ?? NONE;
  }
}

/** Adds the references that these rows make. */
function gather(
  file: StepFile,
  rows: readonly number[],
  positions: readonly number[],
  sources: number[],
  targets: number[],
): void {
  const { bytes, index } = file;
  const ids = file.idsAt(rows);
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at] as number;
    const offset = itemOffset(bytes, file.open(row), positions[index.types[row] as number] as number);
    if (offset >= 0) valueEnd(bytes, offset, targets);
    while (sources.length < targets.length) sources.push(ids[at] as number);
  }
}
