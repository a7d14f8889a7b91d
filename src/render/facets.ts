import { lengthened } from "../geometry/scratch.ts";
import type { Vector } from "../geometry/transform.ts";

/** The cosine of 25°. Faces that meet at less are one curved surface. */
export const CREASE = 0.906;

/** A facet's figures. Its depth at a pixel is `DEPTH + x * SLOPE_X + y * SLOPE_Y`, and its unit normal is on the side of the eye. */
const [OWNER, DEPTH, SLOPE_X, SLOPE_Y, NX, NY, NZ, FIGURES] = [0, 1, 2, 3, 4, 5, 6, 7];

/** The flat pieces of a picture, numbered from 1. There may be millions, so they are rows of one table. */
export class Facets {
  count = 0;
  #table = new Float64Array(256 * FIGURES);

  /** `owner` is the caller's number for the thing that it belongs to, and `scale` is in pixels per metre. */
  add(owner: number, { 0: depth, 1: slopeX, 2: slopeY }: Plane, scale: number): void {
    const at = ++this.count * FIGURES;
    if (at === this.#table.length) this.#table = lengthened(this.#table, at);
    const table = this.#table;
    const nz = 1 / Math.sqrt(1 + (slopeX * slopeX + slopeY * slopeY) * scale * scale);
    table[at + OWNER] = owner;
    table[at + DEPTH] = depth;
    table[at + SLOPE_X] = slopeX;
    table[at + SLOPE_Y] = slopeY;
    table[at + NX] = -slopeX * scale * nz;
    table[at + NY] = slopeY * scale * nz;
    table[at + NZ] = nz;
  }

  #figure(facet: number, which: number): number {
    return this.#table[facet * FIGURES + which] as number;
  }

  ownerOf(facet: number): number {
    return this.#figure(facet, OWNER) | 0;
  }

  /** The owners of the facets that are marked, by their numbers. */
  ownersOf(marked: Uint8Array): Set<number> {
    const owners = new Set<number>();
    for (let facet = 1, last = -1; facet <= this.count; facet++) {
      if (!marked[facet] || this.ownerOf(facet) === last) continue;
      last = this.ownerOf(facet);
      owners.add(last);
    }
    return owners;
  }

  depthAt(facet: number, x: number, y: number): number {
    return this.#figure(facet, DEPTH) + x * this.#figure(facet, SLOPE_X) + y * this.#figure(facet, SLOPE_Y);
  }

  /** How much of its normal lies along a direction. */
  facing(facet: number, way: Vector): number {
    return this.#figure(facet, NX) * way[0] + this.#figure(facet, NY) * way[1] + this.#figure(facet, NZ) * way[2];
  }

  /** Whether two meet at a pixel without a step in depth, and at an angle whose cosine is at least this. */
  areFlush(a: number, b: number, x: number, y: number, cosine = CREASE): boolean {
    let alike = 0;
    for (let axis = NX; axis <= NZ; axis++) alike += this.#figure(a, axis) * this.#figure(b, axis);
    if (alike < cosine) return false;
    const acrossX = Math.abs(this.#figure(a, SLOPE_X) - this.#figure(b, SLOPE_X));
    const acrossY = Math.abs(this.#figure(a, SLOPE_Y) - this.#figure(b, SLOPE_Y));
    return Math.abs(this.depthAt(a, x, y) - this.depthAt(b, x, y)) <= 0.004 + 2 * (acrossX + acrossY);
  }
}

/** The depth at the first pixel, and its change from one pixel to the next across and down. */
export type Plane = [depth: number, slopeX: number, slopeY: number];
