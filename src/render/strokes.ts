// Thin lines and flat fills, straight into a bitmap. A drawing has far too many of them to go through SVG.
import type { Point } from "../geometry/outline.ts";
import type { Bitmap } from "./shade.ts";

/** In pixels. */
export type Clip = readonly [left: number, top: number, right: number, bottom: number];

type Run = readonly (readonly number[])[];

/** The stretch of a segment that is inside a box, as shares of it. */
export function clipped(
  [left, top, right, bottom]: Clip,
  from: readonly number[],
  to: readonly number[],
): Point | undefined {
  let enters = 0;
  let leaves = 1;
  for (let axis = 0; axis < 2; axis++) {
    const low = (axis ? top : left) - (from[axis] as number);
    const high = (axis ? bottom : right) - (from[axis] as number);
    const run = (to[axis] as number) - (from[axis] as number);
    if (run === 0 && (low > 0 || high < 0)) return undefined;
    if (run === 0) continue;
    enters = Math.max(enters, Math.min(low / run, high / run));
    leaves = Math.min(leaves, Math.max(low / run, high / run));
  }
  return enters <= leaves ? [enters, leaves] : undefined;
}

/** Its methods say whether anything fell inside the clip. */
export class Strokes {
  /** As 0xRRGGBB. */
  colour = 0;

  constructor(
    private readonly bitmap: Bitmap,
    public clip: Clip,
  ) {}

  #blend(x: number, y: number, share: number): void {
    const { rgb, width } = this.bitmap;
    const at = (y * width + x) * 3;
    for (let channel = 0; channel < 3; channel++) {
      const old = rgb[at + channel] as number;
      rgb[at + channel] = old + (((this.colour >> (16 - 8 * channel)) & 255) - old) * share;
    }
  }

  /** `width` is in pixels. The clip must leave that much of the bitmap around it. */
  line(points: Run, width: number): boolean {
    let seen = false;
    for (let at = 0; at < Math.max(points.length - 1, Math.min(points.length, 1)); at++) {
      const from = points[at] as Point;
      const to = (points[at + 1] ?? from) as Point;
      const part = clipped(this.clip, from, to);
      if (part) this.#segment(from, to, part, points.length === 1 ? width + 1.5 : width);
      seen ||= part !== undefined;
    }
    return seen;
  }

  #segment(from: Point, to: Point, part: Point, width: number): void {
    const along = Math.abs(to[1] - from[1]) > Math.abs(to[0] - from[0]) ? 1 : 0;
    const across = along ? 0 : 1;
    const run = to[along] - from[along];
    const slope = run === 0 ? 0 : (to[across] - from[across]) / run;
    const half = (width * Math.sqrt(1 + slope * slope)) / 2;
    const cap = run === 0 ? half : 0;
    const first = from[along] + run * part[run < 0 ? 1 : 0] - cap;
    const last = from[along] + run * part[run < 0 ? 0 : 1] + cap;
    for (let step = Math.floor(first); step <= last; step++) {
      const middle = from[across] + (step + 0.5 - from[along]) * slope;
      // What is shorter than a pixel still leaves a mark.
      const reach = Math.max(Math.min(step + 1, last) - Math.max(step, first), 0.4);
      for (let aside = Math.floor(middle - half); aside < middle + half; aside++) {
        const share = reach * (Math.min(aside + 1, middle + half) - Math.max(aside, middle - half));
        if (along) this.#blend(aside, step, share);
        else this.#blend(step, aside, share);
      }
    }
  }

  /** What is inside an odd number of the rings, each of which ends where it began. */
  fill(rings: readonly Run[], opacity: number): boolean {
    const [left, top, right, bottom] = this.clip;
    const crossings = new Map<number, number[]>();
    for (const ring of rings) {
      for (let at = 1; at < ring.length; at++) {
        const [[x1, y1], [x2, y2]] = [ring[at - 1] as Point, ring[at] as Point];
        for (
          let y = Math.round(Math.max(Math.min(y1, y2), top));
          y < Math.round(Math.min(Math.max(y1, y2), bottom));
          y++
        ) {
          const row = crossings.get(y) ?? [];
          row.push(x1 + ((y + 0.5 - y1) * (x2 - x1)) / (y2 - y1));
          crossings.set(y, row);
        }
      }
    }
    let seen = false;
    for (const [y, row] of crossings) {
      row.sort((a, b) => a - b);
      for (let at = 1; at < row.length; at += 2) {
        const end = Math.round(Math.min(row[at] as number, right));
        for (let x = Math.round(Math.max(row[at - 1] as number, left)); x < end; x++) {
          this.#blend(x, y, opacity);
          seen = true;
        }
      }
    }
    return seen;
  }
}
