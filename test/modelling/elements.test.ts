import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { needPython, python } from "../support/outside.ts";
import { about, agreeWithIfcOpenShell, door, fields, rectangle, site, unborn, wall } from "./support.ts";

const level = "Ground";
const layers = [
  { material: "Brick", thickness: "200 mm" },
  { material: "Plaster", thickness: "20 mm" },
];
const lines = (...labels) => labels.map((label, place) => ({ label, at: place * 4 }));
const upright = [
  [20, 0],
  [20, 1],
];

/** Every operation at least once. `$8` is the chain of walls. */
const everything = (options) => [
  ["document.create", options],
  ["levels.create", { name: level, elevation: 0.5 }],
  ["levels.create", { name: "Upper", elevation: 3.5 }],
  ["types.create", { category: "Wall", name: "Brick", layers, external: true }],
  ["types.create", { category: "Roof", name: "Vault", layers }],
  ["types.create", { category: "Door", name: "Leaf", width: "3'", height: "7'" }],
  ["types.create", { category: "Window", name: "Pane", width: 1, height: 1 }],
  ["walls.create", { level, type: "Brick", points: rectangle(0, 0, 8, 6), closed: true }],
  wall([8, 0], [8, 6], { arc: 150, type: "$4" }),
  ["doors.create", { wall: "$8", along: 2, type: "Leaf", number: "D1" }],
  ["windows.create", { wall: "$9", along: 4, type: "Pane" }],
  ["types.create", { category: "Slab", name: "Deck", layers }],
  ["types.create", { category: "Ceiling", name: "Board", layers }],
  ["slabs.create", { level, type: "Deck", outline: rectangle(0, 0, 8, 6), holes: [rectangle(1, 1, 2, 3)] }],
  ["slabs.create", { level, thickness: 0.15, outline: rectangle(-4, 0, -1, 2), slope: { pivot: upright, angle: 5 } }],
  [
    "roofs.create",
    { level: "Upper", type: "Vault", outline: rectangle(0, 0, 8, 6), pitch: 35, holes: [rectangle(3, 1, 4, 2)] },
  ],
  ["ceilings.create", { level, type: "Board", outline: rectangle(0.11, 0.11, 7.89, 5.89), offset: 2.5 }],
  ["rooms.create", { level, name: "Hall", number: "1", outline: rectangle(0.11, 0.11, 7.89, 5.89) }],
  ["columns.create", { level, at: [4, 3], width: 0.3, depth: 0.5, angle: 30, material: "Concrete" }],
  ["columns.create", { level, at: [6, 3], diameter: 0.4 }],
  ["beams.create", { level, start: [0, 3, 2.4], end: [8, 4, 2.9], width: 0.2, depth: 0.4 }],
  [
    "pipes.create",
    {
      level,
      points: [
        [1, 5, 0],
        [1, 5, 2],
        [6, 5, 2.1],
      ],
      diameter: "2 in",
    },
  ],
  [
    "ducts.create",
    {
      level,
      points: [
        [1, 4, 2],
        [7, 4, 2],
      ],
      width: 0.4,
      depth: 0.2,
    },
  ],
  ["grids.create", { level, x: lines("1", "2", "3"), y: lines("A", "B"), angle: 10 }],
  ["elements.mirror", { ids: ["$8", "$9", "$15", "$16", "$18", "$21"], line: upright, copy: true }],
  ["elements.copy", { ids: ["$8", "$19"], level: "Upper", by: [0, -3] }],
  ["elements.rotate", { ids: ["$26"], about: [1, 1], angle: 20 }],
  ["elements.move", { ids: ["$22"], by: [0.1, 0, 0.1] }],
];

const FILES = ["IFC2X3", "IFC4", "IFC4X3"].flatMap((schema) => ["m", "mm", "ft"].map((units) => ({ schema, units })));

test.for(FILES)(
  "$schema in $units: IfcOpenShell finds everything valid, and of the same size",
  async (file, context) => {
    needPython(context);
    const model = await unborn();
    await model.change(...everything(file));
    expect(python("validate.py", model.document, "--rules")).toEqual([]);
    await agreeWithIfcOpenShell(model);
  },
);

test.for([
  { units: "m", elevation: "3.", height: "2.4384", area: "7.3152" },
  { units: "mm", elevation: "3000.", height: "2438.4", area: "7.3152" },
  { units: "ft", elevation: "9.842519685", height: "8.", area: "78.7401574803" },
])("a file in $units stores its own unit", async ({ units, elevation, height, area }) => {
  const model = await site({ units });
  await model.change(wall([0, 0], ["300 cm", 0], { height: "8'" }));
  const text = readFileSync(model.document, "latin1");
  expect(text).toContain(`.ELEMENT.,${elevation});`);
  expect(/IFCEXTRUDEDAREASOLID\(#\d+,#\d+,#\d+,(.*)\)/.exec(text)[1]).toBe(height);
  expect(text).toContain(`IFCQUANTITYAREA('NetSideArea',$,$,${area},$)`);
});

test("a door takes its size from its type, and its opening from the wall's net figures only", async () => {
  const model = await site();
  await model.change(["types.create", { category: "Door", name: "Leaf", width: 0.9, height: 2 }]);
  const { created } = await model.change(wall([0, 0], [0, 5]));
  const added = await model.change(["doors.create", { wall: created.$1, along: 1, type: "Leaf", number: "D1" }]);
  expect(await fields(model, added.created.$1, "width", "height", "number", "type", "level", "bounds")).toEqual(
    about({ width: 0.9, height: 2, number: "D1", type: "Leaf", level, bounds: [-0.04, 0.55, 0, 0.04, 1.45, 2] }),
  );
  expect(await fields(model, created.$1, "area", "gross_area", "volume", "GrossVolume")).toEqual(
    about({ area: 13.2, gross_area: 15, volume: 2.64, GrossVolume: 3 }),
  );
});

test("deleting a door gives its wall the area back", async () => {
  const model = await site();
  const { created } = await model.change(wall([0, 0], [5, 0]), door("$1", 1), door("$1", 3));
  await model.change(["elements.delete", { ids: [created.$2] }]);
  expect(await fields(model, created.$1, "area", "volume", "measured_volume")).toEqual(
    about({ area: 13, volume: 2.6, measured_volume: 2.6 }),
  );
});

test.for([90, -90, 180, -270])(
  "a wall that turns through %i° has the volume of its ring, on the right side",
  async (arc) => {
    const model = await site();
    const { created } = await model.change(wall([0, 0], [4, 0], { arc }));
    const angle = (Math.abs(arc) * Math.PI) / 180;
    const { volume, y } = await fields(model, created.$1, "volume", "y");
    expect(volume / ((2 / Math.sin(angle / 2)) * angle * 0.2 * 3)).toEqual(about(1, 2));
    expect(Math.sign(y)).toBe(-Math.sign(arc));
  },
);

test("a slab hangs below its level, and a sloping one has its true area", async () => {
  const model = await site();
  const slab = { level: "Upper", thickness: 0.2, outline: rectangle(0, 0, 4, 3), holes: [rectangle(1, 1, 2, 2)] };
  const slope = {
    pivot: [
      [0, 0],
      [1, 0],
    ],
    angle: 60,
  };
  const { created } = await model.change(["slabs.create", slab], ["slabs.create", { ...slab, slope }]);
  expect(await model.rows({ ids: [created.$1, created.$2], fields: ["area", "measured_volume", "bounds"] })).toEqual(
    about([
      { area: 11, measured_volume: 2.2, bounds: [0, 0, 2.8, 4, 3, 3] },
      { area: 22, measured_volume: 4.4, bounds: [0, 0, 2.6, 4, 3, 3 + 3 * Math.sqrt(3)] },
    ]),
  );
});

test.for([
  { eaves: undefined, areas: [15, 9, 15, 9], ridge: 3 },
  { eaves: [1, 3], areas: [24, 24], ridge: 3 },
  { eaves: [2], areas: [48], ridge: 8 },
])("a roof with the eaves $eaves has a plane for each", async ({ eaves, areas, ridge }) => {
  const model = await site();
  await model.change(["roofs.create", { level, thickness: 0.1, outline: rectangle(0, 0, 8, 6), pitch: 45, eaves }]);
  const planes = await model.rows({ category: "Roof", fields: ["area", "bounds"] });
  expect(planes.map(({ area }) => area / Math.SQRT2)).toEqual(about(areas));
  expect(planes.map(({ bounds }) => bounds[5] - 0.1 * Math.SQRT2)).toEqual(about(areas.map(() => ridge)));
});

test("a beam hangs from its line, and a column reaches the next level", async () => {
  const model = await site();
  await model.change(
    ["beams.create", { level: "Upper", start: [0, 0], end: [0, 5], width: 0.2, depth: 0.4 }],
    ["columns.create", { level, at: [1, 1], width: 0.2, depth: 0.4, angle: 90 }],
  );
  expect(await model.rows({ fields: ["category", "length", "bounds"], sort: ["category"] })).toEqual(
    about([
      { category: "Beam", length: 5, bounds: [-0.1, 0, 2.6, 0.1, 5, 3] },
      { category: "Column", length: 3, bounds: [0.8, 0.9, 0, 1.2, 1.1, 3] },
    ]),
  );
});

test("what is authored says where its layers, axes and grid lines lie", async (context) => {
  needPython(context);
  const model = await site({ units: "mm" });
  await model.change(
    ["types.create", { category: "Wall", name: "Brick", layers }],
    wall([0, 0], [4, 0], { type: "Brick", arc: 180, name: "bow" }),
    [
      "elements.mirror",
      {
        ids: ["$2"],
        line: [
          [0, 1],
          [1, 1],
        ],
        copy: true,
      },
    ],
    ["elements.set_properties", { ids: ["$3"], values: { name: "image" } }],
    ["grids.create", { level, x: lines("1", "2"), y: lines("A"), origin: [10, 0], angle: 90 }],
  );
  expect(python("layout.py", model.document)).toEqual(
    about(
      {
        walls: {
          bow: { middle: [2, -2], layers: ["Brick", "Plaster"], sense: "POSITIVE", offset: -110 },
          image: { middle: [2, 4], layers: ["Brick", "Plaster"], sense: "NEGATIVE", offset: 110 },
        },
        grid: { 1: [11, 0, 9, 0], 2: [11, 4, 9, 4], A: [10, -1, 10, 5] },
      },
      1,
    ),
  );
});

test("at survey coordinates, a wall is where it was put to the millimetre", async () => {
  const model = await site({ units: "mm" });
  const [x, y] = [512345.678, 5412345.678];
  const { created } = await model.change(wall([x, y], [x + 5, y]), door("$1", 2));
  expect(await fields(model, created.$1, "bounds", "measured_volume")).toEqual(
    about({ bounds: [x, y - 0.1, 0, x + 5, y + 0.1, 3], measured_volume: 2.6 }),
  );
});

test("a level that is already there is used, not doubled", async () => {
  const model = await site();
  const plan = await model.plan(
    ["levels.create", { name: "upper", elevation: 3 }],
    wall([0, 0], [1, 0], { level: "$1", height: 1 }),
  );
  expect(plan.warnings).toEqual(["Upper is already there, and is used as it is."]);
  const { created } = await model.apply(plan);
  expect(await fields(model, created.$2, "level", "z")).toEqual({ level: "Upper", z: 3 });
  expect(await model.rows({ category: "Level" })).toHaveLength(2);
});
