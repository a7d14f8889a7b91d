import { expect, test } from "vitest";
import { copyOf } from "../support/folders.ts";
import { needPython, needShared } from "../support/outside.ts";
import { open } from "../support/server.ts";
import { blank, byEzdxf, draw, drawing, dxfFile, entitiesOnly, everyRow, get } from "./support.ts";

const made = async (session, ...steps) => Object.values((await session.change(...steps)).created);
const shows = async (session, handles) =>
  (await everyRow(session, "dimensions.list", { handles })).map((row) => row.shows);
const across = (length, more = {}) => [
  "dimensions.linear",
  { p1: [0, 0], p2: [length, 0], dim_line_point: [0, 5], ...more },
];
const styled = (new_name, properties, from?) => ["cad_styles.dim_create", { new_name, properties, from }];

test("each kind of dimension is drawn in a file, and ezdxf measures the same", async (context) => {
  const session = await blank();
  const [circle] = await draw(session, { type: "circle", center: [1, 1], radius: 2 });
  const ends = { p1: [0, 0], p2: [3, 4], dim_line_point: [-2, 6] };
  const corner = { center: [0, 0], p1: [1, 0], p2: [0, 1] };
  const handles = await made(
    session,
    ["dimensions.linear", { ...ends, rotation: 90 }],
    ["dimensions.aligned", { ...ends, text: "<> typ." }],
    ["dimensions.angular", { ...corner, arc_point: [2, 2] }],
    ["dimensions.angular", { ...corner, arc_point: [-1, -1] }],
    ["dimensions.radial", { entity: circle }],
    ["dimensions.diameter", { entity: circle, angle: 0 }],
    ["dimensions.ordinate", { feature_point: [7, 8], leader_end: [9, 9], axis: "y" }],
    ["dimensions.chain", { points: [ends.p1, ends.p2, [10, 0]], dim_line_point: [0, -3] }],
  );
  expect((await shows(session, handles)).join("|")).toBe(
    "4.0000|5.0000 typ.|90°|270°|R2.0000|Ø4.0000|8.0000|3.0000|7.0000",
  );
  needPython(context);
  const { audit, entities } = byEzdxf(session.document);
  expect(audit).toEqual([]);
  expect(handles.map((handle) => entities[handle].measured)).toEqual(
    [4, 5, 90, 270, 2, 4, [7, 8, 0], 3, 7].map((value) => (value.length ? value : expect.closeTo(value))),
  );
  expect(entities[handles[1]].drawn).toEqual({ LINE: 4, SOLID: 2, MTEXT: 1 });
  expect(entities[handles[2]].drawn).toEqual({ LINE: 2, ARC: 1, SOLID: 2, MTEXT: 1 });
});

test("a dimension takes its sizes from its style, and what does not fit goes outside", async () => {
  const session = await blank();
  const sizes = {
    dimscale: 2,
    dimtxt: 0.5,
    dimasz: 0.25,
    dimexo: 0.5,
    dimexe: 0.1,
    dimgap: 0.25,
    dimdec: 0,
    dimtad: 1,
  };
  const [long, short] = await made(
    session,
    styled("Site", sizes),
    across(10, { style: "Site" }),
    across(0.6, { style: "Site" }),
  );
  expect(await get(session, long)).toMatchObject({ position: [5, 6, 0], bounds: [0, 1, 0, 10, 6.5, 0] });
  expect(await get(session, short)).toMatchObject({ position: [2.475, 5, 0], bounds: [-1, 1, 0, 2.85, 5.5, 0] });
  await session.change(["entities.transform", { handles: [long], operation: "move", displacement: [0, 10] }]);
  expect((await get(session, long)).bounds).toEqual([0, 11, 0, 10, 16.5, 0]);
});

test("in a new drawing in millimetres, a dimension's text is 2.5 high", async () => {
  const session = await blank("mm");
  const handles = await made(session, across(1200));
  expect([await shows(session, handles), (await get(session, handles[0])).bounds[4]]).toEqual([["1200"], 6.25]);
});

test.for([
  [{ dimdec: 2, dimdsep: "," }, 1.005, "1,01"],
  [{ dimdec: 3, dimzin: 8 }, 100, "100"],
  [{ dimdec: 3, dimzin: 12 }, 0.25, ".25"],
  [{ dimdec: 0, dimlfac: 1000, dimrnd: 5, dimpost: " mm" }, 1.2338, "1235 mm"],
  [{ dimdec: 1, dimpost: "$& <> m" }, 2, "$& 2.0 m"],
])("a style with %o writes %d as %s", async ([properties, length, text]) => {
  const session = await blank();
  await session.change(styled("First", properties), styled("Copy", {}, "First"));
  expect(await shows(session, await made(session, across(length, { style: "Copy" })))).toEqual([text]);
});

test.for(["sample_2018.dxf", "sample_2000_binary.dxf"])(
  "in %s a new dimension reads as AutoCAD's own does",
  async (name, context) => {
    needShared(context);
    needPython(context);
    const session = await open(copyOf(drawing(name)));
    const [own] = await everyRow(session, "dimensions.list");
    const before = byEzdxf(session.document).audit;
    const ticked = styled("Ticked", { dimblk: "_ArchTick" }, own.style);
    const handles = await made(
      session,
      across(own.measurement, { style: own.style }),
      ticked,
      across(50, { style: "Ticked" }),
    );
    expect(await shows(session, handles)).toEqual([own.shows, "50"]);
    const { audit, entities } = byEzdxf(session.document);
    expect([audit, entities[handles[1]].drawn]).toEqual([before, { LINE: 3, INSERT: 2, MTEXT: 1 }]);
  },
);

test("a figure that would be written wrongly is refused, as is a file that is too old", async () => {
  const feet = [0, "TABLE", 2, "DIMSTYLE", 0, "DIMSTYLE", 105, "A", 2, "Feet", 70, 0, 277, 4, 0, "ENDTAB"];
  const header = [0, "SECTION", 2, "HEADER", 9, "$ACADVER", 1, "AC1015", 0, "ENDSEC"];
  const session = await open(dxfFile([header, 0, "SECTION", 2, "TABLES", feet, 0, "ENDSEC", entitiesOnly()]));
  await expect(session.plan(across(1))).rejects.toMatchObject({
    code: "unsupported",
    message: expect.stringMatching(/"Feet".*not decimal/),
  });
  await expect(session.on(dxfFile(entitiesOnly())).plan(across(1))).rejects.toMatchObject({
    message: expect.stringMatching(/R12/),
  });
  const flat = { center: [0, 0], p1: [1, 0], p2: [0, 1], arc_point: [0, 0] };
  await expect(session.plan(["dimensions.angular", flat])).rejects.toMatchObject({ code: "invalid_input" });
});
