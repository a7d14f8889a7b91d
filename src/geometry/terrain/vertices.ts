import type { Vector } from "../transform.ts";
import { Tin } from "./tin.ts";

/** Places that round to the same millionth of a drawing unit are one. */
const STEPS = 1e6;

/** A growing list of points in which no two share a place in plan. */
export class Vertices {
  size = 0;
  #points: Float64Array;
  /** An open hash table of points, each plus one. A Map of half a million keys takes ten times as long. */
  #slots: Uint32Array;

  constructor(expected = 0) {
    const room = 2 ** Math.ceil(Math.log2(expected + 64));
    this.#points = new Float64Array(room * 3);
    this.#slots = new Uint32Array(room * 2);
  }

  /** Easting, northing and elevation in turn. Not to be kept across an `add`. */
  get points(): Float64Array {
    return this.#points.subarray(0, this.size * 3);
  }

  at(point: number): Vector {
    const points = this.#points;
    return [points[point * 3] as number, points[point * 3 + 1] as number, points[point * 3 + 2] as number];
  }

  elevationOf(point: number): number {
    return this.#points[point * 3 + 2] as number;
  }

  setElevation(point: number, z: number): void {
    this.#points[point * 3 + 2] = z;
  }

  /** -1 when no point is there. */
  find(x: number, y: number): number {
    return (this.#slots[this.#slotOf(x, y)] as number) - 1;
  }

  /** The point at this place. One that is already there keeps its elevation. */
  add(x: number, y: number, z: number): number {
    if (this.size * 3 === this.#points.length) this.#grow();
    const slot = this.#slotOf(x, y);
    if (this.#slots[slot] === 0) {
      this.#points[this.size * 3] = x;
      this.#points[this.size * 3 + 1] = y;
      this.#points[this.size * 3 + 2] = z;
      this.#slots[slot] = ++this.size;
    }
    return (this.#slots[slot] as number) - 1;
  }

  /** Adds the corners of a surface's triangles, and gives those triangles in this list's numbers. */
  addTriangles({ points, triangles }: Pick<Tin, "points" | "triangles">): Uint32Array {
    const places = new Int32Array(points.length / 3).fill(-1);
    return triangles.map((point) => {
      if (places[point] === -1) {
        const at = point * 3;
        places[point] = this.add(points[at] as number, points[at + 1] as number, points[at + 2] as number);
      }
      return places[point] as number;
    });
  }

  #slotOf(x: number, y: number): number {
    const column = Math.round(x * STEPS);
    const row = Math.round(y * STEPS);
    const mixed = Math.imul(Math.imul(column | 0, 0x9e3779b1) ^ (row | 0), 0x85ebca6b);
    const mask = this.#slots.length - 1;
    for (let slot = Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> Math.clz32(mask); ; slot = (slot + 1) & mask) {
      const at = ((this.#slots[slot] as number) - 1) * 3;
      if (at < 0) return slot;
      const there = Math.round((this.#points[at] as number) * STEPS) === column;
      if (there && Math.round((this.#points[at + 1] as number) * STEPS) === row) return slot;
    }
  }

  #grow(): void {
    const old = this.#points;
    this.#points = new Float64Array(old.length * 2);
    this.#slots = new Uint32Array(this.#slots.length * 2);
    this.size = 0;
    for (let at = 0; at < old.length; at += 3)
      this.add(old[at] as number, old[at + 1] as number, old[at + 2] as number);
  }
}

export function joinedIndices(...lists: readonly Uint32Array[]): Uint32Array {
  const all = new Uint32Array(lists.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const list of lists) {
    all.set(list, at);
    at += list.length;
  }
  return all;
}

/** One surface of several that do not overlap. Where they meet, the earlier one gives the elevation. */
export function welded(...parts: readonly Tin[]): Tin {
  const vertices = new Vertices(parts.reduce((sum, { points }) => sum + points.length / 3, 0));
  const triangles = joinedIndices(...parts.map((part) => vertices.addTriangles(part)));
  return Tin.of(vertices.points.slice(), triangles);
}
