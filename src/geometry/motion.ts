import { type Mesh, vertexOf } from "./mesh.ts";
import { angleOf, minus, type Point, polar } from "./outline.ts";
import { add, type Frame, scale, type Vector } from "./transform.ts";

/** A move, a turn about a vertical axis (degrees, anticlockwise), or a reflection in the vertical plane through a line. */
export type Motion =
  | { readonly kind: "move"; readonly by: Vector }
  | { readonly kind: "rotate"; readonly about: Point; readonly angle: number }
  | { readonly kind: "mirror"; readonly line: readonly [Point, Point] };

function moveDirection(motion: Motion, [x, y, z]: Vector): Vector {
  if (motion.kind === "move") return [x, y, z];
  const mirrored = motion.kind === "mirror";
  const [cos, sin] = polar(mirrored ? 2 * angleOf(minus(motion.line[1], motion.line[0])) : motion.angle);
  const across = mirrored ? -y : y;
  return [x * cos - across * sin, x * sin + across * cos, z];
}

export function movePoint(motion: Motion, point: Vector): Vector {
  if (motion.kind === "move") return add(point, motion.by);
  const [x, y] = motion.kind === "rotate" ? motion.about : motion.line[0];
  return add([x, y, 0], moveDirection(motion, [point[0] - x, point[1] - y, point[2]]));
}

/** A frame stays right-handed, so after a reflection what it holds must still be flipped in y. */
export function moveFrame(motion: Motion, { origin, x, y, z }: Frame): Frame {
  return {
    origin: movePoint(motion, origin),
    x: moveDirection(motion, x),
    y: scale(moveDirection(motion, y), motion.kind === "mirror" ? -1 : 1),
    z: moveDirection(motion, z),
  };
}

export function moveMesh(motion: Motion, mesh: Mesh): Mesh {
  const positions = new Float64Array(mesh.positions.length);
  for (let at = 0; at < positions.length; at += 3)
    positions.set(movePoint(motion, vertexOf(mesh.positions, at / 3)), at);
  // A reflection turns every triangle inside out.
  const swapped = (_: number, at: number): number => mesh.indices[at + 2 - 2 * (at % 3)] as number;
  return { ...mesh, positions, indices: motion.kind === "mirror" ? mesh.indices.map(swapped) : mesh.indices };
}
