// How the ends of walls are cut so that they meet with no gap and no overlap.
import type { CentreLine } from "./centre-line.ts";
import {
  angleOf,
  distance,
  inner,
  leftOf,
  meeting,
  minus,
  type Point,
  type Ring,
  simplified,
  step,
  wedge,
} from "./outline.ts";

/** A wall in plan. */
export interface Strip {
  readonly line: CentreLine;
  readonly thickness: number;
}

export type End = "start" | "end";

/** One end of a wall, looking into the wall. */
export interface Tip {
  readonly point: Point;
  readonly inwards: Point;
  readonly half: number;
}

/** The corners across an end, from left to right as its tip looks. */
export type Cap = readonly Point[];

/** The sine of about 10°. Walls at a smaller angle would be cut to a sliver. */
const SHALLOWEST = 0.17;

export function tipOf({ line, thickness }: Strip, end: End): Tip {
  const [x, y] = line.directionAt(end === "start" ? 0 : line.length);
  return { point: line[end], inwards: end === "start" ? [x, y] : [-x, -y], half: thickness / 2 };
}

/** On the left face for 1, and the right for -1. */
const corner = ({ point, inwards, half }: Tip, side: number): Point => step(point, leftOf(inwards), side * half);

export const squareCap = (tip: Tip): Cap => [corner(tip, 1), corner(tip, -1)];

/** Among walls that end at one point, each face runs on until it meets that of the next wall round. */
export function mitredCap(tip: Tip, others: readonly Tip[]): Cap {
  const meet = (side: number): Point => {
    const turnTo = (other: Tip): number => (side * (angleOf(other.inwards) - angleOf(tip.inwards)) + 720) % 360;
    const next = others.reduce((nearest, other) => (turnTo(other) < turnTo(nearest) ? other : nearest));
    const met = meeting(corner(tip, side), tip.inwards, corner(next, -side), next.inwards);
    // Walls of two thicknesses that are nearly in line would meet far away.
    const inLine = inner(tip.inwards, next.inwards) < -0.85;
    const furthest = Math.max(tip.half, next.half) * (inLine ? 2 : 2 / SHALLOWEST);
    return met && distance(met, tip.point) <= furthest ? met : corner(tip, side);
  };
  return [meet(1), tip.point, meet(-1)];
}

/** Against the near face of a wall that the tip lies in. Undefined when the two are nearly parallel. */
export function buttedCap(tip: Tip, { line, thickness }: Strip): Cap | undefined {
  const { along } = line.locate(tip.point);
  const direction = line.directionAt(along);
  const sine = wedge(direction, tip.inwards);
  if (Math.abs(sine) < SHALLOWEST) return undefined;
  const face = line.pointAt(along, (Math.sign(sine) * thickness) / 2);
  return [1, -1].map((side) => meeting(corner(tip, side), tip.inwards, face, direction) as Point);
}

/** Round the square end of a wall that must stay as it is, filling the outer corner. Undefined where it cannot. */
export function wrappedCap(tip: Tip, other: Tip): Cap | undefined {
  const sine = wedge(tip.inwards, other.inwards);
  if (Math.abs(sine) < SHALLOWEST) return undefined;
  const side = Math.sign(sine);
  const [near, far] = [corner(other, -side), corner(other, side)];
  const inside = meeting(corner(tip, side), tip.inwards, near, other.inwards) as Point;
  const outside = meeting(corner(tip, -side), tip.inwards, far, other.inwards) as Point;
  const fits =
    inner(minus(inside, near), other.inwards) >= 0 &&
    inner(minus(outside, far), other.inwards) <= 0 &&
    Math.abs(wedge(tip.inwards, minus(near, tip.point))) <= tip.half;
  if (!fits) return undefined;
  return side > 0 ? [inside, near, far, outside] : [outside, far, near, inside];
}

/** How far a cap cuts into its wall, on average. */
export const setback = (tip: Tip, cap: Cap): number =>
  cap.reduce((sum, point) => sum + inner(minus(point, tip.point), tip.inwards), 0) / cap.length;

/** Anticlockwise. Undefined when the caps leave nothing of one face. */
export function footprintOf({ line, thickness }: Strip, caps: Readonly<Record<End, Cap>>): Ring | undefined {
  const along = (point: Point | undefined): number => line.locate(point as Point).along;
  const [rightFrom, rightTo] = [along(caps.start.at(-1)), along(caps.end[0])];
  const [leftFrom, leftTo] = [along(caps.start[0]), along(caps.end.at(-1))];
  if (Math.min(rightTo - rightFrom, leftTo - leftFrom) < 1e-4) return undefined;
  const right = line.facets(rightFrom, rightTo, -thickness / 2);
  const left = line.facets(leftTo, leftFrom, thickness / 2);
  return simplified([...caps.start, ...right, ...caps.end, ...left], 1e-7);
}
