import { ellipsePoints, ringOf, splinePoints } from "../../geometry/drawn/curves.ts";
import { flat } from "../../geometry/drawn/move.ts";
import type { PatternLine } from "../../geometry/drawn/pattern.ts";
import type { Chain, Hatch } from "../../geometry/drawn/shape.ts";
import { polar, RADIANS, step } from "../../geometry/outline.ts";
import { WORLD } from "../../geometry/transform.ts";
import { allAt, from, numberAt, pointAt, pointsAt, splitAt, type Tags, textAt, upTo } from "./tags.ts";

const [LINE, ARC, ELLIPSE] = [1, 2, 3];
const IS_POLYLINE = 2;
/** A box that AutoCAD keeps clear around text. */
const IS_TEXT_BOX = 8;

/** Points in group 10, each with its bulge in group 42. */
export function chainOf(tags: Tags): Chain {
  const points: [number, number][] = [];
  let isBent = false;
  for (const { 0: code, 1: value } of tags as readonly (readonly [number, number])[]) {
    if (code === 10) points.push([value, 0]);
    else if (code === 20 && points.length > 0) (points[points.length - 1] as number[])[1] = value;
    else isBent ||= code === 42 && value !== 0;
  }
  if (!isBent) return { points };
  return { points, bulges: splitAt(tags, 10).map((vertex) => numberAt(vertex, 42)) };
}

/** An edge that runs clockwise stores its angles negated. */
function arcEdge(edge: Tags): Chain {
  const [centre, radius, way] = [flat(pointAt(edge, 10)), numberAt(edge, 40), numberAt(edge, 73, 1) ? 1 : -1];
  const start = numberAt(edge, 50);
  const sweep = (((numberAt(edge, 51) - start) % 360) + 360) % 360 || 360;
  const bulge = way * Math.tan((sweep * RADIANS) / 8);
  const points = [0, 0.5, 1].map((share) => step(centre, polar(way * (start + share * sweep)), radius));
  return { points, bulges: [bulge, bulge] };
}

function ellipseEdge(edge: Tags): Chain {
  const [major, ratio, way] = [pointAt(edge, 11), numberAt(edge, 40), numberAt(edge, 73, 1) ? 1 : -1];
  const parameter = (code: number): number => {
    const [cos, sin] = polar(numberAt(edge, code));
    return Math.atan2(sin / ratio, cos);
  };
  const minor = [-major[1] * ratio * way, major[0] * ratio * way, 0] as const;
  const ellipse = { center: pointAt(edge, 10), major, minor, start: parameter(50), end: parameter(51) };
  return { points: ellipsePoints({ type: "ellipse", ...ellipse }, WORLD, 720).map(flat) };
}

function edgeChain(edge: Tags): Chain {
  const kind = numberAt(edge, 72);
  if (kind === LINE) return { points: [flat(pointAt(edge, 10)), flat(pointAt(edge, 11))] };
  if (kind === ARC) return arcEdge(edge);
  if (kind === ELLIPSE) return ellipseEdge(edge);
  const spline = { degree: numberAt(edge, 94), points: pointsAt(edge, 10), knots: allAt<number>(edge, 40) };
  return { points: splinePoints({ type: "spline", ...spline, weights: allAt(edge, 42) }, 32).map(flat) };
}

export function readHatch(tags: Tags): Hatch {
  const paths = splitAt(upTo(from(tags, 91), 75), 92).filter((path) => !(numberAt(path, 92) & IS_TEXT_BOX));
  const edges = paths.map((path) => (numberAt(path, 92) & IS_POLYLINE ? [] : splitAt(path, 72)));
  const pattern = from(tags, 75);
  return {
    type: "hatch",
    boundaries: paths.map((path, at) => (edges[at]?.length ? ringOf(edges[at].map(edgeChain)) : chainOf(path))),
    elevation: numberAt(tags, 30),
    pattern: numberAt(tags, 70) ? "SOLID" : textAt(tags, 2),
    scale: numberAt(pattern, 41, 1),
    angle: numberAt(pattern, 52),
    approximate: edges.flat().some((edge) => numberAt(edge, 72) > ARC) || undefined,
  };
}

export const readPatternLines = (tags: Tags): PatternLine[] =>
  splitAt(upTo(from(tags, 75), 98), 53).map((line) => ({
    angle: numberAt(line, 53),
    base: [numberAt(line, 43), numberAt(line, 44)],
    offset: [numberAt(line, 45), numberAt(line, 46)],
    dashes: allAt<number>(line, 49),
  }));
