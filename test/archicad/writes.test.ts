import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { scratch } from "../support/folders.ts";
import { BUSY } from "./stand-in/archicad.ts";
import { archicad, refusal } from "./support.ts";

const setting = (ids, values) => ["elements.set_properties", { ids, values }];
const RATING = { "Fire Resistance": "EI30" };

test.for([
  ["with Tapir", {}],
  ["without it", { tapir: null }],
])("values are stored in metres and radians, as options and lists, %s", async ([, options]) => {
  const { model, element, id } = await archicad(options);
  const values = {
    "Clear Width": "850 mm",
    Swing: 90,
    Finish: "oak",
    Hardware: ["Lock", "Stop"],
    Keys: [3, 7],
    number: "D-101",
  };
  const plan = await model.plan(setting([id("D1")], values));
  expect(plan.warnings[0]).toContain("not all or nothing");
  const applied = await model.apply(plan);
  expect(applied.verified).toEqual({ elements: 1, values: 6 });
  expect(element("D-101").values).toEqual({
    "Clear Width": 0.85,
    Swing: Math.PI / 2,
    Finish: "Oak",
    Hardware: ["Lock", "Stop"],
    Keys: [3, 7],
  });
});

test("any text, length and angle is stored as given", async () => {
  const { model, element, id } = await archicad({ version: 29 });
  const figure = (max) => fc.integer({ min: 1, max: max * 1000 }).map((thousandths) => thousandths / 1000);
  const holds = async (text, width, swing) => {
    await model.change(setting([id("D1")], { "Fire Resistance": text, "Clear Width": width, Swing: swing }));
    const { values } = element("D1");
    expect([values["Fire Resistance"], values["Clear Width"]]).toEqual([text, width]);
    expect(values.Swing).toBeCloseTo((swing * Math.PI) / 180, 12);
  };
  await fc.assert(fc.asyncProperty(fc.string({ unit: "grapheme", minLength: 1 }), figure(5), figure(360), holds), {
    seed: 29,
    numRuns: 15,
  });
});

test("what only Tapir reaches is written as text, and a figure only where it can be read back", async () => {
  const old = await archicad();
  await old.model.change(
    setting([old.id("D1")], { "Leaf Style": "Glazed" }),
    setting([old.id("R1")], { name: "First" }),
  );
  expect([old.element("D1").leaf, old.element("First").type]).toEqual(["Glazed", "Riser"]);
  const depth = { "Frame Depth": "82.5 mm" };
  expect((await refusal(old.model.plan(setting([old.id("D1")], depth)))).message).toContain("Tapir 2.0.0");
  const recent = await archicad({ tapir: "2.0.1" });
  await recent.model.change(setting([recent.id("D1")], depth));
  expect(recent.element("D1").frameDepth).toBe(0.0825);
});

test.for([
  ["a property that the project lacks", "D1", { "Pset_DoorCommon.FireRating": "EI30" }, "defines no property"],
  ["a property that its classification lacks", "D1", { "Smoke Tight": true }, "not available"],
  ["a calculated property", "Z01", { "Measured Area": 3 }, "Archicad calculates it"],
  ["a description", "D1", { description: "x" }, "no description"],
  ["a name and a different number", "D1", { name: "a", number: "b" }, "Element ID"],
])("%s is refused when planned", async ([, label, values, reason]) => {
  const { model, id } = await archicad({ version: 29 });
  expect(await refusal(model.plan(setting([id(label)], values)))).toMatchObject({
    code: "unsupported",
    message: expect.stringContaining(reason),
  });
});

test("a step can use the property that an earlier step's classification brings", async () => {
  const { model, element, id } = await archicad({ version: 29 });
  const classifying = (code) => ["elements.classify", { ids: [id("D1")], system: "ARCHICAD Classification", code }];
  expect(await refusal(model.plan(classifying("Fire Dor")))).toMatchObject({
    code: "not_found",
    candidates: expect.arrayContaining(["Fire Door"]),
  });
  await model.change(classifying("Fire Door"), setting([id("D1")], { "Smoke Tight": true }));
  expect(element("D1")).toMatchObject({ code: "Fire Door", values: { "Smoke Tight": true } });
});

test.for([
  ["hidden", "hidden layer"],
  ["locked", "locked"],
  ["hotlinked", "hotlinked"],
])("an element that is %s is refused before anything is sent, at plan and at apply", async ([state, reason]) => {
  const { app, model, element, id } = await archicad();
  const step = ["elements.delete", { ids: [id("S0")] }];
  const plan = await model.plan(step);
  element("S0")[state] = true;
  for (const attempt of [() => model.plan(step), () => model.apply(plan)]) {
    expect(await refusal(attempt())).toMatchObject({
      code: "permission_denied",
      message: expect.stringContaining(reason),
    });
  }
  expect(app.sent("DeleteElements")).toEqual([]);
});

test("a write that Archicad reports and does not make is not applied", async () => {
  const { model, element, id } = await archicad();
  element("S0").deaf = true;
  expect(await refusal(model.change(["elements.delete", { ids: [id("S0")] }]))).toMatchObject({
    code: "verification_failed",
    outcome: "rolled_back",
    not_done: [{ kind: "delete", ids: [id("S0")], reason: expect.stringContaining("reported success") }],
  });
});

test("a failing step stops the plan, and the answer says exactly what was done and how to reverse it", async () => {
  const { app, model, element, id } = await archicad();
  element("D1").values["Fire Resistance"] = "E0";
  element("D2").deaf = true;
  const [doors, slab] = [["D1", "D2", "D3"].map(id), id("S0")];
  const failure = await refusal(
    model.change(setting(doors, RATING), ["elements.delete", { ids: [slab] }], ["document.save", {}]),
  );
  expect(failure).toMatchObject({
    outcome: "partial",
    done: [{ kind: "set_property", ids: [doors[0], doors[2]] }],
    not_done: [
      { kind: "set_property", ids: [doors[1]] },
      { kind: "delete", ids: [slab], reason: "Not sent." },
      { kind: "save" },
    ],
  });
  expect([app.sent("DeleteElements"), app.sent("SaveProject")]).toEqual([[], []]);
  await model.apply(await model.call("plan", { steps: failure.reverse }));
  expect(["D1", "D3"].map((label) => element(label).values["Fire Resistance"])).toEqual(["E0", null]);
});

test("Archicad's reason for refusing one item is passed on", async () => {
  const { model, element, id } = await archicad({ tapir: null });
  element("D2").hotlinked = true;
  expect(await refusal(model.change(setting([id("D1"), id("D2")], RATING)))).toMatchObject({
    outcome: "partial",
    not_done: [{ ids: [id("D2")], reason: expect.stringMatching(/6001.*hotlinked/) }],
  });
});

test("an element that vanishes unplanned is reported", async () => {
  const { model, element, id } = await archicad();
  const window = id("F1");
  element("S0").takes = [element("F1")];
  expect(await refusal(model.change(["elements.delete", { ids: [id("S0")] }]))).toMatchObject({
    outcome: "partial",
    mismatches: [{ id: window, field: "changed" }],
    no_step_reverses: [{ kind: "delete" }],
  });
});

test("deleting a stair plans its parts and names only the stair to Archicad", async () => {
  const { app, model, id } = await archicad();
  const stair = id("ST");
  expect((await model.change(["elements.delete", { ids: [stair] }])).verified.elements).toBe(3);
  expect(app.sent("DeleteElements")).toEqual([{ elements: [{ elementId: { guid: stair } }] }]);
});

test("a busy Archicad at apply leaves the token good", async () => {
  const { app, model, element, id } = await archicad();
  const plan = await model.plan(setting([id("D1")], RATING));
  app.busy = BUSY.input;
  expect(await refusal(model.apply(plan))).toMatchObject({ code: "busy", retryable: true });
  app.busy = undefined;
  await model.apply(plan);
  expect(element("D1").values).toEqual(RATING);
});

test("a moment of being busy before the read-back is waited out", async () => {
  const { app, model, id } = await archicad();
  app.intercept = () => {
    app.busy = app.requests.at(-2)?.name === "API.SetPropertyValuesOfElements" ? BUSY.input : undefined;
  };
  expect((await model.change(setting([id("D1")], RATING))).outcome).toBe("applied");
});

test("a deletion is not taken as proven by a window that lists nothing", async () => {
  const { app, model, id } = await archicad();
  app.intercept = (name) => {
    if (name === "DeleteElements") app.window = "Layout";
  };
  const step = ["elements.delete", { ids: [id("S0")] }];
  expect(await refusal(model.change(step))).toMatchObject({ outcome: "unknown", in_doubt: [{ kind: "delete" }] });
  expect((await refusal(model.plan(step))).message).toContain("Layout window");
});

test("a lost answer is unknown, is not retried, and the next plan warns of it", async () => {
  const { app, model, id } = await archicad();
  app.intercept = (name) => (name === "API.SetPropertyValuesOfElements" ? app.crash() : undefined);
  expect(await refusal(model.change(setting([id("D1")], RATING)))).toMatchObject({
    outcome: "unknown",
    in_doubt: [{ ids: [id("D1")] }],
  });
  expect(app.sent("API.SetPropertyValuesOfElements")).toHaveLength(1);
  expect((await model.plan(setting([id("D1")], RATING))).warnings[0]).toContain("outcome is unknown");
});

test("undo names Archicad's own, and a story cannot be deleted", async () => {
  const { model } = await archicad();
  expect((await refusal(model.plan(["document.undo", {}]))).message).toContain("Edit > Undo");
  expect(await refusal(model.plan(["elements.delete", { ids: ["story:1"] }]))).toMatchObject({ code: "unsupported" });
});

test("in Teamwork, one plan reserves, edits, sends and releases", async () => {
  const { app, model, element, id } = await archicad();
  const door = { ids: [id("D1")] };
  expect((await refusal(model.plan(["archicad.reserve", door]))).message).toContain("not a Teamwork project");
  app.project.teamwork = true;
  expect((await refusal(model.plan(setting(door.ids, RATING)))).message).toContain("archicad.reserve");
  const applied = await model.change(
    ["archicad.reserve", door],
    setting(door.ids, RATING),
    ["archicad.send", {}],
    ["archicad.release", door],
  );
  expect(applied).toMatchObject({
    reserved: 1,
    also_reserved: [id("W00"), id("D2")],
    released: 1,
    unverified: expect.any(String),
  });
  expect(element("D1")).toMatchObject({ values: RATING, holder: undefined });
  await model.change(["archicad.receive", {}]);
  expect([app.sent("TeamworkSend"), app.sent("TeamworkReceive")]).toEqual([[{}], [{}]]);
});

test("a reservation that Archicad calls a success names who holds the rest", async () => {
  const { app, model, element, id } = await archicad();
  app.project.teamwork = true;
  element("D3").holder = "user 2";
  const ids = [id("S0"), id("D3")];
  expect(await refusal(model.change(["archicad.reserve", { ids }], setting([id("D3")], RATING)))).toMatchObject({
    outcome: "partial",
    reserved: 1,
    conflicts: [{ id: id("D3"), user: "user 2" }],
    not_done: [{ kind: "set_property", reason: "Not sent." }],
  });
});

test("saving is confirmed by the file, and saving as is refused", async () => {
  const { app, model } = await archicad();
  expect((await model.change(["document.save", {}])).unverified).toContain("no file was seen to change");
  const folder = scratch();
  app.project.path = join(folder, "House.pln");
  writeFileSync(app.project.path, "");
  expect((await model.change(["document.save", {}])).saved).toBe(app.project.path);
  expect((await refusal(model.plan(["document.save", { path: join(folder, "Other.pln") }]))).message).toContain(
    "Save As",
  );
  app.window = "3DModel";
  expect(await refusal(model.change(["document.save", {}]))).toMatchObject({
    code: "write_failed",
    message: expect.stringContaining("3D window"),
  });
});

test("an IFC export never overwrites unasked, and a cut-off one replaces nothing", async () => {
  const { app, model } = await archicad();
  const [path, whole] = [join(scratch(), "house.ifc"), app.exported];
  expect((await model.change(["archicad.export_ifc", { path }])).outputs).toEqual([
    { file: path, bytes: whole.length },
  ]);
  expect(await refusal(model.plan(["archicad.export_ifc", { path }]))).toMatchObject({ code: "already_exists" });
  app.exported = whole.slice(0, 30);
  expect(await refusal(model.change(["archicad.export_ifc", { path, overwrite: true }]))).toMatchObject({
    code: "verification_failed",
  });
  expect(readFileSync(path, "utf8")).toBe(whole);
  expect(existsSync(app.sent("IFCFileOperation")[0].ifcFilePath)).toBe(false);
});

test("opening a project saves first unless told to discard, and does not go on if that fails", async () => {
  const { app, model } = await archicad({ window: "3DModel" });
  const path = join(scratch(), "Tower.pln");
  writeFileSync(path, "");
  await refusal(model.change(["archicad.open_project", { path, unsaved: "save" }]));
  expect(app.sent("OpenProject")).toEqual([]);
  const plan = await model.plan(["archicad.open_project", { path, unsaved: "discard" }]);
  expect(plan.warnings).toContain("Unsaved changes in House will be lost.");
  expect((await model.apply(plan)).opened).toBe(path);
  expect((await model.call("summary")).project).toBe("Tower");
});
