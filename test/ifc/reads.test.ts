import { expect, test } from "vitest";
import { corpus, needShared } from "../support/outside.ts";
import { open } from "../support/server.ts";
import { gid, propertySet, smallIfc, smallIfcWith } from "../support/small-ifc.ts";

const root = (name) => `'${gid(name)}',$`;

test("one element in full has its fields, relations, layers and inherited properties", async () => {
  const layers = `#100=IFCMATERIAL('Oak',$,$);\n#101=IFCMATERIALLAYER(#100,40.,$,$,$,$,$);\n#102=IFCMATERIALLAYERSET((#101),$,$);
#103=IFCRELASSOCIATESMATERIAL(${root("m")},$,$,(#50),#102);
#104=IFCZONE(${root("zone")},'Escape route',$,$,$);\n#105=IFCRELASSIGNSTOGROUP(${root("g")},$,$,(#22),$,#104);`;
  const model = await open(smallIfcWith(layers));
  expect(await model.read("elements.get", { id: gid("door2") })).toMatchObject({
    name: "D2",
    class: "IfcDoor",
    type: "Plain",
    level: "Ground",
    width: 0.8,
    units: { width: "m" },
    materials: [{ name: "Oak", thickness: 0.04 }],
    relations: {
      container: [[gid("ground"), "Level", null, "Ground"]],
      groups: [[gid("zone"), "Zone", null, "Escape route"]],
    },
    properties: [
      ["Pset_DoorCommon", "FireRating", "EI30"],
      ["Pset_DoorCommon", "IsExternal", false],
      ["Pset_DoorCommon", "AcousticRating", "32 dB", null, true],
    ],
  });
  expect((await model.rows({ category: "Zone" })).map(({ name }) => name)).toEqual(["Escape route"]);
  expect((await model.call("query", { category: "Object" })).total).toBe(0);
});

test("relations, levels, types and the spatial tree are listed", async () => {
  const model = await open(smallIfc());
  expect(
    (await model.read("elements.relations", { id: gid("wall") })).rows.map(([relation, id]) => [relation, id]),
  ).toEqual([
    ["container", gid("ground")],
    ["hosted", gid("door1")],
    ["openings", gid("opening")],
    ["rooms", gid("hall")],
  ]);
  expect((await model.read("levels.list")).rows).toMatchObject([
    { name: "Ground", elevation: 0, elements: 6 },
    { name: "Upper", elevation: 3, elements: 0 },
  ]);
  expect((await model.read("types.list", { category: "doors" })).rows).toEqual([
    [gid("type"), "Door", null, "Plain", 2],
  ]);
  expect(
    (await model.read("ifc.spatial_tree")).rows.map(([depth, , , name, , contents]) => [depth, name, contents]),
  ).toEqual([
    [0, "Small", 0],
    [1, "Ground", 4],
    [2, "001", 1],
    [1, "Upper", 0],
  ]);
  expect((await model.read("ifc.entities", { class: "ifcsiunit", limit: 1 })).rows).toEqual([
    { record: "#3", class: "IfcSIUnit", attributes: { UnitType: ".LENGTHUNIT.", Prefix: ".MILLI.", Name: ".METRE." } },
  ]);
});

test("georeferencing comes from the map conversion, in the map's own unit, or from the agreed property set", async () => {
  const site = `#100=IFCSITE(${root("site")},$,$,$,$,$,$,$,(51,30,0),(0,-7,-30,0),11000.,$,$);`;
  const conversion = `#101=IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.);\n#102=IFCPROJECTEDCRS('EPSG:27700',$,$,$,$,$,#101);\n#103=IFCMAPCONVERSION($,#102,530000.,180000.,11.,0.,1.,0.001);`;
  const model = await open(smallIfcWith(`${site}\n${conversion}`));
  expect((await model.call("summary")).georeference).toEqual({
    latitude: 51.5,
    longitude: -0.125,
    site_elevation_m: 11,
    map_conversion: {
      crs: "EPSG:27700",
      eastings_m: 530000,
      northings_m: 180000,
      height_m: 11,
      x_axis_deg_from_east: 90,
      scale: 0.001,
    },
  });
  const agreed = propertySet(
    110,
    "#100",
    "ePSet_MapConversion",
    "IFCPROPERTYSINGLEVALUE('Eastings',$,IFCLENGTHMEASURE(5000.),$)",
  );
  expect(
    (await model.on(smallIfcWith(`${site}\n${agreed}`)).call("summary")).georeference.map_conversion.eastings_m,
  ).toBe(5);
});

test("a placeholder does not count as filled, and types that exist only as names are listed", async (context) => {
  needShared(context);
  const model = await open(corpus("revit2011-office.ifc"));
  const { rows } = await model.read("elements.fields", { category: "Door", search: "FireRating" });
  expect(rows).toContainEqual(["Pset_DoorCommon.FireRating", null, 102, 0, 102, []]);
  const types = await model.read("types.list", { category: "Wall" });
  expect(types.rows.map(([id, , family]) => [id, family])).toContainEqual([null, "Basic Wall"]);
  expect(types.rows.reduce((sum, row) => sum + row[4], 0)).toBe(487);
});

test("IFC2X3 services are told apart by their types, and systems and ports are followed", async (context) => {
  needShared(context);
  const electrical = await open(corpus("revit2013-duplex-electrical.ifc"));
  const fixtures = await electrical.rows({ category: "OST_LightingFixtures", fields: ["class", "category"] });
  expect(fixtures[0]).toEqual({ class: "IfcFlowTerminal", category: "LightFixture" });
  const heating = electrical.on(corpus("luartx-heating.ifc"));
  const [pipe] = await heating.rows({ category: "Pipe", fields: ["groups.class", "connected.category"] });
  expect(pipe["groups.class"]).toContain("IfcDistributionSystem");
  expect(pipe["connected.category"].length).toBeGreaterThan(0);
  expect((await heating.call("summary")).problems[0]).toContain(".READWRITE.");
  expect(String((await electrical.on(corpus("civil3d-rail-alignments.ifc")).call("summary")).problems)).toContain(
    "has 10 attributes where IFC4X3 has 8",
  );
});
