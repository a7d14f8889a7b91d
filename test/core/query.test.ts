import { expect, test } from "vitest";
import { open } from "../support/server.ts";
import { gid, ifcText, propertySet, RECORDS, smallIfc, smallIfcWith } from "../support/small-ifc.ts";

test("conditions compare figures with units, text without case, and relations by name", async () => {
  const model = await open(smallIfc());
  const matching = async (field, op, value?) =>
    (await model.rows({ where: [{ field, op, value }], fields: ["name"] })).map(({ name }) => name);
  expect(await matching("width", ">=", "900 mm")).toEqual(["D1", "D10"]);
  expect(await matching("width", "<", `2'-11 1/2"`)).toEqual(["D1", "D2"]);
  expect(await matching("width", "=", "0,8")).toEqual(["D2"]);
  expect(await matching("firerating", "eq", "ei30")).toEqual(["Wall", "D1", "D2"]);
  expect(await matching("FireRating", "!=", "EI30")).toEqual(["Hall", "D10", "Chair"]);
  expect(await matching("IsExternal", "=", false)).toEqual(["D1", "D2"]);
  expect(await matching("name", "in", ["d1", "Chair"])).toEqual(["D1", "Chair"]);
  expect(await matching("name", "starts_with", "D1")).toEqual(["D1", "D10"]);
  expect(await matching("type", "filled")).toEqual(["D2", "D10"]);
  expect(await matching("rooms", "=", "001")).toEqual(["Wall", "Chair"]);
  expect(await matching("host.rooms.name", "contains", "hall")).toEqual(["D1"]);
  await expect(matching("width", ">", "wide")).rejects.toMatchObject({ code: "invalid_input" });
  await expect(matching("width", ">")).rejects.toMatchObject({ code: "invalid_input" });
  expect((await model.call("query", { where: [{ field: "type", op: "=", value: "Plane" }] })).notes).toEqual([
    expect.stringContaining('"Plain"'),
  ]);
});

test("sorting is natural, with empty cells last", async () => {
  const model = await open(smallIfc());
  const sorted = async (...sort) => (await model.rows({ category: "Door", sort })).map(({ name }) => name);
  expect(await sorted("name")).toEqual(["D1", "D2", "D10"]);
  expect(await sorted("-type", "-width")).toEqual(["D10", "D2", "D1"]);
});

test("groups are the group_by fields, count, then the sums, and a sum says what it leaves out", async () => {
  const model = await open(smallIfc());
  expect(await model.call("query", { category: "Door", group_by: ["type"], sum: ["area"], sort: ["-count"] })).toEqual({
    total: 2,
    elements: 3,
    columns: ["type", "count", "area"],
    rows: [
      ["Plain", 2, 3.68],
      [null, 1, 1.89],
    ],
    units: { area: "m²" },
    sources: { area: { "width × height": 3 } },
  });
  expect(
    await model.call("query", { category: ["Wall", "Furniture"], group_by: "category", sum: "Reach" }),
  ).toMatchObject({
    rows: [
      ["Furniture", 1, null],
      ["Wall", 1, 1.5],
    ],
    notes: [expect.stringContaining("leaves out 1 of 2")],
  });
  await expect(model.call("query", { sum: ["FireRating"] })).rejects.toMatchObject({ code: "invalid_input" });
});

test("values in different units are shown with their own and never added", async () => {
  const model = await open(
    smallIfcWith(propertySet(100, "#21", "Survey", "IFCPROPERTYSINGLEVALUE('Reach',$,IFCAREAMEASURE(2.),$)")),
  );
  expect(await model.call("query", { ids: [gid("wall"), gid("door1")], fields: ["Reach"] })).toMatchObject({
    rows: [["1.5 m"], ["2 m²"]],
    units: { Reach: "mixed" },
  });
  await expect(model.call("query", { sum: ["Reach"] })).rejects.toMatchObject({ code: "ambiguous" });
});

test("two levels of one name are ambiguous", async () => {
  const model = await open(smallIfc(ifcText(RECORDS.replace("'Upper'", "'Ground'"))));
  await expect(model.call("query", { level: "Ground" })).rejects.toMatchObject({
    code: "ambiguous",
    candidates: [{ id: gid("ground") }, { id: gid("upper") }],
  });
});

test("a long answer comes in pages under 25,000 characters that say how much is left", async () => {
  const walls = Array.from(
    { length: 3000 },
    (_, n) => `#${100 + n}=IFCWALL('${gid(`w${n}`)}',$,'Wall ${n}',$,$,$,$,$,$);`,
  );
  const model = await open(smallIfcWith(walls.join("\n")));
  const { text } = (await model.raw("query", { category: "Wall" })).content[0];
  const page = JSON.parse(text);
  expect(text.length).toBeLessThan(25_000);
  expect(page.remaining).toBe(3001 - page.rows.length);
  expect(new Set((await model.rows({ category: "Wall" })).map(({ id }) => id)).size).toBe(3001);
  await expect(model.call("query", { category: "Door", cursor: page.next })).rejects.toMatchObject({
    code: "invalid_input",
  });
});
