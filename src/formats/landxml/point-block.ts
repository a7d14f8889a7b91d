// Survey points, read from their bytes as the file is scanned. An element costs more memory than its point.
import { countUpTo } from "../../geometry/sorted.ts";
import type { Vector } from "../../geometry/transform.ts";
import { wholeNumber } from "../../land/by-id.ts";
import { type CogoPoint, pointId } from "../../land/objects.ts";
import { vectorOf } from "./coord-geom.ts";
import { type Title, titleIn } from "./own.ts";
import { isQuote, type Node, type Source } from "./tree.ts";

/** What a `pntRef` calls a point. Most are numbers, and are kept as such. */
export type Label = number | string;

export const labelFrom = (text: Label = ""): Label => (typeof text === "number" ? text : (wholeNumber(text) ?? text));

/** Civil 3D writes a point's raw description as `code`, and older programs as `desc`. */
export const descriptionAttribute = (node: Node): "code" | "desc" =>
  node.get("desc") && !node.get("code") ? "desc" : "code";

/** The attributes that are read. No two begin with the same letter. */
const WANTED = ["name", "pntRef", "oID", "code", "desc"];
const BY_FIRST_LETTER = Int8Array.from({ length: 256 }, (_, byte) =>
  WANTED.findIndex((one) => one.charCodeAt(0) === byte),
);
/** In that order. The first three are labels. */
type Values = (Label | undefined)[];
const LABELS = 3;

/** Of the row in hand. */
const rowValues: Values = WANTED.map(() => undefined);
const rowNumbers = [0.5, 0.5, 0.5];

const [OPENING, CLOSING] = ["<CgPoint", "</CgPoint>"];
const [LESS, EQUALS, GREATER, SLASH, SPACE] = [60, 61, 62, 47, 32];

function pointOf(label: Label, values: Values, at: Vector): CogoPoint {
  const { 3: code, 4: desc } = values as (string | undefined)[];
  const key = typeof label === "number" ? label : labelFrom(values[2]);
  const number = typeof key === "number" ? key : undefined;
  const name = typeof label === "number" ? "" : label;
  const description = code || desc || undefined;
  const point: CogoPoint = { category: "cogo_point", id: pointId({ number, name }), name, number, at, description };
  return desc && desc !== description ? { ...point, extra: { full_description: desc } } : point;
}

interface Group {
  readonly title: Title<"point_group">;
  readonly offset: number;
  /** The first of the block's `CgPoint` elements that lies in it, and the first after it. */
  readonly from: number;
  readonly to: number;
}

/** What an outermost `CgPoints` holds. It keeps nothing of the file, so it serves for the same bytes in a later one. */
export class PointBlock {
  /** For each `CgPoint`: where it starts within the block, its point if it is one, and its own name or else the one it refers to. */
  readonly offsets: number[] = [];
  readonly points: (CogoPoint | undefined)[] = [];
  readonly labels: Label[] = [];
  readonly groups: Group[] = [];

  /** Takes a `CgPoint` or a `CgPoints` as it closes. */
  take(node: Node, block: Node): void {
    const offset = node.start - block.start;
    if (node.name === "CgPoint")
      this.#add(
        offset,
        WANTED.map((name) => node.get(name)),
        vectorOf(node.numbers),
      );
    else if (node.get("name")) {
      const [from, to] = [countUpTo(this.offsets, offset), this.offsets.length];
      this.groups.push({ title: titleIn("point_group", node), offset, from, to });
    }
  }

  /** Reads plain `CgPoint` elements for as long as they follow each other, and gives the place after the last. */
  readFrom(from: number, { source, start }: Node): number {
    const { bytes } = source;
    for (let at = from; ; ) {
      while ((bytes[at] as number) <= SPACE) at++;
      const end = source.spells(OPENING, at) ? this.#row(source, at, at - start) : -1;
      if (end < 0) return at;
      at = end;
    }
  }

  /** Gives where it ends, or -1 for one that holds more than numbers or is oddly spelt, which is left to the general reader. */
  #row(source: Source, start: number, offset: number): number {
    const { bytes } = source;
    for (let place = 0; place < WANTED.length; place++) rowValues[place] = undefined;
    let at = start + OPENING.length;
    for (; bytes[at] === SPACE && (bytes[at + 1] as number) > GREATER; at++) {
      const name = ++at;
      while ((bytes[at] as number) > SLASH && bytes[at] !== EQUALS && bytes[at] !== LESS && bytes[at] !== GREATER) at++;
      const equals = at;
      const quote = bytes[at + 1];
      if (bytes[equals] !== EQUALS || !isQuote(quote)) return -1;
      for (at += 2; bytes[at] !== quote; at++) if (bytes[at] === LESS || at >= bytes.length) return -1;
      const place = BY_FIRST_LETTER[bytes[name] as number] as number;
      const wanted = place < 0 ? "" : (WANTED[place] as string);
      if (wanted.length === equals - name && source.spells(wanted, name))
        rowValues[place] ??= (place < LABELS && source.wholeNumber(equals + 2, at)) || source.value(equals + 2, at);
    }
    if (bytes[at] === SPACE) at++;
    if (bytes[at] === SLASH && bytes[at + 1] === GREATER) {
      this.#add(offset, rowValues, undefined);
      return at + 2;
    }
    const count = bytes[at] === GREATER ? source.readNumbers(at + 1, rowNumbers) : -1;
    const { at: closing } = source.figures;
    if (count < 0 || !source.spells(CLOSING, closing)) return -1;
    this.#add(offset, rowValues, vectorOf(count < 3 ? rowNumbers.slice(0, count) : rowNumbers));
    return closing + CLOSING.length;
  }

  /** An element with no place only refers to a point. */
  #add(offset: number, values: Values, at: Vector | undefined): void {
    const label = labelFrom(values[0]);
    const point = at && pointOf(label, values, at);
    this.offsets.push(offset);
    this.points.push(point);
    this.labels.push(point ? label : labelFrom(values[1]));
  }
}
