// Shapes under moves, turns, reflections and uniform scaling. A `Frame` stands for such a map, so its axes may be scaled.
import { angleOf, type Point, polar } from "../outline.ts";
import {
  compose,
  cross,
  dot,
  type Frame,
  normalize,
  place,
  relativeTo,
  turn,
  type Vector,
  WORLD,
} from "../transform.ts";
import type { Chain, Insert, Placed, Shape, Words } from "./shape.ts";

const isUp = (normal: Vector | undefined): boolean => !normal || (normal[0] === 0 && normal[1] === 0 && normal[2] > 0);

/** The coordinates in which AutoCAD stores what is flat: its "arbitrary axis" rule. */
export function planeOf(normal: Vector | undefined): Frame {
  const z = isUp(normal) ? undefined : normalize(normal as Vector);
  if (!z) return WORLD;
  const nearVertical = Math.abs(z[0]) < 1 / 64 && Math.abs(z[1]) < 1 / 64;
  const x = normalize(cross(nearVertical ? WORLD.y : WORLD.z, z)) as Vector;
  return { origin: WORLD.origin, x, y: cross(z, x), z };
}

export function intoPlane(point: Vector, normal: Vector): Vector {
  const { x, y, z } = planeOf(normal);
  return [dot(point, x), dot(point, y), dot(point, z)];
}

/** A viewport stores its middle as an offset from a target, along axes that its twist has turned. */
export function viewCentre(target: Vector, [x, y]: Point, twist: number): Point {
  const [cos, sin] = polar(twist);
  return [target[0] + x * cos + y * sin, target[1] - x * sin + y * cos];
}

/** Where a map takes a plane, and what it does within it. */
export function withinPlane(map: Frame, normal: Vector = WORLD.z): { normal: Vector; map: Frame } {
  if (isUp(normal) && isUp(map.z)) return { normal: WORLD.z, map };
  const moved = normalize(turn(map, normal)) ?? normal;
  return { normal: moved, map: relativeTo(planeOf(moved), compose(map, planeOf(normal))) };
}

/** From 0 up to 360. */
export function bearing(degrees: number): number {
  const turned = ((degrees % 360) + 360) % 360;
  return turned > 360 - 1e-10 ? 0 : turned;
}

export interface PlanEffect {
  readonly factor: number;
  readonly mirrored: boolean;
  /** Where a direction at this angle ends up. */
  angle(degrees: number): number;
}

/** A bulk edit asks about one map again and again. */
let last: { map: Frame; effect: PlanEffect } | undefined;

export function effectOf(map: Frame): PlanEffect {
  if (last?.map === map) return last.effect;
  const { x, y } = map;
  const [mirrored, by] = [x[0] * y[1] - x[1] * y[0] < 0, angleOf([x[0], x[1]])];
  const angle = (degrees: number): number => bearing(mirrored ? by - degrees : by + degrees);
  last = { map, effect: { factor: Math.hypot(...x), mirrored, angle } };
  return last.effect;
}

/** Turned about z, scaled along its own axes, and moved to `origin`. */
export function placement(origin: Vector, rotation = 0, [x, y, z]: Vector = [1, 1, 1]): Frame {
  const [cos, sin] = polar(rotation);
  return { origin, x: [cos * x, sin * x, 0], y: [-sin * y, cos * y, 0], z: [0, 0, z] };
}

export const flat = (point: Vector): Point => [point[0], point[1]];

function moveChain({ points, bulges }: Chain, map: Frame): Chain {
  const { origin, x, y } = map;
  return {
    points: points.map(
      ({ 0: a, 1: b }): Point => [origin[0] + (x[0] * a + y[0] * b), origin[1] + (x[1] * a + y[1] * b)],
    ),
    bulges: bulges && effectOf(map).mirrored ? bulges.map((bulge) => 0 - bulge) : bulges,
  };
}

function moveWords<T extends Words>(words: T, map: Frame): T {
  const { factor, mirrored, angle } = effectOf(map);
  return {
    ...words,
    position: place(map, words.position),
    height: words.height * factor,
    rotation: bearing(angle(words.rotation ?? 0) + (mirrored ? 180 : 0)),
    ...(mirrored && { backward: !words.backward }),
    ...("width" in words && typeof words.width === "number" && { width: words.width * factor }),
  };
}

function moveInsert(insert: Insert, map: Frame): Insert {
  const { factor, mirrored, angle } = effectOf(map);
  const [{ scale, grid }, across] = [insert, mirrored ? -factor : factor];
  return {
    ...insert,
    position: place(map, insert.position),
    scale: [scale[0] * across, scale[1] * factor, scale[2] * map.z[2]],
    rotation: bearing(angle(insert.rotation) + (mirrored ? 180 : 0)),
    attributes: insert.attributes.map((attribute) => moveWords(attribute, map)),
    grid: grid && { ...grid, spacing: [grid.spacing[0] * across, grid.spacing[1] * factor] },
  };
}

/** `map` must keep the plan a plan: it may not tilt or shear. */
export function moveShape(shape: Shape, map: Frame): Shape {
  const { factor, mirrored, angle } = effectOf(map);
  const at = (point: Vector): Vector => place(map, point);
  const raised = (elevation = 0): number => at([0, 0, elevation])[2];
  switch (shape.type) {
    case "line":
      return { ...shape, from: at(shape.from), to: at(shape.to) };
    case "polyline": {
      const { points, bulges } = moveChain(shape, map);
      return { ...shape, points, bulges, elevation: raised(shape.elevation) };
    }
    case "polyline3d":
    case "spline":
      return { ...shape, points: shape.points.map(at) };
    case "circle":
      return { ...shape, center: at(shape.center), radius: shape.radius * factor };
    case "arc": {
      const ends = [angle(shape.start_angle), angle(shape.end_angle)];
      const [start_angle = 0, end_angle = 0] = mirrored ? ends.reverse() : ends;
      return { ...shape, center: at(shape.center), radius: shape.radius * factor, start_angle, end_angle };
    }
    case "text":
    case "mtext":
      return moveWords(shape, map);
    case "point":
    case "table":
      return { ...shape, position: at(shape.position) };
    case "dimension": {
      const measurement = shape.measurement && shape.measurement * (shape.kind === "angular" ? 1 : factor);
      return { ...shape, position: at(shape.position), measurement };
    }
    case "hatch": {
      const boundaries = shape.boundaries.map((boundary) => moveChain(boundary, map));
      const pattern = { angle: angle(shape.angle ?? 0), scale: (shape.scale ?? 1) * factor };
      return { ...shape, boundaries, elevation: raised(shape.elevation), ...pattern };
    }
    case "insert":
      return moveInsert(shape, map);
    case "ellipse":
      return { ...shape, center: at(shape.center), major: turn(map, shape.major), minor: turn(map, shape.minor) };
    case "faces":
      return { ...shape, faces: shape.faces.map((face) => face.map(at)) };
    case "ray":
      return { ...shape, from: at(shape.from), direction: normalize(turn(map, shape.direction)) ?? shape.direction };
    case "leader":
      return {
        ...shape,
        lines: shape.lines.map((line) => line.map(at)),
        label: shape.label && moveWords(shape.label, map),
      };
    case "viewport":
      return { ...shape, center: at(shape.center) };
  }
}

/** A shape that is stored in a plane, as seen from above. One whose plane merely faces down is turned face up. */
export function fromPlane(shape: Shape, normal: Vector | undefined): Placed {
  if (isUp(normal)) return { shape };
  const { z } = planeOf(normal);
  if (Math.hypot(z[0], z[1]) > 1e-12) return { shape, normal: z };
  return { shape: z[2] > 0 ? shape : moveShape(shape, planeOf([0, 0, -1])) };
}

export function movePlaced({ shape, normal }: Placed, map: Frame): Placed {
  if (!shape || !normal) return { shape: shape && moveShape(shape, map) };
  const within = withinPlane(map, normal);
  return { shape: moveShape(shape, within.map), normal: within.normal };
}
