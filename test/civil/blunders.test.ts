import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { besideSite, box, newSite, surfaceOf } from "./support.ts";

/** Rolling ground with a step of 3 m across it, every 5 m. */
const GROUND = Array.from({ length: 400 }, (_, at) => {
  const [x, y] = [(at % 20) * 5, Math.floor(at / 20) * 5];
  return [x, y, Number((100 + Math.sin(x / 15) + y / 20 + (x > 70 ? 3 : 0)).toFixed(2))];
});
const wild = (changes) => GROUND.map(([x, y, z], at) => [x, y, changes[at + 1] ?? z]);
const warningsOf = async (site, ...steps) =>
  (await site.plan(...steps)).warnings.filter((text) => text.startsWith("Check"));

test("a wild elevation is named as the surveyor knows it, worst first", async () => {
  const site = await newSite();
  const rows = wild({ 45: 110.5, 123: 1021.3, 1: 10.01 }).map(([x, y, z], at) => `${at + 501},${y},${x},${z},GND`);
  writeFileSync(besideSite(site, "survey.csv"), `Survey\n${rows.join("\n")}`);
  const file = { file: "survey.csv", format: "PNEZD" };
  const [told] = await warningsOf(site, ...surfaceOf("EG", undefined, file));
  expect(told).toBe(
    "Check these elevations: point 623 (line 124) at 10, 30 (1021.3, which is 918.93 m above all its neighbours), " +
      "point 501 (line 2) at 0, 0 (10.01, which is 90.24 m below all its neighbours), " +
      "point 545 (line 46) at 20, 10 (110.5, which is 8.78 m above all its neighbours).",
  );
  expect(await warningsOf(site, ["points.import", file], ...surfaceOf("EG", undefined, { point_group: "*" }))).toEqual([
    expect.stringMatching(/point 623 at/),
  ]);
});

test("steps, slopes and hilltops are no blunders, and an old spike is not told of again", async () => {
  const site = await newSite(surfaceOf("Old", wild({ 45: 150 })));
  expect(await warningsOf(site, ...surfaceOf("EG", GROUND))).toEqual([]);
  expect(await warningsOf(site, ...surfaceOf("Hill", [...box(0, 0, 100, 100, 5), [50, 50, 15]]))).toEqual([]);
  const adding = (z) => ["surface.add_data", { name: "Old", vertices: [[52, 52, z]] }];
  expect(await warningsOf(site, adding(102.3))).toEqual([]);
  expect(await warningsOf(site, adding(120.3))).toEqual([expect.stringContaining("this elevation: vertex 1 at")]);
});
