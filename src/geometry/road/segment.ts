// Lines, arcs and spirals in plan. Directions are radians anticlockwise from east, and a left turn has positive curvature.
import { distance, meeting, minus, type Point } from "../outline.ts";

/** How far the curvature has gone from its start to its end, summed from the start to the share t of the length. */
const TURNS = {
  clothoid: (t: number): number => (t * t) / 2,
  bloss: (t: number): number => t ** 3 - t ** 4 / 2,
  cosine: (t: number): number => t / 2 - Math.sin(Math.PI * t) / (2 * Math.PI),
  sinusoid: (t: number): number => (t * t) / 2 + (Math.cos(2 * Math.PI * t) - 1) / (4 * Math.PI ** 2),
  /** Helmert's, also called Schramm's. */
  biquadratic: (t: number): number => (t <= 0.5 ? (2 * t ** 3) / 3 : t - 0.5 + (2 * (1 - t) ** 3) / 3),
};

export type Transition = keyof typeof TURNS;
const isTransition = (name: string): name is Transition => Object.hasOwn(TURNS, name);

export interface Pose {
  readonly at: Point;
  readonly direction: number;
}

export interface Segment extends Pose {
  readonly length: number;
  readonly startCurvature: number;
  readonly endCurvature: number;
  /** For a spiral. */
  readonly transition?: Transition;
}

export const kindOf = ({ transition, startCurvature }: Segment): "line" | "arc" | "spiral" =>
  transition ? "spiral" : startCurvature === 0 ? "line" : "arc";

export const bearing = (from: Point, to: Point): number => Math.atan2(to[1] - from[1], to[0] - from[0]);

/** Between -π and π. */
export const turnBetween = (from: number, to: number): number => Math.atan2(Math.sin(to - from), Math.cos(to - from));

/** To the right of the direction when the offset is positive, as surveyors count it. */
export const beside = ({ at, direction }: Pose, offset: number, ahead = 0): Point => [
  at[0] + Math.sin(direction) * offset + Math.cos(direction) * ahead,
  at[1] - Math.cos(direction) * offset + Math.sin(direction) * ahead,
];

export function arcFrom(pose: Pose, length: number, curvature: number): Segment {
  return { at: pose.at, direction: pose.direction, length, startCurvature: curvature, endCurvature: curvature };
}

/** The arc from one point to another that turns through this angle, or the line when that is zero. */
export function arcBetween(from: Point, to: Point, turn = 0): Segment {
  const chord = distance(from, to);
  const curvature = turn === 0 ? 0 : (2 * Math.sin(turn / 2)) / chord;
  return arcFrom(
    { at: from, direction: bearing(from, to) - turn / 2 },
    turn === 0 ? chord : turn / curvature,
    curvature,
  );
}

export function directionAt(
  { direction, length, startCurvature, endCurvature, transition }: Segment,
  along: number,
): number {
  const eased = transition ? (endCurvature - startCurvature) * length * TURNS[transition](along / length) : 0;
  return direction + startCurvature * along + eased;
}

/** Five-point Gauss-Legendre quadrature on 0 to 1. */
const NODES = [0.046910077030668, 0.2307653449471585, 0.5, 0.7692346550528415, 0.953089922969332];
const WEIGHTS = [0.1184634425280945, 0.2393143352496832, 0.2844444444444444, 0.2393143352496832, 0.1184634425280945];

/** The place `to` along a segment, given the place `from` along it. On a spiral the two must be in one piece. */
export function advance(segment: Segment, start: Point, from: number, to: number): Point {
  const length = to - from;
  if (!segment.transition) {
    const half = (segment.startCurvature * length) / 2;
    const chord = half === 0 ? length : (length * Math.sin(half)) / half;
    const direction = directionAt(segment, from) + half;
    return [start[0] + chord * Math.cos(direction), start[1] + chord * Math.sin(direction)];
  }
  let [dx, dy] = [0, 0];
  for (let node = 0; node < NODES.length; node++) {
    const direction = directionAt(segment, from + length * (NODES[node] as number));
    dx += (WEIGHTS[node] as number) * Math.cos(direction);
    dy += (WEIGHTS[node] as number) * Math.sin(direction);
  }
  return [start[0] + dx * length, start[1] + dy * length];
}

/** A stretch of a segment that is nearly straight. */
export interface Piece {
  readonly segment: Segment;
  readonly from: number;
  readonly to: number;
  readonly start: Point;
  readonly end: Point;
}

const MOST_TURN = 0.25;
const MOST_PIECES = 256;
export const sharpest = ({ startCurvature, endCurvature }: Segment): number =>
  Math.max(Math.abs(startCurvature), Math.abs(endCurvature));

export function piecesOf(segment: Segment): Piece[] {
  const needed = Math.min(Math.ceil((sharpest(segment) * segment.length) / MOST_TURN) || 1, MOST_PIECES);
  // An even number, since a biquadratic spiral changes its rule halfway.
  const pieces = segment.transition ? 2 * Math.max(needed, 2) : needed;
  let end = segment.at;
  return Array.from({ length: pieces }, (_, piece) => {
    const [from, to, start] = [(segment.length * piece) / pieces, (segment.length * (piece + 1)) / pieces, end];
    end = advance(segment, start, from, to);
    return { segment, from, to, start, end };
  });
}

export const endOf = (segment: Segment): Pose => ({
  at: (piecesOf(segment).at(-1) as Piece).end,
  direction: directionAt(segment, segment.length),
});

/** The same segment, turned about its start so that it ends in line with this point. */
function aimedAt(segment: Segment, end: Point): Segment {
  const reached = endOf({ ...segment, at: [0, 0], direction: 0 }).at;
  return { ...segment, direction: bearing([0, 0], minus(end, segment.at)) - bearing([0, 0], reached) };
}

/** In drawing units. Real exporters' own figures agree ten times better than this. */
export const AGREES = 0.01;

export interface StatedSpiral extends Pick<Segment, "length" | "startCurvature" | "endCurvature"> {
  readonly start: Point;
  readonly end: Point;
  readonly pi: Point | undefined;
  readonly type: string;
}

/** The spiral, or why it cannot be followed. A type that is not known is taken as a clothoid, if that meets its points. */
export function fittedSpiral({ start, end, pi, type, ...shape }: StatedSpiral): Segment | string {
  if (shape.length <= 0) return distance(start, end) < AGREES ? arcBetween(start, start) : "a spiral has no length";
  const segment = aimedAt(
    { at: start, direction: 0, ...shape, transition: isTransition(type) ? type : "clothoid" },
    end,
  );
  const askew =
    pi && !isTransition(type) ? Math.abs(turnBetween(segment.direction, bearing(start, pi))) * shape.length : 0;
  const miss = Math.max(distance(endOf(segment).at, end), askew);
  return miss < AGREES ? segment : `a spiral of type ${type} misses its stated end by ${miss.toFixed(3)}`;
}

/** Where the tangents at a segment's ends meet. */
export function piOf(segment: Segment): Point {
  const ahead = ({ direction }: Pose): Point => [Math.cos(direction), Math.sin(direction)];
  return (
    meeting(segment.at, ahead(segment), endOf(segment).at, ahead(endOf(segment))) ??
    beside(segment, 0, segment.length / 2)
  );
}
