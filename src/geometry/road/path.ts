// Polylines with elevations and arcs: feature lines, parcels and what they are made from.
import { distance, type Point, signedArea } from "../outline.ts";
import { planOf } from "../terrain/tin.ts";
import type { Vector } from "../transform.ts";
import { Route } from "./route.ts";
import { arcBetween, type Segment } from "./segment.ts";

export interface Path {
  /** A closed path ends where it starts. An elevation that is not known is NaN. */
  readonly points: readonly Vector[];
  /** How far each stretch turns, in radians to the left. Left out: all are straight. */
  readonly turns?: readonly number[] | undefined;
}

export const isClosed = ({ points }: Path): boolean =>
  points.length > 2 && distance(planOf(points[0] as Vector), planOf(points.at(-1) as Vector)) < 1e-3;

/** One for each stretch, even one of no length. */
export const stretchesOf = ({ points, turns }: Path): Segment[] =>
  points.slice(1).map((to, place) => {
    const [a, b] = [planOf(points[place] as Vector), planOf(to)];
    return arcBetween(a, b, distance(a, b) > 0 ? turns?.[place] : 0);
  });

export const lengthOf = (path: Path): number => stretchesOf(path).reduce((sum, { length }) => sum + length, 0);

/** What a closed path encloses, arcs included. Positive when it runs anticlockwise. */
export function areaOf(path: Path): number {
  const bulges = stretchesOf(path).map(({ length, startCurvature: curvature }) =>
    curvature === 0 ? 0 : (length * curvature - Math.sin(length * curvature)) / (2 * curvature * curvature),
  );
  return bulges.reduce((sum, area) => sum + area, signedArea(path.points.map(planOf)));
}

/** With its arcs as chords that stay within `sag` of them, and no stretch longer than `longest`. */
export function straightened(path: Path, sag: number, longest = Infinity): Vector[] {
  const inner = stretchesOf(path).flatMap((segment, place) => {
    const [[, , low], end] = path.points.slice(place, place + 2) as [Vector, Vector];
    const route = new Route([segment]);
    const parts = Math.max(route.chordStations(sag).length - 1, Math.ceil(segment.length / longest - 1e-9));
    const between = Array.from({ length: parts - 1 }, (_, part): Vector => {
      const share = (part + 1) / parts;
      return [...(route.poseAt(segment.length * share).at as Point), low + (end[2] - low) * share];
    });
    return [...between, end];
  });
  return [...path.points.slice(0, 1), ...inner];
}
