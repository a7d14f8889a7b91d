// Viewports and labels that are placed by an alignment's geometry.
import { expect, test } from "vitest";
import { Alignment } from "./stand-in/civil/roads.ts";
import { withCivil3d } from "./support.ts";

const pis = [
  [0, 0],
  [60, 80],
  [160, 80],
];
const ROAD = ["alignment.create_by_pis", { new_name: "Road", pis, radii: [20] }];
const SHEET = { layout: "Layout1", center: [200, 150], width: 300, height: 200, scale: 2 };
const along = (more) => ["layouts.alignment_viewport", { ...SHEET, alignment: "Road", ...more }];
const refresh = (handle) => ["layouts.refresh_alignment_viewport", { handle }];
const near = (...figures) => figures.map((figure) => expect.closeTo(figure, 4));

async function withViewport() {
  const live = await withCivil3d();
  const { created } = await live.model.change(ROAD, along({ station: "0+050", offset: 5, locked: true }));
  const viewport = async () => (await live.model.read("layouts.list")).rows[1].viewports[0];
  return { ...live, road: created.$1, handle: created.$2, viewport };
}

test("a viewport is turned so that the alignment runs to the right, and keeps its link in the stored format", async () => {
  const { database, road, handle, viewport } = await withViewport();
  expect(await viewport()).toMatchObject({
    view_center: near(34, 37),
    twist: expect.closeTo(360 - 53.1301, 3),
    link: { alignment: road, station: 50, offset: 5 },
  });
  // Drawings hold this, so later releases must still read it.
  const record = database.at(handle).ExtensionDictionary.object.GetAt("PLUMBLINE_ALIGNMENT").object;
  expect(record.Data.AsArray().map(({ TypeCode, Value }) => [TypeCode, Value])).toEqual([
    [90, 1],
    [1, road],
    [40, 50],
    [40, 5],
  ]);
});

test("it is aimed again after the person restations and renames the alignment, and stays locked", async () => {
  const { model, document, database, handle, viewport } = await withViewport();
  const [road] = database.all(Alignment);
  document.edit(() => Object.assign(road, { ReferencePointStation: 10, Name: "Main Street" }));
  await model.change(refresh(handle));
  expect(await viewport()).toMatchObject({ view_center: near(28, 29), scale: 2, locked: true });
  document.edit(() => Object.assign(road, { ReferencePointStation: 1000 }));
  await expect(model.plan(refresh(handle))).rejects.toThrow(/has no station 50/);
  document.edit(() => road.Erase());
  await expect(model.plan(refresh(handle))).rejects.toMatchObject({ code: "not_found" });
});

test("a station off the alignment, and a viewport with no link, are refused", async () => {
  const { model } = await withCivil3d();
  const { created } = await model.change(ROAD, ["layouts.viewport", { ...SHEET, view_center: [0, 0] }]);
  await expect(model.plan(along({ station: 900 }))).rejects.toMatchObject({ code: "invalid_input" });
  await expect(model.plan(refresh(created.$2))).rejects.toMatchObject({ code: "invalid_input" });
});

test("each tangent and arc gets a label of its own kind", async () => {
  const { model, database } = await withCivil3d();
  await model.change(ROAD);
  const { created } = await model.change(["labels.alignment_geometry", { alignment: "Road" }]);
  const labels = Object.values(created).map((handle) => database.at(handle));
  expect(labels.map((label) => label.constructor.name)).toEqual([
    "AlignmentTangentLabel",
    "AlignmentCurveLabel",
    "AlignmentTangentLabel",
  ]);
  expect(new Set(labels.map(({ piece }) => piece)).size).toBe(3);
});
