// Breaking a flat curve into pieces, joining pieces, and offsetting. Each works on segments: two ends and a bulge.
import { Refusal } from "../../core/refusal.ts";
import {
  angleOf,
  distance,
  heading,
  inner,
  leftOf,
  meeting,
  minus,
  type Point,
  polar,
  RADIANS,
  step,
  wedge,
} from "../outline.ts";
import { isStraight, segmentsOf, sweepOf, TURN } from "./curves.ts";
import { bearing, flat } from "./move.ts";
import type { Drawable, Polyline, Shape } from "./shape.ts";

type Segment = readonly [from: Point, to: Point, bulge: number];

const TOUCHING = 1e-6;

function centreOf([from, to, bulge]: Segment): Point {
  const middle = step(from, minus(to, from), 0.5);
  return step(middle, leftOf(minus(to, from)), (1 - bulge * bulge) / (4 * bulge));
}

/** A line, arc or polyline that lies level, as a polyline. */
export function asPolyline(shape: Shape | undefined): Polyline | undefined {
  if (shape?.type === "polyline") return shape;
  if (shape?.type === "line" && Math.abs(shape.from[2] - shape.to[2]) < TOUCHING)
    return { type: "polyline", points: [flat(shape.from), flat(shape.to)], elevation: shape.from[2] };
  if (shape?.type !== "arc" && shape?.type !== "circle") return undefined;
  const angles = shape.type === "arc" ? [shape.start_angle, shape.end_angle] : [0, 180];
  const bulge = Math.tan(sweepOf((angles[0] as number) * RADIANS, (angles[1] as number) * RADIANS) / 4);
  const points = angles.map((angle) => step(flat(shape.center), polar(angle), shape.radius));
  const closed = shape.type === "circle";
  return { type: "polyline", points, bulges: [bulge, closed ? bulge : 0], closed, elevation: shape.center[2] };
}

const segments = (line: Polyline): Segment[] =>
  segmentsOf(line, line.closed).filter(([from, to]) => distance(from, to) > TOUCHING);

function polylineOf(run: readonly Segment[], closed: boolean, elevation: number | undefined): Polyline {
  const last = closed ? [] : run.slice(-1);
  const points = [...run.map(([from]) => from), ...last.map(([, to]) => to)];
  return {
    type: "polyline",
    points,
    bulges: [...run.map(([, , bulge]) => bulge), ...last.map(() => 0)],
    closed,
    elevation,
  };
}

export function piecesOf(line: Polyline): Drawable[] {
  const z = line.elevation ?? 0;
  return segments(line).map((segment) => {
    const [from, to, bulge] = segment;
    if (isStraight(bulge)) return { type: "line", from: [...from, z], to: [...to, z] };
    const centre = centreOf(segment);
    const ends = (bulge > 0 ? [from, to] : [to, from]).map((end) => bearing(angleOf(minus(end, centre))));
    const [start_angle = 0, end_angle = 0] = ends;
    return { type: "arc", center: [...centre, z], radius: distance(centre, from), start_angle, end_angle };
  });
}

/** One polyline that runs the way of the first. Otherwise, the places of those that do not connect to it. */
export function joinedLine(lines: readonly Polyline[]): Polyline | number[] {
  const [first, ...others] = lines.map((line, place) => ({ place, line, run: segments(line) }));
  let run = first?.run ?? [];
  const reversed = (some: readonly Segment[]): Segment[] =>
    some.map(([from, to, bulge]): Segment => [to, from, 0 - bulge]).reverse();
  const follows = (one: readonly Segment[], next: readonly Segment[]): boolean =>
    one.length > 0 && next.length > 0 && distance((one.at(-1) as Segment)[1], (next[0] as Segment)[0]) < TOUCHING;
  const left = new Set(others);
  for (let before = -1; before !== left.size; ) {
    before = left.size;
    for (const other of left) {
      if (Math.abs((other.line.elevation ?? 0) - (first?.line.elevation ?? 0)) > TOUCHING) continue;
      const ways = [other.run, reversed(other.run)];
      const [after, ahead] = [ways.find((way) => follows(run, way)), ways.find((way) => follows(way, run))];
      if (after) run = [...run, ...after];
      else if (ahead) run = [...ahead, ...run];
      if (after ?? ahead) left.delete(other);
    }
  }
  return left.size > 0
    ? [...left].map(({ place }) => place)
    : polylineOf(run, follows(run, run), first?.line.elevation);
}

const tooFar = (): Refusal =>
  new Refusal("invalid_input", "At this distance a segment would vanish or two would not meet. Use a smaller one.");

/** To the right of the way that it runs, for a positive distance. */
function shifted(segment: Segment, by: number): Segment {
  const [from, to, bulge] = segment;
  if (isStraight(bulge)) {
    const left = leftOf(heading(from, to));
    return [step(from, left, -by), step(to, left, -by), 0];
  }
  const [centre, outwards] = [centreOf(segment), by * Math.sign(bulge)];
  if (distance(centre, from) + outwards <= TOUCHING) throw tooFar();
  return [step(from, heading(centre, from), outwards), step(to, heading(centre, to), outwards), bulge];
}

/** Where the whole line or circle of one segment meets that of another. */
function crossings(one: Segment, other: Segment): Point[] {
  if (isStraight(one[2]) && isStraight(other[2])) {
    const point = meeting(one[0], heading(one[0], one[1]), other[0], heading(other[0], other[1]));
    return point ? [point] : [];
  }
  const [arc, rest] = isStraight(one[2]) ? [other, one] : [one, other];
  const centre = centreOf(arc);
  const radius = distance(centre, arc[0]);
  let [through, along] = [rest[0], heading(rest[0], rest[1])];
  if (!isStraight(rest[2])) {
    const [second, apart] = [centreOf(rest), distance(centre, centreOf(rest))];
    through = step(
      centre,
      heading(centre, second),
      (apart ** 2 + radius ** 2 - distance(second, rest[0]) ** 2) / (2 * apart),
    );
    along = leftOf(heading(centre, second));
  }
  const foot = step(through, along, inner(minus(centre, through), along));
  const half = Math.sqrt(radius ** 2 - distance(centre, foot) ** 2);
  return Number.isNaN(half) ? [] : [step(foot, along, half), step(foot, along, -half)];
}

function corner(one: Segment, next: Segment): Point {
  if (distance(one[1], next[0]) < TOUCHING) return one[1];
  const [nearest] = crossings(one, next).sort((a, b) => distance(a, one[1]) - distance(b, one[1]));
  if (!nearest) throw tooFar();
  return nearest;
}

function trimmed(segment: Segment, from: Point, to: Point): Segment {
  const [start, end, bulge] = segment;
  if (isStraight(bulge)) {
    if (inner(minus(to, from), heading(start, end)) <= TOUCHING) throw tooFar();
    return [from, to, 0];
  }
  const centre = centreOf(segment);
  const turned = (a: Point, b: Point): number =>
    Math.sign(bulge) * Math.atan2(wedge(minus(a, centre), minus(b, centre)), inner(minus(a, centre), minus(b, centre)));
  const sweep = 4 * Math.atan(Math.abs(bulge)) - turned(start, from) + turned(end, to);
  if (sweep <= 0 || sweep >= TURN) throw tooFar();
  return [from, to, Math.sign(bulge) * Math.tan(sweep / 4)];
}

/** The parallel to the right of a polyline, or to its left for a negative distance. Corners stay sharp. */
export function offsetLine(line: Polyline, by: number): Polyline {
  const run = segments(line).map((segment) => shifted(segment, by));
  const corners = run.map((segment, at) => {
    const next = run[at + 1] ?? (line.closed ? run[0] : undefined);
    return next ? corner(segment, next) : segment[1];
  });
  const ends = run.map((segment, at) =>
    trimmed(segment, at > 0 || line.closed ? (corners.at(at - 1) as Point) : segment[0], corners[at] as Point),
  );
  return polylineOf(ends, Boolean(line.closed), line.elevation);
}
