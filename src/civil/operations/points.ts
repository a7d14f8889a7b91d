import { basename } from "node:path";
import { z } from "zod";
import { count, fold, listSome } from "../../core/names.ts";
import type { Step } from "../../core/operation.ts";
import { Refusal } from "../../core/refusal.ts";
import { wildcard } from "../../core/wildcard.ts";
import type { Change } from "../../core/write/change.ts";
import { type CogoPoint, type PointGroup, pointId } from "../../geometry/site.ts";
import type { Vector } from "../../geometry/transform.ts";
import { ALL_POINTS, type CivilChange } from "../changes.ts";
import { civilRead, civilWrite, doubtsOf, listShape, table } from "../define.ts";
import { checksumOf } from "../fields.ts";
import { coordinate, newName, pointFileShape, pointFilterShape, remark } from "../input.ts";
import { changeOf } from "../planning.ts";
import { labelOf, numberTest, pointsNamed, readPointFile, somePoints } from "../points.ts";
import type { Site } from "../site.ts";
import { deletions, listing } from "./objects.ts";

const list = civilRead({
  name: "points.list",
  description: "COGO (survey) points, all of them or by group and number.",
  input: z.strictObject({ ...pointFilterShape, ...listShape }),
  example: { numbers: "1-100,205" },
  run: async (args, site, context) =>
    table(
      args,
      context,
      ["number", "name", "x", "y", "z", "description"],
      await pointsNamed(site, args),
      ({ number, name, at, description }) => [number ?? null, name || null, ...at, description ?? null],
    ),
});

const groups = civilRead({
  name: "points.groups",
  description: "Point groups, and how many points each has.",
  input: z.strictObject(listShape),
  example: {},
  run: async (args, site, context) => listing(await site.list("point_group"), args, context, "point_group"),
});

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
): { points: CogoPoint[]; clashes: string[] } {
  const taken = new Map<number | string, CogoPoint>();
  const hold = (point: CogoPoint): void => {
    if (point.number !== undefined) taken.set(point.number, point);
    if (point.name) taken.set(fold(point.name), point);
  };
  existing.forEach(hold);
  let highest = [...existing, ...incoming].reduce((most, { number = 0 }) => Math.max(most, number), 0);
  const [points, clashes] = [new Map<string, CogoPoint>(), [] as string[]];
  for (const { number, name, at, description, line } of incoming) {
    const holder = taken.get(number ?? NaN) ?? (name ? taken.get(fold(name)) : undefined);
    if (holder) clashes.push(`${number ?? name} (line ${line})`);
    if (holder && rule !== "renumber" && rule !== "overwrite") continue;
    const fresh = (): CogoPoint => {
      const own = holder ? { number: ++highest, name: "" } : { number: number ?? ++highest, name };
      return { category: "cogo_point", id: pointId(own), number: own.number, name: own.name, at, description };
    };
    const point = holder && rule === "overwrite" ? { ...holder, at, description } : fresh();
    points.set(point.id, point);
    hold(point);
  }
  return { points: [...points.values()], clashes };
}

export async function pointEdit(site: Site, before: CogoPoint, after: CogoPoint): Promise<Change> {
  return changeOf(site, {
    kind: "set_point",
    intent: {},
    before,
    after,
    fields: ["x", "y", "z", "description"],
    affects: before.usedBy,
  });
}

async function addPoints(
  site: Site,
  incoming: readonly Incoming[],
  args: { group?: string | undefined; on_duplicate: z.output<typeof onDuplicate> },
  newId: string,
): Promise<Step> {
  const existing = await site.byId("cogo_point");
  const { points, clashes } = numbered(incoming, [...existing.values()], args.on_duplicate);
  if (clashes.length > 0 && args.on_duplicate === "refuse") {
    throw new Refusal(
      "already_exists",
      `Taken or repeated: ${count(clashes.length, "point number")}, ${listSome(clashes, 5)}. Pass on_duplicate: skip, renumber or overwrite.`,
    );
  }
  const fresh = points.filter(({ id }) => !existing.has(id));
  const changes: Change[] = [];
  for (const point of points)
    if (existing.has(point.id)) changes.push(await pointEdit(site, existing.get(point.id) as CogoPoint, point));
  if (fresh.length > 0) {
    const all = [...new Map([...existing, ...points.map((point) => [point.id, point] as const)]).values()];
    const args = { result: { put: fresh } };
    changes.push({
      kind: "create_points",
      id: ALL_POINTS,
      args,
      before: { points: existing.size },
      expected: { points: all.length, checksum: checksumOf(all) },
    } satisfies CivilChange<"create_points">);
  }
  if (args.group !== undefined && points.length > 0) changes.push(await joining(site, args.group, points, newId));
  const done = { refuse: "", skip: "Skipped", renumber: "Given new numbers", overwrite: "Overwritten by a later one" }[
    args.on_duplicate
  ];
  const overwritten = points.length - fresh.length;
  return {
    summary: `add ${count(fresh.length, "point")}${overwritten > 0 ? ` and overwrite ${overwritten}` : ""}`,
    changes,
    warnings: clashes.length > 0 ? [`${done}: ${count(clashes.length, "point")}, ${listSome(clashes, 5)}.`] : [],
  };
}

async function joining(site: Site, name: string, points: readonly CogoPoint[], newId: string): Promise<Change> {
  const before = (await site.list("point_group")).find((group) => fold(group.name) === fold(name));
  const members = [...new Set([...(before?.points ?? []), ...points.map(({ id }) => id)])];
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
  const spans: [number, number][] = [];
  for (const number of numbers.toSorted((a, b) => a - b)) {
    const last = spans.at(-1);
    if (last && last[1] + 1 === number) last[1] = number;
    else spans.push([number, number]);
  }
  return spans.map(([from, to]) => (from === to ? from : `${from}-${to}`)).join(",");
}

const pointNumber = z.int().min(1).max(4_294_967_295);

const create = civilWrite({
  name: "points.create",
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
          number: pointNumber.optional(),
        }),
      )
      .min(1)
      .max(100_000),
    group: groupInput,
    on_duplicate: onDuplicate,
  }),
  example: { points: [{ x: 10, y: 20, z: 100.4, description: "BM" }] },
  plan: (args, site, { newId }) =>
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

const importPoints = civilWrite({
  name: "points.import",
  description:
    "Imports a survey point file (CSV, TXT or XLSX; any usual separator, decimal mark and encoding) as COGO points. " +
    "A bad line is named, and then nothing is imported.",
  input: z.strictObject({ file: z.string(), ...pointFileShape, group: groupInput, on_duplicate: onDuplicate }),
  example: { file: "survey.csv", format: "PNEZD", group: "Topo" },
  async plan(args, site, context) {
    const { points, warnings } = await readPointFile(args, site, context);
    const incoming = points.map(({ label = "", at, description, line }) => {
      const number = /^\d+$/.test(label) && pointNumber.safeParse(Number(label)).success ? Number(label) : undefined;
      return { number, name: number === undefined ? label : "", at, description, line };
    });
    const step = await addPoints(site, incoming, args, context.newId);
    return {
      ...step,
      summary: `${step.summary} from ${basename(args.file)}`,
      warnings: [...warnings, ...(step.warnings ?? [])],
    };
  },
});

const drape = civilWrite({
  name: "points.elevations_from_surface",
  description:
    "Drapes COGO points: gives each the surface's elevation. Those off the surface stay as they are, and are named.",
  input: z.strictObject({ surface: z.string(), ...pointFilterShape }),
  example: { surface: "FG", group: "Stakes" },
  async plan(args, site) {
    if (args.group === undefined && args.numbers === undefined)
      throw new Refusal("invalid_input", "Give group or numbers.");
    const surface = await site.terrain(args.surface);
    const [changes, off] = [[] as Change[], [] as string[]];
    for (const point of await somePoints(site, args)) {
      const [x, y] = point.at;
      const z = surface.tin.elevationAt(x, y);
      if (Number.isNaN(z)) off.push(labelOf(point));
      else changes.push(await pointEdit(site, point, { ...point, at: [x, y, z] }));
    }
    if (changes.length === 0)
      throw new Refusal("invalid_input", `None of these points is on the surface "${surface.name}".`);
    return {
      summary: `drape ${count(changes.length, "point")} on ${surface.name}`,
      changes,
      warnings: [
        ...(off.length > 0
          ? [`Off the surface, and not changed: ${count(off.length, "point")}, ${listSome(off, 10)}.`]
          : []),
        ...doubtsOf(surface),
      ],
    };
  },
});

const patterns = z.string().optional().describe('With * and ?: "TREE*,BUSH*".');

const createGroup = civilWrite({
  name: "points.group_create",
  description:
    "A point group of the points that match any include_ argument. In a file its members are fixed; in Civil 3D it follows the query.",
  input: z.strictObject({
    new_name: newName,
    include_numbers: z.string().optional(),
    include_raw_descriptions: patterns,
    include_full_descriptions: patterns,
    include_names: patterns,
    exclude_numbers: z.string().optional(),
    description: remark.optional(),
  }),
  example: { new_name: "Trees", include_raw_descriptions: "TREE*" },
  async plan({ new_name: name, description, ...query }, site, { newId }) {
    await site.claim("point_group", name);
    const [included, excluded] = [query.include_numbers, query.exclude_numbers].map((ranges) =>
      ranges ? numberTest(ranges) : undefined,
    );
    const [raw, full, named] = [
      query.include_raw_descriptions,
      query.include_full_descriptions,
      query.include_names,
    ].map((one) => (one ? wildcard(one) : undefined));
    if (!included && !raw && !full && !named)
      throw new Refusal("invalid_input", "Give at least one include_ argument.");
    const matches = ({ number, name, description = "", extra }: CogoPoint): boolean | undefined =>
      !excluded?.(number) &&
      (included?.(number) ||
        raw?.(description) ||
        full?.(String(extra?.full_description ?? description)) ||
        named?.(name));
    const points = (await site.list("cogo_point")).filter(matches).map(({ id }) => id);
    const after: PointGroup = { category: "point_group", id: newId, name, description, points };
    return {
      summary: `create the point group ${name} of ${count(points.length, "point")}`,
      changes: [await changeOf(site, { kind: "set_point_group", intent: { query }, after, fields: ["points"] })],
    };
  },
});

const erase = civilWrite({
  name: "points.erase",
  effect: "delete",
  description: "Erases COGO points by number.",
  input: z.strictObject({ numbers: z.string().describe('Such as "1-100,205".') }),
  example: { numbers: "205" },
  async plan(args, site) {
    const points = await somePoints(site, args);
    return {
      summary: `erase ${count(points.length, "point")} (${listSome(points.map(labelOf))})`,
      changes: await deletions(site, points),
    };
  },
});

export const pointOperations = [list, groups, create, importPoints, drape, createGroup, erase];
