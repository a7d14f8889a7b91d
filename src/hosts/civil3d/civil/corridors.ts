import { z } from "zod";
import { type RegionLayout, regionRows } from "../../../../addins/civil3d/script/civil/corridor-facts.ts";
import type { CorridorEdit, NewTarget } from "../../../../addins/civil3d/script/civil/corridors.ts";
import { figureText } from "../../../civil/define.ts";
import { length, newName, place, rawShape, selShape, station, stretchShape } from "../../../civil/input.ts";
import { stretchOf } from "../../../civil/roads.ts";
import { profileOf } from "../../../civil/sections.ts";
import type { Site } from "../../../civil/site.ts";
import { stampOf } from "../../../core/files/disk.ts";
import type { Value } from "../../../core/model.ts";
import { choose, count, fold } from "../../../core/names.ts";
import type { Step } from "../../../core/operation.ts";
import { Refusal } from "../../../core/refusal.ts";
import { names } from "../../../core/signature.ts";
import { asHandle } from "../../../drafting/lookup.ts";
import type { DraftingPort } from "../../../drafting/port.ts";
import { planOf } from "../../../geometry/terrain/tin.ts";
import {
  baselineOf,
  baselineShape,
  type Corridor,
  corridorNamed,
  rawOn,
  regionOf,
  regionShape,
} from "./corridor-reads.ts";
import { type LivePlanning, liveWrite, nativeChange, nativeFacts } from "./declare.ts";
import { surfaceStyle } from "./styles.ts";

const invalid = (message: string): Refusal => new Refusal("invalid_input", message);
const rebuildShape = { rebuild: z.boolean().default(true) };
const frequencyShape = {
  frequency: length.optional().describe("The spacing of its stations. Left out: the drawing's."),
};

/** Expectations are worked out from the corridor as it is, so a plan may change it once. */
async function editable(
  site: Site,
  { live, earlier }: LivePlanning,
  args: z.output<z.ZodObject<typeof selShape>>,
): Promise<Corridor> {
  const corridor = await corridorNamed(site, live, args);
  if (earlier.some(({ id }) => id === corridor.object.id))
    throw invalid("An earlier step changes this corridor. Make a plan for each change.");
  return corridor;
}

function edit(
  { object }: Corridor,
  summary: string,
  native: CorridorEdit,
  expected: Record<string, Value>,
  before: Record<string, Value> = {},
): Step {
  const facts = {
    before: nativeFacts(before),
    expected: nativeFacts({ ...expected, ...(native.rebuild && { out_of_date: false }) }),
    object,
  };
  return { summary: `${summary} ${object.name}`, changes: [nativeChange("edit_corridor", object.id, native, facts)] };
}

const regionsOf = (baseline: number, regions: readonly RegionLayout[]): Record<string, Value> => ({
  [`regions.${baseline}`]: regionRows(regions),
});

async function newAssembly(
  site: Site,
  id: string,
  native: Parameters<typeof nativeChange<"create_assembly">>[2],
): Promise<Step> {
  const { name, type } = native;
  await site.claim("assembly", name);
  const expected = { name, ...(type && { assembly_type: type }) };
  return {
    summary: `${native.source ? "import" : "create"} the assembly ${name}`,
    changes: [
      nativeChange("create_assembly", id, native, {
        creates: true,
        expected,
        object: { category: "assembly", id, name },
      }),
    ],
  };
}

const createAssembly = liveWrite({
  name: "corridor.assembly_create",
  description: "A new assembly, with no subassemblies.",
  input: z.strictObject({
    new_name: newName,
    insert: place,
    assembly_type: z
      .enum([
        "UndividedCrownedRoad",
        "UndividedPlanarRoad",
        "DividedCrownedRoad",
        "DividedPlanarRoad",
        "Railway",
        "Other",
      ])
      .default("Other"),
  }),
  example: { new_name: "Two lanes", insert: [0, -100] },
  plan: (args, site, { newId }) =>
    newAssembly(site, newId, { name: args.new_name, insert: planOf(args.insert), type: args.assembly_type }),
});

export async function drawingFile({ live, paths }: LivePlanning, given: string): Promise<string> {
  live.requireLocal();
  const file = paths.input(given);
  if (!(await stampOf(file))) throw new Refusal("not_found", `There is no file ${file}.`);
  return file;
}

const importAssembly = liveWrite({
  name: "corridor.assembly_import",
  description: "Copies an assembly, with its subassemblies, from another DWG.",
  input: z.strictObject({ source_dwg: z.string(), source_assembly: z.string(), new_name: newName, insert: place }),
  example: { source_dwg: "standards.dwg", source_assembly: "Two lanes", new_name: "Two lanes", insert: [0, -100] },
  async plan(args, site, context) {
    const source = { file: await drawingFile(context, args.source_dwg), assembly: args.source_assembly };
    return newAssembly(site, context.newId, { name: args.new_name, insert: planOf(args.insert), source });
  },
});

const spacing = (site: Site, frequency: number | string | undefined): number | undefined =>
  frequency === undefined ? undefined : site.positive(frequency, "frequency");
const spaced = (place: string, frequency: number | undefined): Record<string, Value> =>
  frequency ? { [`frequencies.${place}`]: Array(4).fill(frequency) } : {};

const create = liveWrite({
  name: "corridor.create",
  description: "A corridor of one region along an alignment and a profile.",
  input: z.strictObject({
    new_name: newName,
    alignment: z.string(),
    profile: z.string(),
    assembly: z.string(),
    ...stretchShape,
    ...frequencyShape,
    ...rebuildShape,
  }),
  example: { new_name: "Road corridor", alignment: "Road", profile: "Design", assembly: "Two lanes", frequency: 10 },
  async plan({ new_name: name, rebuild, ...args }, site, { newId: id }) {
    await site.claim("corridor", name);
    const [[profile, alignment], assembly] = [
      await profileOf(site, args.profile, args.alignment),
      await site.find("assembly", args.assembly),
    ];
    const [[from, to], frequency] = [stretchOf(alignment, args), spacing(site, args.frequency)];
    const [first, last] = [profile.pvis[0]?.station ?? to, profile.pvis.at(-1)?.station ?? from];
    const [start, end] = [
      args.start_station === undefined ? Math.max(from, first) : from,
      args.end_station === undefined ? Math.min(to, last) : to,
    ];
    if (start < first - 1e-6 || end > last + 1e-6 || start >= end)
      throw invalid(
        `The profile "${profile.name}" covers only the raw stations ${figureText(first)} to ${figureText(last)}.`,
      );
    const region = { name: "Region 1", start, end };
    const native = {
      create: { name, baseline: alignment.name, alignment: alignment.id, profile: profile.id },
      add: { ...region, baseline: 0, assembly: assembly.id, frequency },
      rebuild,
    };
    const expected = {
      name,
      ...nativeFacts({
        ...regionsOf(0, [{ ...region, assembly: assembly.name }]),
        ...spaced("0.0", frequency),
        ...(rebuild && { out_of_date: false }),
      }),
    };
    return {
      summary: `create the corridor ${name} along ${alignment.name}`,
      changes: [
        nativeChange("edit_corridor", id, native, {
          creates: true,
          expected,
          object: { category: "corridor", id, name },
        }),
      ],
    };
  },
});

const addRegion = liveWrite({
  name: "corridor.add_region",
  description: "Adds a region to a corridor's baseline. Refuses one that overlaps another.",
  input: z.strictObject({
    ...baselineShape,
    assembly: z.string(),
    start_station: station,
    end_station: station,
    ...rawShape,
    ...frequencyShape,
    ...rebuildShape,
  }),
  example: { name: "Road corridor", assembly: "Two lanes", start_station: 50, end_station: 90 },
  async plan({ rebuild, baseline_index: baseline, ...args }, site, context) {
    const corridor = await editable(site, context, args);
    const [{ alignment, regions }, assembly] = [
      await baselineOf(site, corridor, baseline),
      await site.find("assembly", args.assembly),
    ];
    const [start, end] = [args.start_station, args.end_station].map((one) => rawOn(alignment, one, args.raw)) as [
      number,
      number,
    ];
    const clash = regions.find((other) => other.start < end - 1e-6 && start < other.end - 1e-6);
    if (start >= end || clash)
      throw invalid(
        clash ? `It would overlap the region "${clash.name}".` : "start_station must come before end_station.",
      );
    const name = Array.from({ length: regions.length + 1 }, (_, more) => `Region ${regions.length + more + 1}`).find(
      (one) => !regions.some((other) => other.name === one),
    ) as string;
    const [region, frequency] = [{ name, start, end, assembly: assembly.name }, spacing(site, args.frequency)];
    const all = [...regions, region].sort((a, b) => a.start - b.start);
    const expected = { ...regionsOf(baseline, all), ...spaced(`${baseline}.${all.indexOf(region)}`, frequency) };
    return edit(
      corridor,
      "add a region to",
      { add: { ...region, baseline, assembly: assembly.id, frequency }, rebuild },
      expected,
      regionsOf(baseline, regions),
    );
  },
});

const rebuild = liveWrite({
  name: "corridor.rebuild",
  description: "Rebuilds a corridor.",
  input: z.strictObject(selShape),
  example: { name: "Road corridor" },
  plan: async (args, site, { live }) => edit(await corridorNamed(site, live, args), "rebuild", { rebuild: true }, {}),
});

/** The DXF types that each type of target takes. */
const TAKES: Readonly<Record<string, RegExp>> = {
  Surface: /SURFACE$/,
  Alignment: /ALIGNMENT$/,
  Profile: /^AECC_PROFILE$/,
  Offset: /ALIGNMENT$|FEATURE_LINE$|POLYLINE$|FIGURE$/,
  Elevation: /^AECC_PROFILE$|FEATURE_LINE$|^POLYLINE$|FIGURE$/,
};

const targetInput = z.strictObject({
  target_index: z.int().min(0),
  handles: z.array(z.string()).describe("None clears it."),
  target_to_option: z
    .enum(["Nearest", "Farthest", "Flattest", "Steepest"])
    .optional()
    .describe("With two handles or more."),
  use_same_side_target: z.boolean().optional(),
});

type Slot = Corridor["baselines"][number]["regions"][number]["targets"][number];

async function targetOf(
  given: z.output<typeof targetInput>,
  slot: Slot | undefined,
  corridor: Corridor,
  drafting: DraftingPort,
): Promise<NewTarget> {
  const [{ target_index: index, target_to_option: option, use_same_side_target: sameSide }, handles] = [
    given,
    [...new Set(given.handles.map(asHandle))],
  ];
  if (!slot) throw new Refusal("not_found", `The region has no target ${index}. corridor.get_targets lists them.`);
  for (const [row, entity] of (await drafting.entities(handles)).entries()) {
    if (!entity) throw new Refusal("not_found", `Nothing in the drawing has the handle ${handles[row]}.`);
    if (TAKES[slot.type]?.test(entity.type) === false)
      throw invalid(`Target ${index} is of type ${slot.type}, and ${entity.handle} is a ${entity.type}.`);
  }
  if (corridor.surfaces.some(({ id }) => id && handles.includes(id)))
    throw invalid("A corridor cannot target its own surface.");
  if (option && handles.length < 2) throw invalid("target_to_option needs two handles or more.");
  if (slot.type === "Offset" && (option === "Flattest" || option === "Steepest"))
    throw invalid(`An offset target cannot be ${option}.`);
  if (sameSide !== undefined && slot.use_same_side_target === null)
    throw new Refusal("unsupported", "use_same_side_target is for offset targets, from Civil 3D 2025.");
  return { index, handles, option, sameSide };
}

const setTargets = liveWrite({
  name: "corridor.set_targets",
  description: "Assigns or clears the targets of a corridor's region.",
  input: z.strictObject({ ...regionShape, targets: z.array(targetInput).min(1), ...rebuildShape }),
  example: { name: "Road corridor", targets: [{ target_index: 0, handles: ["2A4"] }] },
  async plan(args, site, context) {
    const corridor = await editable(site, context, args);
    const { region, place: at } = await regionOf(site, corridor, args);
    const [set, before, expected] = [[] as NewTarget[], {} as Record<string, Value>, {} as Record<string, Value>];
    for (const given of args.targets) {
      const [slot, key] = [region.targets[given.target_index], `${at.baseline}.${at.region}.${given.target_index}`];
      const target = await targetOf(given, slot, corridor, context.model.ports.drafting as DraftingPort);
      set.push(target);
      before[`targets.${key}`] = slot?.handles.toSorted() ?? [];
      Object.assign(expected, {
        [`targets.${key}`]: target.handles.toSorted(),
        ...(target.option && { [`option.${key}`]: target.option }),
        ...(target.sameSide !== undefined && { [`same_side.${key}`]: target.sameSide }),
      });
    }
    const step = edit(
      corridor,
      `set ${count(set.length, "target")} of`,
      { targets: { ...at, set }, rebuild: args.rebuild },
      expected,
      before,
    );
    return {
      ...step,
      warnings: ["Civil 3D's UNDO does not take back targets. The plan's before shows the handles to set again."],
    };
  },
});

function requirePlain({
  name,
  offset_baselines,
  overridden_stations,
}: Corridor["baselines"][number]["regions"][number]): void {
  if (offset_baselines + overridden_stations === 0) return;
  throw new Refusal(
    "unsupported",
    `The region "${name}" has ${offset_baselines > 0 ? "offset baselines" : "overridden stations"}, which that could lose.`,
  );
}

const split = liveWrite({
  name: "corridor.split_region",
  description: "Splits a corridor's region in two. Refuses one with offset baselines or overridden stations.",
  input: z.strictObject({
    ...regionShape,
    split_station: station,
    ...rawShape,
    new_region_name: newName,
    ...rebuildShape,
  }),
  example: { name: "Road corridor", split_station: 40, new_region_name: "Bridge" },
  async plan({ new_region_name: name, ...args }, site, context) {
    const corridor = await editable(site, context, args);
    const { alignment, regions, region, place: at } = await regionOf(site, corridor, args);
    const cut = rawOn(alignment, args.split_station, args.raw);
    requirePlain(region);
    if (cut < region.start + 0.01 || cut > region.end - 0.01)
      throw invalid(`split_station is not inside the region "${region.name}".`);
    if (regions.some((other) => fold(other.name) === fold(name)))
      throw new Refusal("already_exists", `A region is already called "${name}".`);
    const all = regions.toSpliced(at.region, 1, { ...region, end: cut }, { ...region, name, start: cut });
    const inherited = region.targets.map(({ index, handles }) => [
      `targets.${at.baseline}.${at.region + 1}.${index}`,
      handles.toSorted(),
    ]);
    const expected = { ...regionsOf(at.baseline, all), ...Object.fromEntries(inherited) };
    return edit(
      corridor,
      `split the region ${region.name} of`,
      { split: { ...at, station: cut, name }, rebuild: args.rebuild },
      expected,
      regionsOf(at.baseline, regions),
    );
  },
});

const merge = liveWrite({
  name: "corridor.merge_regions",
  description:
    "Merges neighbouring regions of a corridor. Refuses unless their assemblies, frequencies and targets are equal.",
  input: z.strictObject({ ...regionShape, last_region_index: z.int().min(1), ...rebuildShape }),
  example: { name: "Road corridor", last_region_index: 1 },
  async plan({ last_region_index: last, ...args }, site, context) {
    const corridor = await editable(site, context, args);
    const { regions, region, place: at } = await regionOf(site, corridor, args);
    if (last <= at.region || last >= regions.length)
      throw invalid(`last_region_index must be after region_index, and below ${regions.length}.`);
    const merged = regions.slice(at.region, last + 1);
    const definition = ({ assembly, frequencies, targets }: typeof region): string =>
      JSON.stringify([assembly, frequencies, targets]);
    for (const [place, other] of merged.entries()) {
      requirePlain(other);
      if (Math.abs(other.start - (merged[place - 1]?.end ?? other.start)) > 1e-6)
        throw invalid(`There is a gap before the region "${other.name}".`);
      if (definition(other) !== definition(region))
        throw invalid(`"${other.name}" differs from "${region.name}" in its assembly, frequencies or targets.`);
    }
    const all = regions.toSpliced(at.region, merged.length, { ...region, end: merged.at(-1)?.end ?? region.end });
    return edit(
      corridor,
      `merge ${count(merged.length, "region")} of`,
      { merge: { ...at, last }, rebuild: args.rebuild },
      regionsOf(at.baseline, all),
      regionsOf(at.baseline, regions),
    );
  },
});

const createSurface = liveWrite({
  name: "corridor.create_surface",
  description: "A corridor surface from link codes (such as Top or Datum) and feature line codes.",
  input: z.strictObject({
    ...selShape,
    surface_name: newName,
    link_codes: names().optional(),
    feature_line_codes: names().optional(),
    style: z.string().optional(),
    breaklines: z.boolean().default(true).describe("Whether links are breaklines."),
  }),
  example: { name: "Road corridor", surface_name: "Road top", link_codes: ["Top"] },
  async plan({ surface_name: name, breaklines, ...args }, site, context) {
    const corridor = await editable(site, context, args);
    await site.claim("surface", name);
    const known = (codes: readonly string[] = [], what: string, among: readonly string[]): string[] =>
      [...new Set(codes.map((code) => choose(code, { what, among, namesOf: (one) => [one] })))].sort();
    const [links, lines] = [
      known(args.link_codes, "link code", corridor.link_codes),
      known(args.feature_line_codes, "point code", corridor.point_codes),
    ];
    if (links.length + lines.length === 0)
      throw new Refusal("invalid_input", "Give link_codes or feature_line_codes.", { candidates: corridor.link_codes });
    const style = args.style === undefined ? undefined : (await surfaceStyle(context, args.style)).name;
    return edit(
      corridor,
      `create the surface ${name} of`,
      { surface: { name, style, links, lines, breaklines }, rebuild: true },
      { [`surface.${name}`]: [links, lines] },
    );
  },
});

export const corridorWrites = [
  createAssembly,
  importAssembly,
  create,
  addRegion,
  rebuild,
  setTargets,
  split,
  merge,
  createSurface,
];
