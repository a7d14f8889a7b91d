import fc from "fast-check";
import { expect, test } from "vitest";
import { about, door, fields, site, wall } from "./support.ts";

async function walled(options?) {
  const model = await site(options);
  const { created } = await model.change(wall([1, 0], [6, 0]), door("$1", 1, { number: "D1" }));
  const boxes = async (...ids) => (await model.rows({ ids, fields: ["bounds"] })).map(({ bounds }) => bounds);
  return { model, wallId: created.$1, doorId: created.$2, boxes };
}

test.for([
  ["elements.move", { by: [1, "500 mm", 0.25] }, [2, 0.4, 0.25, 7, 0.6, 3.25], [2.5, 0.46, 0.25, 3.5, 0.54, 2.25]],
  ["elements.rotate", { about: [1, 0], angle: 90 }, [0.9, 0, 0, 1.1, 5, 3], [0.96, 0.5, 0, 1.04, 1.5, 2]],
  ["elements.rotate", { about: [3.5, 0], angle: 180 }, [1, -0.1, 0, 6, 0.1, 3], [4.5, -0.04, 0, 5.5, 0.04, 2]],
  [
    "elements.mirror",
    {
      line: [
        [0, 0],
        [0, 1],
      ],
    },
    [-6, -0.1, 0, -1, 0.1, 3],
    [-2.5, -0.04, 0, -1.5, 0.04, 2],
  ],
])("%s %j takes a wall's door and opening along, once", async ([operation, args, ...expected]) => {
  const { model, wallId, doorId, boxes } = await walled({ units: "mm" });
  await model.change([operation, { ids: [doorId, wallId], ...args }]);
  expect(await boxes(wallId, doorId)).toEqual(about(expected));
  expect(await model.value(wallId, "measured_volume")).toEqual(about(2.6));
});

test("a door slides within its wall, over its old opening, but not into another", async () => {
  const { model, wallId, doorId, boxes } = await walled();
  await model.change(door(wallId, 4));
  await model.change(
    ["elements.move", { ids: [doorId], by: [0.3, 0] }],
    ["elements.move", { ids: [doorId], by: [0.2, 0] }],
  );
  expect(await boxes(doorId)).toEqual(about([[2, -0.04, 0, 3, 0.04, 2]]));
  expect(await model.value(wallId, "measured_volume")).toEqual(about(2.2));
  await expect(model.plan(["elements.move", { ids: [doorId], by: [2, 0] }])).rejects.toMatchObject({
    code: "invalid_input",
  });
});

test("a copy on another level has a door and properties of its own", async () => {
  const { model, wallId, doorId } = await walled({ schema: "IFC2X3" });
  const plan = await model.plan(
    ["elements.copy", { ids: [wallId], level: "Upper" }],
    ["elements.set_properties", { ids: ["$1.2"], values: { number: "D2" } }],
    door("$1", 4),
  );
  expect(plan.warnings).toEqual([expect.stringMatching(/state a position/), "1 copy has its source's mark or number."]);
  const { created } = await model.apply(plan);
  expect(await fields(model, created["$1.2"], "number", "level", "host.id", "z")).toEqual(
    about({ number: "D2", level: "Upper", "host.id": created.$1, z: 3 }),
  );
  expect([await model.value(doorId, "number"), await model.value(wallId, "area")]).toEqual(["D1", 13]);
  expect(await model.value(created.$1, "area")).toBe(11);
});

test("a plan warns of what a moved wall leaves behind, and goes stale if the wall moves first", async () => {
  const { model, wallId } = await walled();
  const { created } = await model.change(wall([6, 0], [6, 3]));
  const move = ["elements.move", { ids: [wallId], by: [0, -1] }];
  const plan = await model.plan(move);
  expect(plan.warnings).toContain(`Adjoining elements and rooms are not adjusted: ${created.$1}.`);
  await model.change(move);
  await expect(model.apply(plan)).rejects.toMatchObject({ code: "stale_plan" });
});

test("any motions, followed by their inverses in another plan, change nothing", async () => {
  const { model, wallId, doorId, boxes } = await walled({ units: "ft" });
  const before = await boxes(wallId, doorId);
  const figure = fc.integer({ min: 1, max: 3000 }).map((hundredths) => hundredths / 100);
  const point = fc.tuple(figure, figure);
  const pair = fc.oneof(
    point.map(([x, y]) => ["elements.move", { by: [x, y] }, { by: [-x, -y] }]),
    fc
      .tuple(point, figure)
      .map(([at, turn]) => ["elements.rotate", { about: at, angle: turn * 11 }, { about: at, angle: -turn * 11 }]),
    point.map((to) => ["elements.mirror", { line: [[0, 0], to] }, { line: [to, [0, 0]] }]),
  );
  const property = fc.asyncProperty(fc.array(pair, { minLength: 1, maxLength: 3 }), async (pairs) => {
    await model.change(...pairs.map(([operation, args]) => [operation, { ids: [wallId], ...args }]));
    await model.change(...pairs.toReversed().map(([operation, , args]) => [operation, { ids: [wallId], ...args }]));
    expect(await boxes(wallId, doorId)).toEqual(about(before));
  });
  await fc.assert(property, { seed: 4, numRuns: 12 });
});

test("one plan can move a wall and then slide its door", async () => {
  const { model, wallId, doorId, boxes } = await walled();
  await model.change(
    ["elements.rotate", { ids: [wallId], about: [1, 0], angle: 90 }],
    ["elements.move", { ids: [doorId], by: [0, 0.5] }],
    door(wallId, 0.5, { width: 0.8 }),
  );
  expect(await boxes(doorId)).toEqual(about([[0.96, 1, 0, 1.04, 2, 2]]));
  expect(await fields(model, wallId, "area", "measured_volume")).toEqual(about({ area: 11.4, measured_volume: 2.28 }));
});

test.for([
  ["in its place", (remove, host) => [remove, door(host, 1.2, { width: 1.5 })]],
  ["elsewhere, before it goes", (remove, host) => [door(host, 3.5, { width: 1.5 }), remove]],
])("one plan can replace a door with one %s", async ([, steps]) => {
  const { model, wallId, doorId } = await walled();
  await model.change(...steps(["elements.delete", { ids: [doorId] }], wallId));
  expect(await fields(model, wallId, "area", "measured_volume")).toEqual(about({ area: 12, measured_volume: 2.4 }));
});
