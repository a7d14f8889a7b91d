import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { marked, withRevit } from "../revit/support.ts";
import { scratch } from "../support/folders.ts";
import { boxesIfc, entity, facet, findings, idsFile, property, specification } from "./support.ts";

const coded = () =>
  idsFile(specification("Coded", entity("IFCDOOR"), property("Project", "ClassificationCode", "Pr_30")));

test("in Revit, an IDS reads type parameters by their exported names, and its fixes apply", async () => {
  const { model } = await withRevit();
  const file = idsFile(
    specification(
      "Rated",
      entity("IFCDOOR"),
      property("Pset_DoorCommon", "FireRating", ["EI30", "EI60"], 'dataType="IFCLABEL"'),
    ),
    specification("Brick", entity("IFCWALL") + facet("material", { value: "Brick" })),
    specification("Rooms", entity("IFCSPACE"), facet("attribute", { name: "LongName", value: ["Office", "Store"] })),
  );
  const { rules } = await model.read("check.ids", { file });
  expect(rules).toMatchObject([
    { applicable: 4, failed: 2 },
    { applicable: 8, status: "passed" },
    { applicable: 4, status: "passed" },
  ]);
  const { fixes } = await model.read("check.ids", { file: coded() });
  await model.apply(await model.call("plan", { steps: fixes }));
  expect((await model.read("check.ids", { file: coded() })).passed).toBe(true);
});

test("Revit's own warnings are part of its health, and its meshes clash with a file's", async () => {
  const { model, document } = await withRevit();
  const door = await marked(model, "D11");
  document.warnings.push(["Elements have duplicate Mark values.", BigInt(door)]);
  expect(findings(await model.read("check.health", { rule: "host_warning" }))).toMatchObject([
    { id: door, message: "Elements have duplicate Mark values." },
  ]);
  const other = boxesIfc({ pipe: { kind: "IFCPIPESEGMENT", box: [7, 2, 2, 9, 2.1, 2.1] } });
  expect(findings(await model.read("check.clash", { other }))).toMatchObject([
    { rule: "clash", category: "Wall", other_name: "pipe", distance: -0.1, x: 8 },
  ]);
});

function folderOf(files) {
  const folder = scratch();
  for (const [name, header] of Object.entries(files))
    writeFileSync(join(folder, name), JSON.stringify({ year: 2026, ...header }));
  return folder;
}

test("a batch opens .rvt models in turn, saves changed copies, and closes each, whatever became of it", async () => {
  const folder = folderOf({
    "a.rvt": {},
    "a.0001.rvt": {},
    "central.rvt": { central: "RSN://office/central.rvt" },
    "future.rvt": { year: 2031 },
    "mine.rvt": {},
  });
  const { server, revit, document } = await withRevit({ path: join(folder, "mine.rvt") });
  const [file, out, before] = [coded(), join(scratch(), "out"), readFileSync(join(folder, "a.rvt"))];
  const plan = await server.plan([
    "batch.run",
    { folder, out, steps: [{ operation: "check.fix_ids", args: { file } }], checks: { ids: { file } } },
  ]);
  expect(revit.opened).toEqual([]);
  const [answer] = (await server.apply(plan)).outputs;
  expect(findings(answer)).toMatchObject([
    { model: "a.rvt", status: "passed", changes: 4, saved: join(out, "a.rvt") },
    { model: "central.rvt", status: "passed", changes: 4 },
    { model: "future.rvt", status: "error", error: expect.stringContaining("2031") },
    { model: "mine.rvt", status: "error", error: expect.stringContaining("open in Revit") },
  ]);
  expect([revit.documents, revit.synced]).toEqual([[document], []]);
  expect(revit.opened.map(({ DetachFromCentralOption }) => !!DetachFromCentralOption)).toEqual([false, true]);
  expect(readdirSync(out).filter((name) => name.startsWith("a."))).toEqual(["a.rvt", "a.rvt.html"]);
  expect(readFileSync(join(folder, "a.rvt"))).toEqual(before);

  const failing = await server.change([
    "batch.run",
    { folder, pattern: "a*", out, overwrite: true, script: "throw new Error('no')" },
  ]);
  expect([failing.outputs[0].models, revit.documents]).toEqual([{ total: 1, error: 1 }, [document]]);
  expect(findings(await server.read("batch.read", { folder, pattern: "a*", checks: { health: {} } }))).toMatchObject([
    { error: expect.stringContaining("needs a plan") },
  ]);
});

test("in place, a plain .rvt model is saved after a warning, and a workshared one never", async () => {
  const folder = folderOf({ "a.rvt": {}, "central.rvt": { central: "RSN://office/central.rvt" } });
  const { server } = await withRevit();
  const steps = [{ operation: "check.fix_ids", args: { file: coded() } }];
  const plan = await server.plan(["batch.run", { folder, out: join(scratch(), "out"), steps, in_place: true }]);
  expect(plan.warnings.join()).toContain("a.rvt cannot be previewed");
  expect(findings((await server.apply(plan)).outputs[0])).toMatchObject([
    { saved: join(folder, "a.rvt") },
    { error: expect.stringContaining("workshared") },
  ]);
  const isSaved = (name) => "elements" in JSON.parse(readFileSync(join(folder, name), "utf8"));
  expect(["a.rvt", "central.rvt"].map(isSaved)).toEqual([true, false]);
});
