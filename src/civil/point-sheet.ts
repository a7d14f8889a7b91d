// The sheet in which points are edited: what its rows hold, and what has been changed in one that comes back.

import crypto from "node:crypto";
import { count, fold, listSome } from "../core/answers/names.ts";
import { Refusal } from "../core/refusal.ts";
import { labelIn } from "../formats/points/label.ts";
import { readingsOf } from "../formats/table/numbers.ts";
import type { Sheet, TableCell } from "../formats/table/table.ts";
import type { Vector } from "../geometry/transform.ts";
import { ById, type ReadonlyById } from "../land/by-id.ts";
import { type CogoPoint, pointId, samePlace } from "../land/objects.ts";
import { FARTHEST } from "./input.ts";
import { labelOf } from "./points.ts";

const COLUMNS = ["point", "easting", "northing", "elevation", "description", "source"];
const DECIMALS = 6;

/** The quicker `hash` came with Node 20.12. */
const sha256 = (text: string): string =>
  crypto.hash?.("sha256", text) ?? crypto.createHash("sha256").update(text).digest("hex");

/** Version 1: the unit, and a digest of what the point was when it was exported. */
function stampOf({ id, at, description = "" }: CogoPoint, unit: string): string {
  return `v1_${unit}_${sha256(`${id} ${at[0]},${at[1]},${at[2]} ${description}`).slice(0, 10)}`;
}

export function sheetOf(points: readonly CogoPoint[], unit: string): Sheet {
  const figure = (value: number): number | null => (Number.isNaN(value) ? null : Number(value.toFixed(DECIMALS)));
  const rows = points.map((point): TableCell[] => {
    const { number, name, at, description = null } = point;
    return [number ?? name, figure(at[0]), figure(at[1]), figure(at[2]), description, stampOf(point, unit)];
  });
  return { name: "Points", rows: [COLUMNS, ...rows] };
}

/** A spreadsheet saves only the ten digits that it shows, so a long figure that is the old one rounded is no edit. */
function edited(cell: TableCell | undefined, old: number, axis: number, row: number): number {
  const text = String(cell ?? "").trim();
  if (text === "") return NaN;
  if (Number(text) === old) return old;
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
  const text = String(cell ?? "").trim();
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

/** Finds a row's point by its stamp. Its label nearly always says which that is, which saves stamping all the others. */
function finderIn({ points, unit }: Drawing): (label: string, stamp: string) => CogoPoint | undefined {
  let byStamp: Map<string, CogoPoint> | undefined;
  return (name, stamp) => {
    const likely = points.get(pointId({ number: undefined, name }));
    if (likely && stampOf(likely, unit) === stamp) return likely;
    byStamp ??= new Map(points.values.map((point) => [stampOf(point, unit), point]));
    return byStamp.get(stamp);
  };
}

export type PointEdit = Pick<CogoPoint, "id" | "at" | "description">;

export function editsIn(rows: Sheet["rows"], file: string, drawing: Drawing): PointEdit[] {
  const placesIn = (row: readonly TableCell[]): number[] =>
    COLUMNS.map((name) => row.findIndex((cell) => fold(String(cell).trim()) === name));
  const header = rows.findIndex((row) => !placesIn(row).includes(-1));
  if (header < 0)
    throw new Refusal(
      "invalid_file",
      `${file} has no header row with ${COLUMNS.join(", ")}. Start from points.export_editable_csv.`,
    );
  const [places, find] = [placesIn(rows[header] ?? []), finderIn(drawing)];
  const [edits, stale, seen] = [[] as PointEdit[], [] as string[], new ById<true>()];
  for (let row = header + 1; row < rows.length; row++) {
    const cells = rows[row] as readonly TableCell[];
    if (cells.every((cell) => String(cell ?? "").trim() === "")) continue;
    const own = places.map((place) => cells[place]);
    const label = labelIn(String(own[0]));
    const stamp = String(own[5]).trim();
    if (!stamp.startsWith("v1_"))
      throw new Refusal("invalid_file", `Row ${row + 1} has no source stamp. New points go in with points.import.`);
    const point = find(label, stamp);
    if (!point) stale.push(label);
    else if (seen.has(point.id) || labelOf(point) !== label)
      throw new Refusal("invalid_file", `Row ${row + 1} repeats or renumbers point ${labelOf(point)}.`);
    if (point) seen.set(point.id, true);
    if (!point || drawing.wanted?.has(point.id) === false) continue;
    const { at: old } = point;
    const at: Vector = [edited(own[1], old[0], 0, row), edited(own[2], old[1], 1, row), edited(own[3], old[2], 2, row)];
    if (Number.isNaN(at[0] + at[1])) throw new Refusal("invalid_file", `Row ${row + 1} lacks a coordinate.`);
    const description = reworded(own[4], point.description, row);
    if (!samePlace(at, point.at) || description !== point.description) edits.push({ id: point.id, at, description });
  }
  if (stale.length === 0) return edits;
  throw new Refusal(
    "stale_plan",
    `Changed or erased since the export, or from a drawing in another unit: ${count(stale.length, "point")}, ${listSome(stale, 5)}. Export again.`,
  );
}
