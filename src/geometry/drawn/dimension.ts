// The lines, arrows and text that show a dimension. A CAD program lays them out afresh when the dimension is edited there.
import { angleOf, distance, heading, inner, leftOf, minus, type Point, polar, RADIANS, step } from "../outline.ts";
import type { Vector } from "../transform.ts";
import { angleAround, spanAlong } from "./measure.ts";
import { bearing, flat } from "./move.ts";
import type { Drawable } from "./shape.ts";

/** `line` is a point on the dimension line or arc, or the end of the leader. */
export type Dimensioned =
  | {
      readonly kind: "linear";
      readonly p1: Vector;
      readonly p2: Vector;
      readonly line: Vector;
      readonly rotation: number;
    }
  | { readonly kind: "aligned"; readonly p1: Vector; readonly p2: Vector; readonly line: Vector }
  | {
      readonly kind: "angular";
      readonly center: Vector;
      readonly p1: Vector;
      readonly p2: Vector;
      readonly line: Vector;
    }
  /** `p1` is the centre, or the far end of the diameter. */
  | { readonly kind: "radial" | "diameter"; readonly p1: Vector; readonly p2: Vector; readonly leader: number }
  | { readonly kind: "ordinate"; readonly p1: Vector; readonly line: Vector; readonly axis: "x" | "y" };

/** In `text`, `<>` stands for the figure. Empty, it is the figure alone. */
export type NewDimension = Dimensioned & { readonly style: string; readonly text: string; readonly layer: string };

type OfKind<Kind extends Dimensioned["kind"]> = Dimensioned & { readonly kind: Kind };

export function measured(one: Dimensioned): number {
  if (one.kind === "ordinate") return Math.abs(one.p1[one.axis === "x" ? 0 : 1]);
  const [p1, p2] = [flat(one.p1), flat(one.p2)];
  if (one.kind === "linear") return spanAlong(p1, p2, one.rotation);
  if (one.kind !== "angular") return distance(p1, p2);
  const vertex = flat(one.center);
  return angleAround(vertex, [minus(p1, vertex), minus(p2, vertex)], flat(one.line));
}

/** Whether the angle that holds its `line` runs anticlockwise from `p1`. */
export function startsAtFirst({ center, p1, p2, line }: OfKind<"angular">): boolean {
  const fromFirst = (point: Vector): number =>
    bearing(angleOf(minus(flat(point), flat(center))) - angleOf(minus(flat(p1), flat(center))));
  return fromFirst(line) < fromFirst(p2);
}

/** In the drawing's unit. */
export interface Sizes {
  readonly text: readonly [width: number, height: number];
  /** Around the text. */
  readonly gap: number;
  readonly arrow: number;
  /** Whether its ends are ticks or the like, which need no room and are never turned about. */
  readonly ticks: boolean;
  /** How far an extension line stays from what is measured, and how far it runs past the dimension line. */
  readonly offset: number;
  readonly beyond: number;
  /** Whether text stands above its line, and whether it stays horizontal between the arrows and outside them. */
  readonly above: boolean;
  readonly level: { readonly inside: boolean; readonly outside: boolean };
}

type Run = readonly [from: Point, to: Point];

export interface Arrow {
  readonly tip: Point;
  readonly towards: Point;
}

export interface Layout {
  /** With an arc, for an angle. */
  readonly lines: readonly Drawable[];
  /** The first and the second. */
  readonly extensions: readonly (Drawable | undefined)[];
  readonly arrows: readonly Arrow[];
  readonly label: { readonly middle: Point; readonly rotation: number };
  /** Where the dimension line ends. */
  readonly end: Point;
}

const lineOf = ([from, to]: Run): Drawable => ({ type: "line", from: [...from, 0], to: [...to, 0] });
const reversed = ([x, y]: Point): Point => [-x, -y];

/** Read from below or from the right. */
function upright(direction: Point): number {
  const angle = bearing(angleOf(direction));
  return angle > 90 + 1e-6 && angle <= 270 + 1e-6 ? bearing(angle + 180) : angle;
}

/** How far text reaches from its middle in a direction, with the gap around it. */
function reach({ text: [width, height], gap }: Sizes, rotation: number, direction: Point): number {
  const along = polar(rotation);
  return (Math.abs(inner(along, direction)) * width + Math.abs(inner(leftOf(along), direction)) * height) / 2 + gap;
}

function extension(from: Point, to: Point, { offset, beyond }: Sizes): Drawable | undefined {
  if (distance(from, to) <= offset) return undefined;
  return lineOf([step(from, heading(from, to), offset), step(to, heading(from, to), beyond)]);
}

/** A line with text at its end. */
function leader(
  [from, to]: Run,
  direction: Point,
  sizes: Sizes,
  level = sizes.level.outside,
): Pick<Layout, "lines" | "label"> {
  const rotation = level ? 0 : upright(direction);
  const middle = step(to, direction, reach(sizes, rotation, direction));
  return { lines: distance(from, to) > 0 ? [lineOf([from, to])] : [], label: { middle, rotation } };
}

/** What does not fit between the ends goes outside them: first the arrows, then the text. */
function spanning([from, to]: Run, sizes: Sizes, outside = 0): Omit<Layout, "extensions"> {
  const [along, half] = [heading(from, to), distance(from, to) / 2];
  const rotation = sizes.level.inside ? 0 : upright(along);
  const [room, centre] = [reach(sizes, rotation, along), step(from, along, half)];
  const above = sizes.above && Math.abs(inner(polar(rotation), along)) > 1 - 1e-9;
  const holdsText = outside === 0 && room < half;
  const turned = !sizes.ticks && half < sizes.arrow + (holdsText && !above ? room : 0);
  const tail = turned ? 2 * sizes.arrow : 0;
  const [start, end] = [step(from, along, -tail), step(to, along, tail)];
  const arrows = [
    { tip: from, towards: turned ? along : reversed(along) },
    { tip: to, towards: turned ? reversed(along) : along },
  ];
  if (!holdsText)
    return { ...leader([start, step(to, along, Math.max(outside, 2 * sizes.arrow))], along, sizes), arrows, end: to };
  const up = leftOf(polar(rotation));
  const runs: Run[] = above
    ? [[start, end]]
    : [
        [start, step(centre, along, -room)],
        [step(centre, along, room), end],
      ];
  const middle = above ? step(centre, up, reach(sizes, rotation, up)) : centre;
  return { lines: runs.map(lineOf), arrows, label: { middle, rotation }, end: to };
}

function linear(one: OfKind<"linear" | "aligned">, sizes: Sizes): Layout {
  const [p1, p2, line] = [flat(one.p1), flat(one.p2), flat(one.line)];
  const along = one.kind === "linear" ? polar(one.rotation) : heading(p1, p2);
  const [from, to] = [p1, p2].map((point) => step(line, along, inner(minus(point, line), along))) as [Point, Point];
  return { ...spanning([from, to], sizes), extensions: [extension(p1, from, sizes), extension(p2, to, sizes)] };
}

/** Its text stands outside the arc. */
function angular(one: OfKind<"angular">, sizes: Sizes): Layout {
  const [centre, line, sweep] = [flat(one.center), flat(one.line), measured(one)];
  const [first, second] = (startsAtFirst(one) ? [one.p1, one.p2] : [one.p2, one.p1]).map(flat) as [Point, Point];
  const [radius, start] = [distance(centre, line), bearing(angleOf(minus(first, centre)))];
  const at = (angle: number): Point => step(centre, polar(angle), radius);
  const head = sizes.ticks ? 1e-3 : Math.min(sizes.arrow / radius / RADIANS || 1e-3, 30);
  const turned = sweep < 2 * head;
  const [back, tail] = turned ? [-head, 2 * head] : [head, 0];
  const arrow = (angle: number, by: number): Arrow => ({ tip: at(angle), towards: heading(at(angle + by), at(angle)) });
  const outwards = polar(start + sweep / 2);
  const rotation = sizes.level.inside ? 0 : upright(leftOf(outwards));
  const angles = { start_angle: bearing(start - tail), end_angle: bearing(start + sweep + tail) };
  return {
    lines: [{ type: "arc", center: [...centre, 0], radius, ...angles }],
    extensions: [extension(first, at(start), sizes), extension(second, at(start + sweep), sizes)],
    arrows: [arrow(start, back), arrow(start + sweep, -back)],
    label: {
      middle: step(centre, outwards, radius + (turned ? sizes.beyond : 0) + reach(sizes, rotation, outwards)),
      rotation,
    },
    end: line,
  };
}

/** Its leader leaves square to the axis that it measures, and steps aside halfway if it must. */
function ordinate({ p1, line, axis }: OfKind<"ordinate">, sizes: Sizes): Layout {
  const [feature, end, square] = [flat(p1), flat(line), polar(axis === "x" ? 90 : 0)];
  const away = inner(minus(end, feature), square) < 0 ? reversed(square) : square;
  const length = inner(minus(end, feature), away);
  const corners = [
    step(feature, away, Math.min(sizes.offset, length / 3)),
    step(feature, away, length / 3),
    step(end, away, -length / 3),
  ];
  const { lines, label } = leader([corners[2] as Point, end], away, sizes, false);
  const runs = corners.slice(1).map((corner, at): Run => [corners[at] as Point, corner]);
  return {
    lines: [...runs.filter((run) => distance(...run) > 0).map(lineOf), ...lines],
    extensions: [],
    arrows: [],
    label,
    end,
  };
}

/** All of it is at z = 0. */
export function layOut(one: Dimensioned, sizes: Sizes): Layout {
  if (one.kind === "linear" || one.kind === "aligned") return linear(one, sizes);
  if (one.kind === "angular") return angular(one, sizes);
  if (one.kind === "ordinate") return ordinate(one, sizes);
  const [p1, p2, outside] = [flat(one.p1), flat(one.p2), Math.max(one.leader, 0)];
  if (one.kind === "diameter") return { ...spanning([p1, p2], sizes, outside), extensions: [] };
  const outwards = heading(p1, p2);
  const shown = leader([p2, step(p2, outwards, Math.max(outside, 2 * sizes.arrow))], outwards, sizes);
  return { ...shown, extensions: [], arrows: [{ tip: p2, towards: reversed(outwards) }], end: p2 };
}
