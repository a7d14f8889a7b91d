import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { DxfFile } from "../../src/formats/dxf/file.ts";
import { newDrawing } from "../../src/formats/dxf/new-drawing.ts";
import { copyOf } from "../support/folders.ts";
import { needPython, needShared } from "../support/outside.ts";
import { open } from "../support/server.ts";
import { blank, byEzdxf, draw, drawing, EXPECTED, everyRow, get } from "./support.ts";

const FILES = Object.keys(EXPECTED).filter((name) => name.endsWith(".dxf"));
const MOVABLE =
  "LINE POINT CIRCLE ARC ELLIPSE LWPOLYLINE POLYLINE SPLINE TEXT MTEXT INSERT SOLID 3DFACE HATCH MESH RAY XLINE LEADER".split(
    " ",
  );

async function opened(name) {
  const path = copyOf(drawing(name));
  const session = await open(path);
  for (const layer of await everyRow(session, "layers.list"))
    if (layer.locked) await session.change(["layers.set", { name: layer.name, locked: false }]);
  return { path, session };
}

/** Each record's bytes, by its handle. */
function recordsOf(path) {
  const file = new DxfFile(readFileSync(path));
  return new Map(
    file.byHandle.values().map(({ handle, start, end }) => [handle, file.bytes.toString("latin1", start, end)]),
  );
}

test.for(FILES)(
  "%s: an edit leaves every other record's bytes, and ezdxf reads what was written",
  async (name, context) => {
    needPython(context);
    const { path, session } = await opened(name);
    const [original, before] = [readFileSync(path), recordsOf(path)];
    const [{ id }] = await session.rows({ category: "entity", fields: ["id"] });
    const { created, verified } = await session.change(
      ["layers.create", { new_name: "Zürich-Łódź", color: 30, linetype: "DASHDOT" }],
      ["entities.set_properties", { handles: [id], color: 4, layer: "Zürich-Łódź" }],
      [
        "entities.draw",
        {
          items: [
            { type: "text", position: [1, 2], text: "é ^2", height: 1 },
            {
              type: "polyline",
              points: [
                [0, 0],
                [2, 0],
              ],
              bulges: [1],
            },
          ],
        },
      ],
    );
    expect(verified.nothing_else_changed).toBe(true);
    const after = recordsOf(path);
    const differing = [...before].filter(([handle, bytes]) => after.get(handle) !== bytes);
    expect(differing.filter(([, bytes]) => !/^.{0,6}TABLE/s.test(bytes)).map(([handle]) => handle)).toEqual([id]);

    const theirs = byEzdxf(path);
    expect(theirs.audit).toEqual([]);
    expect(theirs.entities[id].color).toBe(4);
    expect(theirs.entities[created.$3].text).toBe("é ^2");
    expect(theirs.entities[created["$3.2"]].length).toBeCloseTo(Math.PI, 3);
    // ezdxf leaves the escapes of an older file as they are.
    expect(theirs.layers[EXPECTED[name].version < "AC1021" ? "Zürich-\\U+0141ód\\U+017A" : "Zürich-Łódź"]).toBe(30);

    await session.change(["document.undo", {}]);
    expect(readFileSync(path).equals(original)).toBe(true);
  },
);

test.for(FILES.slice(0, 5))("%s: whatever can be moved lands where ezdxf then finds it", async (name, context) => {
  needPython(context);
  const { path, session } = await opened(name);
  const before = byEzdxf(path).entities;
  const handles = Object.keys(before).filter((handle) => MOVABLE.includes(before[handle].type));
  const move = (args) => ["entities.transform", { handles, ...args }];
  const { created } = await session.change(
    move({
      operation: "mirror",
      mirror_line: [
        [0, 0],
        [1, 1],
      ],
    }),
    move({ operation: "rotate", base: [0, 0], angle: 90 }),
    move({ operation: "scale", base: [0, 0], factor: 2 }),
    move({ operation: "copy", displacement: [7, 11, 13] }),
  );
  const { audit, entities: after } = byEzdxf(path);
  expect(audit).toEqual([]);
  const copies = Object.values(created);
  for (const [at, handle] of handles.entries()) {
    const { bounds, length, text, attributes, type } = before[handle];
    const copy = after[copies[at]];
    expect({ text: copy.text, attributes: copy.attributes }).toEqual({ text, attributes });
    if (length) expect(copy.length / length, `${type} ${handle}`).toBeCloseTo(2, 2);
    if (!bounds) continue;
    const [left, bottom, low, right, top, high] = bounds.map((value) => 2 * value);
    const slack = 0.03 + 2e-3 * Math.max(right - left, top - bottom);
    for (const [place, value] of [7 - right, 11 + bottom, 13 + low, 7 - left, 11 + top, 13 + high].entries())
      expect(Math.abs(copy.bounds[place] - value), `${type} ${handle}`).toBeLessThan(slack);
  }
});

test.for(FILES)("%s: erasing half, then the rest, and purging leaves a sound file", async (name, context) => {
  needPython(context);
  const { path, session } = await opened(name);
  const ids = (await session.rows({ category: "entity", fields: ["id"] })).map(({ id }) => id);
  for (const handles of [ids.filter((_, at) => at % 2 === 0), ids.filter((_, at) => at % 2 === 1)].filter(
    ({ length }) => length,
  )) {
    await session.change(["entities.erase", { handles }]);
    if ((await session.read("cleanup.purge_preview")).total > 0) await session.change(["cleanup.purge", {}]);
    expect(byEzdxf(path).audit).toEqual([]);
  }
  expect(byEzdxf(path).entities).toEqual({});
  expect((await session.read("cleanup.purge_preview")).total).toBe(0);
});

test.for(["sample_2018.dxf", "sample_r12.dxf"])(
  "%s: dimensions, tables and leaders move and turn with what they show",
  async (name, context) => {
    needShared(context);
    needPython(context);
    const { path, session } = await opened(name);
    const read = () =>
      session.rows({ category: ["dimension", "table", "mleader"], fields: ["id", "bounds", "measurement"] });
    const before = await read();
    const handles = before.map(({ id }) => id);
    await session.change(
      ["entities.transform", { handles, operation: "rotate", base: [0, 0], angle: 90 }],
      ["entities.transform", { handles, operation: "move", displacement: [1000, 2000] }],
    );
    const turned = ([left, bottom, low, right, top, high]) => [
      1000 - top,
      2000 + left,
      low,
      1000 - bottom,
      2000 + right,
      high,
    ];
    expect(handles.length).toBeGreaterThan(10);
    expect(await read()).toEqual(
      before.map((row) => ({ ...row, bounds: turned(row.bounds).map((value) => expect.closeTo(value, 4)) })),
    );
    expect(byEzdxf(path).audit).toEqual([]);
  },
);

test("attributes are set, multi-line ones too, and a new insert gets its defaults", async (context) => {
  needShared(context);
  needPython(context);
  const { path, session } = await opened("sample_2018.dxf");
  const { created } = await session.change(
    ["blocks.set_attributes", { handles: ["79C"], values: { multi_line_att: "Nº {2}", VERIFY_ATT: "checked" } }],
    ["blocks.insert", { name: "my_block_v2", position: [0, 0], attributes: { PRESET_ATT: "new" } }],
  );
  expect(await session.value("79C", "MULTI_LINE_ATT")).toBe("Nº {2}");
  const { audit, entities } = byEzdxf(path);
  expect(audit).toEqual([]);
  expect(entities["79C"].attributes).toMatchObject({ PRESET_ATT: "hello", VERIFY_ATT: "checked" });
  expect(Object.keys(entities[created.$2].attributes)).toEqual(["MULTI_LINE_ATT", "PRESET_ATT", "VERIFY_ATT"]);
});

test("a DWG is never written, and what needs the program is refused with the reason", async (context) => {
  needShared(context);
  const path = copyOf(drawing("sample_2018.dwg"));
  const session = await open(path);
  for (const step of [
    ["layers.create", { new_name: "A" }],
    ["document.save", { path: join(dirname(path), "b.dwg") }],
  ])
    await expect(session.plan(step)).rejects.toMatchObject({
      code: "unsupported",
      message: expect.stringMatching(/only read/),
    });
  await expect(session.on(join(dirname(path), "c.dwg")).plan(["document.create", {}])).rejects.toMatchObject({
    code: "unsupported",
  });

  const dxf = session.on(copyOf(drawing("sample_2018.dxf")));
  const { plan } = await dxf.call("docs");
  let refused = 0;
  for (const name of Object.keys(plan)) {
    const { description, example } = await dxf.call("docs", { name });
    if (!description.endsWith("Live only.")) continue;
    await expect(dxf.plan([name, example]), name).rejects.toMatchObject({
      code: "unsupported",
      message: expect.stringMatching(/because/),
    });
    refused++;
  }
  expect(refused).toBe(18);
  await expect(dxf.read("layouts.devices")).rejects.toMatchObject({ code: "unsupported" });
  await expect(
    dxf.plan(["entities.transform", { handles: ["514"], operation: "scale", base: [1, 1], factor: 2 }]),
  ).rejects.toMatchObject({ code: "unsupported" });
});

test("of several plans that wait, the one that is applied is what is written", async () => {
  const session = await blank();
  const [handle] = await draw(session, { type: "point", position: [0, 0] });
  const move = (x) =>
    session.plan(["entities.transform", { handles: [handle], operation: "move", displacement: [x, 0] }]);
  const { token, summary } = await move(1);
  await move(2);
  await session.call("apply", { token, summary });
  expect((await get(session, handle)).position).toEqual([1, 0, 0]);
});

test.for([
  ["entities.set_properties", { color: 1 }],
  ["entities.transform", { operation: "move", displacement: [1, 0] }],
  ["entities.erase", {}],
])(
  "%s is refused once the file gives it other work, and made if the file only changed elsewhere",
  async ([name, args]) => {
    const session = await blank();
    const other = await open(session.document);
    const circle = { type: "circle", center: [0, 0], radius: 1 };
    const step = [name, { filter: { category: "circle" }, ...args }];
    await draw(session, circle);

    const outdated = await session.plan(step);
    await draw(other, circle);
    const bytes = readFileSync(session.document);
    await expect(session.apply(outdated)).rejects.toMatchObject({ code: "stale_plan" });
    expect(readFileSync(session.document).equals(bytes)).toBe(true);

    const plan = await session.plan(step);
    await draw(other, { type: "line", from: [0, 0], to: [1, 1] });
    expect((await session.apply(plan)).verified.elements).toBe(2);
    expect(await other.rows({ category: "line" })).toHaveLength(1);
  },
);

test("thousands of copies are all read back, and the answer names the first of them", async () => {
  const session = await blank();
  const circles = Array.from({ length: 5000 }, (_, at) => ({ type: "circle", center: [at, 0, 0], radius: 1 }));
  writeFileSync(session.document, newDrawing({ units: "m", items: circles }));
  const copy = { filter: { category: "circle" }, operation: "copy", displacement: [0, 5] };
  const { verified, created, cut } = await session.change(["entities.transform", copy]);
  expect([verified.elements, Object.keys(created).length, cut]).toEqual([5000, 100, { created: "100 of 5000 shown" }]);
  const { rows } = await session.call("query", { ids: [created["$1.100"]], fields: ["center"] });
  expect(rows).toEqual([[[99, 5, 0]]]);
});
