import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DESCRIBING, NEVER_DESCRIBED } from "../../src/hosts/ifc/entities.ts";
import { scratch } from "../support/folders.ts";
import { corpus, hasShared, needPython, needShared, python } from "../support/outside.ts";
import { open } from "../support/server.ts";

const names = hasShared ? readdirSync(corpus("")).filter((name) => /\.ifc(zip)?$/i.test(name)) : ["the corpus"];
const TEXT = "O'Neill \\ Příliš žluťoučký 防火 🔥 \\S\\' \\X2\\";

/** IfcOpenShell's reading of a file, and its validation errors without their record numbers. */
function secondOpinion(path) {
  const errors = python("validate.py", path).map((error) => error.replace(/^#\d+ /, ""));
  return { objects: python("describe.py", path), errors };
}

test.for(names)("IfcOpenShell finds our edits of %s, nothing else changed, and no new error", async (name, context) => {
  needShared(context);
  needPython(context);
  const model = await open(corpus(name));
  const { levels, stored_units } = await model.call("summary");
  const fields = ["id", "category", "type_id", "level_id", "parent.category", "host", "hosted", "parts"];
  const elements = await model.rows({ category: name.includes("alignments") ? "Alignment" : "Element", fields });
  const free = elements.filter(
    (one) => one.category !== "Opening" && [null, "Level"].includes(one["parent.category"]) && !one.host.length,
  );
  const doomed = free.findLast(({ hosted }) => hosted.length > 0) ?? free.at(-1);
  const [edited, second = edited] = free.filter((one) => one !== doomed);
  const level = levels.find(({ id }) => id !== second.level_id);
  const retyped = elements.find(
    (one) =>
      one.type_id &&
      one !== doomed &&
      !doomed.hosted.includes(one.id) &&
      elements.some((other) => other.category === one.category && other.type_id && other.type_id !== one.type_id),
  );
  const type =
    retyped &&
    elements.find((other) => other.category === retyped.category && other.type_id && other.type_id !== retyped.type_id)
      .type_id;

  const before = join(scratch(), "before.ifc");
  const after = join(scratch(), "after.ifc");
  await model.change(["document.save", { path: before }]);
  const values = { name: TEXT, "Check.Note": TEXT, "Check.Reach": { value: 900, unit: "mm" }, "Check.Done": true };
  const applied = await model.change(
    ["elements.set_properties", { ids: [edited.id], values }],
    ["elements.classify", { ids: [edited.id], system: "Uniclass 2015", code: "EF_25_10" }],
    ...(level ? [["elements.set_level", { ids: [second.id], level: level.id }]] : []),
    ...(retyped ? [["elements.change_type", { ids: [retyped.id], type }]] : []),
    ["elements.delete", { ids: [doomed.id] }],
    ["document.save", { path: after }],
  );
  expect(applied.outcome).toBe("applied");

  const [was, is] = [secondOpinion(before), secondOpinion(after)];
  expect(is.objects[edited.id]).toMatchObject({ name: TEXT, properties: { "Check.Note": TEXT, "Check.Done": true } });
  expect(is.objects[edited.id].properties["Check.Reach"]).toBeCloseTo(0.9 / stored_units.length.size, 9);
  expect(is.objects[edited.id].codes).toContain("EF_25_10");
  if (level) expect(is.objects[second.id].container).toBe(level.id);
  if (retyped) expect(is.objects[retyped.id].type).toBe(type);
  for (const id of [doomed.id, ...doomed.hosted, ...doomed.parts]) expect(is.objects).not.toHaveProperty([id]);

  const remaining = new Set(
    (await model.on(after).rows({ category: "IfcObjectDefinition", fields: ["id"] })).map(({ id }) => id),
  );
  const moved = new Set([second.id, ...second.hosted, ...second.parts]);
  for (const [id, object] of Object.entries(was.objects)) {
    expect(id in is.objects).toBe(remaining.has(id));
    if (!remaining.has(id)) continue;
    expect(is.objects[id].placement).toEqual(object.placement);
    if (id === edited.id || id === retyped?.id) continue;
    // IfcOpenShell gives an opening the container of its wall.
    const follows =
      moved.has(id) ||
      (object.container === second.level_id && !elements.some((one) => one.id === id && one.category !== "Opening"));
    expect(is.objects[id]).toEqual({ ...object, ...(follows && { container: is.objects[id].container }) });
  }
  expect(is.errors.filter((error) => !was.errors.includes(error))).toEqual([]);
  expect(is.errors.length).toBeLessThanOrEqual(was.errors.length);
  expect(JSON.stringify(await model.on(after).read("ifc.problems"))).not.toContain("does not exist");
});

test("a property record that many sets share is copied, not edited", async (context) => {
  needShared(context);
  const path = join(scratch(), "office.ifc");
  const model = await open(corpus("revit2011-office.ifc"));
  expect((await model.read("ifc.entity", { id: "#49" })).referrers).toBeGreaterThan(50);
  const query = { where: [{ field: "FireRating", op: "=", value: "Fire Rating" }], fields: ["id"] };
  const [door] = await model.rows({ ...query, category: "Door" });
  const holders = await model.rows(query);
  await model.change(
    ["elements.set_properties", { ids: [door.id], values: { FireRating: "EI60" } }],
    ["document.save", { path }],
  );
  expect(await model.on(path).rows(query)).toEqual(holders.filter(({ id }) => id !== door.id));

  const [original, saved] = [corpus("revit2011-office.ifc"), path].map((file) =>
    readFileSync(file, "latin1").split("\n"),
  );
  const kept = new Set(saved);
  expect(original.filter((line) => !kept.has(line))).toEqual([expect.stringContaining("Pset_DoorCommon")]);
  expect(saved).toHaveLength(original.length + 1);
});

test("by IfcOpenShell's schemas, what an edit does not search cannot refer to an object or a property", (context) => {
  needPython(context);
  const attributes = (holders) => python("may_refer.py", holders.join(), DESCRIBING.join());
  expect(attributes(NEVER_DESCRIBED)).toEqual([]);
  expect(attributes(["IfcComplexProperty", "IfcResourceLevelRelationship"])).toEqual(
    expect.arrayContaining([
      "IFC2X3 IfcComplexProperty.HasProperties",
      "IFC4 IfcExternalReferenceRelationship.RelatedResourceObjects",
    ]),
  );
});
