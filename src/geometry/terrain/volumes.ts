// Exact cut and fill: every triangle of one surface is clipped to each of the other that it overlaps.
import { Facet, type Tin } from "./tin.ts";

/** Cut is where the comparison lies below the base. */
export interface Volumes {
  readonly cut: number;
  readonly fill: number;
  /** What both surfaces cover, in plan. */
  readonly area: number;
  readonly cutArea: number;
  readonly fillArea: number;
  readonly maxCut: number;
  readonly maxFill: number;
}

/** A smaller depth is the rounding of two equal planes. */
const LEVEL = 1e-9;
/** Neighbouring triangles share one search of the other surface's index. */
const BATCH = 16;
/** Their box may be this many times their area. */
const SPARSEST = 8;
const BATCHES_IN_A_ROUND = 8192;

class Sums implements Volumes {
  cut = 0;
  fill = 0;
  area = 0;
  cutArea = 0;
  fillArea = 0;
  maxCut = 0;
  maxFill = 0;

  /** A prism of this plan area, with the depth of fill at each corner. */
  add(area: number, a: number, b: number, c: number): void {
    if (!(area > 0)) return;
    let low = Math.min(a, b, c);
    let high = Math.max(a, b, c);
    let middle = a + b + c - low - high;
    if (Math.abs(low) < LEVEL) low = 0;
    if (Math.abs(high) < LEVEL) high = 0;
    if (Math.abs(middle) < LEVEL) middle = 0;
    this.area += area;
    if (area > LEVEL) {
      this.maxCut = Math.max(this.maxCut, -low);
      this.maxFill = Math.max(this.maxFill, high);
    }
    const net = (area * (low + middle + high)) / 3;
    if (low >= 0) this.#count(0, 0, high > 0 ? area : 0, net);
    else if (high <= 0) this.#count(area, -net, 0, 0);
    else if (middle <= 0) {
      const tip = (area * high * high) / ((high - middle) * (high - low));
      this.#count(area - tip, (tip * high) / 3 - net, tip, (tip * high) / 3);
    } else {
      const tip = (area * low * low) / ((middle - low) * (high - low));
      this.#count(tip, (-tip * low) / 3, area - tip, net - (tip * low) / 3);
    }
  }

  #count(cutArea: number, cut: number, fillArea: number, fill: number): void {
    this.cutArea += cutArea;
    this.cut += cut;
    this.fillArea += fillArea;
    this.fill += fill;
  }
}

export function volumesToDatum(base: Tin, elevation: number): Volumes {
  const [sums, facet] = [new Sums(), new Facet()];
  for (let triangle = 0; triangle < base.size; triangle++) {
    const { doubled, z, uz, vz } = facet.read(base, triangle);
    sums.add(doubled / 2, elevation - z, elevation - z - uz, elevation - z - vz);
  }
  return sums;
}

/**
 * Keeps the part of a convex figure where a·s + b·t + c is positive, and returns how many numbers are left.
 * Its corners are s, t and z in turn, where s and t run from 0 to 1 along two edges of the triangle that it is clipped to.
 */
function clip(from: Float64Array, size: number, to: Float64Array, a: number, b: number, c: number): number {
  let kept = 0;
  let s = from[size - 3] as number;
  let t = from[size - 2] as number;
  let z = from[size - 1] as number;
  let side = a * s + b * t + c;
  for (let at = 0; at < size; at += 3) {
    const nextS = from[at] as number;
    const nextT = from[at + 1] as number;
    const nextZ = from[at + 2] as number;
    const nextSide = a * nextS + b * nextT + c;
    if (side > 0 !== nextSide > 0) {
      const share = side / (side - nextSide);
      to[kept++] = s + (nextS - s) * share;
      to[kept++] = t + (nextT - t) * share;
      to[kept++] = z + (nextZ - z) * share;
    }
    if (nextSide > 0) {
      to[kept++] = nextS;
      to[kept++] = nextT;
      to[kept++] = nextZ;
    }
    s = nextS;
    t = nextT;
    z = nextZ;
    side = nextSide;
  }
  return kept;
}

class Overlay {
  readonly sums = new Sums();
  readonly #facet = new Facet();
  readonly #one = new Float64Array(96);
  readonly #two = new Float64Array(96);
  /** Of each triangle near the batch: its three corners, and its box. */
  #corners = new Float64Array(0);
  #boxes = new Float64Array(0);
  #met = new Uint32Array(0);

  constructor(
    readonly base: Tin,
    readonly comparison: Tin,
  ) {}

  /** Takes triangles for as long as they lie together, and gives the place after the last. */
  addBatch(order: readonly number[], from: number): number {
    const { base } = this;
    let [minX, minY, maxX, maxY] = [Infinity, Infinity, -Infinity, -Infinity];
    let to = from;
    for (let covered = 0; to < Math.min(from + BATCH, order.length); to++) {
      const { x, y, ux, uy, vx, vy, doubled } = this.#facet.read(base, order[to] as number);
      const left = Math.min(minX, x + Math.min(0, ux, vx));
      const bottom = Math.min(minY, y + Math.min(0, uy, vy));
      const right = Math.max(maxX, x + Math.max(0, ux, vx));
      const top = Math.max(maxY, y + Math.max(0, uy, vy));
      covered += doubled / 2;
      if (to > from && (right - left) * (top - bottom) > covered * SPARSEST) break;
      minX = left;
      minY = bottom;
      maxX = right;
      maxY = top;
    }
    const near = this.comparison.near(minX, minY, maxX, maxY);
    this.#gather(near);
    for (let at = from; at < to; at++) this.#addFacet(this.#facet.read(base, order[at] as number), near.length);
    return to;
  }

  #gather(near: readonly number[]): void {
    if (near.length * 4 > this.#boxes.length) {
      this.#boxes = new Float64Array(near.length * 8);
      this.#met = new Uint32Array(near.length * 2 + 1);
      this.#corners = new Float64Array(near.length * 18);
    }
    const { points, triangles } = this.comparison;
    const corners = this.#corners;
    for (let place = 0; place < near.length; place++) {
      for (let corner = 0; corner < 3; corner++) {
        const point = (triangles[(near[place] as number) * 3 + corner] as number) * 3;
        for (let axis = 0; axis < 3; axis++) corners[place * 9 + corner * 3 + axis] = points[point + axis] as number;
      }
      for (let axis = 0; axis < 2; axis++) {
        const a = corners[place * 9 + axis] as number;
        const b = corners[place * 9 + 3 + axis] as number;
        const c = corners[place * 9 + 6 + axis] as number;
        this.#boxes[place * 4 + axis] = Math.min(a, b, c);
        this.#boxes[place * 4 + 2 + axis] = Math.max(a, b, c);
      }
    }
  }

  #addFacet(facet: Facet, near: number): void {
    const { x, y, ux, uy, vx, vy } = facet;
    const minX = x + Math.min(0, ux, vx);
    const minY = y + Math.min(0, uy, vy);
    const maxX = x + Math.max(0, ux, vx);
    const maxY = y + Math.max(0, uy, vy);
    const boxes = this.#boxes;
    // Most boxes miss, in no pattern that a processor can foresee, so they are sifted without a branch.
    const met = this.#met;
    let found = 0;
    for (let at = 0; at < near * 4; at += 4) {
      met[found] = at >> 2;
      found +=
        +((boxes[at] as number) < maxX) &
        +((boxes[at + 1] as number) < maxY) &
        +((boxes[at + 2] as number) > minX) &
        +((boxes[at + 3] as number) > minY);
    }
    for (let hit = 0; hit < found; hit++) this.#addPair(facet, (met[hit] as number) * 9);
  }

  #addPair(facet: Facet, other: number): void {
    const { x, y, z, ux, uy, vx, vy, doubled } = facet;
    const corners = this.#corners;
    let piece = this.#one;
    let spare = this.#two;
    // A bit for each edge: whether any corner is outside it, and whether all are.
    let any = 0;
    let all = 7;
    for (let at = 0; at < 9; at += 3) {
      const dx = (corners[other + at] as number) - x;
      const dy = (corners[other + at + 1] as number) - y;
      const s = (vy * dx - vx * dy) / doubled;
      const t = (ux * dy - uy * dx) / doubled;
      const outside = +(s <= 0) | (+(t <= 0) << 1) | (+(s + t >= 1) << 2);
      any |= outside;
      all &= outside;
      piece[at] = s;
      piece[at + 1] = t;
      piece[at + 2] = (corners[other + at + 2] as number) - z;
    }
    let size = all === 0 ? 9 : 0;
    for (let edge = 0; edge < 3 && size > 0; edge++) {
      if (((any >> edge) & 1) === 0) continue;
      size = edge === 2 ? clip(piece, size, spare, -1, -1, 1) : clip(piece, size, spare, 1 - edge, edge, 0);
      const clipped = spare;
      spare = piece;
      piece = clipped;
    }
    if (size > 0) this.#addPiece(facet, piece, size);
  }

  #addPiece({ uz, vz, doubled }: Facet, piece: Float64Array, size: number): void {
    const s = piece[0] as number;
    const t = piece[1] as number;
    const first = (piece[2] as number) - uz * s - vz * t;
    for (let at = 3; at + 3 < size; at += 3) {
      const bs = piece[at] as number;
      const bt = piece[at + 1] as number;
      const cs = piece[at + 3] as number;
      const ct = piece[at + 4] as number;
      const second = (piece[at + 2] as number) - uz * bs - vz * bt;
      const third = (piece[at + 5] as number) - uz * cs - vz * ct;
      this.sums.add((((bs - s) * (ct - t) - (bt - t) * (cs - s)) * doubled) / 2, first, second, third);
    }
  }
}

/** A plan, its apply and the write each ask for the same two, and a surface never changes. */
const overlaid = new WeakMap<Tin, WeakMap<Tin, Volumes>>();

/** `pause` is awaited now and then, with the fraction that is done. */
export async function volumesBetween(
  base: Tin,
  comparison: Tin,
  pause?: (fraction: number) => Promise<void>,
): Promise<Volumes> {
  const known = overlaid.get(base)?.get(comparison);
  if (known) return known;
  const [minX, minY, , maxX, maxY] = comparison.figures.bounds;
  // A search gives triangles in the order of its tree, so those that follow each other lie together.
  const order = base.near(minX, minY, maxX, maxY);
  const overlay = new Overlay(base, comparison);
  for (let done = 0, batches = 1; done < order.length; batches++) {
    done = overlay.addBatch(order, done);
    if (batches % BATCHES_IN_A_ROUND === 0) await pause?.(done / order.length);
  }
  overlaid.set(base, (overlaid.get(base) ?? new WeakMap()).set(comparison, overlay.sums));
  return overlay.sums;
}
