import { expect, test } from "vitest";
import { Entity } from "./stand-in/settings.ts";
import { withCivil3d } from "./support.ts";

const handleOf = (object) => object.ObjectId.Handle.ToString();

/** A drawing with one of each thing that takes labels. */
async function site() {
  const { model, document, database } = await withCivil3d();
  const feature = (dxf, Name) =>
    handleOf(
      database.draw(
        new (class extends Entity {
          static dxf = dxf;
        })(),
        { Name },
      ),
    );
  const [road, ground, design, view] = document.edit(() => [
    feature("AECC_ALIGNMENT", "Road"),
    feature("AECC_TIN_SURFACE", "EG"),
    feature("AECC_PROFILE", "Design"),
    feature("AECC_PROFILE_VIEW", "Road view"),
  ]);
  const made = async (...steps) => Object.values((await model.change(...steps)).created);
  const rows = async (operation, args?) => (await model.read(operation, args)).rows;
  return { model, database, styles: document.civil.Styles.LabelStyles, road, ground, design, view, made, rows };
}

test("an alignment gets station and offset labels, and minor ones only after major ones", async () => {
  const { database, road, made, rows } = await site();
  const minor = ["labels.alignment_stations", { alignment: "Road", increment: 5, major: false }];
  await expect(made(minor)).rejects.toMatchObject({ outcome: "rolled_back", cause: expect.stringMatching(/major/) });
  const [major, second] = await made(["labels.alignment_stations", { alignment: "road", increment: 20 }], minor, [
    "labels.station_offset",
    {
      alignment: road,
      points: [
        [1, 2],
        [3, 4],
      ],
    },
  ]);
  expect(handleOf(database.at(second).major.object)).toBe(major);
  expect(await rows("labels.list", { alignment: "Road" })).toMatchObject([
    { increment: 20 },
    { increment: 5 },
    { anchor: [1, 2] },
    { anchor: [3, 4], feature_id: road },
  ]);
  expect(await rows("labels.list", { surface: "EG" })).toEqual([]);
});

test("a surface gets spot, slope and contour labels, in a child style too", async () => {
  const { model, database, styles, ground, made, rows } = await site();
  const spots = styles.SurfaceLabelStyles.SpotElevationLabelStyles;
  spots.add("Two decimals", spots.styles[0]);
  expect(await rows("labels.list_styles", { kind: "surface_spot_elevation" })).toMatchObject([
    { name: "Standard" },
    { name: "Two decimals", parent: "Standard" },
  ]);
  const [spot, , slope, contours] = await made(
    ["labels.surface_spot", { surface: "EG", points: [[5, 6]], style: "two decimals" }],
    ["labels.surface_slope", { surface: "EG", points: [[1, 1]] }],
    [
      "labels.surface_slope",
      {
        surface: "EG",
        segments: [
          [
            [0, 0],
            [9, 0],
          ],
        ],
      },
    ],
    [
      "labels.contour_labels",
      {
        surface: "EG",
        line: [
          [0, 50],
          [100, 50],
        ],
      },
    ],
  );
  expect(await model.read("labels.get", { handle: spot })).toMatchObject({
    label: "SurfaceElevationLabel",
    feature_id: ground,
    style: "Two decimals",
    anchor: [5, 6],
  });
  expect([database.at(slope).to.X, database.at(contours).line.map(({ X }) => X)]).toEqual([9, [0, 100]]);
  await expect(model.plan(["labels.surface_spot", { surface: "FG", points: [[0, 0]] }])).rejects.toMatchObject({
    code: "not_found",
    candidates: [{ name: "EG" }],
  });
});

test("a profile view gets grade break and point labels", async () => {
  const { design, view, made, rows } = await site();
  await made(
    ["labels.profile_pvis", { profile_view: "Road view", profile: "Design" }],
    ["labels.station_elevation", { profile_view: "Road view", items: [{ station: 40, elevation: 101.5 }] }],
  );
  expect(await rows("labels.list", { profile_view: "Road view" })).toMatchObject([
    { feature_id: design, view_id: view },
    { station: 40, elevation: 101.5 },
  ]);
});

test("notes and segment labels are made, reworded and erased, and nothing else is taken for a label", async () => {
  const { model, database, styles, ground, made, rows } = await site();
  const [line, segment, note] = await made(
    ["entities.draw", { items: [{ type: "line", from: [0, 0], to: [9, 0] }] }],
    ["labels.segment", { entity: "$1", ratio: 0.25 }],
    ["labels.note", { location: [7, 8], text: "Kerb" }],
  );
  expect([database.at(segment).ratio, await model.value(note, "text.0")]).toEqual([0.25, "Kerb"]);
  await model.change(["labels.set_text", { handle: segment, text: "Fence" }]);
  expect(await rows("labels.list", { entity: line })).toMatchObject([{ handle: segment, "text.0": "Fence" }]);
  await expect(model.plan(["labels.set_text", { handle: note, text: "x", component: 1 }])).rejects.toMatchObject({
    code: "invalid_input",
  });
  await expect(model.plan(["labels.erase", { handles: [note, ground] }])).rejects.toMatchObject({
    message: expect.stringMatching(/not a label/),
  });

  styles.GeneralNoteLabelStyles.styles[0].Name = "Large";
  styles.GeneralNoteLabelStyles.add("Small");
  await model.change(["labels.erase", { handles: [note, segment] }]);
  expect(await rows("labels.list")).toEqual([]);
  await expect(model.plan(["labels.note", { location: [0, 0], text: "x" }])).rejects.toMatchObject({
    code: "ambiguous",
    candidates: ["Large", "Small"],
  });
});
