import { createHash } from "node:crypto";
import Flatbush from "flatbush";
import type { Box } from "../box.ts";
import type { Point } from "../outline.ts";
import type { Vector } from "../transform.ts";

/** In drawing units: a point this close to an edge is on it. Far above the rounding of any survey coordinate. */
export const NEAR = 2e-6;
/** A triangle thinner than this has no slope worth the name. */
const THIN = 1e-4;
const NONE = new Uint32Array(0);

export const planOf = ([x, y]: readonly [number, number, (number | undefined)?]): Point => [x, y];

export interface SurfaceFigures {
  readonly points: number;
  readonly triangles: number;
  /** In plan. */
  readonly area: number;
  readonly area3d: number;
  readonly bounds: Box;
  /** Weighted by plan area, as is the mean slope. Slopes are ratios. */
  readonly meanElevation: number;
  readonly meanSlope: number;
  readonly maxSlope: number;
}

/** The corners of one triangle, the second and third relative to the first so that far-off coordinates lose no digits. */
export class Facet {
  x = 0;
  y = 0;
  z = 0;
  ux = 0;
  uy = 0;
  uz = 0;
  vx = 0;
  vy = 0;
  vz = 0;
  /** Twice its plan area, positive when anticlockwise. */
  doubled = 0;

  /** Loops reuse one facet, so that they allocate nothing. */
  read({ points, triangles }: Pick<Tin, "points" | "triangles">, triangle: number): this {
    const a = (triangles[triangle * 3] as number) * 3;
    const b = (triangles[triangle * 3 + 1] as number) * 3;
    const c = (triangles[triangle * 3 + 2] as number) * 3;
    this.x = points[a] as number;
    this.y = points[a + 1] as number;
    this.z = points[a + 2] as number;
    this.ux = (points[b] as number) - this.x;
    this.uy = (points[b + 1] as number) - this.y;
    this.uz = (points[b + 2] as number) - this.z;
    this.vx = (points[c] as number) - this.x;
    this.vy = (points[c + 1] as number) - this.y;
    this.vz = (points[c + 2] as number) - this.z;
    this.doubled = this.ux * this.vy - this.uy * this.vx;
    return this;
  }

  get riseX(): number {
    return (this.uz * this.vy - this.vz * this.uy) / this.doubled;
  }

  get riseY(): number {
    return (this.vz * this.ux - this.uz * this.vx) / this.doubled;
  }

  get slope(): number {
    return Math.sqrt(this.riseX ** 2 + this.riseY ** 2);
  }

  get longestEdge(): number {
    const { ux, uy, vx, vy } = this;
    return Math.sqrt(Math.max(ux * ux + uy * uy, vx * vx + vy * vy, (ux - vx) ** 2 + (uy - vy) ** 2));
  }

  /** Its least height in plan. */
  get width(): number {
    return Math.abs(this.doubled) / this.longestEdge;
  }

  get middleX(): number {
    return this.x + (this.ux + this.vx) / 3;
  }

  get middleY(): number {
    return this.y + (this.uy + this.vy) / 3;
  }

  holds(x: number, y: number): boolean {
    const s = this.vy * (x - this.x) - this.vx * (y - this.y);
    const t = this.ux * (y - this.y) - this.uy * (x - this.x);
    return s >= 0 && t >= 0 && s + t <= this.doubled;
  }

  /** How far a point is inside the edge that starts at this corner. Negative outside. */
  inset(corner: number, x: number, y: number): number {
    const { ux, uy, vx, vy } = this;
    const fromX = corner === 0 ? 0 : corner === 1 ? ux : vx;
    const fromY = corner === 0 ? 0 : corner === 1 ? uy : vy;
    const dx = (corner === 0 ? ux : corner === 1 ? vx : 0) - fromX;
    const dy = (corner === 0 ? uy : corner === 1 ? vy : 0) - fromY;
    return (dx * (y - this.y - fromY) - dy * (x - this.x - fromX)) / Math.sqrt(dx * dx + dy * dy);
  }

  /** Never beyond its corners' elevations, which a sliver's plane soon is. */
  elevationAt(x: number, y: number): number {
    const rise = this.riseX * (x - this.x) + this.riseY * (y - this.y);
    return this.z + Math.min(Math.max(rise, Math.min(0, this.uz, this.vz)), Math.max(0, this.uz, this.vz));
  }
}

/** A surface of triangles with one elevation for each place. It never changes once made. */
export class Tin {
  static readonly EMPTY = new Tin(new Float64Array(0), NONE);
  #index: Flatbush | undefined;
  #figures: SurfaceFigures | undefined;
  #digest: string | undefined;
  readonly #facet = new Facet();

  constructor(
    /** Easting, northing and elevation in turn. */
    readonly points: Float64Array,
    /** Three points each, anticlockwise from above. */
    readonly triangles: Uint32Array,
    /** Triangles that a boundary hides. They are no part of the surface, and are kept only so that an edit loses no points. */
    readonly hidden: Uint32Array = NONE,
  ) {}

  /** From faces that may wind either way, which it turns in place. Those with no plan area are left out. */
  static of(points: Float64Array, faces: Uint32Array, hidden: Uint32Array = NONE): Tin {
    return new Tin(points, oriented(points, faces), oriented(points, hidden));
  }

  get size(): number {
    return this.triangles.length / 3;
  }

  pointAt(point: number): Vector {
    const { points } = this;
    return [points[point * 3] as number, points[point * 3 + 1] as number, points[point * 3 + 2] as number];
  }

  /** The triangles whose boxes meet this one, or very nearly. */
  near(minX: number, minY: number, maxX: number, maxY: number): number[] {
    if (this.size === 0) return [];
    this.#index ??= indexOf(this);
    const { bounds } = this.figures;
    return this.#index.search(minX - bounds[0], minY - bounds[1], maxX - bounds[0], maxY - bounds[1]);
  }

  /** -1 outside the surface or in a hole. */
  triangleAt(x: number, y: number): number {
    const near = this.near(x, y, x, y);
    for (const triangle of near) if (this.#facet.read(this, triangle).holds(x, y)) return triangle;
    const touched = near.find((triangle) => {
      const facet = this.#facet.read(this, triangle);
      return Math.min(facet.inset(0, x, y), facet.inset(1, x, y), facet.inset(2, x, y)) >= -NEAR;
    });
    return touched ?? -1;
  }

  /** NaN outside the surface or in a hole. */
  elevationAt(x: number, y: number): number {
    const triangle = this.triangleAt(x, y);
    return triangle < 0 ? Number.NaN : this.#facet.read(this, triangle).elevationAt(x, y);
  }

  get figures(): SurfaceFigures {
    this.#figures ??= figuresOf(this);
    return this.#figures;
  }

  /** Shows the triangles that pass the test, and hides the others. */
  showing(test: (facet: Facet, triangle: number) => boolean): Tin {
    const [shown, hidden] = [new Uint32Array(this.triangles.length), new Uint32Array(this.triangles.length)];
    const facet = new Facet();
    let kept = 0;
    for (let at = 0; at < shown.length; at += 3) {
      const passes = test(facet.read(this, at / 3), at / 3);
      for (let corner = 0; corner < 3; corner++) {
        if (passes) shown[kept++] = this.triangles[at + corner] as number;
        else hidden[at - kept + corner] = this.triangles[at + corner] as number;
      }
    }
    return new Tin(this.points, shown.slice(0, kept), hidden.slice(0, shown.length - kept));
  }

  /** With only the points that its visible triangles use. */
  compacted(): Tin {
    const places = new Int32Array(this.points.length / 3).fill(-1);
    const points = new Float64Array(this.figures.points * 3);
    let used = 0;
    const triangles = this.triangles.map((point) => {
      if (places[point] === -1) {
        for (let axis = 0; axis < 3; axis++) points[used * 3 + axis] = this.points[point * 3 + axis] as number;
        places[point] = used++;
      }
      return places[point] as number;
    });
    return new Tin(points, triangles);
  }

  /** In another unit. */
  scaled(factor: number): Tin {
    if (factor === 1) return this;
    const points = this.points.map((value) => value * factor);
    return new Tin(points, this.triangles, this.hidden);
  }

  /** A plan is compared as JSON, in which a digest stands for the millions of numbers. */
  toJSON(): string {
    this.#digest ??= createHash("sha1")
      .update(this.points)
      .update(this.triangles)
      .update(`${this.size}`)
      .update(this.hidden)
      .digest("hex");
    return this.#digest;
  }
}

function oriented(points: Float64Array, triangles: Uint32Array): Uint32Array {
  const [facet, mesh] = [new Facet(), { points, triangles }];
  let kept = 0;
  for (let at = 0; at < triangles.length; at += 3) {
    const { doubled } = facet.read(mesh, at / 3);
    if (doubled === 0) continue;
    const b = triangles[at + 1] as number;
    const c = triangles[at + 2] as number;
    triangles[kept++] = triangles[at] as number;
    triangles[kept++] = doubled > 0 ? b : c;
    triangles[kept++] = doubled > 0 ? c : b;
  }
  return triangles.subarray(0, kept);
}

/** In single precision about the surface's corner, which halves the memory that a search runs through. */
function indexOf(tin: Tin): Flatbush {
  const [index, facet] = [new Flatbush(tin.size, 8, Float32Array), new Facet()];
  const [left, bottom, , right, top] = tin.figures.bounds;
  const slack = NEAR + Math.max(right - left, top - bottom) * 2 ** -23;
  for (let triangle = 0; triangle < tin.size; triangle++) {
    const { ux, uy, vx, vy } = facet.read(tin, triangle);
    const x = facet.x - left;
    const y = facet.y - bottom;
    index.add(
      x + Math.min(0, ux, vx) - slack,
      y + Math.min(0, uy, vy) - slack,
      x + Math.max(0, ux, vx) + slack,
      y + Math.max(0, uy, vy) + slack,
    );
  }
  index.finish();
  return index;
}

function figuresOf(tin: Tin): SurfaceFigures {
  const facet = new Facet();
  let [area, area3d, heights, slopes, maxSlope] = [0, 0, 0, 0, 0];
  for (let triangle = 0; triangle < tin.size; triangle++) {
    const { doubled, slope, z, uz, vz } = facet.read(tin, triangle);
    area += doubled / 2;
    area3d += (doubled / 2) * Math.sqrt(1 + slope * slope);
    heights += (doubled / 2) * (z + (uz + vz) / 3);
    slopes += (doubled / 2) * slope;
    if (slope > maxSlope && facet.width > THIN) maxSlope = slope;
  }
  const used = new Uint8Array(tin.points.length / 3);
  for (let at = 0; at < tin.triangles.length; at++) used[tin.triangles[at] as number] = 1;
  const bounds: [...Box] = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
  let points = 0;
  for (let point = 0; point < used.length; point++) {
    if (!used[point]) continue;
    points++;
    for (let axis = 0; axis < 3; axis++) {
      const value = tin.points[point * 3 + axis] as number;
      if (value < (bounds[axis] as number)) bounds[axis] = value;
      if (value > (bounds[axis + 3] as number)) bounds[axis + 3] = value;
    }
  }
  const means = { meanElevation: heights / area, meanSlope: slopes / area };
  return { points, triangles: tin.size, area, area3d, bounds, maxSlope, ...means };
}
