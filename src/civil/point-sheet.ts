// The sheet in which points are edited: what its rows hold, and what has been changed in one that comes back.

import crypto from "node:crypto";
import { count, fold, listSome } from "../core/answers/names.ts";
import { Refusal } from "../core/refusal.ts";
import { ByteWriter } from "../formats/byte-writer.ts";
import { numberOf } from "../formats/figures.ts";
import { labelIn } from "../formats/points/label.ts";
import { readingsOf } from "../formats/table/numbers.ts";
import type { Sheet, TableCell } from "../formats/table/table.ts";
import type { Vector } from "../geometry/transform.ts";
import type { ReadonlyById } from "../land/by-id.ts";
import { type CogoPoint, pointId, samePlace } from "../land/objects.ts";
import { FARTHEST } from "./input.ts";
import { labelOf } from "./points.ts";

const COLUMNS = ["point", "easting", "northing", "elevation", "description", "source"];
const DECIMALS = 6;

/** The quicker `hash` came with Node 20.12. */
const sha256 = (text: string): string =>
  crypto.hash?.("sha256", text) ?? crypto.createHash("sha256").update(text).digest("hex");

const stamped = new ByteWriter();

/** Version 1: the unit, and a digest of what the point was when it was exported. */
function stampOf({ id, at, description = "" }: CogoPoint, unit: string): string {
  stamped.utf8(id).latin1(" ").figure(at[0]).latin1(",").figure(at[1]).latin1(",").figure(at[2]);
  return `v1_${unit}_${sha256(stamped.latin1(" ").utf8(description).takeText()).slice(0, 10)}`;
}

function figure(value: number): number | null {
  if (Math.round(value * 10 ** DECIMALS) / 10 ** DECIMALS === value) return value;
  return Number.isNaN(value) ? null : Number(value.toFixed(DECIMALS));
}

export function sheetOf(points: readonly CogoPoint[], unit: string): Sheet {
  const rows = points.map((point): TableCell[] => {
    const { number, name, at, description = null } = point;
    return [number ?? name, figure(at[0]), figure(at[1]), figure(at[2]), description, stampOf(point, unit)];
  });
  return { name: "Points", rows: [COLUMNS, ...rows] };
}

const textIn = (cell: TableCell | undefined): string => `${cell ?? ""}`.trim();

/** A spreadsheet saves only the ten digits that it shows, so a long figure that is the old one rounded is no edit. */
function edited(cell: TableCell | undefined, old: number, axis: number, row: number): number {
  const text = textIn(cell);
  if (text === "") return NaN;
  if (numberOf(text) === old) return old;
  const readings = typeof cell === "number" ? [cell] : readingsOf(text).map(({ value }) => value);
  // 1,234 is nearly always meant as whichever reading is nearer to what it was.
  const [value] = readings.sort((a, b) => Math.abs(a - old) - Math.abs(b - old));
  if (value === undefined || Math.abs(value) > FARTHEST)
    throw new Refusal(
      "invalid_file",
      `The ${COLUMNS[axis + 1]} in row ${row + 1} is "${text}", which is no coordinate.`,
    );
  const digits = text.replace(/\D/g, "").length;
  const decimals = digits >= 10 ? Math.min(/[.,](\d*)$/.exec(text)?.[1]?.length ?? 0, DECIMALS) : DECIMALS;
  return Math.abs(value - old) <= 0.5000001 * 10 ** -decimals ? old : value;
}

/** Spaces around it are no edit. */
function reworded(cell: TableCell | undefined, old: string | undefined, row: number): string | undefined {
  const text = textIn(cell);
  if (text === (old ?? "").trim()) return old;
  if (!/\p{Cc}/u.test(text)) return text || undefined;
  throw new Refusal(
    "invalid_file",
    `The description in row ${row + 1} has a line break, tab or other control character.`,
  );
}

interface Drawing {
  readonly points: ReadonlyById<CogoPoint>;
  readonly unit: string;
  /** The ids of those whose rows count. Left out: all. */
  readonly wanted: ReadonlySet<string> | undefined;
}

export type PointEdit = Pick<CogoPoint, "id" | "at" | "description">;

/** A sheet that has come back, taken a row at a time. */
export class ReturnedSheet {
  /** Of each of our columns, once the header has been met. */
  #places: number[] | undefined;
  #byStamp: Map<string, CogoPoint> | undefined;
  /** By the places of the points. */
  readonly #seen: Uint8Array;
  readonly #stale: string[] = [];
  readonly #edits: PointEdit[] = [];

  constructor(private readonly drawing: Drawing) {
    this.#seen = new Uint8Array(drawing.points.values.length);
  }

  take(cells: readonly TableCell[], row: number): void {
    if (!this.#places) {
      const places = COLUMNS.map((name) => cells.findIndex((cell) => fold(textIn(cell)) === name));
      if (!places.includes(-1)) this.#places = places;
    } else if (cells.some((cell) => textIn(cell) !== ""))
      this.#compare(
        this.#places.map((place) => cells[place]),
        row,
      );
  }

  /** By its stamp. Its label nearly always says which that is, which saves stamping all the others. */
  #find(name: string, stamp: string): CogoPoint | undefined {
    const { points, unit } = this.drawing;
    const likely = points.get(pointId({ number: undefined, name }));
    if (likely && stampOf(likely, unit) === stamp) return likely;
    this.#byStamp ??= new Map(points.values.map((point) => [stampOf(point, unit), point]));
    return this.#byStamp.get(stamp);
  }

  #compare(own: readonly (TableCell | undefined)[], row: number): void {
    const label = labelIn(textIn(own[0]));
    const stamp = textIn(own[5]);
    if (!stamp.startsWith("v1_"))
      throw new Refusal("invalid_file", `Row ${row + 1} has no source stamp. New points go in with points.import.`);
    const point = this.#find(label, stamp);
    if (!point) return void this.#stale.push(label);
    const place = this.drawing.points.placeOf(point.id) as number;
    if (this.#seen[place] || labelOf(point) !== label)
      throw new Refusal("invalid_file", `Row ${row + 1} repeats or renumbers point ${labelOf(point)}.`);
    this.#seen[place] = 1;
    if (this.drawing.wanted?.has(point.id) === false) return;
    const { id, at: old } = point;
    const at: Vector = [edited(own[1], old[0], 0, row), edited(own[2], old[1], 1, row), edited(own[3], old[2], 2, row)];
    if (Number.isNaN(at[0] + at[1])) throw new Refusal("invalid_file", `Row ${row + 1} lacks a coordinate.`);
    const description = reworded(own[4], point.description, row);
    if (!samePlace(at, old) || description !== point.description) this.#edits.push({ id, at, description });
  }

  edits(file: string): PointEdit[] {
    const stale = this.#stale;
    if (!this.#places)
      throw new Refusal(
        "invalid_file",
        `${file} has no header row with ${COLUMNS.join(", ")}. Start from points.export_editable_csv.`,
      );
    if (stale.length === 0) return this.#edits;
    throw new Refusal(
      "stale_plan",
      `Changed or erased since the export, or from a drawing in another unit: ${count(stale.length, "point")}, ${listSome(stale, 5)}. Export again.`,
    );
  }
}
