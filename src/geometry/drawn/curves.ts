// Curves as runs of points, under any affine map.
import { distance, type Point, RADIANS } from "../outline.ts";
import { type Frame, turn, type Vector } from "../transform.ts";
import type { Chain, Ellipse, Spline } from "./shape.ts";

export const TURN = 2 * Math.PI;

/** `place`, without what it allocates. */
export const mapped = ({ origin, x, y, z }: Frame, a: number, b: number, c: number): Vector => [
  origin[0] + x[0] * a + y[0] * b + z[0] * c,
  origin[1] + x[1] * a + y[1] * b + z[1] * c,
  origin[2] + x[2] * a + y[2] * b + z[2] * c,
];

/** How far it is anticlockwise from one angle to another, in radians. Equal angles are a whole turn. */
export function sweepOf(start: number, end: number): number {
  const sweep = (((end - start) % TURN) + TURN) % TURN;
  return sweep < 1e-12 ? TURN : sweep;
}

export function circular(center: Vector, radius: number, start = 0, end = 360): Ellipse {
  const [major, minor]: [Vector, Vector] = [
    [radius, 0, 0],
    [0, radius, 0],
  ];
  return { type: "ellipse", center, major, minor, start: start * RADIANS, end: end * RADIANS };
}

/** `steps` is for a whole turn. The points that reach furthest along each axis are among them, so bounds are exact. */
export function ellipsePoints({ center, major, minor, start, end }: Ellipse, map: Frame, steps: number): Vector[] {
  const [origin, x, y] = [mapped(map, ...center), turn(map, major), turn(map, minor)];
  const sweep = sweepOf(start, end);
  const count = Math.ceil((sweep / TURN) * steps);
  const angles: number[] = [];
  for (let step = 0; step <= count; step++) angles.push((sweep * step) / count);
  for (const axis of [0, 1, 2] as const) {
    if (x[axis] === 0 && y[axis] === 0) continue;
    const first = sweepOf(start, Math.atan2(y[axis], x[axis])) % Math.PI;
    for (let angle = first; angle < sweep; angle += Math.PI) angles.push(angle);
  }
  const plane = { origin, x, y, z: x };
  return angles
    .sort((a, b) => a - b)
    .map((angle) => mapped(plane, Math.cos(start + angle), Math.sin(start + angle), 0));
}

/** Each segment of a chain: its ends, and its bulge. */
export function segmentsOf({ points, bulges }: Chain, closed: boolean | undefined): [Point, Point, number][] {
  return (closed ? points : points.slice(0, -1)).map((from, at) => [
    from,
    points[(at + 1) % points.length] as Point,
    bulges?.[at] ?? 0,
  ]);
}

/** Below this, an arc's centre is too far away to compute with, and it is straight to within a billionth. */
export const isStraight = (bulge: number): boolean => Math.abs(bulge) < 1e-9;

function bulgeArc(from: Point, to: Point, bulge: number, z: number): Ellipse {
  const [dx, dy, aside] = [to[0] - from[0], to[1] - from[1], (1 - bulge * bulge) / (4 * bulge)];
  const [x, y, side] = [dx / 2 - dy * aside, dy / 2 + dx * aside, Math.sign(bulge)];
  const [center, major, minor]: [Vector, Vector, Vector] = [
    [from[0] + x, from[1] + y, z],
    [-x, -y, 0],
    [y * side, -x * side, 0],
  ];
  return { type: "ellipse", center, major, minor, start: 0, end: 4 * Math.atan(Math.abs(bulge)) };
}

export function chainPoints(chain: Chain, closed: boolean | undefined, z: number, map: Frame, steps: number): Vector[] {
  if (!chain.bulges) {
    const corners = closed ? [...chain.points, ...chain.points.slice(0, 1)] : chain.points;
    return corners.map((point) => mapped(map, point[0], point[1], z));
  }
  const run = chain.points.slice(0, 1).map(([x, y]) => mapped(map, x, y, z));
  for (const [from, to, bulge] of segmentsOf(chain, closed)) {
    if (!isStraight(bulge)) run.push(...ellipsePoints(bulgeArc(from, to, bulge, z), map, steps).slice(1, -1));
    run.push(mapped(map, to[0], to[1], z));
  }
  return run;
}

/** De Boor's algorithm, in homogeneous coordinates. */
function splineAt({ degree, points, knots, weights }: Spline, span: number, at: number): Vector {
  const blend = points.slice(span - degree, span + 1).map(([x, y, z], place) => {
    const weight = weights?.[span - degree + place] ?? 1;
    return [x * weight, y * weight, z * weight, weight];
  });
  for (let round = 1; round <= degree; round++) {
    for (let place = degree; place >= round; place--) {
      const [low, high] = [knots[span - degree + place] as number, knots[span + 1 + place - round] as number];
      const [share, before, here] = [(at - low) / (high - low), blend[place - 1] as number[], blend[place] as number[]];
      for (let axis = 0; axis < 4; axis++)
        here[axis] = (before[axis] as number) * (1 - share) + (here[axis] as number) * share;
    }
  }
  const [x = 0, y = 0, z = 0, weight = 1] = blend[degree] as number[];
  return [x / weight, y / weight, z / weight];
}

export const isDefined = ({ degree, points, knots }: Spline): boolean =>
  degree > 0 && points.length > degree && knots.length === points.length + degree + 1;

/** `steps` is for each span. A spline that stores only its fit points comes back as those. */
export function splinePoints(spline: Spline, steps: number): readonly Vector[] {
  const { degree, points, knots, closed } = spline;
  if (!isDefined(spline)) return closed ? [...points, ...points.slice(0, 1)] : points;
  const run: Vector[] = [];
  for (let span = degree; span < points.length; span++) {
    const [from, to] = [knots[span] as number, knots[span + 1] as number];
    for (let step = run.length > 0 ? 1 : 0; to > from && step <= steps; step++)
      run.push(splineAt(spline, span, from + ((to - from) * step) / steps));
  }
  return run;
}

/** The ring of a hatch's edges, each straight or of one curvature. They follow each other, but some programs store one backwards. */
export function ringOf(edges: readonly Chain[]): Chain {
  const [points, bulges]: [Point[], number[]] = [[], []];
  const gap = (point: Point | undefined, others: readonly (Point | undefined)[]): number =>
    Math.min(...others.map((other) => (point && other ? distance(point, other) : 0)));
  let reached: Point | undefined;
  for (const [place, edge] of edges.entries()) {
    const [first, last, next] = [edge.points[0], edge.points.at(-1), edges[place + 1]?.points ?? []];
    const ahead = [next[0], next.at(-1)];
    const backwards = reached
      ? gap(last, [reached]) < gap(first, [reached])
      : gap(first, ahead) < gap(last, ahead) - 1e-9;
    const run = backwards ? edge.points.toReversed() : edge.points;
    for (const point of run.slice(0, -1)) {
      points.push(point);
      bulges.push((edge.bulges?.[0] ?? 0) * (backwards ? -1 : 1));
    }
    reached = run.at(-1);
  }
  return bulges.some(Boolean) ? { points, bulges } : { points };
}
