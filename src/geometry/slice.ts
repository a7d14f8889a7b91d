import { type Mesh, solidsOf } from "./mesh.ts";
import { distance, type Point } from "./outline.ts";
import { maskFor, scratch, slotFor } from "./scratch.ts";

/** Where a plane cuts one solid. */
export interface Cut {
  /** Closed. A point is inside the solid when it is inside an odd number of them. */
  readonly loops: readonly (readonly Point[])[];
  /** What did not close, because the surface has holes. */
  readonly strands: readonly (readonly Point[])[];
}

/** In m. Ends that are nearer to each other than this are joined. */
const GAP = 1e-3;

/** Always from the lower end, so that the two triangles on an edge get exactly the same point. */
function crossing(positions: Float64Array, low: number, high: number, height: number): Point {
  const start = positions[low + 2] as number;
  const share = (height - start) / ((positions[high + 2] as number) - start);
  return [
    (positions[low] as number) * (1 - share) + (positions[high] as number) * share,
    (positions[low + 1] as number) * (1 - share) + (positions[high + 1] as number) * share,
  ];
}

/** Where the triangles cross the height. A vertex at exactly that height counts as below it. */
function crossings(positions: Float64Array, indices: Uint32Array, height: number): Point[][] {
  const segments: Point[][] = [];
  for (let at = 0; at < indices.length; at += 3) {
    let first: Point | undefined;
    for (let corner = 0; corner < 3; corner++) {
      const from = (indices[at + corner] as number) * 3;
      const to = (indices[at + ((corner + 1) % 3)] as number) * 3;
      const rises = (positions[to + 2] as number) > height;
      if ((positions[from + 2] as number) > height === rises) continue;
      const point = rises ? crossing(positions, from, to, height) : crossing(positions, to, from, height);
      if (first) segments.push([first, point]);
      first = point;
    }
  }
  return segments;
}

const [headTable, linkTable] = [scratch(), scratch()];

/** Joins paths whose ends fall in the same cell of a grid, whichever way they run. */
function chained(paths: readonly Point[][], cell: number): Point[][] {
  // Path n has the ends 2n and 2n + 1. Those in one slot are linked, from the first to the last.
  const mask = maskFor(2 * paths.length);
  const heads = headTable(mask + 1, -1);
  const links = linkTable(2 * paths.length, -1);
  const slotOf = (point: Point): number => slotFor(Math.round(point[0] / cell), Math.round(point[1] / cell), 0, mask);
  const pointAt = (end: number): Point => {
    const path = paths[end >> 1] as Point[];
    return path[end & 1 ? path.length - 1 : 0] as Point;
  };
  for (let end = 2 * paths.length - 1; end >= 0; end--) {
    const slot = slotOf(pointAt(end));
    links[end] = heads[slot] as number;
    heads[slot] = end;
  }
  const isUsed = paths.map(() => false);
  const extend = (chain: Point[]): Point[] => {
    for (;;) {
      const tip = chain[chain.length - 1] as Point;
      let end = heads[slotOf(tip)] as number;
      while (end >= 0 && (isUsed[end >> 1] || distance(tip, pointAt(end)) >= cell * 2)) end = links[end] as number;
      if (end < 0) return chain;
      isUsed[end >> 1] = true;
      const next = paths[end >> 1] as Point[];
      for (let at = 1; at < next.length; at++) chain.push(next[end & 1 ? next.length - 1 - at : at] as Point);
    }
  };
  const chains: Point[][] = [];
  for (let at = 0; at < paths.length; at++) {
    if (isUsed[at]) continue;
    isUsed[at] = true;
    chains.push(extend(extend((paths[at] as Point[]).slice()).reverse()));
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
    if (open.length === 0) return [{ loops: exact, strands: open }];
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
  // Nearly always there are two, and `sort` takes longer to start than all the rest.
  if (found.length > 2) return found.sort((a, b) => a - b);
  return (found[0] as number) > (found[1] as number) ? found.reverse() : found;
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
