import { eachTriangle, type Mesh, solidsOf, vertexOf, weld } from "./mesh.ts";
import { upperBound } from "./sorted.ts";
import { cross, dot, subtract, type Vector } from "./transform.ts";

/** In m. Points nearer to each other than this are one point. */
const TOLERANCE = 1e-4;
/** A mesh with more loose edges than this is taken to be open. */
const MAX_LOOSE_EDGES = 4000;

const SKEW: Vector = [0.48, 0.6, 0.64];

/** From and to, in turn. */
type Edges = readonly number[];

/** The edges that no edge in the opposite direction cancels. */
function uncancelled(edges: Edges, vertices: number): Edges {
  const balance = new Map<number, number>();
  for (let at = 0; at < edges.length; at += 2) {
    const from = edges[at] as number;
    const to = edges[at + 1] as number;
    const key = Math.min(from, to) * vertices + Math.max(from, to);
    balance.set(key, (balance.get(key) ?? 0) + Math.sign(to - from));
  }
  const loose: number[] = [];
  balance.forEach((times, key) => {
    const low = Math.floor(key / vertices);
    const high = key % vertices;
    for (let time = Math.abs(times); time > 0; time--) loose.push(times > 0 ? low : high, times > 0 ? high : low);
  });
  return loose;
}

function edgesOf({ indices }: Mesh): Edges {
  const edges: number[] = [];
  for (let at = 0; at < indices.length; at++)
    edges.push(indices[at] as number, indices[at % 3 === 2 ? at - 2 : at + 1] as number);
  return edges;
}

/** The edges, cut wherever another one ends on them. Two faces may meet along a line that only one of them divides. */
function divided(edges: Edges, positions: Float64Array): Edges {
  // In order along a line that is skew to the usual faces, so that few ends lie level with any short edge.
  const placeOf = (vertex: number): number => dot(vertexOf(positions, vertex), SKEW);
  const ends = [...new Set(edges)]
    .map((vertex) => ({ vertex, place: placeOf(vertex) }))
    .sort((a, b) => a.place - b.place);
  const passing = (place: number): number => upperBound(ends.length, (at) => ends[at]?.place as number, place);
  const around = (a: number, b: number): number[] => {
    const [one, other] = [placeOf(a), placeOf(b)];
    const level = ends.slice(passing(Math.min(one, other) - TOLERANCE), passing(Math.max(one, other) + TOLERANCE));
    return level.map(({ vertex }) => vertex);
  };
  const near = (a: number, b: number): boolean =>
    Math.hypot(...subtract(vertexOf(positions, a), vertexOf(positions, b))) < TOLERANCE;
  const same = new Map(ends.map(({ vertex }) => [vertex, around(vertex, vertex).find((end) => near(end, vertex))]));
  const pieces: number[] = [];
  for (let at = 0; at < edges.length; at += 2) {
    const [from, to] = [edges[at] as number, edges[at + 1] as number];
    const start = vertexOf(positions, from);
    const along = subtract(vertexOf(positions, to), start);
    const squared = dot(along, along);
    const stops: { vertex: number; share: number }[] = [];
    for (const vertex of around(from, to)) {
      const offset = subtract(vertexOf(positions, vertex), start);
      const share = dot(offset, along) / squared;
      if (share <= 0 || share >= 1) continue;
      const aside = cross(offset, along);
      if (dot(aside, aside) < TOLERANCE ** 2 * squared) stops.push({ vertex, share });
    }
    const inner = stops.sort((a, b) => a.share - b.share).flatMap(({ vertex }) => [vertex, vertex]);
    for (const vertex of [from, ...inner, to]) pieces.push(same.get(vertex) as number);
  }
  return pieces;
}

/** Whether every edge is met by one that runs the other way: no hole, and no face wound against its neighbours. */
function isClosed(mesh: Mesh): boolean {
  const vertices = mesh.positions.length / 3;
  const loose = uncancelled(edgesOf(mesh), vertices);
  if (loose.length === 0) return true;
  return loose.length <= 2 * MAX_LOOSE_EDGES && uncancelled(divided(loose, mesh.positions), vertices).length === 0;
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
