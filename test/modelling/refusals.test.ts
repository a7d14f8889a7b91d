import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createWalls } from "../../src/building/modelling/walls.ts";
import { sameValue } from "../../src/core/write/change.ts";
import { embed } from "../support/server.ts";
import { door, rectangle, refusal, site, wall } from "./support.ts";

const level = "Ground";
const WALL = wall([0, 0], [5, 0]);
const slab = (outline, holes?) => ["slabs.create", { level, thickness: 0.2, outline, holes }];
const roof = (more) => ["roofs.create", { level, thickness: 0.2, outline: rectangle(0, 0, 8, 6), ...more }];
const SQUARE = rectangle(0, 0, 4, 4);
const BRICK = ["types.create", { category: "Wall", name: "Brick", layers: [{ material: "Brick", thickness: 0.24 }] }];

const CASES = [
  [/wall has no length/, wall([1, 1], [1, 1.0001])],
  [/bare number is in metres/, wall([0, 0], [5, 0], { thickness: 200 })],
  [/height: must be at least 1 mm/, wall([0, 0], [5, 0], { height: -3 })],
  [/no level above Upper/, wall([0, 0], [5, 0], { level: "Upper" })],
  [/too tight/, wall([0, 0], [0.15, 0], { arc: 180 })],
  [/too short for the walls that it meets/, WALL, wall([0, 0.15], [5, 0.15]), wall([2, 0], [2, 0.15])],
  [/0.24 m thick, not 0.3 m/, BRICK, wall([0, 0], [5, 0], { type: "Brick", thickness: 0.3 })],
  [/Give a thickness or a type/, ["walls.create", { level, points: SQUARE }]],
  [/off its wall/, WALL, door("$1", 4.6)],
  [/off its wall/, WALL, door("$1", 0.5)],
  [/off its wall/, WALL, door("$1", 9)],
  [/off its wall/, WALL, door("$1", 2, { height: 3.1 })],
  [/off its wall/, WALL, door("$1", 2, { sill: -0.1 })],
  [/off its wall/, WALL, door("$1", undefined, { at: [2, 0.6] })],
  [/overlaps a corner/, WALL, wall([5, 0], [5, 3]), door("$1", 4.5)],
  [/overlaps that of \$2/, WALL, door("$1", 2), door("$1", 2.9)],
  [/either along or at/, WALL, door("$1")],
  [/is a Slab, not a wall/, slab(SQUARE), door("$1", 2)],
  [
    /crosses or touches itself/,
    slab([
      [0, 0],
      [4, 4],
      [4, 0],
      [0, 4],
    ]),
  ],
  [
    /crosses or touches itself/,
    slab([
      [0, 0],
      [2, 0],
      [4, 0],
    ]),
  ],
  [/Hole 1 is not wholly inside/, slab(SQUARE, [rectangle(5, 5, 6, 6)])],
  [/Hole 1 is not wholly inside/, slab(SQUARE, [rectangle(3, 1, 5, 2)])],
  [/Holes 1 and 2 overlap/, slab(SQUARE, [rectangle(1, 1, 3, 3), rectangle(1.5, 1.5, 2, 2)])],
  [
    /convex outline/,
    roof({
      pitch: 30,
      outline: [
        [0, 0],
        [8, 0],
        [4, 2],
        [8, 6],
        [0, 6],
      ],
    }),
  ],
  [/crosses a ridge/, roof({ pitch: 30, holes: [rectangle(3.5, 2, 4.5, 4)] })],
  [/no eave 5/, roof({ pitch: 30, eaves: [5] })],
  [/width and a depth, or a diameter/, ["columns.create", { level, at: [0, 0], width: 0.3 }]],
  [/beam has no length/, ["beams.create", { level, start: [1, 1], end: [1, 1], diameter: 0.1 }]],
  [/labelled A/, ["grids.create", { level, x: [{ label: "A", at: 0 }], y: [{ label: "A", at: 0 }] }]],
  [/takes a width and a height/, ["types.create", { category: "Door", name: "Leaf", width: 1 }]],
  [/Use walls.create/, BRICK, ["instances.create", { level, type: "Brick", at: [0, 0] }]],
  [/One mark cannot suit/, ["walls.create", { level, points: SQUARE, thickness: 0.2, number: "W1" }]],
  [/off its wall/, WALL, door("$1", 2), ["elements.move", { ids: ["$2"], by: [0, 0.05] }]],
  [/off its wall/, WALL, door("$1", 2), ["elements.move", { ids: ["$2"], by: [3, 0] }]],
  [/only with it/, WALL, door("$1", 2), ["elements.rotate", { ids: ["$2"], about: [0, 0], angle: 90 }]],
  [/would lie on it/, WALL, ["elements.copy", { ids: ["$1"], level }]],
  [/cannot be moved/, ["elements.move", { filter: { category: "Level" }, by: [0, 0, 1] }]],
];

test("bad geometry is refused with its cause, and the file is left alone", async () => {
  const model = await site();
  const before = readFileSync(model.document);
  for (const [message, ...steps] of CASES) {
    await expect.soft(model.plan(...steps), JSON.stringify(steps)).rejects.toMatchObject(refusal(message));
  }
  expect(readFileSync(model.document).equals(before)).toBe(true);
});

test("names are never guessed or doubled", async () => {
  const model = await site();
  await expect(model.plan(wall([0, 0], [1, 0], { level: "Gruond" }))).rejects.toMatchObject({
    code: "not_found",
    candidates: expect.arrayContaining([expect.objectContaining({ name: level })]),
  });
  await expect(model.plan(WALL, door("$7", 1))).rejects.toMatchObject({ code: "not_found" });
  await expect(model.plan(BRICK, BRICK)).rejects.toMatchObject({ code: "already_exists" });
  await expect(model.plan(["levels.create", { name: "ground", elevation: 9 }])).rejects.toMatchObject({
    code: "already_exists",
  });
});

test("an opening in a wall of the model is accepted exactly when it is clear of the edges and the other opening", async () => {
  const model = await site({ units: "ft" });
  const { created } = await model.change(wall([1, 1], [4, 5]), door("$1", 2, { sill: 1, height: 1 }));
  const tenths = (min, max) => fc.integer({ min, max });
  const property = fc.asyncProperty(
    tenths(-5, 50),
    tenths(3, 20),
    tenths(-2, 25),
    tenths(3, 20),
    async (left, width, sill, height) => {
      const inside = left > 0 && left + width < 50 && sill >= 0 && sill + height <= 30;
      const clear = left >= 25 || left + width <= 15 || sill >= 20 || sill + height <= 10;
      const step = door(created.$1, (left + width / 2) / 10, {
        width: width / 10,
        sill: sill / 10,
        height: height / 10,
      });
      const outcome = await model.plan(step).then(
        () => "planned",
        ({ code }) => code,
      );
      expect(outcome).toBe(inside && clear ? "planned" : "invalid_input");
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 200 });
});

test("a margin holds a far-off position to the millimetre, where a fraction would not", () => {
  expect(sameValue([5e6], [5e6 + 0.003])).toBe(true);
  expect(sameValue([5e6], [5e6 + 0.003], { margin: 0.002 })).toBe(false);
  expect(sameValue([5e6], [5e6 + 0.001], { margin: 0.002 })).toBe(true);
});

test.for([
  ["bounds", (args) => ({ ...args, z: args.z + 0.005 })],
  ["measured_volume", (args) => ({ ...args, footprint: args.footprint.slice(1) })],
])("a wall that is built wrong shows in its %s, and is not kept", async ([field, spoil]) => {
  const { document } = await site();
  const before = readFileSync(document);
  const plan = async (args, context) => {
    const step = await createWalls.plan(args, context);
    return { ...step, changes: step.changes.map((change) => ({ ...change, args: spoil(change.args) })) };
  };
  const model = (await embed({ operations: [{ ...createWalls, name: "trial.crooked", plan }] })).on(document);
  await expect(model.change(["trial.crooked", WALL[1]])).rejects.toMatchObject({
    outcome: "rolled_back",
    mismatches: expect.arrayContaining([expect.objectContaining({ field })]),
  });
  expect(readFileSync(document).equals(before)).toBe(true);
});
