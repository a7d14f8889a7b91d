import { upperBound } from "../../geometry/sorted.ts";
import { sameBytes, wordsOf } from "../words.ts";
import type { Dialect } from "./codec.ts";
import type { DxfFile, DxfRecord } from "./file.ts";
import { hasParts } from "./tags.ts";

/** How many of the earlier file's entities are tried at each place. The one that was next may have been erased. */
const TRIES = 2;

/** Finds the entities of an edited file that have the same bytes in the file that it was made from. */
export class Repeats {
  readonly #entities: readonly DxfRecord[];
  readonly #ours: DataView;
  readonly #theirs: DataView;
  #next = 0;

  constructor(
    bytes: Buffer,
    private readonly earlier: DxfFile,
  ) {
    this.#entities = earlier.sections.get("ENTITIES")?.entries ?? [];
    this.#ours = wordsOf(bytes);
    this.#theirs = wordsOf(earlier.bytes);
  }

  /** The earlier entity whose bytes follow this record, if one does. */
  after(record: DxfRecord, { encoding, codeBytes }: Dialect): DxfRecord | undefined {
    const { dialect } = this.earlier;
    if (encoding !== dialect.encoding || codeBytes !== dialect.codeBytes) return undefined;
    if (record.unchangedTo < 0) this.#passOver(record);
    for (let at = this.#next; at < this.#next + TRIES; at++) {
      const entity = this.#entities[at];
      if (!entity?.owner || entity.unnumbered || hasParts(entity.type) || !this.#liesAt(record.end, entity)) continue;
      this.#next = at + 1;
      return entity;
    }
    return undefined;
  }

  /** Goes on from where a changed entity was. */
  #passOver({ handle }: DxfRecord): void {
    const entities = this.#entities;
    const was = this.earlier.byHandle.get(handle);
    if (was === entities[this.#next]) this.#next++;
    else if (was) this.#next = upperBound(entities.length, (at) => (entities[at] as DxfRecord).start, was.start);
  }

  /** An entity that has a handle is longer than a word. */
  #liesAt(place: number, { start, end }: DxfRecord): boolean {
    const length = end - start;
    return place + length <= this.#ours.byteLength && sameBytes(this.#ours, place, this.#theirs, start, length);
  }
}
