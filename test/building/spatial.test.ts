// Rooms, routes and networks, on a house whose answers are known by arithmetic, and on real exports.
import fc from "fast-check";
import { expect, test } from "vitest";
import { WalkableFloor } from "../../src/geometry/walking.ts";
import { boxesIfc } from "../checks/support.ts";
import { about, door, rectangle, refusal, site, wall } from "../modelling/support.ts";
import { corpus, needShared, shared } from "../support/outside.ts";
import { open } from "../support/server.ts";
import { gid } from "../support/small-ifc.ts";

const room = (name, outline) => ["rooms.create", { level: "Ground", name, outline, height: 2.9 }];

/**
 * 10 by 6 m between wall axes. The Hall has the front door, and a door into the Study, which is an L that is open to the Nook.
 * The Store has no door at all.
 */
async function house({ hasExit = true } = {}) {
  const model = await site();
  await model.change(
    wall([0, 0], [10, 0]),
    wall([10, 0], [10, 6]),
    wall([10, 6], [0, 6]),
    wall([0, 6], [0, 0]),
    wall([4, 0], [4, 6]),
    wall([0, 4], [4, 4]),
    door("$5", 1, { width: 0.8 }),
    ["windows.create", { wall: "$2", along: 4.5, width: 2, height: 1.5, sill: 0.9 }],
    ["ceilings.create", { level: "Ground", outline: rectangle(0.1, 0.1, 3.9, 3.9), offset: 2.4, thickness: 0.05 }],
    room("Hall", rectangle(0.1, 0.1, 3.9, 3.9)),
    room("Store", rectangle(0.1, 4.1, 3.9, 5.9)),
    room("Study", [
      [4.1, 0.1],
      [9.9, 0.1],
      [9.9, 5.9],
      [7, 5.9],
      [7, 3],
      [4.1, 3],
    ]),
    room("Nook", rectangle(4.1, 3, 7, 5.9)),
    ...(hasExit ? [door("$1", 2)] : []),
  );
  return model;
}

const byName = (rows) => Object.fromEntries(rows.map(({ name, ...rest }) => [name, Object.values(rest)]));

test("a room has its doors, windows, neighbours, ways out and clear height", async () => {
  const model = await house();
  const fields = ["name", "doors.count", "window_area", "neighbours.name", "leads_to.name", "clear_height"];
  expect(byName(await model.rows({ category: "Room", fields }))).toEqual({
    Hall: [2, 0, ["Store", "Study", "Nook"], ["Study"], 2.4],
    Store: [0, 0, ["Hall", "Nook"], [], 2.9],
    Study: [1, 3, ["Hall", "Nook"], ["Hall", "Nook"], 2.9],
    Nook: [0, 0, ["Hall", "Store", "Study"], ["Study"], 2.9],
  });
  const [{ outline }] = await model.rows({
    category: "Room",
    where: [{ field: "name", op: "=", value: "Store" }],
    fields: ["outline"],
  });
  expect(outline.toSorted()).toEqual(rectangle(0.1, 4.1, 3.9, 5.9).toSorted());
});

test.for([
  ["an empty opening", [3.9, 1, 0, 4.3, 2, 2.1], undefined, 1],
  ["a hatch above the knee", [3.9, 1, 0.9, 4.3, 2, 2.1], undefined, 0],
  ["a slit", [3.9, 1, 0, 4.3, 1.4, 2.1], undefined, 0],
  ["an opening past the end of both rooms", [3.9, 5, 0, 4.3, 6, 2.1], undefined, 0],
  ["an opening that a window fills", [3.9, 1, 0, 4.3, 2, 2.1], [4.05, 1, 0, 4.15, 2, 2.1], 0],
])("whether %s leads to the next room", async ([, opening, pane, ways]) => {
  const boxes = {
    west: { kind: "IFCSPACE", box: [0, 0, 0, 4, 4, 3] },
    east: { kind: "IFCSPACE", box: [4.2, 0, 0, 8, 4, 3] },
    wall: [4, 0, 0, 4.2, 7, 3],
    hole: { kind: "IFCOPENINGELEMENT", box: opening, loose: true },
    ...(pane && { pane: { kind: "IFCWINDOW", box: pane } }),
  };
  const more = (at) => `#50=IFCRELVOIDSELEMENT('${gid("voids")}',$,$,$,${at.wall},${at.hole});
${pane ? `#51=IFCRELFILLSELEMENT('${gid("fills")}',$,$,$,${at.hole},${at.pane});` : ""}`;
  expect(await (await open(boxesIfc(boxes, { more }))).value(gid("west"), "leads_to.count")).toBe(ways);
});

test.for([
  ["each half of the wall's thickness", [4.1, 1, 0, 4.3, 2, 2.1], 1],
  ["halves that share too little of their length", [4.1, 1.6, 0, 4.3, 3, 2.1], 0],
  ["a niche on each side", [4.15, 1, 0, 4.3, 2, 2.1], 0],
])("whether two openings that take %s lead to the next room", async ([, second, ways]) => {
  const boxes = {
    west: { kind: "IFCSPACE", box: [0, 0, 0, 4, 4, 3] },
    east: { kind: "IFCSPACE", box: [4.2, 0, 0, 8, 4, 3] },
    wall: [4, 0, 0, 4.2, 7, 3],
    near: { kind: "IFCOPENINGELEMENT", box: [3.9, 1, 0, 4.1, 2, 2.1], loose: true },
    far: { kind: "IFCOPENINGELEMENT", box: second, loose: true },
  };
  const voids = (at, name, id) => `#${id}=IFCRELVOIDSELEMENT('${gid(`v${id}`)}',$,$,$,${at.wall},${at[name]});`;
  const more = (at) => voids(at, "near", 50) + voids(at, "far", 51);
  expect(await (await open(boxesIfc(boxes, { more }))).value(gid("west"), "leads_to.count")).toBe(ways);
});

test.for([
  ["all along", 4, 0],
  ["along half of", 2, 1],
])("a railing %s the line between two rooms", async ([, length, ways]) => {
  const model = await open(
    boxesIfc({
      west: { kind: "IFCSPACE", box: [0, 0, 0, 4, 4, 3] },
      east: { kind: "IFCSPACE", box: [4, 0, 0, 8, 4, 3] },
      rail: { kind: "IFCRAILING", box: [3.98, 0, 0, 4.02, length, 1.1] },
    }),
  );
  expect(await model.value(gid("west"), "leads_to.count")).toBe(ways);
});

test.for([
  ["both", ["west", "east"]],
  ["one", ["west"]],
  ["neither", []],
])(
  "rooms that are drawn to the middle of a wall which is said to bound %s are not open to each other",
  async ([, rooms]) => {
    const boxes = {
      west: { kind: "IFCSPACE", box: [0, 0, 0, 4, 4, 3] },
      east: { kind: "IFCSPACE", box: [4, 0, 0, 8, 4, 3] },
      wall: [3.9, 0, 0, 4.1, 4, 3],
      back: [0, 4, 0, 8, 4.2, 3],
    };
    const stated = [["west", "back"], ["east", "back"], ...rooms.map((name) => [name, "wall"])];
    const boundary =
      (at) =>
      ([name, element], place) =>
        `#${50 + place}=IFCRELSPACEBOUNDARY('${gid(`b${place}`)}',$,$,$,${at[name]},${at[element]},$,.PHYSICAL.,.INTERNAL.);`;
    const model = await open(boxesIfc(boxes, { more: (at) => stated.map(boundary(at)).join("\n") }));
    expect(await model.value(gid("west"), "neighbours.count")).toBe(1);
    expect(await model.value(gid("west"), "leads_to.count")).toBe(0);
  },
);

test("a computed field is filtered, sorted and summed, and has its unit", async () => {
  const model = await house();
  const lit = await model.call("query", {
    category: "Room",
    fields: ["name", "ratio = window_area / area", "skirting = perimeter - sum(doors.width)"],
    where: [{ field: "ratio", op: ">", value: 0.1, or: [{ field: "doors.count", op: "=", value: 2 }] }],
    sort: ["-ratio"],
  });
  expect(lit).toMatchObject({ columns: ["name", "ratio", "skirting"], units: { skirting: "m" } });
  expect(lit.rows).toEqual(
    about(
      [
        ["Study", 3 / (5.8 * 5.8 - 2.9 * 2.9), 23.2 - 0.8],
        ["Hall", 0, 15.2 - 1.8],
      ],
      5,
    ),
  );
  const totals = { sum: ["window_area", "area"], min: ["area"], max: ["area"], mean: ["area"] };
  const floor = 14.44 + 6.84 + 33.64;
  expect(await model.rows({ category: "Room", ...totals, fields: ["ratio = window_area / area"] })).toEqual(
    about(
      [
        {
          count: 4,
          window_area: 3,
          area: floor,
          min_area: 6.84,
          max_area: 25.23,
          mean_area: floor / 4,
          ratio: 3 / floor,
        },
      ],
      4,
    ),
  );
});

test.for([
  ["x = area + perimeter", /m² and m/],
  ["x = doors.width * 2", /is a list/],
  ["x = name * 2", /is no figure/],
  ["x = area +", /Expected expression/],
  ["x = constructor.constructor('return 1')()", /no function/],
])("the field %s is refused", async ([field, message]) => {
  const model = await open("samples/house.ifc", { cwd: process.cwd() });
  await expect(model.rows({ category: "Room", fields: [field] })).rejects.toMatchObject(refusal(message));
});

test("outer walls are found from shapes, and face their own ways", async () => {
  const model = await house();
  const rows = await model.rows({ category: ["Wall", "Window", "Door"], fields: ["category", "facing"] });
  const facing = (category) => rows.filter((row) => row.category === category).map((row) => row.facing);
  expect(facing("Wall")).toEqual(["south", "east", "north", "west", null, null]);
  expect([facing("Window"), facing("Door")]).toEqual([["east"], [null, "south"]]);
  expect(await model.call("summary")).toMatchObject({
    footprint: { area: 63.24, length: 10.2, width: 6.2 },
    height: 3,
  });
});

test("the longest walk goes through both doors, and a room with no door is named", async () => {
  const { rows, notes } = await (await house()).read("spatial.travel");
  // From the Study's far corner, across the Nook, to its door at (4, 1), and on to the front door at (2, 0).
  const fromStudy = Math.hypot(5.8, 4.9) + 0.2 + Math.hypot(1.9, 0.9) + 0.1;
  expect(rows.map(([, , name, distance, , narrowest]) => [name, distance, narrowest])).toEqual([
    ["Study", expect.closeTo(fromStudy, 1), 0.8],
    ["Nook", expect.closeTo(Math.hypot(2.9, 4.9) + 0.3 + Math.hypot(1.9, 0.9), 1), 0.8],
    ["Hall", expect.closeTo(Math.hypot(1.9, 3.8) + 0.1, 1), 1],
    ["Store", null, null],
  ]);
  expect(notes).toEqual([expect.stringContaining("No exit is reached from 1 room: Store")]);
});

/** One room of 10 by 6 m between wall axes, with its door at (5, 0). */
async function walkInHall(...obstacles) {
  const model = await site();
  const corners = rectangle(0, 0, 10, 6);
  await model.change(
    ...corners.map((corner, at) => wall(corner, corners[(at + 1) % 4])),
    door("$1", 5),
    room("Hall", rectangle(0.1, 0.1, 9.9, 5.9)),
    ...obstacles,
  );
  return (await model.read("spatial.travel")).rows[0][3];
}

test("a walk goes round a wall that stands free in the room", async () => {
  // From the middle of the far wall, round one end. Such a point is found among samples, so a little short.
  const short = 2 * Math.hypot(3, 2.8) + 0.2 + 0.1 - (await walkInHall(wall([2, 3], [8, 3])));
  expect(short).toBeGreaterThan(-0.02);
  expect(short).toBeLessThan(0.2);
  expect(await walkInHall()).toBeCloseTo(Math.hypot(4.9, 5.8) + 0.1, 1);
});

test("a gap that nobody gets through is no way", async () => {
  // The wall stops 0.2 m short of the west side, so the way from the far corner is round its east end.
  const round = Math.hypot(8.9, 2.8) + 0.2 + Math.hypot(4, 2.8) + 0.1;
  expect(await walkInHall(wall([0.3, 3], [9, 3]))).toBeCloseTo(round, 1);
});

test("a walk steps round a column", async () => {
  const column = ["columns.create", { level: "Ground", at: [2.55, 3], width: 0.9, depth: 0.9 }];
  // It stands midway on the straight line, which now bends at its corner (2.1, 2.55).
  expect(await walkInHall(column, ["columns.create", { ...column[1], at: [7.45, 3] }])).toBeCloseTo(
    Math.hypot(2, 3.35) + Math.hypot(2.9, 2.45) + 0.1,
    1,
  );
});

test("a walk goes round the low end of a stair that it only passes", async () => {
  const stair = (x) => ["stairs.create", { level: "Ground", at: [x, 1], angle: 90, width: 3, height: 3 }];
  expect(await walkInHall(stair(2.5), stair(7.5))).toBeGreaterThan(Math.hypot(4.9, 5.8) + 0.3);
});

test("a house with no outer door has no exit", async () => {
  const { rows, notes } = await (await house({ hasExit: false })).read("spatial.travel");
  expect(rows.map((row) => row[3])).toEqual([null, null, null, null]);
  expect(notes).toEqual([expect.stringContaining("There is no exit")]);
});

test("on an L-shaped floor of any size, the two ends see each other only if the line between them clears the corner", () => {
  const size = fc.integer({ min: 10, max: 200 }).map((tenths) => tenths / 10);
  const check = (a, b, c, d) => {
    const floor = new WalkableFloor([
      [
        [0, 0],
        [a + b, 0],
        [a + b, c],
        [a, c],
        [a, c + d],
        [0, c + d],
      ],
    ]);
    const [from, to] = [
      [a + b - 0.1, 0.13],
      [0.17, c + d - 0.1],
    ];
    const side = (to[0] - from[0]) * (c - from[1]) - (to[1] - from[1]) * (a - from[0]);
    expect(floor.sees(from, to)).toBe(side < 0);
    expect(floor.turns()).toEqual([about([a, c], 1)]);
  };
  fc.assert(fc.property(size, size, size, size, check), { seed: 21 });
});

test("the nearest body is found by its surface, not its box", async () => {
  const model = await site();
  const column = (name, at) => ["columns.create", { level: "Ground", name, at, width: 0.2, depth: 0.2 }];
  await model.change(wall([0, 0], [10, 10]), column("In its box", [8, 2]), column("Past its end", [11, 11]));
  const { rows } = await model.read("spatial.nearest", {
    from: { category: "Wall" },
    to: { category: "Column" },
    each: 2,
  });
  expect(rows.map((row) => row.slice(3))).toEqual(
    about([
      ["Past its end", 0.9 * Math.SQRT2],
      ["In its box", 5.8 / Math.SQRT2 - 0.1],
    ]),
  );
});

test("a stair's steps are counted from its shape, and a route goes down it", async (context) => {
  needShared(context);
  const model = await open(corpus("archicad11-institute.ifczip"));
  const [stair] = await model.rows({ category: "Stair", fields: ["risers", "riser_height"] });
  expect(stair).toEqual({ risers: 22, riser_height: expect.closeTo(3 / 22, 4) });
  const { rows } = await model.read("spatial.travel", { from: { level: "2. Obergeschoss" } });
  expect(rows.every((row) => row[3] > 20)).toBe(true);
});

test("the boiler reaches every radiator, until the valves are shut", async (context) => {
  needShared(context);
  const model = await open(corpus("luartx-heating.ifc"));
  const args = { from: { category: "Boiler" }, category: "SpaceHeater" };
  expect(await model.read("network.trace", args)).toMatchObject({ total: 7, not_reached: { total: 0 } });
  expect((await model.read("network.trace", { ...args, stop_at: { category: ["Valve", "Pipe"] } })).total).toBe(0);
});

test("a category that the model lacks points to what is named so", async () => {
  const proxy = (label) => ({ kind: "IFCBUILDINGELEMENTPROXY", box: [0, 0, 0, 1, 1, 1], label });
  const model = await open(boxesIfc({ a: proxy("Heat pumps:P1"), b: proxy("InlinePump_2"), c: proxy("Pumpkin") }));
  expect((await model.call("query", { category: "Pump" })).notes).toEqual([expect.stringContaining(": 2 × Object.")]);
  expect((await model.call("query", { category: "Boiler" })).notes).toBeUndefined();
});

test("a diameter in a list of one is a figure, and every Tekla beam has its profile", async (context) => {
  needShared(context);
  const model = await open(corpus("luartx-heating.ifc"));
  expect((await model.rows({ category: "Pipe", fields: ["diameter"] }))[0]).toEqual({ diameter: 0.15 });
  const bare = { category: "Beam", where: [{ field: "profile", op: "empty" }] };
  expect(await model.on(corpus("tekla-steel.ifc")).call("query", bare)).toMatchObject({ total: 0 });
});

test("an IFC alignment has stations, levels and pictures, and is not edited as a site", async (context) => {
  needShared(context);
  const model = await open(shared("corpus/sweep/182-sectionedsolidhorizontal-1.ifc"));
  const [{ id, ...figures }] = await model.rows({ category: "Alignment", fields: ["id", "length", "min_radius"] });
  expect(figures).toEqual({ length: 950, min_radius: 500 });
  // It starts with 400 m along x, and its levels with a fall of 1 in 1,000 from 150 m.
  const { rows, columns } = await model.read("alignment.station_offset", { name: id, stations: [{ station: 100 }] });
  expect(["x", "y"].map((axis) => rows[0][columns.indexOf(axis)])).toEqual(about([100, 0]));
  const [profile] = await model.rows({ category: "profile", fields: ["id"] });
  expect((await model.read("profile.elevation_at", { name: profile.id, stations: [100] })).rows[0]).toContain(149.9);
  expect((await model.raw("view", { kind: "profile", alignment: id })).content.map(({ type }) => type)).toContain(
    "image",
  );
  await expect(model.plan(["alignment.create_offset", {}])).rejects.toMatchObject({ code: "unsupported" });
});

test("the plan of a road with no levels and no ground shows its bodies", async (context) => {
  needShared(context);
  const model = await open(shared("corpus/sweep/088-sectioned-solid.ifc"));
  expect(await model.call("view", { kind: "plan" })).toMatchObject({ drawn: 16 });
  // Its site has only a boundary line.
  expect(await model.call("summary")).not.toHaveProperty("surfaces");
});

test("IFC terrain whose faces are each written three times has its area once", async (context) => {
  needShared(context);
  const model = await open(shared("corpus/sweep/044-terrain-surface.ifc"));
  const [{ triangles, area }] = await model.rows({ category: "surface", fields: ["triangles", "area"] });
  expect(triangles).toBe(4338 / 3);
  const low = await model.read("surface.volumes_report", { base: "Terrain", elevation: 0 });
  const high = await model.read("surface.volumes_report", { base: "Terrain", elevation: 1 });
  expect(low.cut - high.cut).toBeCloseTo(area, 1);
});

test("a plan draws the routes, and its key gives the longest", async () => {
  const model = await house();
  const [[, , , longest]] = (await model.read("spatial.travel")).rows;
  const { legend } = await model.call("view", { level: "Ground", routes: true });
  expect(JSON.stringify(legend)).toContain(`Longest walk, ${longest.toFixed(1)} m`);
});
