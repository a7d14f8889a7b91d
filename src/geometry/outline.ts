/** In plan. */
export type Point = readonly [x: number, y: number];
/** The corners of a closed figure. The first is not repeated at the end. */
export type Ring = readonly Point[];
export type Edge = readonly [Point, Point];

/** Every ring runs anticlockwise. */
export interface Outline {
  readonly outline: Ring;
  readonly holes: readonly Ring[];
}

export const RADIANS = Math.PI / 180;

export const minus = (a: Point, b: Point): Point => [a[0] - b[0], a[1] - b[1]];
export const step = (from: Point, direction: Point, by: number): Point => [
  from[0] + direction[0] * by,
  from[1] + direction[1] * by,
];
export const inner = (a: Point, b: Point): number => a[0] * b[0] + a[1] * b[1];
/** Positive when b points to the left of a. */
export const wedge = (a: Point, b: Point): number => a[0] * b[1] - a[1] * b[0];
export const leftOf = ([x, y]: Point): Point => [-y, x];
export const distance = (a: Point, b: Point): number => Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2);
export const angleOf = ([x, y]: Point): number => Math.atan2(y, x) / RADIANS;

export function heading(from: Point, to: Point): Point {
  const length = distance(from, to);
  return [(to[0] - from[0]) / length, (to[1] - from[1]) / length];
}

/** The unit direction at an angle in degrees. Right angles are exact. */
export function polar(angle: number): Point {
  const [x, y] = [Math.cos(angle * RADIANS), Math.sin(angle * RADIANS)];
  return angle % 90 === 0 ? [Math.round(x) + 0, Math.round(y) + 0] : [x, y];
}

/** Where two lines, each a point and a unit direction, meet. Undefined when they are parallel. */
export function meeting(a: Point, alongA: Point, b: Point, alongB: Point): Point | undefined {
  const sine = wedge(alongA, alongB);
  return Math.abs(sine) < 1e-9 ? undefined : step(a, alongA, wedge(minus(b, a), alongB) / sine);
}

export const edgesOf = (ring: Ring): Edge[] =>
  ring.map((corner, at) => [corner, ring[(at + 1) % ring.length] as Point]);

/** Positive when anticlockwise. Taken about a corner, so that far-off coordinates lose no digits. */
export function signedArea(ring: Ring): number {
  const first = ring[0] as Point;
  let twice = 0;
  for (let at = 2; at < ring.length; at++) {
    const a = ring[at - 1] as Point;
    const b = ring[at] as Point;
    twice += (a[0] - first[0]) * (b[1] - first[1]) - (a[1] - first[1]) * (b[0] - first[0]);
  }
  return twice / 2;
}

export const anticlockwise = (ring: Ring): Ring => (signedArea(ring) < 0 ? ring.toReversed() : ring);

export const shiftedRings = (rings: readonly Ring[], by: Point): Ring[] =>
  rings.map((ring) => ring.map((corner) => step(corner, by, 1)));

export const netArea = ({ outline, holes }: Outline): number =>
  holes.reduce((area, hole) => area - signedArea(hole), signedArea(outline));

export const perimeter = (ring: Ring): number => edgesOf(ring).reduce((sum, [a, b]) => sum + distance(a, b), 0);

export function contains(ring: Ring, [x, y]: Point): boolean {
  const crossed = edgesOf(ring).filter(
    ([a, b]) => a[1] > y !== b[1] > y && x < a[0] + ((y - a[1]) * (b[0] - a[0])) / (b[1] - a[1]),
  );
  return crossed.length % 2 === 1;
}

export function distanceToEdge(point: Point, edge: Edge): number {
  const a = edge[0];
  const dx = edge[1][0] - a[0];
  const dy = edge[1][1] - a[1];
  const fraction = ((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / (dx * dx + dy * dy || 1);
  const share = Math.min(1, Math.max(0, fraction));
  return Math.sqrt((point[0] - (a[0] + dx * share)) ** 2 + (point[1] - (a[1] + dy * share)) ** 2);
}

/** How far a point lies from an origin, in a unit direction. */
export const reachFrom = (origin: Point, direction: Point, point: Point): number =>
  (point[0] - origin[0]) * direction[0] + (point[1] - origin[1]) * direction[1];

/** The least distance between two edges: 0 when they cross. */
export function gapBetween(one: Edge, other: Edge): number {
  const straddles = ([a, b]: Edge, [c, d]: Edge): boolean =>
    wedge(minus(b, a), minus(c, a)) * wedge(minus(b, a), minus(d, a)) < -1e-18;
  if (straddles(one, other) && straddles(other, one)) return 0;
  return Math.min(...one.map((end) => distanceToEdge(end, other)), ...other.map((end) => distanceToEdge(end, one)));
}

/** The first two edges, by position, at which a ring crosses, touches or doubles back on itself. */
export function selfContact(ring: Ring, within: number): [number, number] | undefined {
  const edges = edgesOf(ring);
  for (const [first, one] of edges.entries()) {
    const next = (first + 1) % edges.length;
    const following = edges[next] as Edge;
    if (Math.min(distanceToEdge(following[1], one), distanceToEdge(one[0], following)) < within) return [first, next];
    for (let second = first + 2; second < edges.length - (first === 0 ? 1 : 0); second++) {
      if (gapBetween(one, edges[second] as Edge) < within) return [first, second];
    }
  }
  return undefined;
}

export function ringsTouch(one: Ring, other: Ring, within: number): boolean {
  const others = edgesOf(other);
  return edgesOf(one).some((edge) => others.some((another) => gapBetween(edge, another) < within));
}

/** The part of a convex figure, in any number of dimensions, where a linear function is not negative. */
export function clip<Corner extends readonly number[]>(
  corners: readonly Corner[],
  level: (corner: Corner) => number,
): Corner[] {
  const kept: Corner[] = [];
  for (let at = 0; at < corners.length; at++) {
    const from = corners[at] as Corner;
    const to = corners[(at + 1) % corners.length] as Corner;
    const here = level(from);
    const there = level(to);
    if (here >= 0) kept.push(from);
    if (here * there >= 0) continue;
    const crossing = from.map((part, axis) => part + (((to[axis] as number) - part) * here) / (here - there));
    kept.push(crossing as readonly number[] as Corner);
  }
  return kept;
}

/** Without corners that repeat the one before or lie on a straight run. */
export function simplified(ring: Ring, within: number): Ring {
  const distinct = ring.filter((corner, at) => distance(corner, ring.at(at - 1) as Point) > within);
  return distinct.filter(
    (corner, at) =>
      distanceToEdge(corner, [distinct.at(at - 1) as Point, distinct[(at + 1) % distinct.length] as Point]) > within,
  );
}

/** The middle of the widest stretch of the figure along a line that passes through no corner. */
export function pointInside({ outline, holes }: Outline): Point {
  const edges = [outline, ...holes].flatMap(edgesOf);
  const widest = (spans: Point[]): number => {
    const [from, to] = spans.reduce((best, span) => (span[1] - span[0] > best[1] - best[0] ? span : best));
    return (from + to) / 2;
  };
  const spansOf = (stops: number[]): Point[] =>
    stops.sort((a, b) => a - b).flatMap((stop, at) => (at > 0 ? [[stops[at - 1] as number, stop] as const] : []));
  const y = widest(spansOf(edges.map(([corner]) => corner[1])));
  const crossings = edges
    .filter(([a, b]) => a[1] > y !== b[1] > y)
    .map(([a, b]) => a[0] + ((y - a[1]) * (b[0] - a[0])) / (b[1] - a[1]));
  return [widest(spansOf(crossings).filter((_, at) => at % 2 === 0)), y];
}
