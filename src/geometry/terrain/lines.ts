// Lines on their way to becoming breaklines.
import Flatbush from "flatbush";
import { Refusal } from "../../core/refusal.ts";
import { distance, type Point, RADIANS } from "../outline.ts";
import { bearing, turnBetween } from "../road/segment.ts";
import type { Vector } from "../transform.ts";
import { groundAlong } from "./along.ts";
import { planOf, type Tin } from "./tin.ts";

/** On the surface, with a point at every edge that it crosses. Corners that are off it get NaN. */
export function draped(line: readonly Vector[], tin: Tin): Vector[] {
  return line.flatMap(([x, y], place) => {
    const next = line[place + 1];
    const corner: Vector = [x, y, tin.elevationAt(x, y)];
    if (!next) return [corner];
    const length = distance([x, y], planOf(next));
    const crossed = groundAlong(tin, [[x, y], planOf(next)])
      .flat()
      .filter(([gone]) => gone > 1e-4 && gone < length - 1e-4);
    return [
      corner,
      ...crossed.map(
        ([gone, z]): Vector => [x + ((next[0] - x) * gone) / length, y + ((next[1] - y) * gone) / length, z],
      ),
    ];
  });
}

/** With each corner moved to the nearest of these points, which are easting, northing and elevation in turn. */
export function snapped(lines: readonly (readonly Vector[])[], points: readonly number[]): Vector[][] {
  if (points.length === 0) throw new Refusal("invalid_input", "A proximity breakline needs points to snap to.");
  const index = new Flatbush(points.length / 3);
  for (let at = 0; at < points.length; at += 3) index.add(points[at] as number, points[at + 1] as number);
  index.finish();
  const nearest = ([x, y]: Vector): number => (index.neighbors(x, y, 1)[0] as number) * 3;
  return lines.map((line) => line.map(nearest).map((at) => points.slice(at, at + 3) as unknown as Vector));
}

/** Without the corners whose two stretches together are shorter than `reach`, and which turn less than `degrees`. */
export function weeded(line: readonly Vector[], reach: number, degrees: number): Vector[] {
  let last: Point = planOf(line[0] as Vector);
  return line.filter((corner, place) => {
    const following = line[place + 1];
    if (place === 0 || !following) return true;
    const [here, next] = [planOf(corner), planOf(following)];
    const turn = Math.abs(turnBetween(bearing(last, here), bearing(here, next)));
    if (distance(last, here) + distance(here, next) < reach && turn < degrees * RADIANS) return false;
    last = here;
    return true;
  });
}
