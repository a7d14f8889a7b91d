// New COGO points, given or from a file, and the rules for numbers that are taken.

import { basename } from "node:path";
import { z } from "zod";
import { count, fold, listSome } from "../../core/answers/names.ts";
import { Refusal } from "../../core/refusal.ts";
import type { Step } from "../../core/registry/operation.ts";
import { defineWrite } from "../../core/registry/operation.ts";
import type { Change } from "../../core/write/change.ts";
import { digested } from "../../core/write/change.ts";
import { numberOf } from "../../formats/figures.ts";
import type { Vector } from "../../geometry/transform.ts";
import { type CogoPoint, type PointGroup, pointId } from "../../land/objects.ts";
import { ALL_POINTS, type CivilChange } from "../changes.ts";
import { checksumOf } from "../fields.ts";
import { coordinate, newName, pointFileShape, remark } from "../input.ts";
import type { PlannedSite } from "../planned-site.ts";
import { changeOf, nthId } from "../planning.ts";
import { editPoints } from "../point-edits.ts";
import { readPointFile } from "../point-files.ts";
import { codedLines } from "../survey/field-codes.ts";
import { placingShape } from "../survey/placing.ts";
import { newLine } from "./grading.ts";

interface Incoming {
  readonly number: number | undefined;
  readonly name: string;
  readonly at: Vector;
  readonly description: string | undefined;
  /** Where it came from, for messages. */
  readonly line: number;
}

const onDuplicate = z
  .enum(["refuse", "skip", "renumber", "overwrite"])
  .default("refuse")
  .describe("When a number or name is taken.");
const groupInput = newName.optional().describe("A point group for them, made if need be.");

/** Gives every point a number of its own. */
function numbered(
  incoming: readonly Incoming[],
  existing: readonly CogoPoint[],
  rule: z.output<typeof onDuplicate>,
): { all: CogoPoint[]; placed: number[]; clashes: string[] } {
  const all = [...existing];
  /** The place in `all` of the point with each number and name. */
  const [byNumber, byName] = [[] as number[], new Map<string, number>()];
  const hold = ({ number, name }: CogoPoint, place: number): void => {
    if (number !== undefined) byNumber[number] = place;
    if (name) byName.set(fold(name), place);
  };
  existing.forEach(hold);
  const higher = (most: number, { number = 0 }: { number: number | undefined }): number => Math.max(most, number);
  let highest = incoming.reduce(higher, existing.reduce(higher, 0));
  const [placed, clashes] = [[] as number[], [] as string[]];
  for (const { number: wanted, name, at, description, line } of incoming) {
    const place = (wanted === undefined ? undefined : byNumber[wanted]) ?? (name ? byName.get(fold(name)) : undefined);
    if (place !== undefined) clashes.push(`${wanted ?? name} (line ${line})`);
    if (place === undefined || rule === "renumber") {
      const own = place === undefined ? { number: wanted ?? ++highest, name } : { number: ++highest, name: "" };
      const point: CogoPoint = {
        category: "cogo_point",
        id: pointId(own),
        number: own.number,
        name: own.name,
        at,
        description,
      };
      hold(point, all.length);
      placed.push(all.push(point) - 1);
    } else if (rule === "overwrite") {
      if (all[place] === existing[place]) placed.push(place);
      all[place] = { ...(all[place] as CogoPoint), at, description };
    }
  }
  return { all, placed, clashes };
}

async function addPoints(
  site: PlannedSite,
  incoming: readonly Incoming[],
  args: { file?: string; group?: string | undefined; on_duplicate: z.output<typeof onDuplicate> },
  newId: string,
): Promise<Step> {
  const existing = await site.list("cogo_point");
  const { all, placed, clashes } = numbered(incoming, existing, args.on_duplicate);
  if (clashes.length > 0 && args.on_duplicate === "refuse") {
    throw new Refusal(
      "already_exists",
      `Taken or repeated: ${count(clashes.length, "point number")}, ${listSome(clashes, 5)}. Pass on_duplicate: skip, renumber or overwrite.`,
    );
  }
  const [points, fresh] = [placed.map((place) => all[place] as CogoPoint), all.slice(existing.length)];
  const edits = placed
    .filter((place) => place < existing.length)
    .map((place) => ({ before: existing[place] as CogoPoint, after: all[place] as CogoPoint }));
  const overwritten = edits.length > 0 ? ` and overwrite ${edits.length}` : "";
  const from = args.file === undefined ? "" : ` from ${basename(args.file)}`;
  const edited = await editPoints(site, `add ${count(fresh.length, "point")}${overwritten}${from}`, edits);
  const changes = [...edited.changes];
  if (fresh.length > 0) {
    const checksum = checksumOf(all);
    const args = { result: { put: digested(fresh, checksum) } };
    changes.push({
      kind: "create_points",
      id: ALL_POINTS,
      args,
      remakes: site.erasedAmong(fresh),
      before: { points: existing.length },
      expected: { points: all.length, checksum },
    } satisfies CivilChange<"create_points">);
  }
  if (args.group !== undefined && points.length > 0) changes.push(await joining(site, args.group, points, newId));
  const done = { refuse: "", skip: "Skipped", renumber: "Given new numbers", overwrite: "Overwritten by a later one" }[
    args.on_duplicate
  ];
  const clashed = clashes.length > 0 ? [`${done}: ${count(clashes.length, "point")}, ${listSome(clashes, 5)}.`] : [];
  return { summary: edited.summary, changes, warnings: [...clashed, ...edited.warnings] };
}

async function joining(site: PlannedSite, name: string, points: readonly CogoPoint[], newId: string): Promise<Change> {
  const before = (await site.list("point_group")).find((group) => fold(group.name) === fold(name));
  const had = new Set(before?.points);
  const ids = points.map(({ id }) => id);
  const members = had.size === 0 ? ids : [...had].concat(ids.filter((id) => !had.has(id)));
  const after: PointGroup = { category: "point_group", id: newId, name, ...before, points: members };
  const query = { include_numbers: rangesOf(points.map(({ number = 0 }) => number)) };
  return changeOf(site, {
    kind: "set_point_group",
    intent: { query },
    ...(before && { before }),
    after,
    fields: ["points"],
  });
}

/** `1-100,205` */
function rangesOf(numbers: readonly number[]): string {
  const sorted = new Float64Array(numbers).sort();
  const spans: string[] = [];
  for (let from = 0, to = 0; from < sorted.length; from = ++to) {
    while (sorted[to + 1] === (sorted[to] as number) + 1) to++;
    spans.push(from === to ? `${sorted[from]}` : `${sorted[from]}-${sorted[to]}`);
  }
  return spans.join(",");
}

const HIGHEST_NUMBER = 4_294_967_295;

const create = defineWrite({
  name: "points.create",
  port: "civil",
  effect: "edit",
  description: "New COGO points. x is the easting. Those without a number take the next free ones.",
  input: z.strictObject({
    points: z
      .array(
        z.strictObject({
          x: coordinate,
          y: coordinate,
          z: coordinate.optional(),
          description: remark.optional(),
          name: newName.regex(/\D/, "a name of digits is a number").optional(),
          number: z.int().min(1).max(HIGHEST_NUMBER).optional(),
        }),
      )
      .min(1)
      .max(100_000),
    group: groupInput,
    on_duplicate: onDuplicate,
  }),
  example: { points: [{ x: 10, y: 20, z: 100.4, description: "BM" }] },
  plan: (args, { site, newId }) =>
    addPoints(
      site,
      args.points.map(({ x, y, z = NaN, name = "", number, description }, place) => ({
        number,
        name,
        at: [x, y, z],
        description: description || undefined,
        line: place + 1,
      })),
      args,
      newId,
    ),
});

const importPoints = defineWrite({
  name: "points.import",
  port: "civil",
  effect: "edit",
  readsOnlyItsDocument: true,
  alsoReads: "file",
  description:
    "Imports a survey point file (CSV, TXT or XLSX; any usual separator and decimal mark) as COGO points. " +
    "A bad line is named, and then nothing is imported.",
  input: z.strictObject({
    file: z.string(),
    ...pointFileShape,
    ...placingShape,
    line_codes: z.string().optional().describe('Field codes whose points are joined into feature lines: "EP,FENCE*".'),
    group: groupInput,
    on_duplicate: onDuplicate,
  }),
  example: { file: "survey.csv", format: "PNEZD", group: "Topo" },
  async plan(args, context) {
    const { site } = context;
    const { points, warnings } = await readPointFile(args, site, context);
    const incoming = points.map(({ label = "", at, description, line }) => {
      const digits = /^\d+$/.test(label) ? numberOf(label) : 0;
      const number = (digits <= HIGHEST_NUMBER && digits) || undefined;
      return { number, name: number === undefined ? label : "", at, description, line };
    });
    const step = await addPoints(site, incoming, args, context.newId);
    const lines = args.line_codes === undefined ? [] : codedLines(points, args.line_codes);
    const changes = [...step.changes];
    const names = new Set((await site.list("feature_line")).map(({ name }) => name.toUpperCase()));
    for (const { code, points: corners } of lines) {
      let name = code;
      for (let repeat = 2; names.has(name); repeat++) name = `${code} (${repeat})`;
      names.add(name);
      changes.push(
        await newLine(site, { id: nthId(context.newId, changes.length + 1), name, paths: [{ points: corners }] }, {}),
      );
    }
    const summary = `${step.summary}${args.line_codes === undefined ? "" : `, and ${count(lines.length, "feature line")}`}`;
    return { summary, changes, warnings: [...warnings, ...(step.warnings ?? [])] };
  },
});

export const newPointOperations = [create, importPoints];
