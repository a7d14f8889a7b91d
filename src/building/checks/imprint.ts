import type { Box } from "../../geometry/box.ts";
import { boundsOf, eachTriangle, type Mesh } from "../../geometry/mesh.ts";
import type { Vector } from "../../geometry/transform.ts";

/** What tells one shape from another, however each was cut into triangles. */
export interface Imprint {
  readonly box: Box;
  readonly area: number;
  /** Of the surface. It shifts when an opening moves within a wall. */
  readonly centre: Vector;
}

export function imprintOf(mesh: Mesh): Imprint {
  const box = boundsOf(mesh);
  let [area, x, y, z] = [0, 0, 0, 0];
  eachTriangle(mesh, (a, b, c, normal) => {
    const own = Math.sqrt(normal[0] ** 2 + normal[1] ** 2 + normal[2] ** 2) / 2;
    area += own;
    x += own * ((a[0] + b[0] + c[0]) / 3 - box[0]);
    y += own * ((a[1] + b[1] + c[1]) / 3 - box[1]);
    z += own * ((a[2] + b[2] + c[2]) / 3 - box[2]);
  });
  const share = area > 0 ? 1 / area : 0;
  return { box, area, centre: [box[0] + x * share, box[1] + y * share, box[2] + z * share] };
}

export const hasSameArea = (a: Imprint, b: Imprint, tolerance: number): boolean =>
  Math.abs(a.area - b.area) <= Math.sqrt(a.area) * tolerance + 1e-9;

/** Whether `b` is `a`, shifted by this much. */
export function isShifted(a: Imprint, b: Imprint, by: Vector, tolerance: number): boolean {
  const agree = (from: readonly number[], to: readonly number[]): boolean =>
    from.every((value, at) => Math.abs(value + (by[at % 3] as number) - (to[at] as number)) <= tolerance + 1e-9);
  return agree(a.box, b.box) && agree(a.centre, b.centre) && hasSameArea(a, b, tolerance);
}
