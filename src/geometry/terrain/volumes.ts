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

/** Keeps what is to the left of a line, of a convex figure of x, y, z in turn. Returns how many numbers are left. */
function clip(from: Float64Array, size: number, to: Float64Array, a: number, b: number, c: number): number {
  let kept = 0;
  let x = from[size - 3] as number;
  let y = from[size - 2] as number;
  let z = from[size - 1] as number;
  let side = a * x + b * y + c;
  for (let at = 0; at < size; at += 3) {
    const nextX = from[at] as number;
    const nextY = from[at + 1] as number;
    const nextZ = from[at + 2] as number;
    const nextSide = a * nextX + b * nextY + c;
    if (side > 0 !== nextSide > 0) {
      const share = side / (side - nextSide);
      to[kept++] = x + (nextX - x) * share;
      to[kept++] = y + (nextY - y) * share;
      to[kept++] = z + (nextZ - z) * share;
    }
    if (nextSide > 0) {
      to[kept++] = nextX;
      to[kept++] = nextY;
      to[kept++] = nextZ;
    }
    x = nextX;
    y = nextY;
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

  constructor(
    readonly base: Tin,
    readonly comparison: Tin,
  ) {}

  addBatch(order: readonly number[], from: number): void {
    const { base } = this;
    const to = Math.min(from + BATCH, order.length);
    let [minX, minY, maxX, maxY] = [Infinity, Infinity, -Infinity, -Infinity];
    for (let at = from; at < to; at++) {
      const { x, y, ux, uy, vx, vy } = this.#facet.read(base, order[at] as number);
      minX = Math.min(minX, x + Math.min(0, ux, vx));
      minY = Math.min(minY, y + Math.min(0, uy, vy));
      maxX = Math.max(maxX, x + Math.max(0, ux, vx));
      maxY = Math.max(maxY, y + Math.max(0, uy, vy));
    }
    const near = this.comparison.near(minX, minY, maxX, maxY);
    this.#gather(near);
    for (let at = from; at < to; at++) this.#addFacet(this.#facet.read(base, order[at] as number), near.length);
  }

  #gather(near: readonly number[]): void {
    if (near.length * 4 > this.#boxes.length) {
      this.#boxes = new Float64Array(near.length * 8);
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

  #addFacet({ x, y, z, ux, uy, vx, vy, doubled, riseX, riseY }: Facet, near: number): void {
    const minX = x + Math.min(0, ux, vx);
    const minY = y + Math.min(0, uy, vy);
    const maxX = x + Math.max(0, ux, vx);
    const maxY = y + Math.max(0, uy, vy);
    const boxes = this.#boxes;
    const corners = this.#corners;
    const one = this.#one;
    const two = this.#two;
    for (let place = 0; place < near; place++) {
      const at = place * 4;
      if ((boxes[at] as number) >= maxX || (boxes[at + 2] as number) <= minX) continue;
      if ((boxes[at + 1] as number) >= maxY || (boxes[at + 3] as number) <= minY) continue;
      for (let corner = 0; corner < 9; corner += 3) {
        one[corner] = (corners[place * 9 + corner] as number) - x;
        one[corner + 1] = (corners[place * 9 + corner + 1] as number) - y;
        one[corner + 2] = (corners[place * 9 + corner + 2] as number) - z;
      }
      let size = clip(one, 9, two, -uy, ux, 0);
      if (size > 0) size = clip(two, size, one, vy, -vx, 0);
      if (size > 0) size = clip(one, size, two, uy - vy, vx - ux, doubled);
      if (size > 0) this.#addPiece(two, size, riseX, riseY);
    }
  }

  #addPiece(piece: Float64Array, size: number, riseX: number, riseY: number): void {
    const x = piece[0] as number;
    const y = piece[1] as number;
    const first = (piece[2] as number) - riseX * x - riseY * y;
    for (let at = 3; at + 3 < size; at += 3) {
      const bx = piece[at] as number;
      const by = piece[at + 1] as number;
      const cx = piece[at + 3] as number;
      const cy = piece[at + 4] as number;
      const second = (piece[at + 2] as number) - riseX * bx - riseY * by;
      const third = (piece[at + 5] as number) - riseX * cx - riseY * cy;
      this.sums.add(((bx - x) * (cy - y) - (by - y) * (cx - x)) / 2, first, second, third);
    }
  }
}

/** `pause` is awaited now and then, with the fraction that is done. */
export async function volumesBetween(
  base: Tin,
  comparison: Tin,
  pause?: (fraction: number) => Promise<void>,
): Promise<Volumes> {
  const [minX, minY, , maxX, maxY] = comparison.figures.bounds;
  // A search gives triangles in the order of its tree, so those that follow each other lie together.
  const order = base.near(minX, minY, maxX, maxY);
  const overlay = new Overlay(base, comparison);
  for (let batch = 0; batch * BATCH < order.length; batch++) {
    overlay.addBatch(order, batch * BATCH);
    if ((batch + 1) % BATCHES_IN_A_ROUND === 0) await pause?.((batch * BATCH) / order.length);
  }
  return overlay.sums;
}
