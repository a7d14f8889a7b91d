import fc from "fast-check";
import { expect, test } from "vitest";
import { about, door, fields, rectangle, site, wall } from "./support.ts";

const volumeOf = async (model, ids?) =>
  (await model.rows({ category: "Wall", ids, fields: ["measured_volume"] })).reduce(
    (sum, row) => sum + row.measured_volume,
    0,
  );

const CORNER = (4.1 * 0.2 + 2.9 * 0.2) * 3;

test("walls of separate steps are mitred, and know that they are joined", async () => {
  const model = await site();
  const { created } = await model.change(wall([0, 0], [4, 0]), wall([4, 3], [4, 0]));
  expect(await model.rows({ category: "Wall", fields: ["bounds", "volume", "connected"] })).toEqual(
    about([
      { bounds: [0, -0.1, 0, 4.1, 0.1, 3], volume: 2.4, connected: [created.$2] },
      { bounds: [3.9, -0.1, 0, 4.1, 3, 3], volume: 1.8, connected: [created.$1] },
    ]),
  );
});

test.for(["the model", "an earlier step that cuts it"])(
  "a wall fills the corner of one in %s, and leaves it alone",
  async (where) => {
    const model = await site();
    const [first, second] = [[wall([0, 0], [4, 0]), door("$1", 2)], wall([4, 0], [4, 3])];
    const { created } = await model.change(...first, ...(where === "the model" ? [] : [second]));
    if (where === "the model") await model.change(second);
    expect(await model.value(created.$1, "bounds")).toEqual(about([0, -0.1, 0, 4, 0.1, 3]));
    expect(await volumeOf(model)).toEqual(about(CORNER - 0.4));
  },
);

test.for([false, true])("a wall stops at the face of one that it runs into (drawn first: %s)", async (first) => {
  const model = await site();
  const steps = [wall([0, 0], [4, 0], { thickness: 0.4 }), wall([2, 0], [2, 3], { name: "stem" })];
  await model.change(...(first ? steps.toReversed() : steps));
  const [stem] = await model.rows({ where: [{ field: "name", op: "=", value: "stem" }], fields: ["bounds", "length"] });
  expect(stem).toEqual(about({ bounds: [1.9, 0.2, 0, 2.1, 3, 3], length: 2.8 }));
});

test("three or four walls that end at one point share it", async () => {
  const model = await site();
  const arms = (y, ends) => ends.map(([dx, dy]) => wall([0, y], [dx, y + dy]));
  const three = [
    [2, 0],
    [-2, 0],
    [0, 2],
  ];
  await model.change(...arms(0, three), ...arms(10, [...three, [0, -2]]));
  expect(await volumeOf(model)).toEqual(about((4 + 1.9 + 4 + 3.8) * 0.2 * 3));
});

test("a low wall does not mitre a tall one, and walls on other levels are not met", async () => {
  const model = await site();
  const { created } = await model.change(
    wall([0, 0], [4, 0]),
    wall([4, 0], [4, 3], { height: 1 }),
    wall([0, 0], [0, 3], { level: "Upper", height: 3 }),
  );
  expect(await fields(model, created.$1, "bounds", "connected")).toEqual(
    about({ bounds: [0, -0.1, 0, 4, 0.1, 3], connected: [created.$2] }),
  );
});

test("walls that cross or lie on each other are warned of", async () => {
  const model = await site();
  for (const other of [wall([2, -1], [2, 1]), wall([1, 0.05], [6, 0.05])]) {
    expect((await model.plan(wall([0, 0], [4, 0]), other)).warnings).toEqual([
      expect.stringMatching(/\$2 crosses or overlaps wall \$1/),
    ]);
  }
  expect((await model.plan(wall([0, 0], [4, 0]), wall([4, 0], [8, 0]), wall([0, 0.2], [4, 0.2]))).warnings).toEqual([]);
});

test("a room finds the walls of the model that it runs along, and no others", async () => {
  const model = await site();
  const { created } = await model.change(
    ["walls.create", { level: "Ground", thickness: 0.2, points: rectangle(0, 0, 8, 4), closed: true }],
    wall([3, 0], [3, 4]),
  );
  const room = await model.change([
    "rooms.create",
    { level: "Ground", name: "Den", outline: rectangle(0.1, 0.1, 2.9, 3.9) },
  ]);
  expect((await model.value(room.created.$1, "boundaries")).sort()).toEqual(
    ["$1", "$1.3", "$1.4", "$2"].map((id) => created[id]).sort(),
  );
});

test("any closed chain, in any order and direction, has the volume of its centre line", async () => {
  const model = await site();
  const corner = fc.record({ reach: fc.double({ min: 4, max: 7, noNaN: true }), flip: fc.boolean(), rank: fc.nat(9) });
  let row = 0;
  const property = fc.asyncProperty(fc.array(corner, { minLength: 3, maxLength: 7 }), async (corners) => {
    const y = 20 * row++;
    const ring = corners.map(({ reach }, at) => {
      const angle = (2 * Math.PI * at) / corners.length;
      return [reach * Math.cos(angle), y + reach * Math.sin(angle)];
    });
    const sides = corners.map(({ flip, rank }, at) => ({
      rank,
      ends: flip ? [ring[at], ring.at(at - 1)] : [ring.at(at - 1), ring[at]],
    }));
    const { created } = await model.change(...sides.sort((a, b) => a.rank - b.rank).map(({ ends }) => wall(...ends)));
    const length = sides.reduce((sum, { ends: [a, b] }) => sum + Math.hypot(a[0] - b[0], a[1] - b[1]), 0);
    expect(await volumeOf(model, Object.values(created))).toEqual(about(length * 0.2 * 3));
  });
  await fc.assert(property, { seed: 4, numRuns: 15 });
});
