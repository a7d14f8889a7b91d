// A file's points and their groups, from its blocks.
import { countUpTo } from "../../geometry/sorted.ts";
import { Found } from "./found.ts";
import { type Label, labelFrom, type PointBlock } from "./point-block.ts";

/** Each is found at its place among the `CgPoint` elements, or for a group among the groups, of all the blocks in turn. */
export class Points extends Found<number> {
  /** The first point of each label. Most are numbers in order, for which a list is several times as quick as a map. */
  readonly #numbered: string[] = [];
  readonly #named = new Map<string, string>();
  /** The place of each block's first `CgPoint`. */
  readonly #firsts: number[] = [];
  readonly #groups: Place[] = [];

  constructor(readonly blocks: readonly PointBlock[]) {
    super();
    const ids: (string | undefined)[] = [];
    for (const { points, labels } of blocks) {
      this.#firsts.push(ids.length);
      points.forEach((point, at) => {
        const id = point && this.add(ids.length, this.withFreeId(point)).id;
        if (id) this.#label(labels[at] as Label, id);
        ids.push(id);
      });
    }
    /** For each point, the last group that it joined, so that none has it twice. */
    const joined = new Int32Array(this.objects.ids.length).fill(-1);
    for (const [block, { groups, labels }] of blocks.entries()) {
      const first = this.#firsts[block] as number;
      for (const { title, offset, from, to } of groups.toSorted((a, b) => a.offset - b.offset)) {
        const [group, members] = [this.#groups.push({ block, offset }) - 1, [] as string[]];
        for (let at = from; at < to; at++) {
          const id = ids[first + at] ?? this.#idWith(labels[at] as Label);
          const member = id === undefined ? undefined : this.objects.placeOf(id);
          if (member === undefined || joined[member] === group) continue;
          joined[member] = group;
          members.push(id as string);
        }
        this.add(group, { ...this.withFreeId(title), points: members });
      }
    }
  }

  #label(label: Label, id: string): void {
    if (typeof label === "number") this.#numbered[label] ??= id;
    else if (!this.#named.has(label)) this.#named.set(label, id);
  }

  #idWith(label: Label): string | undefined {
    return typeof label === "number" ? this.#numbered[label] : this.#named.get(label);
  }

  /** By the name that a `pntRef` uses. */
  idOf(name: string): string | undefined {
    return this.#idWith(labelFrom(name));
  }

  placeOf(id: string): Place | undefined {
    const where = this.whereIs(id);
    if (where === undefined) return undefined;
    if (this.objects.get(id)?.category === "point_group") return this.#groups[where];
    const block = countUpTo(this.#firsts, where) - 1;
    return { block, offset: this.blocks[block]?.offsets[where - (this.#firsts[block] as number)] as number };
  }
}

/** Where an element starts: in which block, and how far into it. */
interface Place {
  readonly block: number;
  readonly offset: number;
}
