import type { Mesh } from "../geometry/mesh.ts";
import { scratch } from "../geometry/scratch.ts";
import { type Cut, spansAt } from "../geometry/slice.ts";

/** Where the view's coordinates (m; x right, y up, z towards the eye) fall on a grid of pixels. */
export interface Viewport {
  readonly left: number;
  readonly top: number;
  /** Pixels per metre. */
  readonly scale: number;
  readonly width: number;
  readonly height: number;
}

/** A flat piece of something: its depth at a pixel is `depth + x * slopeX + y * slopeY`. */
export interface Facet {
  /** The caller's number for the thing that it belongs to. */
  readonly owner: number;
  readonly depth: number;
  readonly slopeX: number;
  readonly slopeY: number;
  /** The unit normal on the side of the eye. */
  readonly nx: number;
  readonly ny: number;
  readonly nz: number;
}

/** In m. Of two surfaces nearer to each other than this, the first drawn stays, so that they do not mottle. */
const BIAS = 0.0015;

const cellTable = scratch();

/** How many of so many rows or columns have their centre before a place. */
const centresBefore = (place: number, size: number): number => Math.min(Math.max(Math.ceil(place - 0.5), 0), size);

/** For each pixel, the facet that is nearest to the eye. The projection is parallel. */
export class DepthBuffer {
  /** Places in `facets`, plus one. Zero is the background. */
  readonly pixels: Uint32Array;
  readonly facets: Facet[] = [];
  readonly #depths: Float32Array;

  /** What is nearer to the eye than `near` is not drawn. The memory of a `spent` buffer is used again, if it is large enough. */
  constructor(
    readonly viewport: Viewport,
    private readonly near: number,
    spent?: DepthBuffer,
  ) {
    const size = viewport.width * viewport.height;
    const memory =
      spent && spent.pixels.buffer.byteLength >= 8 * size ? spent.pixels.buffer : new ArrayBuffer(8 * size);
    this.pixels = new Uint32Array(memory, 0, size).fill(0);
    this.#depths = new Float32Array(memory, 4 * size, size).fill(-Infinity);
  }

  /** Both sides of each triangle are drawn, since real meshes are often wound both ways. */
  drawMesh({ positions, indices }: Mesh, owner: number): void {
    const { left, top, scale, width, height } = this.viewport;
    const cells = cellTable(positions.length, 0);
    for (let at = 0; at < positions.length; at += 3) {
      cells[at] = centresBefore(((positions[at] as number) - left) * scale, width);
      cells[at + 1] = centresBefore((top - (positions[at + 1] as number)) * scale, height);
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
    const { left, top, scale, height } = this.viewport;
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
    const nz = 1 / Math.sqrt(1 + (slopeX * slopeX + slopeY * slopeY) * scale * scale);
    const depth = z + (0.5 - x) * slopeX + (0.5 - y) * slopeY;
    const facet = { owner, depth, slopeX, slopeY, nx: -slopeX * scale * nz, ny: slopeY * scale * nz, nz };
    let seen = false;
    for (let row = Math.max(0, Math.ceil(y - 0.5)), end = Math.min(height, Math.ceil(y + cy - 0.5)); row < end; row++) {
      const down = row + 0.5 - y;
      const long = x + (cx * down) / cy;
      const short = down < by ? x + (bx * down) / by : x + bx + ((cx - bx) * (down - by)) / (cy - by || 1);
      seen = this.#span(facet, row, Math.min(long, short), Math.max(long, short)) || seen;
    }
    if (seen) this.facets.push(facet);
  }

  /** An area that faces the eye squarely. */
  drawSheet(loops: Cut["loops"], depth: number, owner: number): void {
    const { left, top, scale, height } = this.viewport;
    const facet = { owner, depth, slopeX: 0, slopeY: 0, nx: 0, ny: 0, nz: 1 };
    const rows = loops.flat().map(([, y]) => (top - y) * scale);
    const end = Math.min(height, Math.max(...rows));
    for (let row = Math.max(0, Math.floor(Math.min(...rows))); row < end; row++) {
      for (const [from, to] of spansAt(loops, top - (row + 0.5) / scale)) {
        this.#span(facet, row, (from - left) * scale, (to - left) * scale);
      }
    }
    this.facets.push(facet);
  }

  /** For the facet that is about to be added. Says whether any of it was nearest. */
  #span(facet: Facet, row: number, from: number, to: number): boolean {
    const { pixels, near } = this;
    const { width } = this.viewport;
    const { slopeX } = facet;
    const depths = this.#depths;
    const number = this.facets.length + 1;
    const first = Math.max(0, Math.ceil(from - 0.5));
    const end = row * width + Math.min(width, Math.ceil(to - 0.5));
    let depth = facet.depth + first * slopeX + row * facet.slopeY;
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
