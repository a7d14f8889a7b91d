import type { Mesh } from "../geometry/mesh.ts";
import { scratch } from "../geometry/scratch.ts";
import { type Cut, spansAt } from "../geometry/slice.ts";
import { Facets, type Plane } from "./facets.ts";

/** Where the view's coordinates (m; x right, y up, z towards the eye) fall on a grid of pixels. */
export interface Viewport {
  readonly left: number;
  readonly top: number;
  /** Pixels per metre. */
  readonly scale: number;
  readonly width: number;
  readonly height: number;
}

/** In m. Of two surfaces nearer to each other than this, the first drawn stays, so that they do not mottle. */
const BIAS = 0.0015;

const cellTable = scratch();

/** How many of so many rows or columns have their centre before a place. */
const centresBefore = (place: number, size: number): number =>
  place > 0 ? (place < size ? Math.ceil(place - 0.5) | 0 : size) : 0;

/** For each pixel, the facet that is nearest to the eye. The projection is parallel. */
export class DepthBuffer {
  /** The numbers of facets. Zero is the background. */
  readonly pixels: Uint32Array;
  readonly facets: Facets;
  /** The rows and columns outside of which nothing is drawn. Each ends before the second. */
  readonly drawn = { top: 1 << 24, bottom: 0, left: 1 << 24, right: 0 };
  readonly #depths: Float32Array;
  /** Of the facet in hand, which is kept only if some of it is nearest. */
  readonly #plane: Plane = [0.5, 0.5, 0.5];

  /** What is nearer to the eye than `near` is not drawn. The memory of a `spent` buffer is used again, if it is large enough. */
  constructor(
    readonly viewport: Viewport,
    private readonly near: number,
    spent?: DepthBuffer,
  ) {
    const size = viewport.width * viewport.height;
    const isReused = spent && spent.pixels.length >= size;
    this.pixels = isReused ? spent.pixels : new Uint32Array(size);
    this.#depths = isReused ? spent.#depths : new Float32Array(size).fill(-Infinity);
    this.facets = spent?.facets ?? new Facets();
    this.facets.count = 0;
    if (isReused) spent.#wipe();
  }

  #wipe(): void {
    const { top, bottom, left, right } = this.drawn;
    for (let row = top; row < bottom; row++) {
      const start = row * this.viewport.width;
      this.pixels.fill(0, start + left, start + right);
      this.#depths.fill(-Infinity, start + left, start + right);
    }
  }

  #include(column: number, row: number): void {
    const { drawn } = this;
    const { width, height } = this.viewport;
    // A cell more each way allows for rounding along an edge.
    if (column <= drawn.left) drawn.left = Math.max(column - 1, 0);
    if (column >= drawn.right) drawn.right = Math.min(column + 1, width);
    if (row <= drawn.top) drawn.top = Math.max(row - 1, 0);
    if (row >= drawn.bottom) drawn.bottom = Math.min(row + 1, height);
  }

  /** Both sides of each triangle are drawn, since real meshes are often wound both ways. */
  drawMesh({ positions, indices }: Mesh, owner: number): void {
    const { left, top, scale, width, height } = this.viewport;
    const cells = cellTable(positions.length, 0);
    for (let at = 0; at < positions.length; at += 3) {
      cells[at] = centresBefore(((positions[at] as number) - left) * scale, width);
      cells[at + 1] = centresBefore((top - (positions[at + 1] as number)) * scale, height);
      this.#include(cells[at] as number, cells[at + 1] as number);
    }
    for (let at = 0; at < indices.length; at += 3) {
      const a = (indices[at] as number) * 3;
      const b = (indices[at + 1] as number) * 3;
      const c = (indices[at + 2] as number) * 3;
      // Most triangles lie between two rows or two columns of centres, or off the picture.
      if (cells[a + 1] === cells[b + 1] && cells[a + 1] === cells[c + 1]) continue;
      if (cells[a] === cells[b] && cells[a] === cells[c]) continue;
      const ya = positions[a + 1] as number;
      const yb = positions[b + 1] as number;
      const yc = positions[c + 1] as number;
      const first = ya >= yb && ya >= yc ? a : yb >= yc ? b : c;
      const last = yc <= ya && yc <= yb ? c : yb <= ya ? b : a;
      this.#triangle(positions, first, a + b + c - first - last, last, owner);
    }
  }

  /** The corners come from the top down. A pixel is covered when its centre is. */
  #triangle(positions: Float64Array, a: number, b: number, c: number, owner: number): void {
    const { left, top, scale, width, height } = this.viewport;
    const x = ((positions[a] as number) - left) * scale;
    const y = (top - (positions[a + 1] as number)) * scale;
    const z = positions[a + 2] as number;
    const bx = ((positions[b] as number) - left) * scale - x;
    const by = (top - (positions[b + 1] as number)) * scale - y;
    const bz = (positions[b + 2] as number) - z;
    const cx = ((positions[c] as number) - left) * scale - x;
    const cy = (top - (positions[c + 1] as number)) * scale - y;
    const cz = (positions[c + 2] as number) - z;
    const area = bx * cy - by * cx;
    if (Math.abs(area) < 1e-7 || z + Math.min(0, bz, cz) > this.near) return;
    const slopeX = (bz * cy - cz * by) / area;
    const slopeY = (cz * bx - bz * cx) / area;
    const plane = this.#plane;
    plane[0] = z + (0.5 - x) * slopeX + (0.5 - y) * slopeY;
    plane[1] = slopeX;
    plane[2] = slopeY;
    let seen = false;
    for (let row = centresBefore(y, height), end = centresBefore(y + cy, height); row < end; row++) {
      const down = row + 0.5 - y;
      const long = x + (cx * down) / cy;
      const short = down < by ? x + (bx * down) / by : x + bx + ((cx - bx) * (down - by)) / (cy - by || 1);
      const one = centresBefore(long, width);
      const other = centresBefore(short, width);
      if (one !== other && this.#span(row, Math.min(one, other), Math.max(one, other))) seen = true;
    }
    if (seen) this.facets.add(owner, plane, scale);
  }

  /** An area that faces the eye squarely. */
  drawSheet(loops: Cut["loops"], depth: number, owner: number): void {
    const { left, top, scale, width, height } = this.viewport;
    this.#include(0, 0);
    this.#include(width, height);
    this.#plane.fill(0)[0] = depth;
    const rows = loops.flat().map(([, y]) => (top - y) * scale);
    const end = Math.min(height, Math.max(...rows));
    for (let row = Math.max(0, Math.floor(Math.min(...rows))); row < end; row++) {
      for (const [from, to] of spansAt(loops, top - (row + 0.5) / scale)) {
        this.#span(row, centresBefore((from - left) * scale, width), centresBefore((to - left) * scale, width));
      }
    }
    this.facets.add(owner, this.#plane, scale);
  }

  /** Some pixels of a row, for the facet in hand. Says whether it was nearest in any. */
  #span(row: number, first: number, after: number): boolean {
    const { pixels, near } = this;
    const { width } = this.viewport;
    const { 0: corner, 1: slopeX, 2: slopeY } = this.#plane;
    const depths = this.#depths;
    const number = this.facets.count + 1;
    const end = row * width + after;
    let depth = corner + first * slopeX + row * slopeY;
    let seen = false;
    for (let pixel = row * width + first; pixel < end; pixel++, depth += slopeX) {
      if (depth <= (depths[pixel] as number) || depth > near) continue;
      depths[pixel] = depth + BIAS;
      pixels[pixel] = number;
      seen = true;
    }
    return seen;
  }
}
