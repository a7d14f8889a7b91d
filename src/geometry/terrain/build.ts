// Adding points, breaklines and boundaries to a surface, which may be empty.
import { Refusal } from "../../core/refusal.ts";
import { boxOf } from "../box.ts";
import { type Ring, signedArea } from "../outline.ts";
import type { Vector } from "../transform.ts";
import { passages } from "./along.ts";
import { borderOf, chains, closedLine, nextEdge, twinsOf } from "./edges.ts";
import { imprinted } from "./imprint.ts";
import { insideOf } from "./region.ts";
import { type Facet, planOf, Tin } from "./tin.ts";
import { type Crossing, type Link, linksOf, triangulate } from "./triangulate.ts";
import { joinedIndices, Vertices } from "./vertices.ts";

export interface Boundary {
  /** A data clip keeps out points that are added after it. */
  readonly kind: "outer" | "hide" | "show" | "data_clip";
  readonly ring: Ring;
  /** Whether triangles are cut along it. If not, those that it crosses go whole. */
  readonly trims: boolean;
}

/** What a surface has been given beside its points. */
export interface SurfaceLines {
  readonly breaklines: readonly (readonly Vector[])[];
  readonly boundaries: readonly Boundary[];
}

export interface SurfaceData extends SurfaceLines {
  /** Easting, northing and elevation in turn. */
  readonly points: ArrayLike<number>;
  /** New triangles with a longer edge are hidden. */
  readonly maxEdge?: number | undefined;
}

export interface Built {
  readonly tin: Tin;
  /** Points that repeat an earlier one exactly. */
  readonly repeats: number;
  /** Where two elevations were given for one place. The later one holds. */
  readonly conflicts: readonly Crossing[];
  readonly crossings: readonly Crossing[];
  readonly lost: readonly Vector[];
}

const SAME_ELEVATION = 1e-6;

/** How far inside the circle through a, b and c the point d is, as a share of their size. About zero on a square grid. */
function insideCircle(points: Float64Array, a: number, b: number, c: number, d: number): number {
  const off = (point: number, axis: number): number =>
    (points[point * 3 + axis] as number) - (points[d * 3 + axis] as number);
  const ax = off(a, 0);
  const ay = off(a, 1);
  const bx = off(b, 0);
  const by = off(b, 1);
  const cx = off(c, 0);
  const cy = off(c, 1);
  const aa = ax * ax + ay * ay;
  const bb = bx * bx + by * by;
  const cc = cx * cx + cy * cy;
  return (aa * (bx * cy - by * cx) + bb * (cx * ay - cy * ax) + cc * (ax * by - ay * bx)) / (aa + bb + cc) ** 2;
}

/** The edges that a new triangulation would not give back by itself: the border, and those that someone chose. */
function chosenEdges(tin: Tin, corners: Uint32Array, disturbed: ReadonlySet<number>): Link[] {
  const edges: Link[] = [];
  const cornerAt = (edge: number): number => tin.triangles[edge] as number;
  twinsOf(tin).forEach((twin, edge) => {
    if (twin > edge) return;
    const next = nextEdge(edge);
    const depth =
      twin < 0
        ? 1
        : insideCircle(
            tin.points,
            cornerAt(edge),
            cornerAt(next),
            cornerAt(nextEdge(next)),
            cornerAt(nextEdge(nextEdge(twin))),
          );
    // A grid's diagonals are a free choice, which stands until a new point falls beside it.
    const kept = depth > -1e-7 && !disturbed.has(Math.floor(edge / 3)) && !disturbed.has(Math.floor(twin / 3));
    if (kept || depth > 1e-7) edges.push([corners[edge] as number, corners[next] as number]);
  });
  return edges;
}

/** Whether a triangle shows after these boundaries, given whether it did before them. */
function boundaryTest(
  tin: Tin,
  boundaries: readonly Boundary[],
): (facet: Facet, triangle: number, shown: boolean) => boolean {
  const tests = boundaries
    .filter(({ kind }) => kind !== "data_clip")
    .map(({ kind, ring, trims }) => {
      const crossed = new Set<number>();
      for (const [place, point] of trims ? [] : ring.entries()) {
        const passed = passages(tin, ring.at(place - 1) ?? point, point, -1e-5);
        for (const { triangle } of passed) crossed.add(triangle);
      }
      return { kind, crossed, inside: insideOf(ring) };
    });
  return ({ middleX, middleY }, triangle, before) => {
    let shown = before;
    for (const { kind, crossed, inside } of tests) {
      const within = crossed.has(triangle) ? kind === "hide" : inside(middleX, middleY);
      shown = kind === "show" ? shown || within : shown && within === (kind === "outer");
    }
    return shown;
  };
}

const [MOST_IN_GIVEN_ORDER, CELLS] = [20_000, 256];

/**
 * Where each point starts in the list. Many are taken cell by cell, since all later work is faster when neighbours
 * are near in memory too. Points at one place keep their order.
 */
function localOrder(points: ArrayLike<number>): Uint32Array {
  const starts = new Uint32Array(points.length / 3).map((_, point) => point * 3);
  if (starts.length <= MOST_IN_GIVEN_ORDER) return starts;
  const [left, bottom, , right, top] = boxOf(points);
  const scale = (CELLS - 1) / (Math.max(right - left, top - bottom) || 1);
  const cells = starts.map(
    (at) => Math.floor(((points[at + 1] as number) - bottom) * scale) * CELLS + ((points[at] as number) - left) * scale,
  );
  const ends = new Uint32Array(CELLS * CELLS);
  for (const cell of cells) ends[cell] = (ends[cell] as number) + 1;
  for (let cell = 1; cell < ends.length; cell++) ends[cell] = (ends[cell] as number) + (ends[cell - 1] as number);
  for (let point = cells.length - 1; point >= 0; point--) {
    const cell = cells[point] as number;
    ends[cell] = (ends[cell] as number) - 1;
    starts[ends[cell] as number] = point * 3;
  }
  return starts;
}

function withPoints(
  old: Tin,
  had: SurfaceLines,
  data: SurfaceData,
): Built & { fresh: (x: number, y: number) => boolean } {
  const vertices = new Vertices((old.points.length + data.points.length) / 3);
  const corners = vertices.addTriangles(old);
  for (let point = 0; point < old.points.length / 3; point++) vertices.add(...old.pointAt(point));
  const known = vertices.size;
  const standing = had.breaklines
    .flatMap((line) => linksOf(line, ([x, y]) => vertices.find(x, y)))
    .filter(([from, to]) => from >= 0 && to >= 0);
  const clips = [...had.boundaries, ...data.boundaries].filter(({ kind }) => kind === "data_clip");
  const admitted = clips.map(({ ring }) => insideOf(ring));
  const [conflicts, disturbed] = [[] as Crossing[], new Set<number>()];
  const add = (x: number, y: number, z: number): number => {
    const point = vertices.add(x, y, z);
    const other = vertices.elevationOf(point);
    if (Math.abs(other - z) > SAME_ELEVATION) conflicts.push({ at: [x, y, z], other });
    vertices.setElevation(point, z);
    if (old.size > 0 && point >= known) disturbed.add(old.triangleAt(x, y));
    return point;
  };
  let given = 0;
  const order = localOrder(data.points);
  for (let place = 0; place < order.length; place++) {
    const at = order[place] as number;
    const x = data.points[at] as number;
    const y = data.points[at + 1] as number;
    if (admitted.length > 0 && !admitted.every((inside) => inside(x, y))) continue;
    add(x, y, data.points[at + 2] as number);
    given++;
  }
  const repeats = given - (vertices.size - known) - conflicts.length;
  const lines = data.breaklines.flatMap((line) => linksOf(line, (corner) => add(...corner)));
  const made = triangulate(vertices, [...standing, ...lines], chosenEdges(old, corners, disturbed));
  return { ...made, repeats, conflicts, fresh: (x, y) => known === 0 || vertices.find(x, y) >= known };
}

/** What was shown stays shown and what was hidden stays hidden, except where the new data reaches. */
export function built(old: Tin, had: SurfaceLines, data: SurfaceData): Built {
  const untouched = { tin: new Tin(old.points, joinedIndices(old.triangles, old.hidden)), fresh: () => false };
  const { fresh, ...made } =
    data.points.length + data.breaklines.length > 0
      ? withPoints(old, had, data)
      : { ...untouched, repeats: 0, conflicts: [], crossings: [], lost: [] };
  const clipOnly =
    data.points.length + data.breaklines.length === 0 && data.boundaries.every(({ kind }) => kind === "data_clip");
  if (clipOnly) return { ...made, tin: old };
  if (made.tin.size === 0) throw new Refusal("invalid_input", "A surface needs three points that are not in one line.");
  const cuts = data.boundaries.filter(({ kind, trims }) => trims && kind !== "data_clip");
  const whole =
    cuts.length > 0
      ? imprinted(
          made.tin,
          cuts.map(({ ring }) => closedLine(ring)),
        )
      : made.tin;
  const [earlier, later] = [boundaryTest(whole, had.boundaries), boundaryTest(whole, data.boundaries)];
  const reaches =
    old.points.length === 0 && !data.maxEdge
      ? made.tin
      : made.tin.showing(
          (facet) =>
            facet.longestEdge <= (data.maxEdge ?? Infinity) &&
            (fresh(facet.x, facet.y) ||
              fresh(facet.x + facet.ux, facet.y + facet.uy) ||
              fresh(facet.x + facet.vx, facet.y + facet.vy)),
        );
  if (old.size === 0 && data.boundaries.length + had.boundaries.length === 0) return { ...made, tin: reaches };
  const tin = whole.showing((facet, triangle) => {
    const { middleX, middleY } = facet;
    const shown =
      old.triangleAt(middleX, middleY) >= 0 ||
      (reaches.triangleAt(middleX, middleY) >= 0 && earlier(facet, triangle, true));
    return later(facet, triangle, shown);
  });
  return { ...made, tin };
}

/** The data from which any Delaunay triangulator builds this same surface. */
export function dataOf(surface: Tin): SurfaceData & { readonly points: Float64Array } {
  const tin = surface.compacted();
  const placed = (line: readonly number[]): Vector[] => line.map((point) => tin.pointAt(point));
  const rings = borderOf(tin).map((loop) => placed(loop.slice(0, -1)).map(planOf));
  const largestFirst = rings.sort((a, b) => Math.abs(signedArea(b)) - Math.abs(signedArea(a)));
  return {
    points: tin.points,
    breaklines: chains(chosenEdges(tin, tin.triangles, new Set())).map(placed),
    boundaries: largestFirst.map((ring, place) => ({
      kind: place === 0 ? "outer" : signedArea(ring) > 0 ? "show" : "hide",
      ring,
      trims: true,
    })),
  };
}
