import {
  angleOf,
  distance,
  heading,
  inner,
  leftOf,
  minus,
  type Point,
  polar,
  RADIANS,
  step,
  wedge,
} from "./outline.ts";

/** The furthest that a facet strays from its arc, in m. */
export const FACET_ERROR = 0.001;
/** In degrees. It keeps the area of a tight curve right. */
const WIDEST_FACET = 5;

/** A straight line or an arc in plan. A place is given by how far along it is, and how far to the left. */
export class CentreLine {
  readonly length: number;
  /** Positive when the centre is to the left, and infinite for a straight line. */
  readonly radius: number;
  readonly centre: Point | undefined;
  readonly #chord: Point;

  /** `arc` is the angle that it turns through, in degrees: anticlockwise if positive. */
  constructor(
    readonly start: Point,
    readonly end: Point,
    readonly arc = 0,
  ) {
    const span = distance(start, end);
    this.#chord = heading(start, end);
    this.radius = span / 2 / Math.sin((arc / 2) * RADIANS);
    this.length = arc === 0 ? span : this.radius * arc * RADIANS;
    this.centre = arc === 0 ? undefined : step(start, leftOf(this.directionAt(0)), this.radius);
  }

  directionAt(along: number): Point {
    return this.arc === 0 ? this.#chord : polar(angleOf(this.#chord) + this.arc * (along / this.length - 0.5));
  }

  pointAt(along: number, across = 0): Point {
    const left = leftOf(this.directionAt(along));
    return this.centre
      ? step(this.centre, left, across - this.radius)
      : step(step(this.start, this.#chord, along), left, across);
  }

  locate(point: Point): { along: number; across: number } {
    const { centre, radius } = this;
    if (!centre) {
      const offset = minus(point, this.start);
      return { along: inner(offset, this.#chord), across: wedge(this.#chord, offset) };
    }
    const [middle, offset] = [minus(this.pointAt(this.length / 2), centre), minus(point, centre)];
    return {
      along: this.length / 2 + Math.atan2(wedge(middle, offset), inner(middle, offset)) * radius,
      across: radius - Math.sign(radius) * distance(point, centre),
    };
  }

  /** The corners of the facets of a parallel curve, strictly between two places. None on a straight line. */
  facets(from: number, to: number, across: number): Point[] {
    if (!this.centre) return [];
    const widest = Math.min(WIDEST_FACET * RADIANS, Math.sqrt((8 * FACET_ERROR) / Math.abs(this.radius - across)));
    const count = Math.ceil(Math.abs((to - from) / this.radius) / widest);
    return Array.from({ length: count - 1 }, (_, at) => this.pointAt(from + ((to - from) * (at + 1)) / count, across));
  }
}
