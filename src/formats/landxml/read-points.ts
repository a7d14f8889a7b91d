// A file's points and their groups, from its blocks.
import { countUpTo } from "../../geometry/sorted.ts";
import { Found } from "./found.ts";
import { type Label, labelFrom, type PointBlock } from "./point-block.ts";

/** Each is found at its place among the `CgPoint` elements, or for a group among the groups, of all the blocks in turn. */
export class Points extends Found<number> {
  /** The place in `objects` of the first point of each label. Most are numbers in order, for which a list is quicker than a map. */
  readonly #numbered: number[] = [];
  readonly #named = new Map<string, number>();
  /** The place of each block's first `CgPoint`. */
  readonly #firsts: number[] = [];
  readonly #groups: Place[] = [];

  constructor(readonly blocks: readonly PointBlock[]) {
    super();
    /** For each `CgPoint`, the place in `objects` of its own point. */
    const own = new Int32Array(blocks.reduce((sum, { points }) => sum + points.length, 0)).fill(-1);
    let first = 0;
    for (const block of blocks) {
      this.#firsts.push(first);
      this.#addPoints(block, first, own);
      first += block.points.length;
    }
    const joined = new Int32Array(this.objects.ids.length).fill(-1);
    for (const [block, { groups, labels }] of blocks.entries()) {
      const here = own.subarray(this.#firsts[block]);
      for (const { title, offset, from, to } of groups.toSorted((a, b) => a.offset - b.offset)) {
        const group = this.#groups.push({ block, offset }) - 1;
        const members: string[] = [];
        for (let at = from; at < to; at++) {
          const member = (here[at] as number) < 0 ? this.#placeWith(labels[at] as Label) : here[at];
          // A point is in a group once, however often it is named.
          if (member === undefined || joined[member] === group) continue;
          joined[member] = group;
          members.push(this.objects.ids[member] as string);
        }
        this.add(group, { ...this.withFreeId(title), points: members });
      }
    }
  }

  #addPoints({ points, labels }: PointBlock, first: number, own: Int32Array): void {
    points.forEach((point, at) => {
      if (!point) return;
      const place = this.objects.ids.length;
      const label = labels[at] as Label;
      this.add(first + at, this.withFreeId(point));
      own[first + at] = place;
      if (typeof label === "number") this.#numbered[label] ??= place;
      else if (!this.#named.has(label)) this.#named.set(label, place);
    });
  }

  #placeWith(label: Label): number | undefined {
    return typeof label === "number" ? this.#numbered[label] : this.#named.get(label);
  }

  /** By the name that a `pntRef` uses. */
  idOf(name: string): string | undefined {
    return this.objects.ids[this.#placeWith(labelFrom(name)) ?? -1];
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
