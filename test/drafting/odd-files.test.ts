import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { DxfFile } from "../../src/formats/dxf/file.ts";
import { encodeTags } from "../../src/formats/dxf/tag-writer.ts";
import { needPython, needShared } from "../support/outside.ts";
import { open, start } from "../support/server.ts";
import { blank, byEzdxf, draw, drawing, dxfFile, entitiesOnly, get } from "./support.ts";

const DOWN = [210, 0, 220, 0, 230, -1];
const line = (layer, x = 1) => [0, "LINE", 8, layer, 10, 0, 20, 0, 11, x, 21, 0];
const header = (...variables) => [0, "SECTION", 2, "HEADER", variables, 0, "ENDSEC"];
const blocks = (...all) => [
  0,
  "SECTION",
  2,
  "BLOCKS",
  all.map(([name, ...body]) => [0, "BLOCK", 2, name, body, 0, "ENDBLK"]),
  0,
  "ENDSEC",
];

test("what faces down or is tilted is reported in world coordinates, and moves rightly", async (context) => {
  const path = dxfFile([
    blocks(["B", 10, 1, 20, 0, line("0", 3)]),
    entitiesOnly(
      [0, "ARC", 5, "A1", 10, 10, 20, 0, 30, 2, 40, 2, 50, 0, 51, 90, DOWN],
      [0, "POLYLINE", 5, "A2", 66, 1, DOWN, 0, "VERTEX", 10, 0, 20, 0, 42, 1, 0, "VERTEX", 10, 2, 20, 0, 0, "SEQEND"],
      [0, "INSERT", 5, "A3", 2, "b", 10, 5, 20, 5, 50, 90, DOWN],
      [0, "CIRCLE", 5, "A4", 10, 1, 20, 2, 30, 3, 40, 1, 210, 1, 220, 0, 230, 0],
    ),
  ]);
  const session = await open(path);
  expect(await get(session, "A1")).toMatchObject({ center: [-10, 0, -2], start_angle: 90, end_angle: 180 });
  expect(await get(session, "A2")).toMatchObject({ bulges: [-1, 0], bounds: [-2, -1, 0, 0, 0, 0] });
  expect((await get(session, "A3")).bounds).toEqual([-5, 4, 0, -5, 7, 0]);
  expect(await session.value("A4", "center")).toEqual([3, 1, 2]);
  const handles = ["A1", "A2", "A3", "A4"];
  await session.change([
    "entities.transform",
    {
      handles,
      operation: "mirror",
      mirror_line: [
        [0, 0],
        [1, 2],
      ],
    },
  ]);
  needPython(context);
  const theirs = byEzdxf(path).entities;
  for (const handle of handles)
    expect((await get(session, handle)).bounds).toEqual(theirs[handle].bounds.map((value) => expect.closeTo(value, 1)));
});

test("a file of bare entities gets tables and handles when it is first written, and its ids hold", async (context) => {
  const path = dxfFile(entitiesOnly(line("Walls", 1), line("WALLS", 2), line("Doors", 3)));
  const session = await open(path);
  const rows = await session.rows({ category: "line", fields: ["id", "layer", "length"] });
  expect(rows.map(({ layer }) => layer)).toEqual(["Walls", "Walls", "Doors"]);
  const plan = await session.plan(
    ["entities.erase", { handles: [rows[0].id] }],
    ["layers.set", { name: "doors", color: 5 }],
  );
  expect(plan.warnings.join()).toMatch(/3 entities have no handle/);
  await session.apply(plan);
  expect(await session.rows({ category: "line", fields: ["id", "layer", "length"] })).toEqual(rows.slice(1));
  const mtext = { type: "mtext", position: [0, 0], text: "a", height: 1 };
  await expect(draw(session, mtext)).rejects.toMatchObject({
    code: "unsupported",
    message: expect.stringMatching(/R12/),
  });
  await expect(session.plan(["layers.create", { new_name: "Two words" }])).rejects.toMatchObject({
    code: "unsupported",
  });
  needPython(context);
  expect(byEzdxf(path)).toMatchObject({ audit: [], layers: { Doors: 5 } });
});

test.for([
  ["ANSI_1251", "cp1251", "Дорога"],
  ["ANSI_932", "cp932", "道路表"],
  ["dos850", "cp850", "Straße"],
])("names in the code page %s are read and written", async ([page, encoding, name]) => {
  const raw = Buffer.from(iconv.encode(name, encoding)).toString("latin1");
  const path = dxfFile([
    header(9, "$ACADVER", 1, "AC1009", 9, "$DWGCODEPAGE", 3, page),
    entitiesOnly(line(raw), line("\\U+03A9")),
  ]);
  const session = await open(path);
  expect((await session.call("summary")).layers.map((layer) => layer.name)).toEqual([name, "Ω"]);
  await session.change(["layers.set", { name, new_name: `${name}2` }]);
  expect(readFileSync(path, "latin1")).toContain(`${raw}2\n`);
});

test("any text comes back as it was, from text and binary files in any code page", () => {
  const pieces = fc.constantFrom("\\U+0041", "^J", "^", "\n", " ", "\\");
  const texts = fc.array(fc.oneof(pieces, fc.string({ unit: "binary", maxLength: 4 }))).map((parts) => parts.join(""));
  const dialects = fc.tuple(fc.constantFrom(0, 1, 2), fc.constantFrom(["AC1032", "utf8"], ["AC1015", "cp1252"]));
  fc.assert(
    fc.property(
      texts,
      dialects,
      fc.double({ noNaN: true, noDefaultInfinity: true }),
      (text, [codeBytes, [version, encoding]], x) => {
        const tags = [
          [0, "SECTION"],
          [2, "HEADER"],
          [9, "$ACADVER"],
          [1, version],
          [9, "$A"],
          [1, text],
          [1040, x + 0],
          [0, "ENDSEC"],
          [0, "EOF"],
        ];
        const body = encodeTags(tags, { codeBytes, encoding, newline: "\r\n", start: 0 });
        const file = new DxfFile(Buffer.concat([Buffer.from(codeBytes ? "AutoCAD Binary DXF\r\n\x1a\0" : ""), body]));
        expect(file.variable("$A")).toEqual([
          [1, text],
          [1040, x + 0],
        ]);
      },
    ),
    { seed: 8, numRuns: 500 },
  );
});

test("turning and mirroring at survey coordinates keeps lengths and areas", async () => {
  const session = await blank("ft");
  const far = fc.record({
    x: fc.integer({ min: -21e6, max: 21e6 }),
    bulge: fc.integer({ min: -9, max: 9 }),
    angle: fc.integer({ min: 1, max: 359 }),
  });
  for (const { x, bulge, angle } of fc.sample(far, { seed: 8, numRuns: 8 })) {
    const points = [
      [x, x],
      [x + 30, x],
      [x + 30, x + 40],
    ];
    const handles = await draw(session, { type: "polyline", points, bulges: [0, bulge / 20, 0], closed: true });
    const { length, area } = await get(session, handles[0]);
    await session.change(
      ["entities.transform", { handles, operation: "rotate", base: [x, 0], angle }],
      [
        "entities.transform",
        {
          handles,
          operation: "mirror",
          mirror_line: [
            [0, 0],
            [angle, 7],
          ],
        },
      ],
    );
    expect(await get(session, handles[0])).toMatchObject({
      length: expect.closeTo(length, 4),
      area: expect.closeTo(area, 4),
    });
  }
});

test("a broken file is refused, naming the place", async (context) => {
  const session = await start();
  const refusal = (path) =>
    session
      .on(path)
      .call("summary")
      .catch((error) => `${error.code}: ${error.message}`);
  expect(await refusal(dxfFile([0, "SECTION", 2, "ENTITIES", line("A")]))).toMatch(/^invalid_file.*cut short/);
  expect(await refusal(dxfFile([0, "SECTION", 2, "ENTITIES", "LINE", 8]))).toMatch(/^invalid_file.*line 5/);
  expect(await refusal(dxfFile(["Dear all,", "here is the plan"]))).toMatch(/^invalid_file.*line 1/);
  expect(await refusal(dxfFile(entitiesOnly(), { name: "a.dwg" }))).toMatch(/^invalid_file.*name it \.dxf/);
  const comma = session.on(dxfFile(entitiesOnly(line("A", "1,5"))));
  await expect(comma.call("query", {})).rejects.toMatchObject({
    code: "invalid_file",
    message: expect.stringMatching(/line 13.*"1,5"/),
  });
  needShared(context);
  const cut = dxfFile([], { name: "cut.dwg" });
  writeFileSync(cut, readFileSync(drawing("sample_2018.dwg")).subarray(0, 300_000));
  expect(await refusal(cut)).toMatch(/^invalid_file/);
});

test("an entity with an impossible coordinate is counted, has no geometry, and spoils no picture", async () => {
  const line = (x) => [0, "LINE", 10, 0, 20, 0, 11, x, 21, 4];
  const session = await open(dxfFile(entitiesOnly(line(3), line("1e999"), line("1e300"))));
  expect(await session.rows({ fields: ["length"] })).toEqual([{ length: 5 }, { length: null }, { length: null }]);
  expect(await session.call("view")).toMatchObject({ drawn: 1, not_drawn: { total: 2 } });
});

test("a block that holds itself is drawn once, and one that multiplies without end is refused", async () => {
  const insert = (name, ...more) => [0, "INSERT", 2, name, more];
  const session = await open(dxfFile([blocks(["A", line("0"), insert("A")]), entitiesOnly(insert("A", 5, "F1"))]));
  expect((await get(session, "F1")).bounds).toEqual([0, 0, 0, 1, 0, 0]);
  const grid = [70, 30000, 71, 30000];
  const endless = session.on(dxfFile([blocks(["A", [0, "POINT"]]), entitiesOnly(insert("A", 5, "F1", grid))]));
  await expect(get(endless, "F1")).rejects.toMatchObject({ code: "too_large" });
});

test("an attribute that holds a field is refused, and moving annotative text warns", async () => {
  const owning = (handle) => [102, "{ACAD_XDICTIONARY", 360, handle, 102, "}"];
  const dictionary = (handle, name) => [0, "DICTIONARY", 5, handle, 3, name, 360, "D0"];
  const session = await open(
    dxfFile([
      blocks(["B"]),
      entitiesOnly(
        [0, "INSERT", 5, "A1", 2, "B", 0, "ATTRIB", owning("D1"), 2, "DATE", 0, "SEQEND"],
        [0, "TEXT", 5, "A2", owning("D2"), 1, "x"],
      ).slice(0, -2),
      [
        0,
        "SECTION",
        2,
        "OBJECTS",
        dictionary("D0", "x"),
        dictionary("D1", "ACAD_FIELD"),
        dictionary("D2", "AcDbContextDataManager"),
        0,
        "ENDSEC",
      ],
    ]),
  );
  await expect(session.plan(["blocks.set_attributes", { name: "B", values: { DATE: "today" } }])).rejects.toMatchObject(
    { message: expect.stringMatching(/field/) },
  );
  const { warnings } = await session.plan([
    "entities.transform",
    { handles: ["A2"], operation: "move", displacement: [1, 0] },
  ]);
  expect(warnings.join()).toMatch(/annotative/);
});

test("xrefs are listed, and looked for beside the drawing", async () => {
  const path = dxfFile([
    blocks(["Survey", 70, 4, 1, "C:\\jobs\\survey.dwg"], ["Gone", 70, 12, 1, "gone.dwg"]),
    entitiesOnly([0, "INSERT", 2, "Survey"]),
  ]);
  writeFileSync(join(dirname(path), "survey.dwg"), "");
  expect((await (await open(path)).read("cleanup.xrefs")).rows).toEqual([
    { name: "Survey", path: "C:\\jobs\\survey.dwg", overlay: false, references: 1, status: "found" },
    { name: "Gone", path: "gone.dwg", overlay: true, references: 0, status: "not found" },
  ]);
});

test("a long polyline comes in stretches", async () => {
  const session = await blank();
  const [handle] = await draw(session, { type: "polyline", points: Array.from({ length: 450 }, (_, x) => [x, 0]) });
  const { points, next_first_point, length } = await get(session, handle);
  const { rows } = await session.read("entities.get", { handles: [handle], first_point: next_first_point });
  expect([points.length + rows[0].points.length, length]).toEqual([450, 449]);
});

test("handles that are far apart, long, padded, doubled or no handles at all each name one entity", async () => {
  const given = ["1", "FFFFFFF", "20000000000001", "20000000000000", "00a", "A", "0", "1G"];
  const session = await open(dxfFile(entitiesOnly(given.map((handle, at) => [line("0", at + 1), 5, handle]))));
  const ids = [...given.slice(0, 4), "A", "20000000000002", "20000000000003", "20000000000004"];
  const lengths = async () => (await session.rows({ fields: ["id", "length"] })).map(({ id, length }) => [id, length]);
  expect(await lengths()).toEqual(ids.map((id, at) => [id, at + 1]));
  await expect(get(session, "1G")).rejects.toMatchObject({ code: "not_found" });
  await session.change(["entities.erase", { handles: ["1"] }]);
  expect(await lengths()).toEqual(ids.map((id, at) => [id, at + 1]).slice(1));
  expect(readFileSync(session.document, "latin1")).not.toMatch(/^1G$/m);
});

test("a plane that is given by its z alone is still the entity's own", async () => {
  const circle = [0, "CIRCLE", 8, "0", 10, 5, 20, 2, 40, 1, 230, -1];
  const session = await open(dxfFile([0, "SECTION", 2, "ENTITIES", circle, 0, "ENDSEC", 0, "EOF"]));
  expect((await session.call("query", { category: "circle", fields: ["center"] })).rows).toEqual([[[-5, 2, 0]]]);
});
