// An entity's tags as plain data, in world coordinates.
import { bearing, flat, fromPlane, moveShape, planeOf, viewCentre } from "../../geometry/drawn/move.ts";
import type { Attribute, Entity, Placed, Shape, Viewport } from "../../geometry/drawn/shape.ts";
import { add, cross, place, relativeTo, scale, type Vector, WORLD } from "../../geometry/transform.ts";
import type { DxfFile, DxfRecord } from "./file.ts";
import { readAppearance } from "./read-appearance.ts";
import { chainOf, readHatch } from "./read-hatch.ts";
import {
  normalOf,
  readAttribute,
  readDimension,
  readMText,
  readMultileader,
  readTable,
  readText,
} from "./read-notes.ts";
import {
  allAt,
  from,
  handleOf,
  hasParts,
  indexOf,
  numberAt,
  ownPart,
  pointAt,
  pointsAt,
  splitAt,
  type Tags,
  textAt,
  upTo,
} from "./tags.ts";
import { commonEnd } from "./write-entity.ts";

/** Flags of a POLYLINE, and of its vertices. */
const [CLOSED, SPATIAL, GRID, CLOSED_ACROSS, POLYFACE] = [1, 8, 16, 32, 64];
const [SPLINE_FRAME, MESH_VERTEX] = [16, 64];

function gridFaces(head: Tags, points: readonly Vector[]): Vector[][] {
  const smooth = numberAt(head, 73) * numberAt(head, 74) === points.length;
  const [across, flags] = [Math.max(numberAt(head, smooth ? 74 : 72), 1), numberAt(head, 70)];
  return points.flatMap((_, at) => {
    const beside = at - (at % across) + ((at + 1) % across);
    const open = (beside < at && !(flags & CLOSED_ACROSS)) || (at + across >= points.length && !(flags & CLOSED));
    const corners = [at, beside, beside + across, at + across];
    return open ? [] : [corners.map((corner) => points[corner % points.length] as Vector)];
  });
}

function readPolyline(head: Tags, parts: readonly Tags[]): Placed {
  const flags = numberAt(head, 70);
  const vertices = parts.filter((part) => textAt(part, 0) === "VERTEX" && !(numberAt(part, 70) & SPLINE_FRAME));
  const [points, closed] = [vertices.map((vertex) => pointAt(vertex, 10)), Boolean(flags & CLOSED)];
  if (flags & POLYFACE) {
    const corners = points.filter((_, at) => numberAt(vertices[at] as Tags, 70) & MESH_VERTEX);
    const faces = vertices
      .filter((vertex) => !(numberAt(vertex, 70) & MESH_VERTEX))
      .map((face) => [71, 72, 73, 74].map((code) => corners[Math.abs(numberAt(face, code)) - 1]).filter((at) => !!at));
    return { shape: { type: "faces", faces } };
  }
  if (flags & GRID) return { shape: { type: "faces", faces: gridFaces(head, points) } };
  if (flags & SPATIAL) return { shape: { type: "polyline3d", points, closed } };
  const elevation = numberAt(head, 30) || numberAt(head, 38);
  return fromPlane({ type: "polyline", ...chainOf(vertices.flat()), closed, elevation }, normalOf(head));
}

function meshFaces(tags: Tags): Vector[][] {
  const body = from(tags, 100, "AcDbSubDMesh");
  const [points, list] = [pointsAt(upTo(body, 93), 10), allAt<number>(upTo(from(body, 93), 94), 90)];
  const faces: Vector[][] = [];
  for (let at = 0; at < list.length; at += Math.abs(list[at] as number) + 1)
    faces.push(
      list
        .slice(at + 1, at + 1 + (list[at] as number))
        .map((corner) => points[corner])
        .filter((one) => !!one),
    );
  return faces;
}

function readInsert(tags: Tags, parts: readonly Tags[]): Placed {
  const [normal, columns, rows] = [normalOf(tags), numberAt(tags, 70, 1) || 1, numberAt(tags, 71, 1) || 1];
  // An attribute has a plane of its own, which after a mirroring may face the other way.
  const inPlane = (part: Tags): Attribute => {
    const [attribute, plane, own] = [readAttribute(part), planeOf(normal), planeOf(normalOf(upTo(part, 101)))];
    return plane === own ? attribute : (moveShape(attribute, relativeTo(plane, own)) as Attribute);
  };
  const shape: Shape = {
    type: "insert",
    block: textAt(tags, 2),
    position: pointAt(tags, 10),
    scale: [numberAt(tags, 41, 1), numberAt(tags, 42, 1), numberAt(tags, 43, 1)],
    rotation: bearing(numberAt(tags, 50)),
    attributes: parts.filter((part) => textAt(part, 0) === "ATTRIB").map(inPlane),
    grid: columns * rows > 1 ? { columns, rows, spacing: [numberAt(tags, 44), numberAt(tags, 45)] } : undefined,
  };
  return fromPlane(shape, normal);
}

function readViewport(tags: Tags, file: DxfFile): Viewport | undefined {
  // R12 keeps the view in extended data instead.
  if (!numberAt(tags, 45)) return undefined;
  const [twist, flags, direction] = [numberAt(tags, 51), numberAt(tags, 90), pointAt(tags, 16, WORLD.z)];
  const frozen = [...allAt(tags, 331), ...allAt(tags, 341)].map((handle) => file.byHandle.get(handleOf(handle)));
  return {
    type: "viewport",
    center: pointAt(tags, 10),
    width: numberAt(tags, 40),
    height: numberAt(tags, 41),
    view_center: viewCentre(pointAt(tags, 17), flat(pointAt(tags, 12)), twist),
    scale: numberAt(tags, 41) / numberAt(tags, 45),
    twist,
    plan: Math.hypot(...flat(direction)) < 1e-9 && direction[2] > 0,
    on: !(flags & 0x20000),
    locked: Boolean(flags & 0x4000),
    frozen_layers: frozen.flatMap((layer) => (layer?.type === "LAYER" ? textAt(file.tags(layer), 2) : [])),
    paper: false,
  };
}

function readSpline(tags: Tags): Shape {
  const [control, weights] = [pointsAt(tags, 10), allAt<number>(tags, 41)];
  return {
    type: "spline",
    degree: numberAt(tags, 71, 3),
    points: control.length > 0 ? control : pointsAt(tags, 11),
    knots: control.length > 0 ? allAt(tags, 40) : [],
    weights: weights.length > 0 ? weights : undefined,
    closed: Boolean(numberAt(tags, 70) & CLOSED),
  };
}

/** The frame of a picture, from its corner, the two sides of a pixel, and its size in pixels. */
function readImage(tags: Tags): Shape {
  const [corner, [across, up]] = [pointAt(tags, 10), pointAt(tags, 13)];
  const [x, y] = [scale(pointAt(tags, 11), across), scale(pointAt(tags, 12), up)];
  return { type: "faces", faces: [[corner, add(corner, x), add(add(corner, x), y), add(corner, y)]] };
}

const cornersOf = (tags: Tags, codes: readonly number[]): Vector[] =>
  codes.filter((code) => indexOf(tags, code) >= 0).map((code) => pointAt(tags, code));

/** What is stored in world coordinates. */
function worldShape(type: string, tags: Tags, file: DxfFile): Shape | undefined {
  switch (type) {
    case "LINE":
      return { type: "line", from: pointAt(tags, 10), to: pointAt(tags, 11) };
    case "POINT":
      return { type: "point", position: pointAt(tags, 10) };
    case "ELLIPSE": {
      const major = pointAt(tags, 11);
      const minor = scale(cross(planeOf(normalOf(tags)).z, major), numberAt(tags, 40));
      return {
        type: "ellipse",
        center: pointAt(tags, 10),
        major,
        minor,
        start: numberAt(tags, 41),
        end: numberAt(tags, 42),
      };
    }
    case "SPLINE":
      return readSpline(tags);
    case "3DFACE":
      return { type: "faces", faces: [cornersOf(tags, [10, 11, 12, 13])] };
    case "SOLID":
    case "TRACE": {
      const corners = cornersOf(tags, [10, 11, 13, 12]).map((corner) => place(planeOf(normalOf(tags)), corner));
      return { type: "faces", faces: [corners], filled: true };
    }
    case "MESH":
      return { type: "faces", faces: meshFaces(tags) };
    case "IMAGE":
      return readImage(tags);
    case "RAY":
    case "XLINE":
      return { type: "ray", from: pointAt(tags, 10), direction: pointAt(tags, 11) };
    case "MLINE":
      return { type: "polyline3d", points: pointsAt(tags, 11), closed: Boolean(numberAt(tags, 71) & 2) };
    case "LEADER":
      return { type: "leader", lines: [pointsAt(tags, 10)] };
    case "MULTILEADER":
    case "MLEADER":
      return readMultileader(tags);
    case "DIMENSION":
    case "ARC_DIMENSION":
    case "LARGE_RADIAL_DIMENSION":
      return readDimension(tags);
    case "ACAD_TABLE":
      return readTable(tags);
    case "VIEWPORT":
      return readViewport(tags, file);
    default:
      return undefined;
  }
}

const inPlaneOf = (tags: Tags, shape: Shape): Placed => fromPlane(shape, normalOf(tags));

function placedOf(type: string, whole: Tags, parts: readonly Tags[], file: DxfFile): Placed {
  const tags = ownPart(whole);
  switch (type) {
    case "CIRCLE":
      return inPlaneOf(tags, { type: "circle", center: pointAt(tags, 10), radius: numberAt(tags, 40) });
    case "ARC": {
      const angles = { start_angle: bearing(numberAt(tags, 50)), end_angle: bearing(numberAt(tags, 51)) };
      return inPlaneOf(tags, { type: "arc", center: pointAt(tags, 10), radius: numberAt(tags, 40), ...angles });
    }
    case "LWPOLYLINE": {
      const closed = Boolean(numberAt(tags, 70) & CLOSED);
      const { points, bulges } = chainOf(tags);
      return inPlaneOf(tags, { type: "polyline", points, bulges, closed, elevation: numberAt(tags, 38) });
    }
    case "POLYLINE":
      return readPolyline(tags, parts);
    case "TEXT":
      return inPlaneOf(tags, readText(tags));
    case "ATTDEF":
      return inPlaneOf(tags, readAttribute(whole));
    case "MTEXT":
      return readMText(tags);
    case "HATCH":
      return inPlaneOf(tags, readHatch(tags));
    case "INSERT":
      return readInsert(tags, parts);
    default:
      return { shape: worldShape(type, tags, file) };
  }
}

/** Far past any survey grid. Programs store 1e20 and more to mean "not set", so only a shape's own figures are judged. */
const isWild = (value: unknown): boolean =>
  typeof value === "number"
    ? !(Math.abs(value) < 1e18)
    : typeof value === "object" && value !== null && Object.values(value).some(isWild);

const WITH_LONG_TEXT = new Set(["MTEXT", "ACAD_TABLE", "INSERT", "ATTDEF"]);

export function readEntity(file: DxfFile, record: DxfRecord): Entity {
  const { handle, type, layer, owner } = record;
  const whole = WITH_LONG_TEXT.has(type) ? file.cursor(record).joinedTags() : file.tags(record);
  const parts = hasParts(type) ? splitAt(whole, 0) : [whole];
  const tags = parts.shift() ?? [];
  const common = tags.slice(0, commonEnd(tags));
  const { color, linetype, lineweight, linetype_scale, transparency } = readAppearance(common);
  const placed = placedOf(type, tags, parts, file);
  const { shape, normal }: Partial<typeof placed> = whole.some((tag) => isWild(tag[1])) && isWild(placed) ? {} : placed;
  return {
    handle,
    type,
    layer,
    owner,
    color,
    linetype,
    lineweight,
    linetype_scale,
    transparency,
    invisible: numberAt(common, 60) === 1 || undefined,
    shape,
    normal,
  };
}
