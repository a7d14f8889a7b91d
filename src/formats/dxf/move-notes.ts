import { bearing, effectOf, type PlanEffect } from "../../geometry/drawn/move.ts";
import { polar } from "../../geometry/outline.ts";
import { dot, type Frame, normalize, scale, turn, type Vector } from "../../geometry/transform.ts";
import { moved } from "./move-tags.ts";
import { normalOf } from "./read-notes.ts";
import {
  from,
  indexOf,
  numberAt,
  pointAt,
  pointTags,
  splitAt,
  type Tag,
  type Tags,
  tagsOf,
  textAt,
  upTo,
  withTags,
} from "./tags.ts";
import { commonEnd } from "./write-entity.ts";

/** Mirrored text stays readable, as with MIRRTEXT 0: it hangs from the other side of its point instead. */
function readable(rotation: number, { angle, mirrored }: PlanEffect): { rotation: number; flip?: "across" | "up" } {
  const turned = angle(rotation);
  if (!mirrored) return { rotation: turned };
  const [[x, y], [oldX, oldY]] = [polar(turned), polar(rotation)];
  return x * oldX + y * oldY > 1e-9
    ? { rotation: turned, flip: "up" }
    : { rotation: bearing(turned + 180), flip: "across" };
}

export function movedText(tags: Tags, map: Frame): Tag[] {
  const second = tags.findLastIndex(([code]) => code === 100);
  const split = second > indexOf(tags, 100, "AcDbText") ? second : tags.length;
  const upCode = textAt(tags, 0) === "TEXT" ? 73 : 74;
  let [text, rest] = [moved(tags.slice(0, split), { points: [10, 11], lengths: [39, 40] }, map), tags.slice(split)];
  const { rotation, flip } = readable(numberAt(text, 50), effectOf(map));
  const [across, up, first] = [numberAt(text, 72), numberAt(tags, upCode), pointAt(text, 10)];
  text = withTags(text, [[50, rotation]]);
  if (flip === "across" && (across === 3 || across === 5))
    text = withTags(text, tagsOf(10, pointAt(text, 11), 11, first));
  else if (flip && across < 3) {
    text = withTags(text, tagsOf(72, flip === "across" ? 2 - across : across, 11, across || up ? undefined : first));
    const hung: Tags = flip === "up" ? [[upCode, up === 2 ? 2 : up === 3 ? 0 : 3]] : [];
    if (rest.length > 0) rest = withTags(rest, hung);
    else text = withTags(text, hung);
  }
  return [...text, ...moved(rest, { points: [11] }, map)];
}

export function movedMText(tags: Tags, map: Frame, normal: Vector): Tag[] {
  const x = pointAt(tags, 11, [...polar(numberAt(tags, 50)), 0]);
  const effect = effectOf(map);
  const ahead = normalize(turn(map, x)) ?? x;
  const flip = effect.mirrored && (dot(ahead, x) > 1e-9 ? "up" : "across");
  const attachment = numberAt(tags, 71, 1) - 1;
  const [row, column] = [Math.floor(attachment / 3), attachment % 3];
  const kept = moved(tags, { points: [10], lengths: [40, 41, 42, 43, 46] }, map).filter(([code]) => code !== 50);
  return withTags(kept, [
    ...pointTags(11, flip === "across" ? scale(ahead, -1) : ahead),
    [71, 1 + 3 * (flip === "up" ? 2 - row : row) + (flip === "across" ? 2 - column : column)],
    ...(indexOf(tags, 210) < 0 ? [] : pointTags(210, normalize(turn(map, normal)) ?? normal)),
  ]);
}

/** What AutoCAD draws for itself keeps its look only under a move or a turn. */
const isRigid = (map: Frame): boolean => !effectOf(map).mirrored && Math.abs(effectOf(map).factor - 1) < 1e-12;

function movedDimension(tags: Tags, map: Frame): Tags {
  const [kind, by] = [numberAt(tags, 70) & 15, effectOf(map).angle(0)];
  const dimension = moved(tags, { points: [10, 11, 13, 14, 15, 16] }, map);
  if (by === 0) return dimension;
  // Its own horizontal turns with it, and is stored negated.
  const second = dimension.findIndex(
    ([code, value]) => code === 100 && !/^AcDb(Entity|Dimension)$/.test(String(value)),
  );
  const turned = withTags(dimension, [[51, bearing(numberAt(tags, 51) - by)]], second < 0 ? dimension.length : second);
  const last = indexOf(turned, 100, "AcDbRotatedDimension");
  return kind === 0
    ? withTags(turned, [[50, bearing(numberAt(tags, 50) + by)]], last < 0 ? turned.length : last)
    : turned;
}

/** The picture for programs that do not know a type would still show it at its old place. */
function withoutPicture(tags: Tags): Tag[] {
  const end = commonEnd(tags);
  return tags.filter(([code], at) => at >= end || (code !== 92 && code !== 160 && code !== 310));
}

/** The same group codes are points in one part of it and directions in another. */
function movedMultileader(tags: Tags, map: Frame): Tags {
  const [first, end] = [indexOf(tags, 300, "CONTEXT_DATA{"), indexOf(tags, 301)];
  const context = tags.slice(first, end);
  const content = { points: [10, 12, 110], directions: [13, 111, 112], angles: [42] };
  const leaders = splitAt(context, 302).flatMap((leader) => [
    ...moved(upTo(leader, 304), { points: [10, 12, 13], directions: [11] }, map),
    ...moved(from(leader, 304), { points: [10, 11, 12] }, map),
  ]);
  return [...tags.slice(0, first), ...moved(upTo(context, 302), content, map), ...leaders, ...tags.slice(end)];
}

export function movedAnnotation(type: string, tags: Tags, map: Frame): Tags | undefined {
  if (!isRigid(map) || normalOf(tags)[2] < 1 - 1e-12) return undefined;
  if (type === "DIMENSION") return movedDimension(tags, map);
  const plain = withoutPicture(tags);
  // One that shows a block holds a matrix for it as well.
  if (/^(MULTI|M)LEADER$/.test(type)) return numberAt(upTo(plain, 301), 296) ? undefined : movedMultileader(plain, map);
  if (type !== "ACAD_TABLE") return undefined;
  const head = upTo(plain, 171);
  return [...moved(head, { points: [10], directions: [11] }, map), ...plain.slice(head.length)];
}
