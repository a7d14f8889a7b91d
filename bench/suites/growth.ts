// Each job on a document of a usual size and on one ten times as large. A write is planned, applied and read back.
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Answer } from "../../src/core/model.ts";
import { OPERATIONS } from "../../src/product.ts";
import { duration, type Suite, scaled, timed, WORK, withServer } from "../harness.ts";

type Job = readonly [operation: string, args?: Answer];
/** Makes the document, and gives the jobs in the order in which they build on each other. */
type Course = (document: string, scale: number) => Job[];

const MOST_GROWTH = 20;
/** Below this, a time is mostly noise. */
const FLOOR_MS = 50;
const many = <T>(length: number, make: (at: number) => T): T[] => Array.from({ length }, (_, at) => make(at));

const building: Course = (document, scale) => {
  copyFileSync(scaled(8 * scale), document);
  const [walls, doors] = [{ filter: { category: "Wall" } }, { filter: { category: "Door" } }];
  const sheet = `${document}.xlsx`;
  return [
    ["document.summary"],
    ["elements.query", { category: "Room", group_by: ["level"], sum: ["area"] }],
    ["elements.query", { category: "Door", fields: ["from_room", "to_room", "host.type"] }],
    ["elements.fields"],
    ["types.list"],
    ["ifc.spatial_tree"],
    ["ifc.problems"],
    ["quantities.take_off", { by: ["material"] }],
    ["document.view"],
    ["check.ids", { file: resolve("samples/delivery.ids") }],
    ["check.health"],
    ["check.diff", { base: scaled(8 * scale) }],
    ["viewer.export", { path: `${document}.html` }],
    ["schedule.export", { path: sheet, category: "Door", fields: ["number", "width", "FireRating"] }],
    ["schedule.import", { path: sheet }],
    ["elements.set_properties", { ...walls, values: { FireRating: "EI30" } }],
    ["elements.classify", { ...doors, system: "Uniclass 2015", code: "Pr_30_59_24" }],
    ["elements.move", { filter: { category: "Furniture" }, by: [0.1, 0] }],
    ["elements.copy", { filter: { category: "Furniture" }, by: [0, 0.1] }],
    ["elements.delete", doors],
    ["document.undo"],
  ];
};

/** A corridor of ground 500 m wide and 500 m long for each unit of scale, with a road and a sewer along it. */
const site: Course = (document, scale) => {
  const length = 500 * scale;
  const survey = (name: string, phase: number): Answer => {
    const lines = many(20_000 * scale, (at) => {
      const [x, y] = [((at * 0.7548776662 + phase) % 1) * length, ((at * 0.569840291) % 1) * 500];
      return `${at + 1},${y.toFixed(3)},${x.toFixed(3)},${(100 + 3 * Math.sin(x / 40 + phase) * Math.cos(y / 55)).toFixed(3)},GND`;
    });
    writeFileSync(`${document}.${name}.csv`, lines.join("\n"));
    return { file: `${document}.${name}.csv`, format: "PNEZD" };
  };
  const [ground, design] = [survey("EG", 0), survey("FG", 0.3)];
  const [pis, holes] = [5 * scale, 50 * scale];
  const [road, across] = [{ alignment: "Road" }, { left_width: 20, right_width: 20, interval: 5 }];
  const pad = [60, 60, 160, 60, 160, 120, 60, 120];
  return [
    ["document.create"],
    ["surface.create_tin", { new_name: "EG" }],
    ["surface.add_data", { name: "EG", ...ground }],
    ["surface.create_tin", { new_name: "FG" }],
    ["surface.add_data", { name: "FG", ...design }],
    ["surface.volumes_report", { base: "EG", comparison: "FG" }],
    ["surface.compare_design", { design: "FG", built: "EG", tolerance: 0.05 }],
    ["surface.bands", { name: "EG", by: "slope" }],
    ["surface.contours", { name: "EG", interval: 0.25 }],
    ["document.view", { kind: "cut_fill", surfaces: ["EG", "FG"] }],
    [
      "grading.create_geometric",
      {
        name: "Pad",
        surface: "EG",
        source: many(4, (at) => [...pad.slice(2 * at, 2 * at + 2), 101]),
        outer: [{ type: "grade_to_surface", cut_slope: 2, fill_slope: 2 }],
      },
    ],
    ["surface.paste", { name: "FG", sources: ["Pad"] }],
    [
      "alignment.create_by_pis",
      {
        new_name: "Road",
        pis: many(pis, (at) => [50 + at * 100, 250 + (at % 2) * 20]),
        radii: many(pis - 2, () => 80),
      },
    ],
    ["alignment.create_offset", { name: "Road", offset: 3.5, new_name: "Edge" }],
    ["profile.create_from_surface", { ...road, surface: "EG", new_name: "Ground" }],
    ["profile.long_section", { ...road, ground: "EG", design: "FG", interval: 1 }],
    ["sections.create_sample_lines", { ...road, group: "Sections", ...across }],
    ["sections.quantities", { ...road, base: "EG", comparison: "FG", ...across }],
    ["pipes.create_network", { new_name: "Storm", surface: "EG" }],
    [
      "pipes.add_structures",
      {
        network: "Storm",
        structures: many(holes, (at) => ({ name: `M${at}`, position: [20 + at * 4, 300], size: "1 m" })),
      },
    ],
    [
      "pipes.add_pipes",
      {
        network: "Storm",
        pipes: many(holes - 1, (at) => ({
          from: `M${at}`,
          to: `M${at + 1}`,
          size: "300 mm",
          start_invert: 95 - at * 0.02,
          slope_pct: 0.5,
        })),
      },
    ],
    ["pipes.validate", { network: "Storm", min_cover: 1 }],
    ["exchange.export_dxf", { output: `${document}.dxf`, surfaces: ["EG"], interval: 0.5 }],
    ["exchange.export_revit", { output: `${document}.zip`, surface: "EG" }],
    ["points.import", { ...ground, group: "Topo" }],
    ["points.export_editable_csv", { output: `${document}.csv` }],
    ["points.apply_csv", { file: `${document}.csv` }],
    ["points.erase", { numbers: `1-${10_000 * scale}` }],
  ];
};

const drawing: Course = (document, scale) => {
  const records = many(20_000 * scale, (at) => {
    const [x, y] = [(at % 200) * 10, Math.floor(at / 200) * 10];
    const own = [
      ["LINE", 11, x + 5, 21, y + 5],
      ["CIRCLE", 40, 2],
      ["ARC", 40, 3, 50, 0, 51, 120],
      ["TEXT", 40, 1, 1, `No. ${at}`],
    ][at % 4] as unknown[];
    return [0, own[0], 8, `Layer${at % (21 * scale)}`, 10, x, 20, y, ...own.slice(1)].join("\n");
  });
  writeFileSync(document, `0\nSECTION\n2\nENTITIES\n${records.join("\n")}\n0\nENDSEC\n0\nEOF\n`);
  const circles = { filter: { category: "CIRCLE" } };
  return [
    ["document.summary"],
    ["elements.query", { group_by: ["layer"], sum: ["length"] }],
    ["entities.query", { window: [0, 0, 500, 500] }],
    ["layers.list"],
    ["cleanup.drawing_report"],
    ["document.view"],
    ["layers.create", { new_name: "Trees" }],
    ["entities.set_properties", { ...circles, layer: "Trees" }],
    ["entities.transform", { ...circles, operation: "copy", displacement: [1, 1] }],
    ["layers.set", { name: "Trees", new_name: "Planting" }],
    ["entities.erase", { filter: { where: [{ field: "layer", op: "starts_with", value: "Layer1" }] } }],
    ["cleanup.purge"],
  ];
};

function run(name: string, course: Course, scale: number): Promise<{ operation: string; ms: number }[]> {
  mkdirSync(join(WORK, `growth-${scale}`), { recursive: true });
  const document = join(WORK, `growth-${scale}`, name);
  return withServer(async ({ call }) => {
    const times = [];
    for (const [operation, args = {}] of course(document, scale)) {
      const { ms } = await timed(1, async () => {
        if (OPERATIONS.find((one) => one.name === operation)?.effect === "read")
          return call("read", { document, operation, args });
        const { token, summary } = await call("plan", { document, steps: [{ operation, args }] });
        return call("apply", { token, summary });
      });
      times.push({ operation, ms });
    }
    return times;
  });
}

export const suite: Suite = async function* () {
  for (const [name, course] of Object.entries({ "site.xml": site, "drawing.dxf": drawing, "office.ifc": building })) {
    const [usual, large] = [await run(name, course, 1), await run(name, course, 10)];
    for (const [at, { operation, ms }] of large.entries()) {
      const before = usual[at]?.ms ?? 0;
      yield {
        work: `${name}: ${operation}`,
        measured: `${duration(before)}, then ${duration(ms)}: ${(ms / before).toFixed(1)}×`,
        target: `at most ${MOST_GROWTH}×`,
        met: ms <= MOST_GROWTH * Math.max(before, FLOOR_MS),
      };
    }
  }
};
