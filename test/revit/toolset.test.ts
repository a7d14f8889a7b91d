import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { needShared, shared } from "../support/outside.ts";
import { start } from "../support/server.ts";
import * as E from "./stand-in/elements.ts";
import { house, named } from "./stand-in/projects.ts";
import { elementOf, near, withRevit } from "./support.ts";

const args = ["--toolset", "revit"];
const FULL = { REVIT_MCP_PROFILE: "full", REVIT_MCP_ALLOW_CODE_EXEC: "1" };
const toolsWith = async (env) => (await (await start({ args, env })).client.listTools()).tools;

test("the profiles have 12, 26, 29 and 30 tools", async () => {
  const profiles = [{ REVIT_MCP_PROFILE: "read" }, {}, { REVIT_MCP_PROFILE: "full" }, FULL];
  expect((await Promise.all(profiles.map(toolsWith))).map(({ length }) => length)).toEqual([12, 26, 29, 30]);
});

test("the tools have the names, profiles and parameters of the server that they stand in for", async (context) => {
  needShared(context);
  const table = readFileSync(shared("scope/revit.md"), "utf8").split("## B.")[0];
  const rows = [...table.matchAll(/^\| `(\w+)`[^|]*\| (\w+)[^|]*\|([^|]*)\|/gm)];
  const [read, all] = await Promise.all([toolsWith({ REVIT_MCP_PROFILE: "read" }), toolsWith(FULL)]);
  const namesOf = (tools) => tools.map(({ name }) => name).sort();
  expect(namesOf(all)).toEqual(rows.map(([, name]) => name).sort());
  expect(namesOf(read)).toEqual(rows.flatMap(([, name, profile]) => (profile === "read" ? name : [])).sort());
  for (const [, name, , parameters] of rows) {
    const due = [...parameters.matchAll(/`(\w+)`/g)].map(([, one]) => one);
    expect(Object.keys(all.find((tool) => tool.name === name).inputSchema.properties), name).toEqual(
      expect.arrayContaining(due),
    );
  }
});

test("the reading tools answer in feet", async () => {
  const { server, revit, document } = await withRevit({ args });
  revit.selection = [document.all(E.Wall)[0].key];
  expect(await server.call("get_revit_status")).toMatchObject({ revit_available: true, document_title: "Project1" });
  expect(await server.call("get_revit_security_status")).toMatchObject({
    server: { profile: "standard" },
    revit: [{ code_execution: false }],
  });
  expect(await server.call("get_revit_model_info")).toMatchObject({
    levels: [{ elevation: 0 }, { elevation: 9.84252 }],
    categories: { Door: 4 },
  });
  expect(await server.call("list_levels")).toMatchObject({
    levels: [{ elevation: 0 }, { name: "Level 2", elevation: 9.84252 }],
    units: { elevation: "ft" },
  });
  expect((await server.call("list_revit_views")).views_by_type).toEqual({
    ThreeD: ["{3D}"],
    FloorPlan: ["Level 1", "Level 2"],
  });
  expect((await server.raw("get_revit_view", { view_name: "Level 1" })).content[1].type).toBe("image");
  expect(await server.call("get_current_view_info")).toMatchObject({ name: "Level 1", scale: 100 });
  const shown = await server.call("get_current_view_elements", {
    limit: 1,
    include_levels: true,
    include_location: true,
  });
  expect(shown).toMatchObject({
    total: 10,
    elements: [{ category: "Wall", level: "Level 1", x: expect.closeTo(13.1234, 3) }],
    units: { x: "ft" },
  });
  expect((await server.call("get_selected_elements", { parameters: ["Length", "area"] })).elements).toMatchObject([
    { Length: 26.246719, area: expect.closeTo(237.32, 1) },
  ]);
  expect((await server.call("list_families", { contains: "flush", limit: 1 })).families).toMatchObject([
    { family_name: "Single-Flush", type_name: "0915 x 2134mm" },
  ]);
  expect((await server.call("list_family_categories")).categories).toMatchObject({ Door: 2, Furniture: 1 });
  expect((await server.call("list_category_parameters", { category_name: "Walls" })).parameters).toContainEqual(
    expect.objectContaining({ name: "Area", unit: "ft²" }),
  );
  expect(await server.call("list_revit_installations")).toEqual({ installations: [] });
});

test("ordinary edits apply in one call, in feet, unless dry_run is set", async () => {
  const { server, document } = await withRevit({ args });
  const made = async (tool, given) => elementOf(document, (await server.call(tool, given)).created.$1);
  const line = { start: { x: 40, y: 0 }, end: { x: 60, y: 0 }, level_name: "Level 1" };
  expect(
    await server.call("create_line_based_element", { ...line, element_type: "wall", dry_run: true }),
  ).toMatchObject({ dry_run: true });
  expect(document.undoList).toEqual([]);
  const wall = await made("create_line_based_element", { ...line, element_type: "wall" });
  expect([wall.stored.points.flat(), wall.value("WALL_USER_HEIGHT_PARAM")]).toEqual([
    near([40, 0, 0, 60, 0, 0], 9),
    expect.closeTo(10, 9),
  ]);
  expect(
    (await made("create_line_based_element", { ...line, element_type: "pipe", diameter: 0.5 })).value(
      "RBS_PIPE_DIAMETER_PARAM",
    ),
  ).toBeCloseTo(0.5, 9);
  expect(
    (await made("create_line_based_element", { ...line, element_type: "beam", type_name: "300 x 600mm" })).stored
      .category,
  ).toBe("OST_StructuralFraming");
  const boundary = [
    [40, 0],
    [50, 0],
    [50, 10],
    [40, 10],
  ].map(([x, y]) => ({ x, y }));
  const ceiling = await made("create_surface_based_element", {
    element_type: "ceiling",
    boundary,
    level_name: "Level 1",
  });
  expect(["HOST_AREA_COMPUTED", "CEILING_HEIGHTABOVELEVEL_PARAM"].map((slot) => ceiling.value(slot))).toEqual(
    near([100, 8], 6),
  );
  const window = await made("place_family", {
    family_name: "Fixed",
    x: 45,
    y: 0,
    z: 2,
    host_id: String(wall.key),
    properties: { Mark: "W1" },
  });
  await server.call("modify_elements", {
    element_ids: [String(window.key)],
    parameters: { "Sill Height": 3, Comments: 5 },
  });
  expect(window.stored.values).toMatchObject({
    ALL_MODEL_MARK: "W1",
    INSTANCE_SILL_HEIGHT_PARAM: expect.closeTo(3, 9),
    ALL_MODEL_INSTANCE_COMMENTS: "5",
  });
  expect((await server.call("tag_elements", { category_name: "Doors" })).verified.elements).toBe(2);
  await server.call("color_splash", { category_name: "Doors", parameter_name: "Mark" });
  expect(
    new Set(Object.values(document.activeView.stored.overrides).map((one) => String(one.ProjectionLine))).size,
  ).toBe(4);
  await server.call("clear_colors", { category_name: "Doors" });
  expect(Object.values(document.activeView.stored.overrides)).toEqual([{}, {}, {}, {}]);
  expect((await server.call("delete_elements", { element_ids: [String(wall.key)] })).verified.elements).toBe(2);
});

test("saving, syncing, a lossy close, emptying, code and a large deletion wait for confirm_token", async () => {
  const fill = (document) => {
    house(document);
    for (let at = 0; at < 501; at++)
      document.add(E.FamilyInstance, "OST_Furniture", {
        type: named(document, "1525 x 762mm").key,
        points: [[at, 0, 0]],
      });
  };
  const { server, revit, document, cwd } = await withRevit({ args, env: FULL, fill });
  for (const which of ["FullAccess", "CodeExecution"]) revit.program.flip(which);
  async function confirmed(tool, given, isDone) {
    const { confirm_token } = await server.call(tool, given);
    expect(isDone(), tool).toBe(false);
    const answer = await server.call(tool, { ...given, confirm_token });
    expect([answer.outcome, isDone()], tool).toEqual(["applied", true]);
    return answer;
  }
  const count = (category) => document.all(E.FamilyInstance).filter(({ stored }) => stored.category === category);
  await confirmed(
    "delete_elements",
    { element_ids: count("OST_Furniture").map(({ key }) => String(key)) },
    () => count("OST_Furniture").length === 0,
  );
  await confirmed(
    "reset_model",
    { category_names: ["Doors"], document_title: "Project1" },
    () => count("OST_Doors").length === 0,
  );
  const path = join(cwd, "Saved.rvt");
  await confirmed("save_document", { file_path: path }, () => existsSync(path));
  Object.assign(document, { IsWorkshared: true, central: "/central.rvt" });
  await confirmed("sync_with_central", { comment: "x" }, () => revit.synced.length > 0);
  const ran = [];
  revit.runCode = ({ source, language }) => {
    ran.push(Object.assign(document.all(E.Wall)[0].edit(), { source }));
    return language;
  };
  expect((await confirmed("execute_revit_code", { code: "print(1)" }, () => ran.length > 0)).outputs[0].result).toBe(
    "python",
  );
  await confirmed("close_document", {}, () => revit.documents.length === 0);

  writeFileSync(path, JSON.stringify({ year: 2026 }));
  expect((await server.call("open_document", { file_path: path })).outputs[0].title).toBe("Saved");
  expect((await server.call("search_modules", { query: "purge unused" })).modules).toMatchObject([
    { name: "PurgeUnused" },
  ]);
  await server.call("use_module", { command_name: "PurgeUnused" });
  expect((await server.call("close_document")).outcome).toBe("applied");
  expect(revit.commandsRun).toEqual(["Close", "PurgeUnused", "Close"]);
  await expect(server.call("launch_revit", { version: "2026" })).rejects.toMatchObject({ code: "not_found" });
});
