import type { Vector } from "../transform.ts";
import { nextEdge } from "./edges.ts";
import type { Tin } from "./tin.ts";

export interface Spike {
  readonly at: Vector;
  /** How far it is above the highest of its neighbours. Negative for one below the lowest. */
  readonly off: number;
}

/** Ground that rises more gently than this from the nearest point is a hilltop. */
const LEAST_SLOPE = 0.25;
/** A spike stands out by this many times as much as its neighbours differ among themselves. */
const TIMES_THE_RELIEF = 4;

/** The points that stand alone above or below all their neighbours, by more than `least`. */
export function spikesOf(tin: Tin, least: number): Spike[] {
  const { points, triangles } = tin;
  const filled = (value: number): Float64Array => new Float64Array(points.length / 3).fill(value);
  const [lowest, highest, nearest] = [filled(Infinity), filled(-Infinity), filled(Infinity)];
  const meet = (point: number, other: number): void => {
    const z = points[other * 3 + 2] as number;
    const dx = (points[other * 3] as number) - (points[point * 3] as number);
    const dy = (points[other * 3 + 1] as number) - (points[point * 3 + 1] as number);
    lowest[point] = Math.min(lowest[point] as number, z);
    highest[point] = Math.max(highest[point] as number, z);
    nearest[point] = Math.min(nearest[point] as number, dx * dx + dy * dy);
  };
  for (let edge = 0; edge < triangles.length; edge++) {
    meet(triangles[edge] as number, triangles[nextEdge(edge)] as number);
    meet(triangles[nextEdge(edge)] as number, triangles[edge] as number);
  }
  const spikes: Spike[] = [];
  nearest.forEach((squared, point) => {
    const z = points[point * 3 + 2] as number;
    const low = lowest[point] as number;
    const high = highest[point] as number;
    const off = z > high ? z - high : Math.min(0, z - low);
    if (Math.abs(off) > Math.max(least, TIMES_THE_RELIEF * (high - low), LEAST_SLOPE * Math.sqrt(squared)))
      spikes.push({ at: tin.pointAt(point), off });
  });
  return spikes;
}
