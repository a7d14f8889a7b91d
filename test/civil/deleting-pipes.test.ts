import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { copyOf } from "../support/folders.ts";
import { open } from "../support/server.ts";
import { schemaFaults } from "./support.ts";

const named = (category, value) => [
  "elements.delete",
  { filter: { category, where: [{ field: "name", op: "=", value }] } },
];
const pipe = (from, to) => [
  "pipes.add_pipes",
  { network: "Drain", pipes: [{ from, to, size: "12 in", start_invert: 6, slope_pct: 1 }] },
];
const FIELDS = { category: "structure", fields: ["name", "description", "x", "rim", "diameter"], sort: ["name"] };
const STRUCTURES = [
  { name: "A", description: "Gully", x: 0, rim: 10, diameter: 1.2 },
  { name: "B", description: null, x: 10, rim: 10, diameter: null },
  { name: "C", description: "Süd & Co", x: 20, rim: 10, diameter: 0.9 },
];
const textOf = (site) => readFileSync(site.document, "utf8");

test("structures and a network that lose their pipes stay whole in a valid file, and the plan says who cannot see them", async (context) => {
  const site = await open(copyOf("test/civil/drain.xml"));
  const plan = await site.plan(named("pipe", "BC"));
  expect(plan.warnings).toEqual([expect.stringMatching(/^Left with no pipe.*: C\. /)]);
  await site.apply(plan);
  expect([await site.rows(FIELDS), schemaFaults(context, site.document)]).toEqual([STRUCTURES, []]);
  await site.change(named("structure", "C"), named("pipe", "AB"));
  expect([await site.rows(FIELDS), schemaFaults(context, site.document)]).toEqual([STRUCTURES.slice(0, 2), []]);
  expect(await site.rows({ category: "pipe_network", fields: ["name", "type"] })).toEqual([
    { name: "Drain", type: "sanitary" },
  ]);
});

test("a pipe that is replaced in one plan leaves its structures where they are", async (context) => {
  const site = await open(copyOf("test/civil/drain.xml"));
  await site.change(named("pipe", "AB"), named("pipe", "BC"), pipe("A", "B"), pipe("B", "C"));
  expect([textOf(site).includes("plumbline.structure"), schemaFaults(context, site.document)]).toEqual([false, []]);
});

test("what waited in version 1 gets back all that its elements held, with its next pipe", async (context) => {
  const site = await open(copyOf("test/civil/stored/drain-without-pipes-v1.xml"));
  expect(await site.rows(FIELDS)).toEqual(STRUCTURES);
  await site.change(pipe("A", "B"), pipe("B", "C"));
  expect([await site.rows(FIELDS), schemaFaults(context, site.document)]).toEqual([STRUCTURES, []]);
  expect(await site.rows({ category: "pipe", fields: ["diameter", "length"] })).toEqual(
    Array(2).fill({ diameter: 0.3048, length: 10 }),
  );
  for (const kept of [
    '<RectStruct length="80" width="60"/>',
    '<Property label="owner" value="Town"/>',
    'state="existing"',
    'oID="77"',
  ])
    expect(textOf(site)).toContain(kept);
  expect(textOf(site)).not.toMatch(/plumbline\.(structure|network)/);
});
