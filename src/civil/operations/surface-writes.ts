import { z } from "zod";
import { count, listSome } from "../../core/names.ts";
import type { Context } from "../../core/operation.ts";
import { Refusal } from "../../core/refusal.ts";
import { names } from "../../core/signature.ts";
import type { Change } from "../../core/write/change.ts";
import { straightened } from "../../geometry/road/path.ts";
import type { Surface } from "../../geometry/site.ts";
import type { Boundary, Built } from "../../geometry/terrain/build.ts";
import { Facet, planOf, Tin } from "../../geometry/terrain/tin.ts";
import type { Vector } from "../../geometry/transform.ts";
import type { Intents } from "../changes.ts";
import { civilWrite, doubtsOf, figureText, placeText } from "../define.ts";
import {
  length,
  lookShape,
  newName,
  pointFileShape,
  rebuildShape,
  remark,
  selected,
  selShape,
  spot,
} from "../input.ts";
import { changeOf, spread } from "../planning.ts";
import { descriptionTest, pointsNamed, readPointFile } from "../points.ts";
import type { Site } from "../site.ts";
import { documentInput, lineInput, loopOf, pathOf, SAG, terrainFrom, withElevations } from "../sources.ts";
import { compared } from "./earthworks.ts";

const CHECKED_POINTS = 5;

/** What proves that a surface is as planned: its figures, or where the host makes its own triangles, some of its points. */
function proofOf({ port }: Site, tin: Tin, places: readonly Vector[]): string[] {
  if (!port.computes) return ["points", "triangles", "area", "bounds", "mean_elevation"];
  const on = spread(places, 50).filter(([x, y]) => tin.triangleAt(x, y) >= 0);
  return spread(on, CHECKED_POINTS).map(([x, y]) => `elevation@${x},${y}`);
}

const cornersOf = (tin: Tin): Vector[] =>
  Array.from({ length: Math.min(tin.size, 50) }, (_, at) =>
    tin.pointAt(tin.triangles[Math.floor((at * tin.size) / Math.min(tin.size, 50)) * 3] as number),
  );

export async function newSurface(site: Site, surface: Omit<Surface, "category">): Promise<Change> {
  await site.claim("surface", surface.name);
  const { tin, between } = surface;
  const fields = between
    ? ["base_id", "comparison_id"]
    : tin?.size
      ? proofOf(site, tin, cornersOf(tin))
      : ["triangles"];
  return changeOf(site, { kind: "create_surface", intent: {}, after: { category: "surface", ...surface }, fields });
}

const createTin = civilWrite({
  name: "surface.create_tin",
  description: "A new, empty surface. surface.add_data or surface.paste fills it, in the same plan or a later one.",
  input: z.strictObject({ new_name: newName, description: remark.optional(), ...lookShape }),
  example: { new_name: "EG" },
  plan: async ({ new_name: name, ...rest }, site, { newId }) => ({
    summary: `create the surface ${name}`,
    changes: [await newSurface(site, { id: newId, name, tin: Tin.EMPTY, ...rest })],
  }),
});

const createVolume = civilWrite({
  name: "surface.create_volume",
  description: "A lasting volume surface between two others. surface.volumes_report gives cut and fill without one.",
  input: z.strictObject({ new_name: newName, base: z.string(), comparison: z.string(), ...lookShape }),
  example: { new_name: "Earthworks", base: "EG", comparison: "FG" },
  async plan({ new_name: name, layer, style, ...args }, site, { newId, call }) {
    const [base, comparison] = [await site.terrain(args.base), await site.terrain(args.comparison)];
    if (base.id === comparison.id) throw new Refusal("invalid_input", "base and comparison are the same surface.");
    const { cut, fill } = await compared(base, comparison, call);
    return {
      summary: `create the volume surface ${name} from ${base.name} to ${comparison.name} (cut ${figureText(cut)}, fill ${figureText(fill)} ${site.unit}³)`,
      changes: [
        await newSurface(site, {
          id: newId,
          name,
          layer,
          style,
          between: { base: base.id, comparison: comparison.id },
        }),
      ],
    };
  },
});

const linesShape = {
  handles: names().optional().describe("Feature lines, parcels, or in Civil 3D polylines."),
  lines: z.array(lineInput).optional(),
};

const dataInput = z.strictObject({
  ...selShape,
  vertices: z.array(spot).max(1e6).optional().describe("[easting, northing, elevation] of each."),
  point_group: z.string().optional().describe('COGO points: a group, or "*" for all.'),
  file: z.string().optional().describe("A point file, whose points do not become COGO points."),
  ...pointFileShape,
  descriptions: z.string().optional().describe('Only points so described: "GND*,TOP*".'),
  exclude_descriptions: z.string().optional(),
  max_edge: length.optional().describe("New triangles with a longer edge are hidden."),
  breaklines: z
    .strictObject({
      ...linesShape,
      kind: z
        .enum(["standard", "proximity", "non_destructive"])
        .default("standard")
        .describe("proximity snaps to the nearest points; non_destructive lies on the surface."),
      mid_ordinate: z.number().positive().optional().describe("How closely chords follow arcs."),
      max_distance: z.number().min(0).optional().describe("Adds points at most this far apart."),
      weeding_distance: z
        .number()
        .min(0)
        .optional()
        .describe("Drops a point nearer than this to the last, where the line turns less than weeding_angle."),
      weeding_angle: z.number().min(0).optional(),
    })
    .optional(),
  boundaries: z
    .strictObject({
      ...linesShape,
      kind: z.enum(["outer", "hide", "show", "data_clip"]).default("outer"),
      non_destructive: z
        .boolean()
        .default(true)
        .describe("Cuts triangles along it. If not, those that it crosses go whole."),
    })
    .optional(),
  ...rebuildShape,
});
type DataArgs = z.output<typeof dataInput>;

async function pointsOf(
  args: DataArgs,
  site: Site,
  context: Pick<Context, "paths">,
): Promise<{ points: number[]; warnings: string[] }> {
  const cogo =
    args.point_group === undefined
      ? []
      : await pointsNamed(site, { group: args.point_group === "*" ? undefined : args.point_group });
  const filed = args.file === undefined ? undefined : await readPointFile({ ...args, file: args.file }, site, context);
  const test = descriptionTest(args.descriptions, args.exclude_descriptions);
  const described = [...cogo, ...(filed?.points ?? [])].filter(({ description }) => test(description));
  const points = args.vertices?.flat() ?? [];
  for (const { at } of described) if (!Number.isNaN(at[2])) points.push(at[0], at[1], at[2]);
  const bare = described.filter(({ at }) => Number.isNaN(at[2])).length;
  if ((filed || args.point_group !== undefined) && described.length === bare)
    throw new Refusal("invalid_input", "No point with an elevation passes the filters.");
  return {
    points,
    warnings: [
      ...(filed?.warnings ?? []),
      ...(bare > 0 ? [`Left out, having no elevation: ${count(bare, "point")}.`] : []),
    ],
  };
}

async function breaklinesOf(
  { breaklines }: DataArgs,
  site: Site,
  old: Tin,
  points: readonly number[],
): Promise<(readonly Vector[])[]> {
  if (!breaklines) return [];
  const {
    handles = [],
    lines = [],
    kind,
    mid_ordinate = SAG,
    max_distance,
    weeding_distance = 0,
    weeding_angle = 0,
  } = breaklines;
  const { draped, snapped, weeded } = await import("../../geometry/terrain/lines.ts");
  const paths = await Promise.all([...handles, ...lines].map((line) => pathOf(site, line)));
  const straight = paths.map((path) =>
    weeded(straightened(path, mid_ordinate, max_distance || Infinity), weeding_distance, weeding_angle),
  );
  const placed =
    kind === "proximity"
      ? snapped(straight, [...old.compacted().points, ...points])
      : kind === "standard"
        ? straight
        : straight.map((line) => draped(line, old));
  return placed.map((line, at) => withElevations(line, `Breakline ${at + 1}`));
}

async function boundariesOf({ boundaries }: DataArgs, site: Site): Promise<Boundary[]> {
  if (!boundaries) return [];
  const { handles = [], lines = [], kind, non_destructive: trims } = boundaries;
  const loops = await Promise.all([...handles, ...lines].map((line, at) => loopOf(site, line, `Boundary ${at + 1}`)));
  return loops.map((loop) => ({ kind, trims, ring: loop.map(planOf) }));
}

/** Long edges, usually across a hollow in the outline, claim ground that nobody surveyed. */
function longEdgeWarning(tin: Tin, unit: string): string | false {
  const facet = new Facet();
  const edges = Float64Array.from({ length: tin.size }, (_, triangle) => facet.read(tin, triangle).longestEdge);
  const limit = 10 * (Float64Array.from(spread(edges, 2001)).sort()[Math.min(tin.size, 2001) >> 1] as number);
  const area = edges.reduce(
    (sum, edge, triangle) => (edge > limit ? sum + facet.read(tin, triangle).doubled / 2 : sum),
    0,
  );
  const share = (100 * area) / tin.figures.area;
  const longest = edges.reduce((most, edge) => Math.max(most, edge), 0);
  return (
    share >= 1 &&
    `${share.toFixed(1)} % of the area is in triangles with an edge over ${figureText(limit)} ${unit} (the longest is ${figureText(longest)}). If that ground was not surveyed, pass max_edge or an outer boundary.`
  );
}

function buildWarnings({ repeats, conflicts, crossings, lost }: Built, points: readonly number[]): (string | false)[] {
  const told = (list: Built["conflicts"]): string =>
    listSome(list.map(({ at, other }) => `${placeText(at)} (${figureText(at[2])}, not ${figureText(other)})`));
  const clashing = crossings.filter(({ at, other }) => Math.abs(at[2] - other) > 1e-3);
  const heights = points.filter((_, at) => at % 3 === 2);
  const zeros = heights.filter((z) => z === 0).length;
  const apart = heights.every((z) => z === 0 || z > 1) && zeros < heights.length / 2;
  return [
    repeats > 0 && `Used once, though repeated exactly: ${count(repeats, "point")}.`,
    conflicts.length > 0 &&
      `Two elevations are given at ${count(conflicts.length, "place")}. The later one holds: ${told(conflicts)}.`,
    crossings.length > 0 &&
      `Breaklines cross at ${count(crossings.length, "place")}, where a point is added: ${listSome(crossings.map(({ at }) => placeText(at)))}.`,
    clashing.length > 0 &&
      `They disagree in elevation at ${clashing.length} of those. The later line holds: ${told(clashing)}.`,
    lost.length > 0 && `A breakline could not be followed at ${listSome(lost.map(placeText))}.`,
    zeros > 0 &&
      apart &&
      `At elevation 0, far below the rest: ${count(zeros, "point")}. That often means "not measured".`,
  ];
}

const addData = civilWrite({
  name: "surface.add_data",
  description:
    "Adds survey points, breaklines and boundaries to a surface, such as the empty one that surface.create_tin makes. " +
    "Duplicate points, crossing breaklines, long edges and zero elevations are named in the plan.",
  input: dataInput,
  example: { name: "EG", file: "survey.csv", format: "PNEZD", max_edge: 30 },
  async plan(args, site, context) {
    const before = await site.find("surface", selected(args));
    const [old, had] = [await site.tinOf(before), before.lines ?? { breaklines: [], boundaries: [] }];
    const { points, warnings } = await pointsOf(args, site, context);
    const intent: Intents["add_surface_data"] = {
      points,
      breaklines: await breaklinesOf(args, site, old, points),
      boundaries: await boundariesOf(args, site),
      maxEdge: args.max_edge === undefined ? undefined : site.positive(args.max_edge, "max_edge"),
    };
    const given = Object.entries({
      point: points.length / 3,
      breakline: intent.breaklines.length,
      boundary: intent.boundaries.length,
    }).filter(([, many]) => many > 0);
    if (given.length === 0)
      throw new Refusal("invalid_input", "Give vertices, point_group, file, breaklines or boundaries.");
    const made = (await import("../../geometry/terrain/build.ts")).built(old, had, intent);
    const { tin } = made;
    if (tin.size === 0 && tin !== old)
      throw new Refusal("invalid_input", "That would hide the whole surface. Check the boundary and max_edge.");
    const lines = {
      breaklines: [...had.breaklines, ...intent.breaklines],
      boundaries: [...had.boundaries, ...intent.boundaries],
    };
    const ends = [0, (points.length / 6) | 0, points.length / 3 - 1].flatMap((at) =>
      points.length > 0 ? [points.slice(at * 3, at * 3 + 3) as unknown as Vector] : [],
    );
    const fields = proofOf(site, tin, [...ends, ...intent.breaklines.flat(), ...spread(cornersOf(tin), 2)]);
    const unbounded = points.length > 0 && !intent.maxEdge && !lines.boundaries.some(({ kind }) => kind === "outer");
    return {
      summary: `add ${given.map(([what, many]) => count(many, what, `${what.replace(/y$/, "ie")}s`)).join(", ")} to the surface ${before.name}`,
      changes: [
        await changeOf(site, {
          kind: "add_surface_data",
          intent: { ...intent, crosses: made.crossings.length > 0 },
          before,
          after: { ...before, tin, figures: undefined, lines },
          fields,
          affects: await volumesOf(site, before),
        }),
      ],
      warnings: [
        ...warnings,
        ...buildWarnings(made, points),
        unbounded && longEdgeWarning(tin, site.unit),
        ...doubtsOf(before),
      ].filter((text) => text !== false),
    };
  },
});

const volumesOf = async (site: Site, { id }: Surface): Promise<string[]> =>
  (await site.list("surface")).flatMap((other) =>
    other.between?.base === id || other.between?.comparison === id ? other.id : [],
  );

const paste = civilWrite({
  name: "surface.paste",
  description:
    "Pastes surfaces into one, in order: each replaces what it covers. Into an empty surface, that copies the first.",
  input: z.strictObject({ ...selShape, sources: names(), source_document: documentInput, ...rebuildShape }),
  example: { name: "FG", sources: ["EG", "Pad"] },
  async plan(args, site, context) {
    const before = await site.find("surface", selected(args));
    if (args.sources.length === 0 || args.sources.length > 50)
      throw new Refusal("invalid_input", "sources takes 1 to 50 surfaces.");
    const sources = await Promise.all(
      args.sources.map((name) => terrainFrom(site, context, name, args.source_document)),
    );
    if (!args.source_document && sources.some(({ id }) => id === before.id))
      throw new Refusal("invalid_input", `"${before.name}" cannot be pasted into itself.`);
    const holdsTarget = async (id: string): Promise<boolean> => {
      const inner = [(await site.byId("surface")).get(id)?.extra?.pasted_ids ?? []].flat().map(String);
      return inner.includes(before.id) || (await Promise.all(inner.map(holdsTarget))).includes(true);
    };
    for (const { id, name } of args.source_document ? [] : sources) {
      if (await holdsTarget(id))
        throw new Refusal("invalid_input", `"${before.name}" is pasted into "${name}", so that would be a cycle.`);
    }
    const { pasted } = await import("../../geometry/terrain/imprint.ts");
    const tin = sources.reduce((target, source) => pasted(target, source.tin), await site.tinOf(before));
    const fields = proofOf(site, tin, cornersOf((sources.at(-1) as (typeof sources)[number]).tin));
    const intent = { sources: sources.map((source) => (args.source_document ? source.tin : source.id)) };
    return {
      summary: `paste ${sources.map(({ name }) => name).join(", ")} into the surface ${before.name}`,
      changes: [
        await changeOf(site, {
          kind: "paste_surfaces",
          intent,
          before,
          after: { ...before, tin, figures: undefined },
          fields,
          affects: await volumesOf(site, before),
        }),
      ],
      warnings: [
        ...doubtsOf(before, ...sources),
        ...(before.tin?.hidden.length ? [`The hidden triangles of ${before.name} are not kept.`] : []),
      ],
    };
  },
});

export const surfaceWrites = [createTin, createVolume, addData, paste];
