import { eachTriangle, type Mesh, solidsOf, vertexOf, weld } from "./mesh.ts";
import { cross, dot, subtract } from "./transform.ts";

/** In m. Points nearer to each other than this are one point. */
const TOLERANCE = 1e-4;
/** Matching loose edges takes the square of their number. A mesh with more is taken to be open. */
const MAX_LOOSE_EDGES = 4000;

type Edge = readonly [from: number, to: number];

/** The edges that no edge in the opposite direction cancels. */
function uncancelled(edges: Iterable<Edge>, vertices: number): Edge[] {
  const balance = new Map<number, number>();
  for (const [from, to] of edges) {
    const key = Math.min(from, to) * vertices + Math.max(from, to);
    balance.set(key, (balance.get(key) ?? 0) + Math.sign(to - from));
  }
  const loose: Edge[] = [];
  for (const [key, times] of balance) {
    if (times === 0) continue;
    const [low, high] = [Math.floor(key / vertices), key % vertices];
    for (let time = 0; time < Math.abs(times); time++) loose.push(times > 0 ? [low, high] : [high, low]);
  }
  return loose;
}

function edgesOf({ indices }: Mesh): Edge[] {
  return Array.from(indices, (from, at) => [from, indices[at % 3 === 2 ? at - 2 : at + 1] as number]);
}

/** The edges, cut wherever another one ends on them. Two faces may meet along a line that only one of them divides. */
function divided(edges: readonly Edge[], positions: Float64Array): Edge[] {
  const ends = [...new Set(edges.flat())].map((vertex) => ({ vertex, point: vertexOf(positions, vertex) }));
  const near = (a: number, b: number): boolean =>
    Math.hypot(...subtract(vertexOf(positions, a), vertexOf(positions, b))) < TOLERANCE;
  const same = new Map(ends.map(({ vertex }) => [vertex, ends.find((end) => near(end.vertex, vertex))?.vertex]));
  return edges.flatMap(([from, to]) => {
    const start = vertexOf(positions, from);
    const along = subtract(vertexOf(positions, to), start);
    const squared = dot(along, along);
    const stops: { vertex: number; share: number }[] = [];
    for (const { vertex, point } of ends) {
      const offset = subtract(point, start);
      const share = dot(offset, along) / squared;
      if (share <= 0 || share >= 1) continue;
      const aside = cross(offset, along);
      if (dot(aside, aside) < TOLERANCE ** 2 * squared) stops.push({ vertex, share });
    }
    const path = [from, ...stops.sort((a, b) => a.share - b.share).map(({ vertex }) => vertex), to];
    return path
      .slice(1)
      .map((next, step): Edge => [same.get(path[step] as number) as number, same.get(next) as number]);
  });
}

/** Whether every edge is met by one that runs the other way: no hole, and no face wound against its neighbours. */
function isClosed(mesh: Mesh): boolean {
  const vertices = mesh.positions.length / 3;
  const loose = uncancelled(edgesOf(mesh), vertices);
  if (loose.length === 0) return true;
  return loose.length <= MAX_LOOSE_EDGES && uncancelled(divided(loose, mesh.positions), vertices).length === 0;
}

function enclosed(mesh: Mesh): number {
  // Measured from one of its own points, so that far-off coordinates lose no digits.
  const apex = vertexOf(mesh.positions, 0);
  let sum = 0;
  eachTriangle(mesh, (a, _b, _c, normal) => {
    sum += dot(subtract(a, apex), normal);
  });
  return Math.abs(sum) / 6;
}

/** The sum over its solids, in m³. Undefined unless they are closed and consistently wound. */
export function volumeOf(mesh: Mesh): number | undefined {
  const welded = (indices: Uint32Array): Mesh => weld(mesh.positions, indices, TOLERANCE / 10);
  const solids = solidsOf(mesh).map(welded);
  if (solids.every(isClosed)) return solids.reduce((sum, solid) => sum + enclosed(solid), 0);
  // Some exporters write each face of one solid as an item of its own.
  const whole = solids.length > 1 ? welded(mesh.indices) : undefined;
  return whole && isClosed(whole) ? enclosed(whole) : undefined;
}
