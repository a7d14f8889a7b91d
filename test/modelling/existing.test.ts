import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { copyOf } from "../support/folders.ts";
import { corpus, needPython, needShared, python } from "../support/outside.ts";
import { open } from "../support/server.ts";
import { about, agreeWithIfcOpenShell, door, fields, refusal, site, wall } from "./support.ts";

async function real(name, context) {
  needShared(context);
  return open(copyOf(corpus(name)));
}

/** The first of these steps that fits. */
async function firstPlan(model, steps) {
  for (const step of steps) {
    const plan = await model.plan(step).catch((error) => void expect(error.message).toMatch(/off its wall/));
    if (plan) return { plan, args: step[1] };
  }
  throw new Error("None fits.");
}

const MODELS = [
  "archicad20-fzk-haus.ifc",
  "revit2011-duplex.ifc",
  "revit2021-building.ifc",
  "revit2026-wall-door-column.ifc",
  "sketchup-house.ifc",
];

test.for(MODELS)("%s: building in it adds no fault, and IfcOpenShell sees the same shapes", async (name, context) => {
  needPython(context);
  const model = await real(name, context);
  const faults = new Set(python("validate.py", model.document));
  const walls = await model.rows({
    category: "Wall",
    fields: ["id", "level_id", "x", "y", "measured_volume", "hosted"],
  });
  const solid = walls.filter(({ measured_volume }) => measured_volume);
  const openings = solid.map(({ id }) => [
    "windows.create",
    { wall: id, along: 0.8, sill: 1, width: 0.4, height: 0.4 },
  ]);
  const { plan, args } = await firstPlan(model, openings);
  await model.apply(plan);
  const { id, level_id: level, x, y } = solid.find(({ hosted }) => hosted.length > 0) ?? solid[0];
  const { created } = await model.change(
    wall([x + 40, y], [x + 44, y + 1], { level, height: 2.5 }),
    door("$1", 2),
    [
      "elements.mirror",
      {
        ids: [id],
        line: [
          [x - 30, y],
          [x - 31, y + 5],
        ],
        copy: true,
      },
    ],
    ["elements.rotate", { ids: [id], about: [x, y + 1], angle: 25 }],
  );
  expect(python("validate.py", model.document).filter((fault) => !faults.has(fault))).toEqual([]);
  const ids = [...new Set([args.wall, id, ...Object.values(created)])];
  await agreeWithIfcOpenShell(model, ids, ["measured_volume"]);
});

test("a door of an existing type has that type's shape, and the wall's stated figures stay true", async (context) => {
  const model = await real("archicad20-fzk-haus.ifc", context);
  const [twin] = await model.rows({ category: "Door", fields: ["type_id", "width", "height", "measured_volume"] });
  const walls = await model.rows({ category: "Wall", fields: ["id", "area", "volume", "gross_area", "thickness"] });
  const doors = walls.map(({ id }) => ["doors.create", { wall: id, along: 1.2, type: twin.type_id }]);
  const { plan, args } = await firstPlan(model, doors);
  expect(plan.warnings).toEqual([expect.stringMatching(/are removed: .*ArchiCADQuantities/)]);
  const { created } = await model.apply(plan);
  expect(await fields(model, created.$1, ...Object.keys(twin))).toEqual(about(twin));
  const { id, area, volume, gross_area, thickness } = walls.find((one) => one.id === args.wall);
  const hole = twin.width * twin.height;
  expect(await fields(model, id, "BaseQuantities.NetSideArea", "BaseQuantities.NetVolume", "gross_area")).toEqual(
    about({
      "BaseQuantities.NetSideArea": area - hole,
      "BaseQuantities.NetVolume": volume - hole * thickness,
      gross_area,
    }),
  );
});

test("an instance takes its type's shape, and mirroring it leaves those that share the shape alone", async (context) => {
  const model = await real("revit2015-sample-house.ifc", context);
  const query = { category: "Furniture", fields: ["id", "type_id", "level_id", "class", "bounds"] };
  const before = await model.rows(query);
  const [twin] = before;
  const { created } = await model.change(
    ["instances.create", { type: twin.type_id, level: twin.level_id, at: [30, 20], angle: 90 }],
    [
      "elements.mirror",
      {
        ids: ["$1"],
        line: [
          [0, 0],
          [0, 1],
        ],
      },
    ],
  );
  const after = await model.rows(query);
  expect(after.slice(0, -1)).toEqual(before);
  expect(after.at(-1)).toMatchObject({ ...twin, id: created.$1, bounds: expect.anything() });
  const { x, y } = await fields(model, created.$1, "x", "y");
  expect(Math.hypot(x + 30, y - 20)).toBeLessThan(1.5);
});

test("a type with a shape and no instance can be placed, and one with neither is refused", async (context) => {
  needPython(context);
  const model = await real("revit2015-sample-house.ifc", context);
  const [{ type_id: type, level_id: level }] = await model.rows({
    category: "Furniture",
    fields: ["type_id", "level_id"],
  });
  await model.change(["elements.delete", { filter: { category: "Furniture" } }]);
  const place = ["instances.create", { type, level, at: [30, 20] }];
  const plan = await model.plan(place);
  expect(plan.warnings).toEqual([expect.stringMatching(/position is not read back/)]);
  const { created } = await model.apply(plan);
  const { bounds } = python("solids.py", model.document, created.$1)[created.$1];
  expect(Math.hypot(bounds[0] - 30, bounds[1] - 20)).toBeLessThan(2.5);

  await model.change(["elements.delete", { ids: [created.$1] }]);
  rewrite(model, (text) => text.replace(/(IFCFURNITURETYPE\(.*),\(#[#\d,]+\)(,'\d+')/g, "$1,$$$2"));
  await expect(model.plan(place)).rejects.toMatchObject(refusal(/has no shape in this file/, "unsupported"));
});

function rewrite({ document }, edit) {
  const text = readFileSync(document, "latin1");
  expect(edit(text)).not.toBe(text);
  writeFileSync(document, edit(text), "latin1");
}

test("on a turned, raised and far-off site, coordinates are still the model's", async (context) => {
  needPython(context);
  const model = await site({ units: "ft" });
  rewrite(model, (text) => {
    const placement = /IFCSITE\(.*?,(#\d+),/.exec(text)[1];
    const axis =
      "#9001=IFCCARTESIANPOINT((1000000.,2000000.,100.));#9002=IFCDIRECTION((0.6,0.8,0.));" +
      "#9003=IFCAXIS2PLACEMENT3D(#9001,#9004,#9002);#9004=IFCDIRECTION((0.,0.,1.));";
    return text.replace(
      new RegExp(`${placement}=IFCLOCALPLACEMENT.*`),
      `${placement}=IFCLOCALPLACEMENT($$,#9003);${axis}`,
    );
  });
  const [x, y] = [304810, 609620];
  const { created } = await model.change(
    ["levels.create", { name: "Loft", elevation: 6 }],
    wall([x, y], [x + 5, y], { level: "Loft", height: 2.5 }),
    door("$2", 2),
  );
  const theirs = await agreeWithIfcOpenShell(model);
  expect(theirs[created.$2].bounds).toEqual(about([x, y - 0.1, 36.48, x + 5, y + 0.1, 38.98]));
});

test("of several buildings, a level goes into the one named, and a wall reaches that building's next level", async () => {
  const model = await site();
  rewrite(model, (text) => {
    const [, site] = /(#\d+)=IFCSITE\(/.exec(text);
    const annex =
      "#9001=IFCCARTESIANPOINT((50.,0.,0.));#9002=IFCAXIS2PLACEMENT3D(#9001,$,$);#9003=IFCLOCALPLACEMENT($,#9002);" +
      "#9004=IFCBUILDING('0annex________________',$,'Annex',$,$,#9003,$,$,.ELEMENT.,$,$,$);" +
      `#9005=IFCRELAGGREGATES('0holds________________',$,$,$,${site},(#9004));`;
    return text.replace(/^(?=#\d+=IFCSITE\()/m, () => `${annex}\n`);
  });
  const level = (name, elevation, building?) => ["levels.create", { name, elevation, building }];
  const { created } = await model.change(
    level("Ground", 1, "annex"),
    level("Gallery", 5, "Annex"),
    wall([50, 0], [55, 0], { level: "$1" }),
  );
  expect(await fields(model, created.$1, "parent.name", "elevation")).toEqual({ "parent.name": "Annex", elevation: 1 });
  expect(await model.value(created.$3, "height")).toBe(4);
  const { levels } = await model.call("summary");
  expect(levels.map(({ building }) => building.startsWith("0annex"))).toEqual([false, true, false, true]);
  await expect(model.plan(level("Roof", 9))).rejects.toMatchObject({
    code: "ambiguous",
    candidates: expect.arrayContaining([{ id: "0annex________________", name: "Annex" }]),
  });
});

test.for(["shares", "hangs on"])("moving a wall leaves behind another that %s its placement", async (how) => {
  const model = await site();
  const { created } = await model.change(wall([0, 0], [4, 0]), wall([0, 2], [2, 2]));
  rewrite(model, (text) => {
    const [first, second] = [...text.matchAll(/IFCWALL\(.*?,(#\d+),/g)].map((match) => match[1]);
    return how === "shares"
      ? text.replace(new RegExp(`(IFCWALL\\(.*,)${second},`), `$1${first},`)
      : text.replace(new RegExp(`${second}=IFCLOCALPLACEMENT\\(#\\d+`), `${second}=IFCLOCALPLACEMENT(${first}`);
  });
  const before = await model.value(created.$2, "bounds");
  await model.change(["elements.move", { ids: [created.$1], by: [0, -5] }]);
  expect([await model.value(created.$1, "y"), await model.value(created.$2, "bounds")]).toEqual(about([-5, before]));
});

test("a curved wall of the model takes a window at a point", async () => {
  const model = await site();
  const { created } = await model.change(wall([-3, 0], [3, 0], { arc: 180 }));
  await expect(model.plan(door(created.$1, 2))).rejects.toMatchObject(refusal(/Give at instead/));
  const before = await model.value(created.$1, "measured_volume");
  await model.change(["windows.create", { wall: created.$1, at: [0, -3], width: 1, height: 1 }]);
  expect(before - (await model.value(created.$1, "measured_volume"))).toEqual(about(0.201, 2));
});
