// The strokes that a shape is drawn with.
import type { Box } from "../box.ts";
import { compose, type Frame, type Vector } from "../transform.ts";
import { chainPoints, circular, ellipsePoints, mapped, splinePoints } from "./curves.ts";
import type { Shape } from "./shape.ts";
import { type Typeset, typeset } from "./words.ts";

export interface Pen {
  /** A single point is a dot. */
  line(points: readonly Vector[]): void;
  /** The area inside an odd number of the rings. */
  fill(rings: readonly (readonly Vector[])[], solid: boolean): void;
  /** Left out, text is traced as the box around it. */
  words?(text: Typeset): void;
}

function rectangle([x, y, z]: Vector, width: number, height: number): Vector[] {
  const [left, bottom, right, top] = [x - width / 2, y - height / 2, x + width / 2, y + height / 2];
  return [
    [left, bottom, z],
    [right, bottom, z],
    [right, top, z],
    [left, top, z],
    [left, bottom, z],
  ];
}

/** `steps` is for a whole turn. A ray has no end, so it gives only its start. */
export function strokesOf(shape: Shape, map: Frame, steps: number): Vector[][] {
  const run = (points: readonly Vector[], closed?: boolean): Vector[] =>
    (closed ? [...points, ...points.slice(0, 1)] : points).map((point) => mapped(map, point[0], point[1], point[2]));
  switch (shape.type) {
    case "line":
      return [run([shape.from, shape.to])];
    case "polyline":
      return [chainPoints(shape, shape.closed, shape.elevation ?? 0, map, steps)];
    case "polyline3d":
      return [run(shape.points, shape.closed)];
    case "circle":
      return [ellipsePoints(circular(shape.center, shape.radius), map, steps)];
    case "arc":
      return [ellipsePoints(circular(shape.center, shape.radius, shape.start_angle, shape.end_angle), map, steps)];
    case "ellipse":
      return [ellipsePoints(shape, map, steps)];
    case "spline":
      return [run(splinePoints(shape, Math.ceil(steps / 4)))];
    case "point":
      return [run([shape.position])];
    case "ray":
      return [run([shape.from])];
    case "viewport":
      return [run(rectangle(shape.center, shape.width, shape.height))];
    case "hatch":
      return shape.boundaries.map((ring) => chainPoints(ring, true, shape.elevation ?? 0, map, steps));
    case "faces":
      return shape.faces.map((face) => run(face, true));
    case "leader":
      return shape.lines.map((line) => run(line));
    default:
      return [];
  }
}

/** What a block holds is left to the caller. */
export function trace(shape: Shape, map: Frame, pen: Pen, steps = 72): void {
  const strokes = strokesOf(shape, map, steps);
  if (shape.type === "hatch") pen.fill(strokes, (shape.pattern ?? "SOLID") === "SOLID");
  else if (shape.type === "faces" && shape.filled) pen.fill(strokes, true);
  else for (const stroke of strokes) pen.line(stroke);
  const words = shape.type === "leader" ? shape.label : shape;
  if ((words?.type !== "text" && words?.type !== "mtext") || words.text === "") return;
  const set = typeset(words);
  const frame = compose(map, set.frame);
  if (pen.words) pen.words({ frame, anchor: set.anchor, rows: set.rows, box: set.box });
  else pen.fill([[...set.box, ...set.box.slice(0, 1)].map(([x, y]) => mapped(frame, x, y, 0))], false);
}

/** A pen that gathers the box around what it draws. */
export class Extent implements Pen {
  readonly box: [...Box] = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];

  get empty(): boolean {
    return !(this.box[0] <= this.box[3]);
  }

  #point(point: Vector): void {
    const { box } = this;
    if (point[0] < box[0]) box[0] = point[0];
    if (point[1] < box[1]) box[1] = point[1];
    if (point[2] < box[2]) box[2] = point[2];
    if (point[0] > box[3]) box[3] = point[0];
    if (point[1] > box[4]) box[4] = point[1];
    if (point[2] > box[5]) box[5] = point[2];
  }

  line(points: readonly Vector[]): void {
    for (const point of points) this.#point(point);
  }

  fill(rings: readonly (readonly Vector[])[]): void {
    for (const ring of rings) this.line(ring);
  }

  /** An arc's furthest points are always among its strokes, so only a spline needs many steps. */
  add(shape: Shape, map: Frame): void {
    if (shape.type === "polyline" && !shape.bulges)
      for (const point of shape.points) this.#point(mapped(map, point[0], point[1], shape.elevation ?? 0));
    else trace(shape, map, this, shape.type === "spline" ? undefined : 1);
  }
}
