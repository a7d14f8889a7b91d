import { expect, test } from "vitest";
import { needShared } from "../support/outside.ts";
import { open } from "../support/server.ts";
import { look } from "../view/support.ts";
import { blank, draw, drawing, dxfFile, entitiesOnly } from "./support.ts";

const WHITE = "#ffffff";
const square = (x, size = 10) => [
  [x, 0],
  [x + size, 0],
  [x + size, size],
  [x, size],
];
const patch = (x, more = {}) => ({ type: "hatch", boundaries: [square(x)], ...more });

/** With the strongest channel at a place: r, g or b, or the colour itself if it is white. */
async function seen(session, request = {}) {
  const picture = await look(session, request);
  const { top_left: [left, top] = [], pixels_per_unit: scale } = picture;
  const hue = (x, y) => {
    const colour = picture.pixel((x - left) * scale, (top - y) * scale);
    const channels = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
    return colour === WHITE ? WHITE : "rgb"[channels.indexOf(Math.max(...channels))];
  };
  return { ...picture, hue };
}

test("colours come from entity, layer and insert, and hidden layers do not show", async () => {
  const session = await blank();
  await session.change(
    ["layers.create", { new_name: "Green", color: 3 }],
    ["layers.create", { new_name: "Off", off: true }],
    [
      "entities.draw",
      { items: [patch(0, { color: 1 }), patch(20, { layer: "Green" }), patch(40, { layer: "Off" }), patch(60)] },
    ],
    ["blocks.define", { new_name: "B", base_point: [60, 0], handles: ["$3.4"], erase_source: true }],
    ["blocks.insert", { name: "B", position: [70, 0], scale: [-1, 1], layer: "Green" }],
  );
  const { hue, counts, units } = await seen(session);
  expect([5, 15, 25, 45, 65].map((x) => hue(x, 5))).toEqual(["r", WHITE, "g", WHITE, "g"]);
  expect([counts, units.length]).toEqual([{ 0: 1, Green: 2 }, "m"]);
});

test("a preview marks what a plan adds, changes and removes, and a selection can be isolated or zoomed to", async () => {
  const session = await blank();
  const [kept, gone, changed] = await draw(session, patch(0), patch(20), patch(40));
  const { token } = await session.plan(
    ["entities.erase", { handles: [gone] }],
    ["entities.set_properties", { handles: [changed], color: 2 }],
    ["entities.draw", { items: [patch(60)] }],
  );
  const { hue, counts } = await seen(session, { token });
  expect([25, 45, 65].map((x) => hue(x, 5))).toEqual(["r", "b", "g"]);
  expect(counts).toEqual({ Added: 1, Changed: 1, Removed: 1 });
  expect((await seen(session, { isolate: { ids: [kept] } })).drawn).toBe(1);
  expect((await seen(session, { highlight: { ids: [kept] }, zoom: true })).counts).toEqual({ Highlighted: 1 });
  expect((await seen(session, { color_by: "area" })).counts).toEqual({ 100: 3 });
  await expect(seen(session, { kind: "section" })).rejects.toMatchObject({ code: "unsupported" });
});

test("a layout shows the model through its viewport, turned, scaled and cut off", async () => {
  const solid = [0, "SOLID", 62, 1, 10, 100, 20, 100, 11, 200, 21, 100, 12, 100, 22, 102, 13, 200, 23, 102];
  const viewport = (id, ...view) => [0, "VIEWPORT", 67, 1, 10, 50, 20, 50, 40, 40, 41, 40, 69, id, 45, 20, view];
  const frame = [0, "LINE", 67, 1, 10, 0, 20, 0, 11, 100, 21, 100];
  const session = await open(dxfFile(entitiesOnly(solid, frame, viewport(1), viewport(2, 17, 100, 27, 100, 51, 90))));
  const { hue } = await seen(session, { level: "Layout1" });
  expect([hue(48, 65), hue(48, 75), hue(65, 52)]).toEqual(["r", WHITE, WHITE]);
});

test("Civil 3D objects are named as not drawn", async (context) => {
  needShared(context);
  const { drawn, not_drawn, notes } = await look(await open(drawing("c3d_bc003_alignments.dwg")));
  expect([drawn, not_drawn.types.AECC_ALIGNMENT]).toEqual([0, 4]);
  expect(notes.join()).toMatch(/LandXML/);
});
