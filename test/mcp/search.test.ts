// Search in users' words, and what the docs tool costs. The phrases and their answers are model-labelled.
import { encode } from "gpt-tokenizer";
import { expect, test } from "vitest";
import { OPERATIONS } from "../../src/product/operations.ts";
import { newSite } from "../civil/support.ts";
import { copyOf, scratch } from "../support/folders.ts";
import { open, start } from "../support/server.ts";

const NOTHING = null;

const BUILDING = {
  "escape route": "spatial.travel",
  "longest walk to an exit": "spatial.travel",
  "egress distance": "spatial.travel",
  "closest pump": "spatial.nearest",
  "distance between two elements": "spatial.nearest",
  "building footprint": "spatial.footprint",
  "how tall is the building": "spatial.footprint",
  "radiators connected to the boiler": "network.trace",
  "open pipe ends": "network.trace",
  "adjacent rooms": "elements.query",
  "window to floor ratio": "elements.query",
  "skirting length": "elements.query",
  "which rooms have no window": "elements.query",
  "doors without a number": "elements.query",
  "rooms smaller than 10 m2": "elements.query",
  "how many windows per floor": "elements.query",
  "delete all furniture": "elements.delete",
  "rename level": "elements.set_properties",
  "count the doors": "elements.query",
  "total wall area": "elements.query",
  "bill of quantities": "quantities.take_off",
  "concrete volume by material": "quantities.take_off",
  "export doors to excel": "schedule.export",
  "import an edited spreadsheet": "schedule.import",
  "set proprty": "elements.set_properties",
  "change a parameter": "elements.set_properties",
  "rename a room": "elements.set_properties",
  "assign uniclass codes": "elements.classify",
  "remove walls": "elements.delete",
  "move a column": "elements.move",
  "duplicate a wall": "elements.copy",
  "flip a door": "elements.mirror",
  "turn elements": "elements.rotate",
  "add a storey": "levels.create",
  "list the floors": "levels.list",
  "draw a wall": "walls.create",
  "insert a window": "windows.create",
  "gabled roof": "roofs.create",
  "structural grid": "grids.create",
  "collision detection": "check.clash",
  "do ducts hit beams": "check.clash",
  "validate against IDS": "check.ids",
  "compare revisions": "check.diff",
  "what changed": "check.diff",
  "model quality audit": "check.health",
  "find duplicates": "check.health",
  "BCF report": "check.report",
  "floor plan image": "document.view",
  "interactive 3D viewer": "viewer.export",
  "undo my last change": "document.undo",
  "recover an earlier version": "files.restore",
  "check every model in a folder": "batch.read",
  "raw IFC entity": "ifc.entity",
  "unused types": "types.list",
  "energy simulation": NOTHING,
  "send an email": NOTHING,
  "structural analysis": NOTHING,
  "acoustic reverberation": NOTHING,
  "construction gantt chart": NOTHING,
  "cut and fill earthworks": NOTHING,
  "corridor assembly targets": NOTHING,
  "sun study": NOTHING,
};

const SITE = {
  "cut and fill": "surface.volumes_report",
  "stockpile volume": "surface.volumes_report",
  "ground level at a point": "surface.sample_elevation",
  "contour lines": "surface.contours",
  "slope analysis": "surface.bands",
  "as-built check": "surface.compare_design",
  "add breaklines": "surface.add_data",
  "grade a building pad": "grading.create_geometric",
  "detention pond": "grading.create_geometric",
  "chainage and offset": "alignment.station_offset",
  "setting out coordinates": "alignment.station_offset",
  "alignment from PIs": "alignment.create_by_pis",
  "parallel alignment": "alignment.create_offset",
  "long section": "profile.long_section",
  "vertical curve K values": "profile.check_k",
  "mass haul": "sections.quantities",
  "cross section": "sections.get_section",
  "pipe cover": "pipes.validate",
  "add manholes": "pipes.add_structures",
  "change an invert": "elements.set_properties",
  "import survey points": "points.import",
  "drape points": "points.elevations_from_surface",
  "contours to DXF": "exchange.export_dxf",
  "export landxml": "exchange.export_landxml",
  "escape route": NOTHING,
  "merge models": NOTHING,
  "traffic simulation": NOTHING,
  "add a door": NOTHING,
};

const DRAWING = {
  "list layers": "layers.list",
  "freeze a layer": "layers.set",
  "draw a circle": "entities.draw",
  "delete entities": "entities.erase",
  "explode blocks": "entities.explode",
  "title block attributes": "blocks.set_attributes",
  "purge unused layers": "cleanup.purge",
  "CAD standards": "cleanup.standards_check",
  "external references": "cleanup.xrefs",
  "radius dimension": "dimensions.radial",
  "escape route": NOTHING,
  "plot style wizard": NOTHING,
  "merge corridor regions": NOTHING,
  "clash detection": NOTHING,
  "fire rating": NOTHING,
  "translate to French": NOTHING,
};

const OPEN = {
  building: () => open(copyOf("samples/house.ifc")),
  site: () => newSite(),
  async drawing() {
    const drawing = await open(`${scratch()}/plan.dxf`);
    await drawing.change(["document.create", {}]);
    return drawing;
  },
};

test.for(Object.entries({ building: BUILDING, site: SITE, drawing: DRAWING }))(
  "on a %s, search puts what is meant among its first three, or says that nothing fits",
  async ([kind, phrases]) => {
    const session = await OPEN[kind]();
    const misses = {};
    for (const [search, wanted] of Object.entries(phrases)) {
      const { operations, note } = await session.call("docs", { search });
      const names = operations.slice(0, 3).map(({ name }) => name);
      if (wanted ? !names.includes(wanted) : !note?.startsWith("No operation fits")) misses[search] = names;
    }
    expect(misses).toEqual({});
  },
);

test("the word that is said wins over its synonyms, and the only open document keeps other programs' commands out", async () => {
  const session = await OPEN.building();
  await session.call("summary");
  const answer = await session.on(undefined).call("docs", { search: "create wall" });
  expect(answer.operations[0].name).toBe("walls.create");
  expect(Object.keys(answer)).not.toContain("archicad.commands");
});

const tokens = (answer) => encode(JSON.stringify(answer)).length;

test("the docs for scripts take under 2,000 tokens, and show only what suits the document", async () => {
  for (const opening of [...Object.values(OPEN), start])
    expect(tokens(await (await opening()).call("docs", { name: "script" }))).toBeLessThan(2000);
  const { declarations } = await (await OPEN.building()).call("docs", { name: "script" });
  expect(declarations).toContain("set_properties({");
  expect(declarations).not.toContain("corridor");
});

test("nine operations in ten are described in 350 tokens", async () => {
  const session = await start({ args: ["--profile", "full"], env: { PLUMBLINE_ALLOW_CODE_EXEC: "1" } });
  const sizes = [];
  for (const name of new Set(OPERATIONS.map((one) => one.name)))
    sizes.push(tokens(await session.call("docs", { name })));
  expect(sizes.sort((a, b) => a - b)[Math.floor(sizes.length * 0.9)]).toBeLessThan(350);
});
