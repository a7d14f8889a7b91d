// A DXF file is a run of tags: a group code, and a value whose type follows from the code.
import { asHandle } from "../../geometry/drawn/shape.ts";
import { type Vector, WORLD } from "../../geometry/transform.ts";

/** The longer form says where the tag's bytes lie, which are what gets written again. */
export type Tag =
  | readonly [code: number, value: string | number]
  | readonly [code: number, value: string | number, bytes: Buffer, start: number, end: number];
export type Tags = readonly Tag[];

export type ValueKind = "text" | "double" | "int16" | "int32" | "int64" | "flag" | "chunk";

const RANGES: readonly [ValueKind, number, number][] = [
  ["double", 10, 59],
  ["int16", 60, 79],
  ["int32", 90, 99],
  ["double", 110, 149],
  ["int64", 160, 169],
  ["int16", 170, 179],
  ["double", 210, 239],
  ["int16", 270, 289],
  ["flag", 290, 299],
  ["chunk", 310, 319],
  ["int16", 370, 389],
  ["int16", 400, 409],
  ["int32", 420, 429],
  ["int32", 440, 459],
  ["double", 460, 469],
  ["chunk", 1004, 1004],
  ["double", 1010, 1059],
  ["int16", 1060, 1070],
  ["int32", 1071, 1071],
];
const KINDS = Array.from(
  { length: 1072 },
  (_, code) => RANGES.find(([, first, last]) => code >= first && code <= last)?.[0] ?? "text",
);

export const kindOf = (code: number): ValueKind => KINDS[code] ?? "text";

const NUMERIC = Uint8Array.from(KINDS, (kind) => Number(kind !== "text" && kind !== "chunk"));

export const isNumeric = (code: number): boolean => code < NUMERIC.length && NUMERIC[code] === 1;

/** Whether the value is the handle of another record. */
export const isPointer = (code: number): boolean =>
  (code >= 330 && code <= 369) || (code >= 390 && code <= 399) || code === 480 || code === 481 || code === 1005;

/** Whether vertices or attributes may follow an entity of this type. */
export const hasParts = (type: string): boolean => type === "POLYLINE" || type === "INSERT";

export const handleOf = (value: string | number): string => asHandle(String(value));

export function indexOf(tags: Tags, code: number, value?: string | number): number {
  for (let at = 0; at < tags.length; at++) {
    const tag = tags[at] as Tag;
    if (tag[0] === code && (value === undefined || tag[1] === value)) return at;
  }
  return -1;
}

export function numberAt(tags: Tags, code: number, otherwise = 0): number {
  const at = indexOf(tags, code);
  return at < 0 ? otherwise : ((tags[at] as Tag)[1] as number);
}

export function textAt(tags: Tags, code: number, otherwise = ""): string {
  const at = indexOf(tags, code);
  return at < 0 ? otherwise : ((tags[at] as Tag)[1] as string);
}

export const allAt = <T extends string | number>(tags: Tags, code: number): T[] =>
  tags.filter((tag) => tag[0] === code).map((tag) => tag[1] as T);

export const pointAt = (tags: Tags, code: number, otherwise = WORLD.origin): Vector => [
  numberAt(tags, code, otherwise[0]),
  numberAt(tags, code + 10, otherwise[1]),
  numberAt(tags, code + 20, otherwise[2]),
];

export function pointsAt(tags: Tags, code: number): Vector[] {
  const points: [number, number, number][] = [];
  let last: number[] = [];
  for (const tag of tags) {
    if (tag[0] === code) {
      last = [tag[1] as number, 0, 0];
      points.push(last as [number, number, number]);
    } else if (tag[0] === code + 10) last[1] = tag[1] as number;
    else if (tag[0] === code + 20) last[2] = tag[1] as number;
  }
  return points;
}

export const pointTags = (code: number, point: readonly number[]): Tag[] =>
  point.map((value, axis) => [code + 10 * axis, value]);

/** Tags from codes and values in turn. One whose value is undefined is left out. */
export function tagsOf(...list: readonly (string | number | readonly number[] | undefined)[]): Tag[] {
  const tags: Tag[] = [];
  for (let at = 0; at < list.length; at += 2) {
    const [code, value] = [list[at] as number, list[at + 1]];
    if (typeof value === "object") tags.push(...pointTags(code, value));
    else if (value !== undefined) tags.push([code, value]);
  }
  return tags;
}

/** The runs that each begin with this code. What precedes the first is left out. */
export function splitAt(tags: Tags, code: number): Tag[][] {
  const runs: Tag[][] = [];
  let start = indexOf(tags, code);
  for (let at = start + 1; start >= 0 && at <= tags.length; at++) {
    if (at < tags.length && (tags[at] as Tag)[0] !== code) continue;
    runs.push(tags.slice(start, at));
    start = at;
  }
  return runs;
}

/** An entity with each of its records changed: its own, then those of its vertices or attributes. */
export function eachRecord(whole: Tags, change: (record: Tags, place: number) => Tags): Tags {
  if (whole.findLastIndex((tag) => tag[0] === 0) === 0) return change(whole, 0);
  const all: Tag[] = [];
  let place = 0;
  for (const record of splitAt(whole, 0)) for (const tag of change(record, place++)) all.push(tag);
  return all;
}

/** From the first tag with this code (and value) on. Empty without one. */
export function from(tags: Tags, code: number, value?: string): Tags {
  const at = indexOf(tags, code, value);
  return at < 0 ? [] : tags.slice(at);
}

/** Up to the first tag with this code. All of them without one. */
export function upTo(tags: Tags, code: number): Tags {
  const at = indexOf(tags, code);
  return at < 0 ? tags : tags.slice(0, at);
}

/** Where a record's own tags end, and an embedded object or extended data begins. */
export function ownEnd(tags: Tags): number {
  const at = tags.findIndex((tag) => tag[0] === 101 || tag[0] === 1001);
  return at < 0 ? tags.length : at;
}

export function ownPart(tags: Tags): Tags {
  const end = ownEnd(tags);
  return end < tags.length ? tags.slice(0, end) : tags;
}

/** With these tags in place of the first ones of their codes before `end`. Those that were absent go at `end`. */
export function withTags(tags: Tags, changes: Tags, end = ownEnd(tags)): Tag[] {
  const own = tags.slice(0, end);
  for (const tag of changes) {
    const at = indexOf(own, tag[0]);
    // A point's y and z must follow its x.
    const sibling = at < 0 && /^(2|3|22|23)\d$/.test(String(tag[0])) ? indexOf(own, tag[0] - 10) : -1;
    if (sibling >= 0) own.splice(sibling + 1, 0, tag);
    else if (at < 0) own.push(tag);
    else if (own[at]?.[1] !== tag[1]) own[at] = tag;
  }
  return end < tags.length ? own.concat(tags.slice(end)) : own;
}

/** The extended data of one application. */
export const extendedData = (tags: Tags, application: string): Tags =>
  upTo(from(tags, 1001, application).slice(1), 1001);

export function withExtendedData(tags: Tags, application: string, data: Tags): Tag[] {
  const at = indexOf(tags, 1001, application);
  if (at < 0) return [...tags, [1001, application], ...data];
  return tags.toSpliced(at + 1, extendedData(tags, application).length, ...data);
}

/** Without the groups in braces: reactors, and the extension dictionary. */
export function withoutGroups(tags: Tags): Tag[] {
  let inside = false;
  return tags.filter((tag) => {
    if (tag[0] === 102) inside = String(tag[1]).startsWith("{");
    return tag[0] !== 102 && !inside;
  });
}
