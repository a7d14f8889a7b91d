// Lines, curves and spirals. Exporters disagree on what `dir` means, so only their points are used.
import { distance, inner, minus, type Point, wedge } from "../../geometry/outline.ts";
import { parallelOf } from "../../geometry/road/layout.ts";
import type { Path } from "../../geometry/road/path.ts";
import { Route } from "../../geometry/road/route.ts";
import {
  AGREES,
  arcBetween,
  arcFrom,
  bearing,
  endOf,
  fittedSpiral,
  type Segment,
  turnBetween,
} from "../../geometry/road/segment.ts";
import { planOf } from "../../geometry/terrain/tin.ts";
import type { Vector } from "../../geometry/transform.ts";
import type { Node } from "./tree.ts";

/** The point of this name, for an element that refers to one. */
export type Referred = (name: string) => Vector | undefined;

export interface Stretch {
  readonly start: Vector;
  readonly end: Vector;
  readonly segment: Segment;
}

export interface Figure {
  readonly stretches: readonly Stretch[];
  /** What could not be followed. */
  readonly faults: readonly string[];
}

const TURN = 2 * Math.PI;

/** The file has northing first. */
export function vectorOf({ 0: north = NaN, 1: east = NaN, 2: up = NaN }: readonly number[]): Vector | undefined {
  return Number.isFinite(north + east) ? [east, north, up] : undefined;
}

export function placeOf(node: Node | undefined, referred: Referred): Vector | undefined {
  return node && (vectorOf(node.numbers) ?? referred(node.get("pntRef") ?? ""));
}

/** The points of a `PntList2D` or `PntList3D` child. */
export function listOf(node: Node): Vector[] {
  const spatial = node.child("PntList3D");
  return spatial ? vectorsIn(spatial, 3) : vectorsIn(node.child("PntList2D"), 2);
}

/** The points of a list that has `size` numbers for each. */
export function vectorsIn(list: Node | undefined, size: 2 | 3): Vector[] {
  const numbers = list?.numbers ?? [];
  const rows = Array.from({ length: Math.floor(numbers.length / size) }, (_, row) =>
    numbers.slice(row * size, (row + 1) * size),
  );
  return rows.map(vectorOf).filter((point) => point !== undefined);
}

export function arcThrough(start: Point, through: Point, end: Point): Segment {
  const first = minus(through, start);
  const second = minus(end, through);
  return arcBetween(start, end, 2 * Math.atan2(wedge(first, second), inner(first, second)));
}

/** The arc that turns so far about a centre. */
export function arcAbout(start: Point, end: Point, centre: Point, rot: string | undefined, stated?: number): Segment {
  const radius = distance(centre, start);
  const least = turnBetween(bearing(centre, start), bearing(centre, end));
  const side = rot === undefined ? Math.sign(least) : rot === "cw" ? -1 : 1;
  if (distance(start, end) < AGREES) {
    const whole = (stated ?? 0) > radius;
    return whole
      ? arcFrom({ at: start, direction: bearing(centre, start) + (side * TURN) / 4 }, TURN * radius, side / radius)
      : arcBetween(start, end);
  }
  return arcBetween(start, end, least * side < 0 ? least + side * TURN : least);
}

function curveOf(node: Node, start: Point, end: Point, centre: Point): Segment {
  const radius = node.figure("radius");
  if (node.get("rot") || radius === undefined || Math.abs(distance(centre, start) - radius) < AGREES) {
    return arcAbout(start, end, centre, node.get("rot"), node.figure("length"));
  }
  // On feature lines Civil 3D writes no rot, and a point of the arc as its Center.
  return arcThrough(start, centre, end);
}

function spiralOf(node: Node, start: Point, end: Point, pi: Vector | undefined): Segment | string {
  const type = node.get("spiType") ?? "clothoid";
  const curvature = (attribute: string): number =>
    (node.get("rot") === "cw" ? -1 : 1) / Math.abs(node.figure(attribute) || Infinity);
  const shape = {
    length: node.figure("length") ?? 0,
    startCurvature: curvature("radiusStart"),
    endCurvature: curvature("radiusEnd"),
  };
  return fittedSpiral({ start, end, pi: pi && planOf(pi), type, ...shape });
}

function stretchesOf(node: Node, referred: Referred): Stretch[] | string {
  const straight = (points: readonly Vector[]): Stretch[] =>
    points.slice(1).map((end, place) => {
      const start = points[place] as Vector;
      return { start, end, segment: arcBetween(planOf(start), planOf(end)) };
    });
  if (node.name === "Chain") {
    const points = node.words.map(referred);
    return points.includes(undefined) ? "a Chain names a point that is not there" : straight(points as Vector[]);
  }
  const [start, end, centre, pi] = ["Start", "End", "Center", "PI"].map((name) => placeOf(node.child(name), referred));
  if (!start || !end || (node.name === "Curve" && !centre)) return `a ${node.name} lacks one of its points`;
  if (node.name.endsWith("Line")) return straight([start, ...listOf(node), end]);
  const segment = centre
    ? curveOf(node, planOf(start), planOf(end), planOf(centre))
    : spiralOf(node, planOf(start), planOf(end), pi);
  return typeof segment === "string" ? segment : [{ start, end, segment }];
}

const ELEMENTS = ["Line", "IrregularLine", "Curve", "Spiral", "Chain"];

/** Of all the `CoordGeom` children of an element. */
export function figureOf(owner: Node, referred: Referred): Figure {
  const elements = owner
    .all("CoordGeom")
    .flatMap(({ children }) => children.filter(({ name }) => ELEMENTS.includes(name)));
  const read = elements.map((node) => stretchesOf(node, referred));
  return {
    stretches: read
      .flatMap((one) => (typeof one === "string" ? [] : one))
      .filter(({ segment }) => segment.length > 1e-9),
    faults: read.filter((one) => typeof one === "string"),
  };
}

/** A path holds only lines and arcs, and none that is a whole circle. */
function arcsOf({ start, end, segment }: Stretch): { to: Vector; turn: number }[] {
  const turn = segment.length * segment.startCurvature;
  if (!segment.transition && Math.abs(turn) < TURN - 1e-6) return [{ to: end, turn }];
  const route = new Route([segment]);
  const arcs = [0, 1].flatMap((half) => parallelOf(route, 0, (half * route.end) / 2, ((half + 1) * route.end) / 2));
  let gone = 0;
  return arcs.map((arc) => {
    gone += arc.length;
    return {
      to: [...endOf(arc).at, start[2] + ((end[2] - start[2]) * gone) / route.end],
      turn: arc.length * arc.startCurvature,
    };
  });
}

/** A new path starts wherever one stretch does not meet the next. */
export function pathsOf({ stretches }: Figure): Path[] {
  const paths: { points: Vector[]; turns: number[] }[] = [];
  for (const stretch of stretches) {
    const last = paths.at(-1)?.points.at(-1);
    if (!last || distance(planOf(last), planOf(stretch.start)) > AGREES)
      paths.push({ points: [stretch.start], turns: [] });
    for (const { to, turn } of arcsOf(stretch)) {
      paths.at(-1)?.points.push(to);
      paths.at(-1)?.turns.push(turn);
    }
  }
  return paths;
}
