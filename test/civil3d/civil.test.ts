// The civil actions that the contract does not reach, each by what it does to the drawing or returns.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DESIGN, GROUND, ROAD } from "../../src/civil/contract.ts";
import { about, box, newSite, refusal, surfaceOf } from "../civil/support.ts";
import { CogoPoint, Pipe, PressurePart, PressurePipe, PressurePipeNetwork } from "./stand-in/civil/pipes.ts";
import { Alignment, ProfileView, SampleLineGroup, Section, StationEquation } from "./stand-in/civil/roads.ts";
import { addStyle, SurfaceStyle } from "./stand-in/civil/styles.ts";
import { FeatureLine, Parcel, Site, TinSurface } from "./stand-in/civil/surfaces.ts";
import { Polyline, Polyline3d } from "./stand-in/entities.ts";
import { CircularArc2d } from "./stand-in/geometry.ts";
import { withCivil3d } from "./support.ts";

async function drawing(...steps) {
  const live = await withCivil3d();
  const created = steps.length > 0 ? (await live.model.change(...steps)).created : {};
  return { ...live, created, rows: async (operation, args?) => (await live.model.read(operation, args)).rows };
}

test("a whole site is one undo step, reads leave the history alone, and queries see both kinds of thing", async () => {
  const line = ["entities.draw", { items: [{ type: "line", from: [0, 0], to: [3, 4] }] }];
  const { model, document, database, created, rows } = await drawing(...GROUND, ROAD, line);
  document.edit(() =>
    database.draw(new Parcel(), { Name: "Lot 1", Area: 812.5, site: database.draw(new Site(), { Name: "Plots" }) }),
  );
  expect(await model.call("summary")).toMatchObject({
    categories: { surface: 1, alignment: 1, parcel: 1, site: 1 },
    surfaces: [{ name: "EG", area: 10_000 }],
  });
  expect(await model.rows({ ids: [created.$3, created.$4], fields: ["length", "layer"] })).toEqual([
    { length: 90, layer: "0" },
    { length: 5, layer: "0" },
  ]);
  expect(await rows("query.list", { type: "parcels", name: "lot*", fields: ["name", "area", "site"] })).toEqual([
    ["Lot 1", 812.5, "Plots"],
  ]);
  expect(await rows("surface.list", { layer: "X*" })).toEqual([]);
  expect(await model.read("query.get", { handle: created.$3 })).toMatchObject({
    name: "Road",
    style: "Standard",
    units: { area: "m²" },
  });
  expect(await model.read("surface.compare_design", { design: "EG", built: "EG", tolerance: 0 })).toMatchObject({
    within: 121,
  });
  for (const [request, title] of [
    [{}, "Plan"],
    [{ kind: "profile" }, "Profile of Road"],
  ])
    expect((await model.call("view", request)).title).toBe(title);
  expect((await model.call("view", { level: "Model" })).title).not.toBe("Plan");
  expect(document.undo).toHaveLength(1);
  document.nativeUndo();
  expect(await rows("surface.list")).toEqual([]);
});

test("a surface that Civil 3D builds otherwise than planned is rolled back", async () => {
  const { model, document, database } = await drawing(GROUND[0]);
  document.edit(() => Object.assign(database.all(TinSurface)[0], { drift: 0.05 }));
  await expect(model.change(GROUND[1])).rejects.toMatchObject({
    outcome: "rolled_back",
    cause: expect.stringContaining("elevation@"),
  });
  expect(database.all(TinSurface)[0].operations).toEqual([]);
});

test("drawn polylines become breaklines, boundaries, feature lines and alignments, arcs included", async () => {
  const items = [
    {
      type: "polyline3d",
      points: [
        [15, 55, 105],
        [85, 55, 105],
      ],
    },
    {
      type: "polyline3d",
      points: [
        [55, 15, 105],
        [55, 85, 105],
      ],
    },
    { type: "polyline", points: box(5, 5, 95, 95), closed: true },
    {
      type: "polyline",
      points: [
        [10, 10],
        [40, 10],
        [60, 30],
      ],
      bulges: [0, Math.tan(Math.PI / 8), 0],
      elevation: 7,
    },
  ];
  const { model, database, created, rows } = await drawing(["entities.draw", { items }], ...GROUND);
  const [across, up, edge, bend] = ["$1", "$1.2", "$1.3", "$1.4"].map((id) => created[id]);
  await model.change([
    "surface.add_data",
    { name: "EG", breaklines: { handles: [across, up] }, boundaries: { handles: [edge] } },
  ]);
  expect(
    (
      await rows("surface.sample_elevation", {
        name: "EG",
        points: [
          [55, 25],
          [2, 2],
        ],
      })
    ).map((row) => row[2]),
  ).toEqual([105, null]);
  await model.change(
    ["feature_line.create_from_polyline", { handles: [bend], names: ["Kerb"] }],
    ["alignment.create_from_polyline", { polyline: bend, new_name: "Bend", erase_polyline: true }],
  );
  expect(await model.rows({ category: ["feature_line", "alignment"], fields: ["length"] })).toEqual(
    about([{ length: 30 + 10 * Math.PI }, { length: 30 + 10 * Math.PI }]),
  );
  expect([database.all(Polyline).length, database.all(FeatureLine)[0].vertices.map(({ Z }) => Z)]).toEqual([
    1,
    [7, 7, 7],
  ]);
  await model.change(["feature_line.create_from_polyline", { handles: [across], names: ["Crest"] }]);
  await model.change([
    "feature_line.set_elevations",
    { name: "Crest", mode: "from_surface", surface: "EG", insert_intermediate: true },
  ]);
  expect(database.all(FeatureLine)[1].vertices.length).toBeGreaterThan(2);
  await model.change(["feature_line.export_polyline3d", { name: "Kerb" }]);
  expect(database.all(Polyline3d).at(-1).parts.at(-1).Position).toMatchObject({ X: 60, Y: 30, Z: 7 });
});

test("a LandXML surface is copied in exactly, pastes refuse cycles, and terrain goes out to files and a building", async () => {
  const file = await newSite(
    surfaceOf("Survey", [...box(0, 0, 90, 90, 5), [45, 40, 9], [45, 50, 8]], {
      breaklines: {
        lines: [
          [
            [20, 45, 6],
            [70, 45, 6],
          ],
        ],
      },
      boundaries: { kind: "hide", lines: [box(5, 5, 15, 15)] },
    }),
  );
  const copy = ["surface.paste", { name: "Copy", sources: ["Survey"], source_document: file.document }];
  const { model, cwd } = await drawing(
    ["surface.create_tin", { new_name: "Copy" }],
    copy,
    ["surface.create_tin", { new_name: "All" }],
    ["surface.paste", { name: "All", sources: ["Copy"] }],
    ROAD,
  );
  expect(
    await model.read("surface.volumes_report", { base: "Survey", base_document: file.document, comparison: "All" }),
  ).toMatchObject({ cut: 0, fill: 0, area: 8000 });
  await expect(model.plan(copy)).rejects.toMatchObject(refusal("unsupported", "empty surface"));
  await expect(model.plan(["surface.paste", { name: "Copy", sources: ["All"] }])).rejects.toMatchObject(
    refusal("invalid_input", "cycle"),
  );
  await model.change(
    ["exchange.export_landxml", { output: "out.xml", surfaces: ["All"], alignments: ["Road"] }],
    ["exchange.export_revit", { surface: "All", output: "out.zip" }],
  );
  expect(await model.on(join(cwd, "out.xml")).rows({ fields: ["area", "length"] })).toEqual([
    { area: 8000, length: null },
    { area: null, length: 90 },
  ]);
  expect(existsSync(join(cwd, "out.zip"))).toBe(true);
  const steps = [
    ["document.create", {}],
    ["levels.create", { name: "Ground", elevation: 0 }],
    ["terrain.import", { source: "civil3d:active", surface: "All" }],
  ];
  expect((await model.on(join(cwd, "house.ifc")).change(...steps)).measured).toMatchObject([
    { largest_deviation: about(0, 1e-3) },
  ]);
});

test("styles are listed, copied, assigned and displayed, and none is guessed", async () => {
  const { model, database, document, rows } = await drawing(...GROUND, ...DESIGN);
  await model.change(
    ["surface.duplicate_style", { style: "standard", new_name: "Grey" }],
    ["surface.set_style", { names: ["EG", "FG"], style: "Grey" }],
  );
  expect((await rows("styles.list", { object_type: "surface" })).map((row) => row.slice(1))).toEqual([
    ["Standard", 0],
    ["Grey", 2],
  ]);
  const display = { style: "Grey", view: "both", components: { triangles: { visible: true, color: "#808080" } } };
  await expect(model.plan(["surface.style_display", display])).rejects.toMatchObject(
    refusal("invalid_input", "2 surfaces use"),
  );
  await model.change(["surface.style_display", { ...display, allow_shared_style: true }]);
  expect(database.all(SurfaceStyle).map(({ displays }) => displays["model Triangles Visible"])).toEqual([
    undefined,
    true,
  ]);
  expect(await model.read("styles.get", { object_type: "surface", name: "Grey" })).toMatchObject({
    total: 2,
    display: { "plan.triangles.color": "#808080" },
  });
  const kinds = /object_type: ([^;]+);/
    .exec((await model.call("docs", { name: "styles.list" })).signature)[1]
    .match(/\w+/g);
  for (const object_type of kinds)
    expect((await rows("styles.list", { object_type }))[0][1], object_type).toBe("Standard");
  document.edit(() => addStyle(database, "Alignment", "Proposed"));
  const road = (more) => [ROAD[0], { ...ROAD[1], ...more }];
  expect((await model.plan(road({}))).warnings).toContainEqual(
    expect.stringContaining('first alignment style, "Standard"'),
  );
  await expect(model.plan(road({ style: "Propsed" }))).rejects.toMatchObject({
    code: "not_found",
    candidates: ["Proposed", "Standard"],
  });
  await expect(model.plan(road({ layer: "C-ROAD" }))).rejects.toMatchObject(refusal("not_found", "No layer"));
  await model.change(
    ["layers.create", { new_name: "C-ROAD" }],
    road({ style: "Proposed", layer: "C-ROAD", start_station: 100 }),
  );
  expect(database.all(Alignment)).toMatchObject([
    { style: { Name: "Proposed" }, layer: { Name: "C-ROAD" }, ReferencePointStation: 100 },
  ]);
});

test("analyses store their bands, slopes as ratios, and a rebuild brings a surface up to date", async () => {
  const { model, database, document } = await drawing(...GROUND);
  const [surface] = database.all(TinSurface);
  const plan = await model.plan(
    ["surface.apply_elevation_analysis", { name: "EG", mode: "step", interval: 1 }],
    [
      "surface.apply_slope_analysis",
      {
        name: "EG",
        mode: "ranges",
        ranges: [
          [0, 2],
          [2, 10],
        ],
        colors: [3, 1],
      },
    ],
  );
  expect(plan.warnings[0]).toContain("100 to 101, 2500; 101 to 102, 5000");
  await model.apply(plan);
  await model.change(["surface.apply_elevation_analysis", { name: "EG", mode: "recolor", colors: [1, 2, 3] }]);
  expect(surface.analyses).toMatchObject({
    Elevation: [100, 101, 102].map((from, at) => ({ MinimumElevation: from, Scheme: { ColorIndex: at + 1 } })),
    Slope: [{ MaximumSlope: 0.02 }, { MaximumSlope: 0.1 }],
  });
  document.edit(() => Object.assign(surface, { IsOutOfDate: true }));
  expect((await model.read("surface.volumes_report", { base: "EG", elevation: 0 })).notes).toEqual([
    expect.stringContaining("out of date"),
  ]);
  await model.change(["surface.rebuild", { name: "EG" }]);
  expect(surface.IsOutOfDate).toBe(false);
  document.edit(() => Object.assign(surface, { reference: "valid" }));
  await expect(model.plan(GROUND[1])).rejects.toMatchObject(refusal("unsupported", "data reference"));
});

test("equations, circular curves, profile views, sample lines and section views", async () => {
  const pvis = [
    { station: 0, elevation: 100 },
    { station: 40, elevation: 100.4, radius: 1000 },
    { station: 90, elevation: 99.9 },
  ];
  const { database, document, rows } = await drawing(
    ...GROUND,
    ROAD,
    ["profile.create_from_surface", { alignment: "Road", surface: "EG", new_name: "Left", offset: -10 }],
    ["profile.create_layout", { alignment: "Road", new_name: "Design", pvis }],
    ["profile.create_view", { alignment: "Road", insert: [0, -100] }],
    [
      "sections.create_sample_lines",
      { alignment: "Road", group: "Cuts", stations: [20, 70], left_width: 5, right_width: 8 },
    ],
    ["sections.create_section_views", { alignment: "Road", group: "Cuts", insert: [0, -300] }],
  );
  expect(database.all(ProfileView)).toMatchObject([{ Name: "Road profile", insert: { Y: -100 } }]);
  expect([database.all(SampleLineGroup)[0].views, database.all(Section).map(({ computed }) => computed)]).toMatchObject(
    [[{ Y: -300 }], [true, true]],
  );
  const equation = new StationEquation(undefined, {
    RawStationBack: 50,
    StationAhead: 1000,
    EquationType: "Increasing",
  });
  document.edit(() => Object.assign(database.all(Alignment)[0], { StationEquations: [equation] }));
  expect(await rows("sections.list", { alignment: "Road" })).toEqual([
    ["Cuts", 20, 5, 8],
    ["Cuts", 1020, 5, 8],
  ]);
  expect((await rows("profile.get", { name: "Design" }))[1]).toEqual(
    about([40, 100.4, -1, "crest", 20, 10, 1000], 2e-3),
  );
  expect(await rows("profile.elevation_at", { name: "Left", stations: [1010] })).toEqual([[1010, 101.9, 2]]);
});

test("in a drawing in feet, the catalogue's millimetres are converted and a pipe lies on its centre line", async () => {
  const { model, database, document, rows } = await drawing();
  document.edit(() => Object.assign(document.civil.zone, { DrawingUnits: "Feet" }));
  expect((await rows("pipes.catalog")).map((row) => row.slice(3, 5))).toEqual(
    about([
      ["300 mm Concrete Pipe", 0.984252],
      ["450 mm Concrete Pipe", 1.476378],
      ["1200 dia", 3.937008],
    ]),
  );
  await expect(model.plan(["pipes.create_network", { new_name: "Storm" }])).rejects.toMatchObject({
    candidates: ["Standard"],
  });
  const structures = [0, 100].map((x) => ({ position: [x, 0], rim: 20, size: "1200 dia" }));
  const pipe = { from: "S1", to: "S2", size: "300 mm Concrete Pipe", start_invert: 10, slope_pct: -1 };
  await model.change(
    ["pipes.create_network", { new_name: "Storm", parts_list: "Standard" }],
    ["pipes.add_structures", { network: "Storm", structures }],
    ["pipes.add_pipes", { network: "Storm", pipes: [pipe] }],
  );
  expect(database.all(Pipe)[0].StartPoint.Z).toBeCloseTo(10 + 150 / 304.8, 9);
  expect((await rows("pipes.list", { network: "Storm" })).at(-1).slice(-6)).toEqual(["S1", "S2", 100, -1, 10, 11]);
  await expect(
    model.plan(["pipes.add_pipes", { network: "Storm", pipes: [{ ...pipe, size: "300" }] }]),
  ).rejects.toMatchObject({ code: "not_found", candidates: { length: 2 } });
  const Curve2d = Object.assign(new CircularArc2d(null), { StartAngle: 0, EndAngle: Math.PI, IsClockWise: true });
  document.edit(() => Object.assign(database.all(Pipe)[0], { SubEntityType: "Curved", Curve2d }));
  expect((await rows("pipes.list", { network: "Storm" })).at(-1).at(-4)).toBeCloseTo(50 * Math.PI, 3);
});

test("long edges are hidden, crossing breaklines both hold, and an offset follows part of its parent", async () => {
  const lines = [
    [
      [1, 5, 2],
      [9, 5, 2],
    ],
    [
      [5, 1, 2],
      [5, 9, 2],
    ],
  ];
  const { model, rows } = await drawing(
    ...surfaceOf("Yard", [...box(0, 0, 10, 10, 1), [200, 5, 1]], { max_edge: 20, breaklines: { lines } }),
    [
      "alignment.create_by_pis",
      {
        new_name: "Bend",
        pis: [
          [0, 0],
          [100, 0],
          [100, 100],
        ],
        radii: [40],
      },
    ],
    ["alignment.create_offset", { name: "Bend", new_name: "Kerb", offset: 4, start_station: 10, end_station: 100 }],
  );
  expect(await model.rows({ category: "surface", fields: ["area"] })).toEqual([{ area: 100 }]);
  expect(await rows("surface.sample_elevation", { name: "Yard", points: [[5, 3]] })).toEqual([[5, 3, 2]]);
  expect(await rows("query.list", { type: "alignment", name: "Kerb", fields: ["length"] })).toEqual(
    about([[94]], 1e-3),
  );
});

test("pressure networks are made, renamed, listed and read with their ports", async () => {
  const { model, database, document, rows } = await drawing(...DESIGN, [
    "pipes.pressure_create_network",
    { new_name: "Water", surface: "FG" },
  ]);
  await model.change(["pipes.pressure_rename", { network: "water", new_name: "Potable" }]);
  await expect(model.plan(["pipes.pressure_create_network", { new_name: "potable" }])).rejects.toMatchObject({
    code: "already_exists",
  });
  document.edit(() => {
    const [network] = database.all(PressurePipeNetwork);
    const bend = database.draw(new PressurePart(), { network, Name: "Bend" });
    database.draw(new PressurePipe(), {
      network,
      Name: "Main",
      InnerDiameter: 0.15,
      Length3DCenterToCenter: 6,
      ports: [[[0, 0, 0]], [[6, 0, 0], bend]],
    });
  });
  expect((await rows("pipes.pressure_list")).map((row) => row.slice(1))).toEqual([["Potable", "0", "FG", 1, 1, 0]]);
  const {
    open_ports,
    rows: [main, bend],
  } = await model.read("pipes.pressure_get", { network: "Potable" });
  expect([open_ports, main.slice(4)]).toEqual([
    1,
    [
      0.15,
      6,
      [
        { at: [0, 0, 0], connected_to: null },
        { at: [6, 0, 0], connected_to: bend[0] },
      ],
    ],
  ]);
});

test("points go in from a file with every digit, out again, and round a spreadsheet; a locked one is left alone", async () => {
  const { model, database, document, cwd, rows } = await drawing();
  const text = "1000,5412000.123456789,482000.1,10,A\r\n7,2,3,4,B\r\n";
  writeFileSync(join(cwd, "in.csv"), text);
  await model.change(
    ["points.import", { file: "in.csv", format: "PNEZD", group: "Topo" }],
    ["points.export_csv", { output: "out.csv" }],
    ["points.export_editable_csv", { output: "edit.csv" }],
  );
  expect(readFileSync(join(cwd, "out.csv"), "utf8")).toBe(text);
  writeFileSync(
    join(cwd, "edit.csv"),
    readFileSync(join(cwd, "edit.csv"), "utf8").replace(",4,B", ",4.5,C").replace(",10,A", ",11,A"),
  );
  await model.change(
    ["points.apply_csv", { file: "edit.csv" }],
    ["points.create", { points: [{ x: 0, y: 0, z: 0 }], group: "Topo" }],
  );
  expect(database.all(CogoPoint)).toMatchObject([
    { Northing: 5412000.123456789, Elevation: 11 },
    { PointNumber: 7, Elevation: 4.5, RawDescription: "C" },
    { PointNumber: 1001 },
  ]);
  expect((await rows("points.groups")).map((row) => row.slice(1, 3))).toEqual([["Topo", 3]]);
  document.edit(() => Object.assign(database.all(CogoPoint)[1], { IsLocked: true }));
  await expect(
    model.plan(...GROUND, ["points.elevations_from_surface", { surface: "EG", numbers: "7" }]),
  ).rejects.toMatchObject(refusal("unsupported", "locked"));
});
