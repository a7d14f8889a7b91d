// Moves, turns, scales and mirrors an entity by changing only the tags that say where it is.
import { Refusal } from "../../core/refusal.ts";
import { bearing, effectOf, withinPlane } from "../../geometry/drawn/move.ts";
import { cross, dot, type Frame, place, turn } from "../../geometry/transform.ts";
import { movedAnnotation, movedMText, movedText } from "./move-notes.ts";
import { moved, type Roles } from "./move-tags.ts";
import { normalOf } from "./read-notes.ts";
import {
  eachRecord,
  from,
  indexOf,
  numberAt,
  ownEnd,
  pointAt,
  pointTags,
  splitAt,
  type Tag,
  type Tags,
  tagsOf,
  textAt,
  withTags,
} from "./tags.ts";

function movedEdge(edge: Tags, map: Frame): Tag[] {
  const kind = numberAt(edge, 72);
  if (kind !== 2 && kind !== 3) return moved(edge, { points: [10, 11], directions: [12, 13], flat: true }, map);
  const { mirrored, angle } = effectOf(map);
  const anticlockwise = Boolean(numberAt(edge, 73, 1)) !== mirrored;
  // An ellipse's angles are from its axis, and a clockwise edge stores its angles negated.
  const by = kind === 3 ? 0 : anticlockwise ? angle(0) : -angle(0);
  const tags = moved(edge, { points: [10], vectors: [11], lengths: kind === 2 ? [40] : [], flat: true }, map);
  const start = numberAt(edge, 50);
  const turned = bearing(start + by);
  return withTags(tags, tagsOf(50, turned, 51, turned + numberAt(edge, 51) - start, 73, Number(anticlockwise)));
}

function movedHatch(tags: Tags, map: Frame): Tag[] {
  const [paths, pattern] = [indexOf(tags, 92), indexOf(tags, 75)];
  const boundaries = splitAt(tags.slice(paths, pattern), 92).flatMap((path) => {
    if (numberAt(path, 92) & 2) return moved(path, { points: [10], bulges: [42], flat: true }, map);
    return [...path.slice(0, indexOf(path, 72)), ...splitAt(path, 72).flatMap((edge) => movedEdge(edge, map))];
  });
  const lines = moved(tags.slice(pattern), { points: [10], lengths: [41, 49], angles: [52, 53], flat: true }, map);
  for (const [at, [code, x]] of lines.entries()) {
    if (code !== 43 && code !== 45) continue;
    const [across, up] = (code === 43 ? place : turn)(map, [x as number, lines[at + 1]?.[1] as number, 0]);
    lines.splice(at, 2, [code, across], [code + 1, up]);
  }
  const head = withTags(tags.slice(0, paths), [[30, place(map, [0, 0, numberAt(tags, 30)])[2]]]);
  return [...head, ...boundaries, ...lines];
}

function movedInsert(tags: Tags, map: Frame): Tag[] {
  const { factor, mirrored, angle } = effectOf(map);
  const across = mirrored ? -factor : factor;
  const times = (code: number, by: number, otherwise: number): Tags =>
    by === 1 || !numberAt(tags, code, otherwise) ? [] : [[code, numberAt(tags, code, otherwise) * by]];
  return withTags(moved(tags, { points: [10] }, map), [
    ...[
      times(41, across, 1),
      times(42, factor, 1),
      times(43, factor, 1),
      times(44, across, 0),
      times(45, factor, 0),
    ].flat(),
    [50, bearing(angle(numberAt(tags, 50)) + (mirrored ? 180 : 0))],
  ]);
}

/** `map` is what the move does within the entity's own plane. */
function movedInPlane(type: string, tags: Tags, map: Frame): Tags | undefined {
  const raised = (code: number): number => place(map, [0, 0, numberAt(tags, code)])[2];
  switch (type) {
    case "CIRCLE":
      return moved(tags, { points: [10], lengths: [39, 40] }, map);
    case "ARC": {
      const arc = moved(tags, { points: [10], lengths: [39, 40], angles: [50, 51] }, map);
      return effectOf(map).mirrored ? withTags(arc, tagsOf(50, numberAt(arc, 51), 51, numberAt(arc, 50))) : arc;
    }
    case "SOLID":
    case "TRACE":
      return moved(tags, { points: [10, 11, 12, 13], lengths: [39] }, map);
    case "LWPOLYLINE": {
      const line = moved(tags, { points: [10], lengths: [39, 40, 41, 43], bulges: [42], flat: true }, map);
      return raised(38) === numberAt(tags, 38) ? line : withTags(line, [[38, raised(38)]], indexOf(line, 10));
    }
    case "POLYLINE":
      return withTags(moved(tags, { lengths: [39, 40, 41] }, map), tagsOf(10, [0, 0, raised(30)]));
    case "TEXT":
    case "ATTRIB":
    case "ATTDEF":
      return movedText(tags, map);
    case "HATCH":
      return movedHatch(tags, map);
    case "INSERT":
      return movedInsert(tags, map);
    default:
      return undefined;
  }
}

const IN_WORLD: Record<string, Roles> = {
  LINE: { points: [10, 11], lengths: [39], directions: [210] },
  POINT: { points: [10], lengths: [39], directions: [210] },
  "3DFACE": { points: [10, 11, 12, 13] },
  SPLINE: { points: [10, 11], directions: [12, 13, 210] },
  MESH: { points: [10] },
  RAY: { points: [10], directions: [11] },
  XLINE: { points: [10], directions: [11] },
  LEADER: { points: [10], directions: [210, 211], vectors: [212, 213] },
  IMAGE: { points: [10], vectors: [11, 12] },
  WIPEOUT: { points: [10], vectors: [11, 12] },
  SEQEND: {},
};

/** Keeps its normal on the same side, so a mirror reverses its parameters. */
function movedEllipse(tags: Tags, map: Frame): Tags {
  const ellipse = moved(tags, { points: [10], vectors: [11], directions: [210] }, map);
  const [start, end] = [numberAt(tags, 41), numberAt(tags, 42)];
  return dot(cross(map.x, map.y), map.z) > 0
    ? ellipse
    : withTags(ellipse, tagsOf(41, 2 * Math.PI - end, 42, 2 * Math.PI - start));
}

function movedOwn(type: string, tags: Tags, map: Frame, head: Tags): Tags {
  const spatial = textAt(head, 0) === "POLYLINE" && numberAt(head, 70) & (8 | 16 | 64);
  // A face of a polyface mesh has a point that is no place.
  if (spatial) return type === "VERTEX" && numberAt(tags, 70) !== 128 ? moved(tags, { points: [10] }, map) : tags;
  const normal = normalOf(type === "VERTEX" ? head : tags);
  if (IN_WORLD[type]) return moved(tags, IN_WORLD[type], map);
  if (type === "ELLIPSE") return movedEllipse(tags, map);
  if (type === "MTEXT") return movedMText(tags, map, normal);
  const within = withinPlane(map, normal);
  if (type === "VERTEX")
    return moved(tags, { points: [10], lengths: [40, 41], bulges: [42], angles: [50] }, within.map);
  const planar = movedInPlane(type, tags, within.map);
  if (planar) return indexOf(tags, 210) < 0 ? planar : withTags(planar, pointTags(210, within.normal));
  const annotation = movedAnnotation(type, tags, map);
  if (annotation) return annotation;
  throw new Refusal("unsupported", `This change to a ${type} needs the drawing open in Civil 3D, which redraws it.`);
}

/** An embedded MTEXT repeats its owner's place. An attribute's is whole; that of columns swaps point and direction. */
function movedEmbedded(type: string, tags: Tags, map: Frame, owner: Tags): Tags {
  if (type !== "MTEXT") return movedMText(tags, map, normalOf(tags));
  const scaled = moved(tags, { lengths: [40, 41, 42, 43, 44, 45, 46] }, map);
  return withTags(scaled, tagsOf(10, pointAt(owner, 11), 11, pointAt(owner, 10)), scaled.length);
}

const IN_EXTENDED_DATA: Roles = { points: [1011], vectors: [1012], directions: [1013], lengths: [1041, 1042] };

export function movedEntity(whole: Tags, map: Frame): Tags {
  let head: Tags | undefined;
  return eachRecord(whole, (record) => {
    head ??= record;
    const [type, end] = [textAt(record, 0), ownEnd(record)];
    const own = movedOwn(type, end < record.length ? record.slice(0, end) : record, map, head);
    if (end === record.length) return own;
    const extended = from(record, 1001);
    const embedded = record.slice(end + 1, record.length - extended.length);
    return [
      ...own,
      ...(embedded.length > 0 ? [record[end] as Tag, ...movedEmbedded(type, embedded, map, own)] : []),
      ...moved(extended, IN_EXTENDED_DATA, map),
    ];
  });
}
