// Choosing COGO points, and reading them from files.
import { basename } from "node:path";
import { readWhole } from "../core/files/disk.ts";
import { listSome } from "../core/names.ts";
import type { Context } from "../core/operation.ts";
import { asRefusal, Refusal } from "../core/refusal.ts";
import { clean } from "../core/units.ts";
import { wildcard } from "../core/wildcard.ts";
import type { FiledPoint, Rows } from "../formats/points/point-file.ts";
import { MAX_TABLE_BYTES, readSheets } from "../formats/table/table.ts";
import type { CogoPoint } from "../geometry/site.ts";
import { recent } from "./recent.ts";
import type { Site } from "./site.ts";
import { factorBetween } from "./sources.ts";

export const labelOf = ({ number, name }: CogoPoint): string => String(number ?? name);

/** For `1-100,205`. */
export function numberTest(ranges: string): (number: number | undefined) => boolean {
  const spans = ranges.split(",").map((part) => {
    const [, from, to = from] = /^\s*(\d+)\s*(?:-\s*(\d+)\s*)?$/.exec(part) ?? [];
    if (Number(from) <= Number(to)) return [Number(from), Number(to)] as const;
    throw new Refusal("invalid_input", `"${part}" is no point number or range. Write them as "1-100,205".`);
  });
  return (number = NaN) => spans.some(([from, to]) => from <= number && number <= to);
}

export function descriptionTest(
  wanted: string | undefined,
  unwanted: string | undefined,
): (description: string | undefined) => boolean {
  const [takes, drops] = [wanted, unwanted].map((pattern) => (pattern === undefined ? undefined : wildcard(pattern)));
  return (description = "") => (takes?.(description) ?? true) && !drops?.(description);
}

export interface PointFilter {
  readonly group?: string | undefined;
  readonly numbers?: string | undefined;
}

/** All of them, if the filter is empty. */
export async function pointsNamed(site: Site, { group, numbers }: PointFilter): Promise<readonly CogoPoint[]> {
  const members = group === undefined ? undefined : new Set((await site.find("point_group", group)).points);
  const test = numbers === undefined ? undefined : numberTest(numbers);
  const all = await site.list("cogo_point");
  return members || test ? all.filter(({ id, number }) => (test?.(number) ?? true) && (members?.has(id) ?? true)) : all;
}

/** For a write or an export, where none is a mistake. */
export async function somePoints(site: Site, filter: PointFilter): Promise<readonly CogoPoint[]> {
  const points = await pointsNamed(site, filter);
  if (points.length > 0) return points;
  throw new Refusal("not_found", "No point matches. points.list shows those that there are.");
}

interface FileRequest {
  readonly file: string;
  readonly format?: string | undefined;
  readonly units?: string | undefined;
  readonly skip_header?: boolean | number | undefined;
}

async function rowsOf(bytes: Buffer): Promise<Rows> {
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
  return rowsOfText(decodeFile(bytes));
}

type Filed = { points: readonly FiledPoint[]; warnings: string[] };

const filedLately = recent<Filed>(2);

/** In drawing units. */
export async function readPointFile(
  { file, format, units, skip_header }: FileRequest,
  site: Site,
  { paths }: Pick<Context, "paths">,
): Promise<Filed> {
  const path = paths.input(file);
  const [{ bytes, stamp }, factor] = [
    await readWhole(path, MAX_TABLE_BYTES),
    factorBetween(units ?? site.unit, site.unit),
  ];
  const read = async (): Promise<Filed> => {
    const { readPoints } = await import("../formats/points/point-file.ts");
    const { points, skipped } = readPoints(await rowsOf(bytes), format, Number(skip_header ?? 0));
    const scaled = (point: FiledPoint): FiledPoint => ({
      ...point,
      at: point.at.map((value) => clean(value * factor)) as never,
    });
    const warnings =
      skipped.length > 0
        ? [
            `Passed over at the top of ${basename(path)}: ${listSome(skipped.map((line) => JSON.stringify(line.slice(0, 60))))}.`,
          ]
        : [];
    return { points: factor === 1 ? points : points.map(scaled), warnings };
  };
  return filedLately([path, stamp, format, factor, skip_header], read).catch((error) => {
    throw asRefusal(error).within(basename(path));
  });
}
