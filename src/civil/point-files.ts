// Survey points from files, in drawing units.

import { basename } from "node:path";
import { count, listSome } from "../core/answers/names.ts";
import { clean, parseFigure } from "../core/answers/units.ts";
import { readWhole } from "../core/files/disk.ts";
import { asRefusal, Refusal } from "../core/refusal.ts";
import type { PlanContext } from "../core/registry/operation.ts";
import { letHeapGrow } from "../core/runtime/v8.ts";
import type { ColumnRequest } from "../formats/points/columns.ts";
import type { StatedUnit } from "../formats/points/headings.ts";
import { checkNotDegrees, noDataValues } from "../formats/points/not-points.ts";
import type { FiledPoint, PointFile, Rows } from "../formats/points/point-file.ts";
import { MAX_TABLE_BYTES, readSheets } from "../formats/table/table.ts";
import type { Vector } from "../geometry/transform.ts";
import type { PlannedSite } from "./planned-site.ts";
import { factorBetween } from "./sources.ts";
import { isGeographic, type PlacingRequest, placingOf } from "./survey/placing.ts";

const MANY_POINTS_BYTES = 1e6;

interface FileRequest extends ColumnRequest, PlacingRequest {
  readonly file: string;
  readonly units?: string | undefined;
  readonly encoding?: string | undefined;
  readonly skip_header?: boolean | number | undefined;
}

interface Filed {
  readonly points: readonly FiledPoint[];
  readonly warnings: string[];
}

async function rowsOf(bytes: Buffer, encoding: string | undefined): Promise<Rows> {
  if (bytes.toString("latin1", 0, 4) === "PK\x03\x04") {
    const [sheet] = await readSheets(bytes, ".xlsx");
    const rows = sheet?.rows ?? [];
    return {
      length: rows.length,
      cellsAt: (row) => rows[row]?.map((cell) => String(cell ?? "")) ?? [],
      separator: ";",
    };
  }
  const [{ rowsOfText }, { decodeFile }] = await Promise.all([
    import("../formats/points/point-file.ts"),
    import("../formats/text.ts"),
  ]);
  return rowsOfText(decodeFile(bytes, encoding));
}

export const filedAs = ({ label, line }: FiledPoint): string =>
  label ? `point ${label} (line ${line})` : `line ${line}`;

/** The same points, but with no elevation where a marker such as -9999 stands for it, and a sentence that names those. */
export function withoutNoData<T extends { readonly at: Vector }>(
  points: readonly T[],
  nameOf: (point: T, place: number) => string,
): { points: readonly T[]; warnings: string[] } {
  const markers = noDataValues(points.map(({ at }) => at[2]));
  if (markers.size === 0) return { points, warnings: [] };
  const named = points.flatMap((point, place) => (markers.has(point.at[2]) ? nameOf(point, place) : []));
  const values = listSome([...markers].map(String));
  return {
    points: points.map((point) =>
      markers.has(point.at[2]) ? { ...point, at: [point.at[0], point.at[1], Number.NaN] } : point,
    ),
    warnings: [
      `The elevation ${values} means "no data", so ${count(named.length, "point has", "points have")} none: ${listSome(named, 10)}.`,
    ],
  };
}

/** In feet. Up to here the international foot and the US survey foot differ by less than a millimetre. */
const EITHER_FOOT = 1600;

/** The unit of a column, from what its heading says, the caller's `units` and the drawing's. */
function unitFor(stated: StatedUnit | undefined, given: string | undefined, drawing: string, isFar: boolean): string {
  if (stated !== "foot") return stated ?? given ?? drawing;
  const foot = [given, drawing].find((unit) => unit?.endsWith("ft"));
  if (foot || !isFar) return foot ?? "ft";
  throw new Refusal(
    "ambiguous",
    "Its header says feet, but not which: so far from the origin, US survey feet and international feet differ. Pass units.",
    { candidates: ["ft", "usft"] },
  );
}

function converted({ points, units: stated }: PointFile, given: string | undefined, drawing: string): Filed {
  // A drawing that states no unit takes figures as they are.
  if (given === undefined && !parseFigure(`1 ${drawing}`, "m")) return { points, warnings: [] };
  const isFar =
    stated.plan === "foot" && points.some(({ at }) => Math.max(Math.abs(at[0]), Math.abs(at[1])) > EITHER_FOOT);
  const plan = unitFor(stated.plan, given, drawing, isFar);
  const elevation = unitFor(stated.elevation, given, drawing, false);
  if (given !== undefined && given !== plan)
    throw new Refusal(
      "invalid_input",
      `Its header gives the unit as ${plan}, but units says ${given}. Correct units, or leave it out.`,
    );
  if (given === undefined && stated.plan === undefined && elevation !== plan) {
    throw new Refusal(
      "ambiguous",
      `Its header gives elevations in ${elevation}, and no unit for the coordinates. Pass units for those.`,
      { candidates: [elevation, drawing] },
    );
  }
  const across = factorBetween(plan, drawing);
  const up = factorBetween(elevation, drawing);
  if (across === 1 && up === 1) return { points, warnings: [] };
  const scaled = ({ at: [x, y, z], ...point }: FiledPoint): FiledPoint => ({
    ...point,
    at: [clean(x * across), clean(y * across), clean(z * up)],
  });
  const from = plan === elevation ? plan : `${plan} in plan and ${elevation} in elevation`;
  return {
    points: points.map(scaled),
    warnings: stated.elevation ? [`Converted from ${from}, as its header says, to ${drawing}.`] : [],
  };
}

export async function readPointFile(
  request: FileRequest,
  { unit, port }: PlannedSite,
  { paths, memory }: Pick<PlanContext, "paths" | "memory">,
): Promise<Filed> {
  const {
    format,
    elevation_column,
    units,
    encoding,
    skip_header,
    crs,
    accept_accuracy,
    grid_to_ground,
    control_points,
  } = request;
  const path = paths.input(request.file);
  const { bytes, stamp } = await readWhole(path, MAX_TABLE_BYTES);
  if (bytes.length > MANY_POINTS_BYTES) letHeapGrow();
  const inDegrees = await isGeographic(crs);
  const read = async (): Promise<Filed> => {
    const { readPoints } = await import("../formats/points/point-file.ts");
    const file = readPoints(
      await rowsOf(bytes, encoding),
      { format, elevation_column, inDegrees },
      Number(skip_header ?? 0),
    );
    const measured = withoutNoData(file.points, filedAs);
    if (!inDegrees) checkNotDegrees(measured.points.map(({ at }) => at));
    // A coordinate system gives the unit.
    const inUnits = crs
      ? { points: measured.points, warnings: [] }
      : converted({ ...file, points: measured.points }, units, unit);
    const heightUnit = crs && (units ?? (file.units.elevation === "foot" ? undefined : file.units.elevation));
    const { move, notes } = await placingOf(request, { heightUnit }, port, inUnits.points[0]?.at ?? [0, 0, 0]);
    const points = move ? inUnits.points.map((point) => ({ ...point, at: move(point.at) })) : inUnits.points;
    const warnings = [...inUnits.warnings, ...notes];
    const titles = listSome(file.skipped.map((line) => JSON.stringify(line.slice(0, 60))));
    const passed = file.skipped.length > 0 ? [`Passed over at the top of ${basename(path)}: ${titles}.`] : [];
    return { points, warnings: [...passed, ...warnings, ...measured.warnings] };
  };
  return memory
    .recall(
      [
        "points",
        path,
        stamp,
        format,
        elevation_column,
        units,
        unit,
        encoding,
        skip_header,
        crs,
        accept_accuracy,
        grid_to_ground,
        control_points,
      ],
      read,
    )
    .catch((error) => {
      throw asRefusal(error).within(basename(path));
    });
}
