// Batters around a closed footprint. Slopes are runs for one of rise: 2 is 2:1.
import Flatbush from "flatbush";
import { Refusal } from "../../core/refusal.ts";
import {
  distance,
  distanceToEdge,
  type Edge,
  edgesOf,
  heading,
  inner,
  type Point,
  perimeter,
  signedArea,
  step,
  wedge,
} from "../outline.ts";
import { straightened } from "../road/path.ts";
import type { Vector } from "../transform.ts";
import { groundAlong } from "./along.ts";
import { built } from "./build.ts";
import { closedLine } from "./edges.ts";
import { insideOf } from "./region.ts";
import { planOf, Tin } from "./tin.ts";

/** Anticlockwise. The first point is not repeated. */
type Loop = readonly Vector[];

export type GradingStep =
  | { readonly distance: number; readonly rise: number }
  | { readonly elevation: number; readonly slope: number }
  | { readonly ground: Tin; readonly cutSlope: number; readonly fillSlope: number; readonly spacing: number };

/** The way that a batter runs from a point. A unit of `along` takes it one unit away from the loop. */
interface Ray {
  readonly from: Vector;
  readonly along: Point;
}

const FAN_STEP = Math.PI / 36;
const MOST_RAYS = 20_000;
const place = ([x, y]: Vector): string => `${x.toFixed(3)}, ${y.toFixed(3)}`;

/** `side` is 1 outwards and -1 inwards. With `rounded`, a corner that points that way gets a fan, so its batter is a cone. */
function raysOf(loop: Loop, side: number, rounded: boolean): Ray[] {
  const normalOf = (from: Vector, to: Vector): Point => {
    const [dx, dy] = heading(planOf(from), planOf(to));
    return [dy * side, -dx * side];
  };
  return loop.flatMap((from, at): Ray[] => {
    const [before, after] = [
      normalOf(loop.at(at - 1) as Vector, from),
      normalOf(from, loop[(at + 1) % loop.length] as Vector),
    ];
    const turn = Math.atan2(wedge(before, after), inner(before, after));
    if (rounded && turn * side > FAN_STEP) {
      const [parts, first] = [Math.ceil(Math.abs(turn) / FAN_STEP - 1e-9), Math.atan2(before[1], before[0])];
      const angles = Array.from({ length: parts + 1 }, (_, part) => first + (turn * part) / parts);
      return angles.map((angle) => ({ from, along: [Math.cos(angle), Math.sin(angle)] }));
    }
    const mitre = 1 + inner(before, after);
    return [{ from, along: [(before[0] + after[0]) / mitre, (before[1] + after[1]) / mitre] }];
  });
}

/** How far from the loop the batter meets the ground, and at what elevation. */
function daylight({ from, along }: Ray, { ground, cutSlope, fillSlope }: Extract<GradingStep, { ground: Tin }>): Point {
  const depth = ground.elevationAt(from[0], from[1]) - from[2];
  if (Number.isNaN(depth)) throw new Refusal("invalid_input", `The surface does not reach ${place(from)}.`);
  if (Math.abs(depth) < 1e-6) return [0, from[2]];
  const grade = depth > 0 ? 1 / cutSlope : -1 / fillSlope;
  const furthest = (ground.figures.bounds[depth > 0 ? 5 : 2] - from[2]) / grade + 1;
  const [run = []] = groundAlong(ground, [planOf(from), step(planOf(from), along, furthest)], [0, furthest]);
  const left = run.map(([gone, z]) => (z - from[2] - grade * gone) * Math.sign(depth));
  const met = left.findIndex((height) => height <= 0);
  if (met < 1 || (run[0] as Point)[0] > 1e-3) {
    throw new Refusal("invalid_input", `The batter from ${place(from)} runs off the surface before it meets it.`);
  }
  const [[near], [far], above, below] = [
    run[met - 1] as Point,
    run[met] as Point,
    left[met - 1] as number,
    left[met] as number,
  ];
  const reach = near + ((far - near) * above) / (above - below);
  return [reach, from[2] + grade * reach];
}

/** With a point at least every `spacing`, and wherever it passes from cut to fill. */
function densified(loop: Loop, ground: Tin, spacing: number): Loop {
  if (perimeter(loop.map(planOf)) / spacing > MOST_RAYS)
    throw new Refusal("too_large", `That is over ${MOST_RAYS} daylight points. Give a larger densify.`);
  const corners = closedLine(loop);
  const points = loop.flatMap((a, at) => {
    const b = corners[at + 1] as Vector;
    const run = groundAlong(ground, [planOf(a), planOf(b)], [0, 1]).flat();
    const depths = run.map(([share, z]) => z - a[2] - (b[2] - a[2]) * share);
    const changes = run.slice(1).flatMap(([to], piece): Vector[] => {
      const [[from], first, second] = [run[piece] as Point, depths[piece] as number, depths[piece + 1] as number];
      if (first > 0 === second > 0 || Math.abs(first - second) < 1e-6) return [];
      const share = from + ((to - from) * first) / (first - second);
      return [[a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share]];
    });
    return [a, ...changes];
  });
  return distinct(straightened({ points: closedLine(points) }, 1, spacing));
}

const distinct = (loop: Loop): Loop =>
  loop.filter((point, at) => distance(planOf(point), planOf(loop.at(at - 1) as Vector)) > 1e-4);

/** Whether a point is on the right side of the loop, and no nearer to any part of it than to where its ray began. */
function clearOf(loop: Loop, side: number): (point: Point, reach: number) => boolean {
  const [edges, inside] = [edgesOf(loop.map(planOf)), insideOf(loop.map(planOf))];
  const index = new Flatbush(edges.length);
  for (const [a, b] of edges)
    index.add(Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[0], b[0]), Math.max(a[1], b[1]));
  index.finish();
  return ([x, y], reach) =>
    reach === 0 ||
    (inside(x, y) === side < 0 &&
      index
        .search(x - reach, y - reach, x + reach, y + reach)
        .every((edge) => distanceToEdge([x, y], edges[edge] as Edge) > reach * 0.999));
}

/** The next loop, and the straight lines of the batter that lead to it. */
function advanced(start: Loop, rule: GradingStep, side: number): { loop: Loop; ribs: Loop[] } {
  const toGround = "ground" in rule;
  const clear = clearOf(start, side);
  const ribs = raysOf(toGround ? densified(start, rule.ground, rule.spacing) : start, side, toGround).flatMap((ray) => {
    const [reach, z] = toGround
      ? daylight(ray, rule)
      : "distance" in rule
        ? [rule.distance, ray.from[2] + rule.rise]
        : [Math.abs(rule.elevation - ray.from[2]) * rule.slope, rule.elevation];
    const end = step(planOf(ray.from), ray.along, reach);
    // In a hollow corner the rays of two edges cross, and each gives way to the edge that is nearer.
    return clear(end, reach) ? [[ray.from, [...end, z]] as Loop] : [];
  });
  const loop = distinct(ribs.map(([, end]) => end as Vector));
  if (loop.length < 3 || !(signedArea(loop.map(planOf)) > 0)) {
    throw new Refusal("invalid_input", "The footprint is too small for it: the batters meet before they get there.");
  }
  return { loop, ribs };
}

export interface Grading {
  readonly tin: Tin;
  /** The closed line at the end of each step. */
  readonly outer: Vector[][];
  readonly inner: Vector[][];
}

/** `footprint` is closed, and may run either way. The floor inside the last inner line is filled in. */
export function graded(
  footprint: readonly Vector[],
  steps: Record<"outer" | "inner", readonly GradingStep[]>,
): Grading {
  const ring = distinct(footprint);
  const start = signedArea(ring.map(planOf)) < 0 ? ring.toReversed() : ring;
  const ribs: Loop[] = [];
  const linesOf = (name: "outer" | "inner"): Vector[][] => {
    let loop = start;
    return steps[name].map((rule, at) => {
      try {
        const next = advanced(loop, rule, name === "outer" ? 1 : -1);
        ribs.push(...next.ribs);
        loop = next.loop;
        return closedLine(loop);
      } catch (error) {
        throw error instanceof Refusal ? error.within(`${name} step ${at + 1}`) : error;
      }
    });
  };
  const [outer, inside] = [linesOf("outer"), linesOf("inner")];
  const breaklines = [...ribs, ...outer, ...inside, closedLine(start)];
  const { tin } = built(Tin.EMPTY, { breaklines: [], boundaries: [] }, { points: [], breaklines, boundaries: [] });
  const within = insideOf((outer.at(-1) ?? start).map(planOf));
  const shown = tin.showing(({ middleX, middleY, width }) => width > 1e-7 && within(middleX, middleY));
  return { tin: shown.compacted(), outer, inner: inside };
}
