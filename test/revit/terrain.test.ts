import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ft } from "./stand-in/projects.ts";
import { ToposolidType } from "./stand-in/terrain.ts";
import { near, withRevit } from "./support.ts";

/** A ridge along the long diagonal of a diamond, which triangulating its points anew turns into a valley 2 m lower. */
const RIDGE = `<LandXML version="1.2"><Units><Metric linearUnit="meter"/></Units><Surfaces><Surface name="EG"><Definition surfType="TIN">
<Pnts><P id="1">5000 990 102</P><P id="2">4998 1000 100</P><P id="3">5000 1010 102</P><P id="4">5002 1000 100</P></Pnts>
<Faces><F>1 2 3</F><F>1 3 4</F></Faces></Definition></Surface></Surfaces></LandXML>`;

async function surveyed(year) {
  const { model, document, cwd } = await withRevit({ year });
  writeFileSync(join(cwd, "site.xml"), RIDGE);
  Object.assign(document, { eastNorth: [1000, 4990].map(ft), datum: ft(100), angle: Math.PI / 2 });
  if (year >= 2024) document.quietly(() => document.add(ToposolidType, "OST_Topography", { name: "Earth" }));
  return {
    model,
    importing: (method) => model.change(["terrain.import", { source: "site.xml", surface: "EG", method }]),
  };
}

test.for([
  ["toposolid", 2],
  ["mesh", 0],
])("terrain as a %s lies by shared coordinates, and is %i m off at most", async ([method, off]) => {
  const { model, importing } = await surveyed(2026);
  const { created, measured } = await importing(method);
  expect(measured).toMatchObject([{ largest_deviation: expect.closeTo(off, 5), covered_pct: 100 }]);
  expect(await model.value(created.$1, "bounds")).toEqual(near([8, -10, 0, 12, 10, 2]));
});

test("a Revit without Toposolids takes the mesh", async () => {
  const { importing } = await surveyed(2023);
  await expect(importing("toposolid")).rejects.toThrow(/from 2024.*mesh/);
  expect((await importing("mesh")).outcome).toBe("applied");
});
