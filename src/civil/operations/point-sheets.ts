// Points out to files, and edits back in from a spreadsheet.
import { createHash } from "node:crypto";
import { basename } from "node:path";
import { z } from "zod";
import { type Output, overwriteInput, planOutput, writeOutput } from "../../core/files/output.ts";
import { count, fold, listSome } from "../../core/names.ts";
import { readTableFile, separatorInput, writeTableFile } from "../../core/operations/files.ts";
import { Refusal } from "../../core/refusal.ts";
import type { Change } from "../../core/write/change.ts";
import { readingsOf } from "../../formats/table/numbers.ts";
import { TABLE_EXTENSIONS, type TableCell } from "../../formats/table/table.ts";
import type { CogoPoint } from "../../geometry/site.ts";
import type { Vector } from "../../geometry/transform.ts";
import { civilWrite } from "../define.ts";
import { pointFilterShape, pointFormat } from "../input.ts";
import { labelOf, type PointFilter, pointsNamed, somePoints } from "../points.ts";
import { siteOf } from "../site.ts";
import { pointEdit } from "./points.ts";

const outputShape = { output: z.string(), ...pointFilterShape, overwrite: overwriteInput };

const exportCsv = civilWrite({
  name: "points.export_csv",
  effect: "output",
  description: "Writes COGO points to a survey point file, with no header.",
  input: z.strictObject({ ...outputShape, format: pointFormat.default("PNEZD") }),
  example: { output: "stakeout.csv", group: "Stakes", format: "PENZD" },
  async plan({ output: path, overwrite, ...args }, site, context) {
    const verb = `export ${count((await somePoints(site, args)).length, "point")} as ${args.format} to`;
    return planOutput({ kind: "export_points", verb, path, overwrite, extensions: [".csv", ".txt"], args }, context);
  },
  async perform(change, context) {
    const args = change.args as Output & PointFilter & { format: string };
    const { readPoints, rowsOfText, writePoints } = await import("../../formats/points/point-file.ts");
    const points = (await somePoints(siteOf(context), args)).map((point) => ({ ...point, label: labelOf(point) }));
    const written = await writeOutput(args, writePoints(points, args.format), context, async (bytes) => {
      const found = readPoints(rowsOfText(bytes.toString().replace(/^\ufeff/, "")), args.format).points;
      const wrong = points.find(({ at }, row) => String(at) !== String(found[row]?.at));
      if (wrong)
        throw new Refusal(
          "verification_failed",
          `Point ${wrong.label} did not read back as written, so no file was kept.`,
        );
    });
    return { ...written, points: points.length, units: context.port.unit };
  },
});

const COLUMNS = ["point", "easting", "northing", "elevation", "description", "source"];
const DECIMALS = 6;

/** Version 1: the unit, and a digest of what the point was when it was exported. */
function stampOf({ id, at, description = "" }: CogoPoint, unit: string): string {
  return `v1_${unit}_${createHash("sha256").update(`${id} ${at} ${description}`).digest("hex").slice(0, 10)}`;
}

const exportEditable = civilWrite({
  name: "points.export_editable_csv",
  effect: "output",
  description:
    "Writes COGO points to a CSV or XLSX sheet whose coordinates and descriptions can be edited, and applied with points.apply_csv.",
  input: z.strictObject({ ...outputShape, separator: separatorInput }),
  example: { output: "points.xlsx", group: "Topo" },
  async plan({ output: path, overwrite, ...args }, site, context) {
    const verb = `export ${count((await somePoints(site, args)).length, "point")} for editing to`;
    return planOutput({ kind: "export_points", verb, path, overwrite, extensions: TABLE_EXTENSIONS, args }, context);
  },
  async perform(change, context) {
    const args = change.args as Output & PointFilter & { separator?: "," | ";" };
    const rows = (await somePoints(siteOf(context), args)).map((point): TableCell[] => {
      const figures = point.at.map((value) => (Number.isNaN(value) ? null : Number(value.toFixed(DECIMALS))));
      return [point.number ?? point.name, ...figures, point.description ?? null, stampOf(point, context.port.unit)];
    });
    return writeTableFile(
      args,
      { name: "Points", rows: [COLUMNS, ...rows] },
      { separator: args.separator, quietColumns: [5] },
      context,
    );
  },
});

/** A spreadsheet saves only the ten digits that it shows, so a long figure that is the old one rounded is no edit. */
function edited(cell: TableCell | undefined, old: number, place: string): number {
  const text = String(cell ?? "").trim();
  if (text === "") return NaN;
  const readings = typeof cell === "number" ? [cell] : readingsOf(text).map(({ value }) => value);
  // 1,234 is nearly always meant as whichever reading is nearer to what it was.
  const [value] = readings.sort((a, b) => Math.abs(a - old) - Math.abs(b - old));
  if (value === undefined || Math.abs(value) > 1e10)
    throw new Refusal("invalid_file", `${place} is "${text}", which is no coordinate.`);
  const digits = text.replace(/\D/g, "").length;
  const decimals = digits >= 10 ? Math.min(/[.,](\d*)$/.exec(text)?.[1]?.length ?? 0, DECIMALS) : DECIMALS;
  return Math.abs(value - old) <= 0.5000001 * 10 ** -decimals ? old : value;
}

const applyCsv = civilWrite({
  name: "points.apply_csv",
  description:
    "Applies the edits made in a sheet from points.export_editable_csv. Refuses if a point has changed since. A row that is removed deletes nothing.",
  input: z.strictObject({ file: z.string(), ...pointFilterShape }),
  example: { file: "points.xlsx" },
  async plan(args, site, { paths }) {
    const [{ rows } = { rows: [] }] = await readTableFile(paths.input(args.file));
    const placesIn = (row: readonly TableCell[]): number[] =>
      COLUMNS.map((name) => row.findIndex((cell) => fold(String(cell).trim()) === name));
    const header = rows.findIndex((row) => !placesIn(row).includes(-1));
    if (header < 0)
      throw new Refusal(
        "invalid_file",
        `${basename(args.file)} has no header row with ${COLUMNS.join(", ")}. Start from points.export_editable_csv.`,
      );
    const [places, all] = [placesIn(rows[header] ?? []), await site.list("cogo_point")];
    const byStamp = new Map(all.map((point) => [stampOf(point, site.unit), point]));
    const wanted = new Set(await pointsNamed(site, args));
    const [changes, stale, seen] = [[] as Change[], [] as string[], new Set<CogoPoint>()];
    for (const [row, cells] of rows.entries()) {
      if (row <= header || cells.every((cell) => cell === null)) continue;
      const [label, east, north, up, text, stamp] = places.map((place) => cells[place]);
      const point = byStamp.get(String(stamp).trim());
      if (!point && !/^v1_/.test(String(stamp)))
        throw new Refusal("invalid_file", `Row ${row + 1} has no source stamp. New points go in with points.import.`);
      if (!point) stale.push(String(label));
      else if (seen.has(point) || labelOf(point) !== String(label).trim())
        throw new Refusal("invalid_file", `Row ${row + 1} repeats or renumbers point ${labelOf(point)}.`);
      if (!point || !seen.add(point) || !wanted.has(point)) continue;
      const at = [east, north, up].map((cell, axis) =>
        edited(cell, point.at[axis] as number, `The ${COLUMNS[axis + 1]} in row ${row + 1}`),
      ) as unknown as Vector;
      if (Number.isNaN(at[0] + at[1])) throw new Refusal("invalid_file", `Row ${row + 1} lacks a coordinate.`);
      const description = String(text ?? "") || undefined;
      if (String(at) !== String(point.at) || description !== point.description)
        changes.push(await pointEdit(site, point, { ...point, at, description }));
    }
    if (stale.length > 0)
      throw new Refusal(
        "stale_plan",
        `Changed or erased since the export, or from a drawing in another unit: ${count(stale.length, "point")}, ${listSome(stale, 5)}. Export again.`,
      );
    return { summary: `edit ${count(changes.length, "point")} from ${basename(args.file)}`, changes };
  },
});

export const pointSheetOperations = [exportCsv, exportEditable, applyCsv];
