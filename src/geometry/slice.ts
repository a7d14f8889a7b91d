import { type Mesh, solidsOf } from "./mesh.ts";
import { distance, type Point } from "./outline.ts";

/** Where a plane cuts one solid. */
export interface Cut {
  /** Closed. A point is inside the solid when it is inside an odd number of them. */
  readonly loops: readonly (readonly Point[])[];
  /** What did not close, because the surface has holes. */
  readonly strands: readonly (readonly Point[])[];
}

/** In m. Ends that are nearer to each other than this are joined. */
const GAP = 1e-3;

/** Where the triangles cross the height. A vertex at exactly that height counts as below it. */
function crossings(positions: Float64Array, indices: Uint32Array, height: number): Point[][] {
  const above = (at: number): boolean => (positions[at + 2] as number) > height;
  // Always from the lower end, so that the two triangles on an edge get exactly the same point.
  const crossing = (low: number, high: number): Point => {
    const start = positions[low + 2] as number;
    const share = (height - start) / ((positions[high + 2] as number) - start);
    const along = (axis: number): number =>
      (positions[low + axis] as number) * (1 - share) + (positions[high + axis] as number) * share;
    return [along(0), along(1)];
  };
  const segments: Point[][] = [];
  for (let at = 0; at < indices.length; at += 3) {
    let segment: Point[] | undefined;
    for (let corner = 0; corner < 3; corner++) {
      const from = (indices[at + corner] as number) * 3;
      const to = (indices[at + ((corner + 1) % 3)] as number) * 3;
      if (above(from) === above(to)) continue;
      segment ??= [];
      segment.push(above(to) ? crossing(from, to) : crossing(to, from));
    }
    if (segment) segments.push(segment);
  }
  return segments;
}

/** Joins paths whose ends fall in the same cell of a grid, whichever way they run. */
function chained(paths: readonly Point[][], cell: number): Point[][] {
  const keyOf = ([x, y]: Point): number =>
    (Math.imul(Math.round(x / cell), 1_048_573) + Math.round(y / cell)) & 0x3fffffff;
  const ends = new Map<number, Point[][]>();
  const enter = (end: Point, path: Point[]): unknown =>
    ends.get(keyOf(end))?.push(path) ?? ends.set(keyOf(end), [path]);
  for (const path of paths) {
    enter(path[0] as Point, path);
    enter(path.at(-1) as Point, path);
  }
  const left = new Set(paths);
  const extend = (chain: Point[]): Point[] => {
    for (;;) {
      const tip = chain.at(-1) as Point;
      const meets = (end: Point | undefined): boolean => distance(tip, end as Point) < cell * 2;
      const next = ends.get(keyOf(tip))?.find((path) => left.has(path) && (meets(path[0]) || meets(path.at(-1))));
      if (!next) return chain;
      left.delete(next);
      for (const point of (meets(next[0]) ? next : next.toReversed()).slice(1)) chain.push(point);
    }
  };
  const chains: Point[][] = [];
  for (const path of left) {
    left.delete(path);
    chains.push(extend(extend([...path]).reverse()));
  }
  return chains;
}

const closes = (path: readonly Point[]): boolean =>
  path.length > 3 && distance(path[0] as Point, path.at(-1) as Point) < GAP * 2;

/** Cuts each solid with the plane z = height. To cut another way, turn the mesh first. */
export function slice(mesh: Mesh, height: number): Cut[] {
  return solidsOf(mesh).flatMap((indices) => {
    const segments = crossings(mesh.positions, indices, height);
    if (segments.length === 0) return [];
    const exact = chained(segments, 1e-6);
    const open = exact.filter((path) => !closes(path));
    const paths = [...exact.filter(closes), ...chained(open, GAP)];
    return [{ loops: paths.filter(closes), strands: paths.filter((path) => !closes(path)) }];
  });
}

/** Where the line at this y crosses the loops, from left to right. Between the first and the second it is inside. */
export function crossingsAt(loops: Cut["loops"], y: number): number[] {
  const found: number[] = [];
  for (const loop of loops) {
    for (let place = 0; place < loop.length; place++) {
      const from = loop[place] as Point;
      const to = loop[(place + 1) % loop.length] as Point;
      if (from[1] > y !== to[1] > y) found.push(from[0] + ((y - from[1]) / (to[1] - from[1])) * (to[0] - from[0]));
    }
  }
  return found.sort((a, b) => a - b);
}

/** The stretches of the line at this y that are inside the loops, each as its two ends. */
export function spansAt(loops: Cut["loops"], y: number): Point[] {
  const crossings = crossingsAt(loops, y);
  const spans: Point[] = [];
  for (let at = 1; at < crossings.length; at += 2) spans.push([crossings[at - 1] as number, crossings[at] as number]);
  return spans;
}

export const encloses = (loops: Cut["loops"], [x, y]: Point): boolean =>
  crossingsAt(loops, y).filter((crossing) => crossing < x).length % 2 === 1;

/** The length of the loops that are not holes. */
export function outerLength({ loops }: Cut): number {
  const outer = loops.filter((loop) => !loops.some((other) => other !== loop && encloses([other], loop[0] as Point)));
  return outer
    .flatMap((loop) => loop.slice(1).map((point, step) => distance(point, loop[step] as Point)))
    .reduce((sum, length) => sum + length, 0);
}
