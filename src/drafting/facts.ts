// An entity's fields, as queries and the read-back of a write see them. Pure, so that an add-in can bundle it.
import { shortDigest } from "../core/answers/digest.ts";
import type { Value } from "../core/documents/model.ts";
import type { Change, Facts } from "../core/write/change.ts";
import { areaOf, lengthOf } from "../geometry/drawn/measure.ts";
import { placement, planeOf } from "../geometry/drawn/move.ts";
import { copiesOf, type Entity, keyOf, type Placed, type Shape } from "../geometry/drawn/shape.ts";
import { Extent, strokesOf } from "../geometry/drawn/trace.ts";
import { plainMText, plainWords } from "../geometry/drawn/words.ts";
import { type Frame, place, turn, type Vector } from "../geometry/transform.ts";

type Reader = (shape: Shape, plane: Frame) => Value | undefined;

const own =
  (key: string): Reader =>
  (shape) =>
    (shape as unknown as Record<string, Value>)[key];

const inWorld =
  (key: string): Reader =>
  (shape, plane) =>
    key in shape ? place(plane, own(key)(shape, plane) as Vector) : null;

const CURVES = new Set(["line", "polyline", "polyline3d", "arc", "ellipse", "spline", "leader"]);
/** The first point of a curve, or with -1 its last. */
function endOf(shape: Shape, plane: Frame, at: 0 | -1): Vector | undefined {
  if (shape.type !== "polyline") return CURVES.has(shape.type) ? strokesOf(shape, plane, 1)[0]?.at(at) : undefined;
  const point = shape.points.at(shape.closed ? 0 : at);
  return point && place(plane, [point[0], point[1], shape.elevation ?? 0]);
}

function textOf(shape: Shape): string | null {
  if (shape.type === "dimension") return plainMText(shape.text);
  const words = shape.type === "leader" ? shape.label : shape;
  return words?.type === "text" || words?.type === "mtext" ? plainWords(words) : null;
}

function boundsOf(shape: Shape, plane: Frame): Value {
  const extent = new Extent();
  extent.add(shape, plane);
  return extent.empty ? null : extent.box;
}

const SHAPE_FIELDS: Readonly<Record<string, Reader>> = {
  shape: ({ type }) => type,
  start: (shape, plane) => endOf(shape, plane, 0),
  end: (shape, plane) => endOf(shape, plane, -1),
  center: inWorld("center"),
  position: inWorld("position"),
  length: lengthOf,
  area: areaOf,
  bounds: boundsOf,
  vertices: (shape) => ("points" in shape ? shape.points.length : null),
  closed: (shape) => ("points" in shape ? Boolean(shape.closed) : null),
  elevation: (shape) => (shape.type === "polyline" || shape.type === "hatch" ? (shape.elevation ?? 0) : null),
  text: textOf,
  block: (shape) => (shape.type === "insert" ? (shape.source ?? shape.block) : null),
  copies: (shape) => (shape.type === "insert" ? copiesOf(shape) : null),
  // The same however a program divides a mirroring between rotation, scales and the side that it is seen from.
  axes: (shape, plane) => {
    if (shape.type !== "insert") return null;
    const { x, y } = placement(shape.position, shape.rotation, shape.scale);
    return [turn(plane, x), turn(plane, y)];
  },
  // Mirrored text is turned to stay readable, which leaves the slope of its baseline as it is.
  slope: (shape) => ("height" in shape && "text" in shape ? Number((shape.rotation ?? 0).toFixed(7)) % 180 : null),
  rows: (shape) => (shape.type === "table" ? shape.rows.length : null),
  columns: (shape) => (shape.type === "table" ? (shape.rows[0]?.length ?? 0) : null),
  // Stands in a plan for thousands of cells.
  cells_digest: (shape) => (shape.type === "table" ? shortDigest(JSON.stringify(shape.rows)) : null),
  aimed_along_id: (shape) => (shape.type === "viewport" ? shape.link?.alignment : null),
  ...Object.fromEntries(
    "radius start_angle end_angle height width rotation scale style justify attachment pattern tag kind measurement view_center twist locked on frozen_layers"
      .split(" ")
      .map((key) => [key, own(key)]),
  ),
};

const LOOKS = ["layer", "color", "linetype", "lineweight", "linetype_scale", "transparency"] as const;

const OWN_FIELDS = new Set(["handle", "type", ...LOOKS]);
const READERS = new Map(Object.entries(SHAPE_FIELDS));

export const ENTITY_FIELDS = [...OWN_FIELDS, ...READERS.keys()];

/** `attribute.TAG`, `dynamic.NAME`, or `cell.ROW.COLUMN` counted from 0. */
function partOf(shape: Shape | undefined, group: string, key: string): Value | undefined {
  if (group === "cell") {
    const [row = -1, column = -1] = key.split(".").map(Number);
    return shape?.type === "table" ? shape.rows[row]?.[column] : undefined;
  }
  if (shape?.type !== "insert") return undefined;
  if (group === "dynamic") return shape.dynamic?.[key];
  return shape.attributes.find(({ tag }) => keyOf(tag) === keyOf(key))?.text;
}

/** Undefined for a field that entities do not have. Any name that is not built in is an attribute's tag. */
export function entityField(entity: Placed & Partial<Entity>, field: string): Value | undefined {
  const reader = READERS.get(field);
  if (!reader && OWN_FIELDS.has(field)) return entity[field as "layer"] ?? null;
  const { shape, normal, facts } = entity;
  if (facts && Object.hasOwn(facts, field)) return facts[field];
  if (reader) return (shape && reader(shape, planeOf(normal))) ?? null;
  const [, group = "attribute", key = field] = /^(attribute|dynamic|cell)\.(.+)$/s.exec(field) ?? [];
  return partOf(shape, group, key);
}

export function factsOf(entity: Placed & Partial<Entity>, fields: readonly string[]): Facts {
  const facts: Record<string, Value> = {};
  for (const field of fields) facts[field] = entityField(entity, field) ?? null;
  return facts;
}

/** The fields that between them say where a shape is. */
function placingFields(shape: Shape): string[] {
  switch (shape.type) {
    case "line":
      return ["start", "end"];
    case "polyline":
    case "polyline3d":
      return ["vertices", "closed", "start", "end", "length", "area", "bounds"];
    case "circle":
      return ["center", "radius"];
    case "arc":
      return ["center", "radius", "start", "end"];
    case "text":
    case "mtext":
      return ["position", "height", "slope"];
    case "insert":
      return ["position", "axes"];
    case "hatch":
      return shape.approximate ? ["area", "elevation"] : ["area", "bounds"];
    case "point":
    case "table":
      return ["position"];
    case "dimension":
      return shape.kind === "ordinate" ? ["position"] : ["position", "measurement"];
    case "leader":
      return ["start"];
    default:
      return ["bounds"];
  }
}

const NEAR = 1e-6;
const MARGINS = { start: NEAR, end: NEAR, center: NEAR, position: NEAR, bounds: NEAR, slope: NEAR };

/** What the read-back must find if a shape lies where it should, after any other `fields`. */
export function placing(
  placed: Placed,
  fields: readonly string[] = [],
): Required<Pick<Change, "expected" | "margins" | "tolerance">> {
  const { shape } = placed;
  const rough = shape?.type === "hatch" && shape.approximate;
  return {
    expected: factsOf(placed, shape ? fields.concat(placingFields(shape)) : fields),
    margins: MARGINS,
    tolerance: rough ? 1e-3 : NEAR,
  };
}
