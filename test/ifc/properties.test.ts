import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { LONG } from "../support/quick.ts";
import { open } from "../support/server.ts";
import { gid, ifcText, propertySet, setting, smallIfc, smallIfcWith } from "../support/small-ifc.ts";

const ratings = async (model, field = "FireRating") =>
  Object.fromEntries(
    (await model.rows({ category: ["Door", "Wall"], fields: ["name", field] })).map((row) => [row.name, row[field]]),
  );

async function opened(path = smallIfc()) {
  return { model: await open(path), text: () => readFileSync(path, "latin1") };
}

test("editing one door leaves alone the door that shares its set and the wall that shares its property", async () => {
  const { model, text } = await opened();
  await model.change(setting(["door1"], { FireRating: "EI60" }));
  expect(await ratings(model)).toEqual({ D1: "EI60", D2: "EI30", D10: null, Wall: "EI30" });
  expect(await model.value(gid("door1"), "IsExternal")).toBe(false);
  const lost = ifcText()
    .split("\n")
    .filter((line) => !text().includes(line));
  expect(lost).toEqual([expect.stringMatching(/^#43=/)]);
});

test("lengths are read in metres and stored in the project's unit, unless the property has its own", async () => {
  const { model, text } = await opened();
  expect(await model.call("query", { category: "Wall", fields: ["Reach", "Span"] })).toMatchObject({
    rows: [[1.5, 3.048]],
    units: { Reach: "m", Span: "m" },
  });
  await model.change(setting(["wall"], { Reach: 0.9, Span: `3'-6"` }));
  expect(text()).toContain("('Reach',$,IFCLENGTHMEASURE(900.),$)");
  expect(text()).toContain("('Span',$,IFCLENGTHMEASURE(3.5),#5)");
  expect(text()).not.toMatch(/^#4[67]=/m);
});

test("a new property goes into the standard set with the standard's type, and any other needs its set named", async () => {
  const { model, text } = await opened();
  await model.change(
    setting(["wall"], { LoadBearing: "yes", ThermalTransmittance: 0.25, Status: "existing", NetSideArea: "100 ft2" }),
  );
  expect(
    await model.rows({ category: "Wall", fields: ["Pset_WallCommon.LoadBearing", "Pset_WallCommon.Status", "area"] }),
  ).toEqual([{ "Pset_WallCommon.LoadBearing": true, "Pset_WallCommon.Status": "EXISTING", area: 9.2903 }]);
  expect(text()).toContain("IFCTHERMALTRANSMITTANCEMEASURE(0.25)");
  expect(text()).toContain("IFCQUANTITYAREA('NetSideArea',$,$,9.290304,$)");
  await expect(model.plan(setting(["wall"], { FireRatng: "x" }))).rejects.toMatchObject({
    code: "not_found",
    candidates: expect.arrayContaining(["Pset_WallCommon.FireRating"]),
  });
  await expect(model.plan(setting(["wall"], { Status: "fine" }))).rejects.toMatchObject({ code: "not_found" });
  await expect(model.plan(setting(["wall"], { LoadBearing: "perhaps" }))).rejects.toMatchObject({
    code: "invalid_input",
  });
  await expect(model.plan(setting(["wall"], { Reach: "2 m2" }))).rejects.toMatchObject({ code: "invalid_input" });
  await expect(model.plan(setting(["door1"], { GlazingAreaFraction: -1 }))).rejects.toMatchObject({
    message: expect.stringContaining("above zero"),
  });
  expect((await model.plan(setting(["wall"], { "Site.Note": "900 mm" }))).changes.sample[0].after).toEqual({
    "Site.Note": "900 mm",
  });
});

test("a property that another element already has keeps its kind and unit", async () => {
  const { model, text } = await opened();
  await model.change(setting(["door1"], { "Survey.Reach": "40 cm" }));
  expect(text()).toContain("('Reach',$,IFCLENGTHMEASURE(400.),$)");
});

test("an occurrence overrides its type, and a write to the type says whom it reaches", async () => {
  const { model } = await opened();
  await model.change(setting(["door2"], { AcousticRating: "40 dB" }));
  const plan = await model.plan(setting(["door3"], { AcousticRating: "35 dB" }, { on: "type" }));
  expect(plan.warnings).toEqual([expect.stringContaining("2 instances")]);
  await model.apply(plan);
  expect(await ratings(model, "AcousticRating")).toEqual({ D1: null, D2: "40 dB", D10: "35 dB", Wall: null });
  await expect(model.plan(setting(["door1"], { AcousticRating: "x" }, { on: "type" }))).rejects.toMatchObject({
    code: "not_found",
  });
});

test("clearing hides an inherited value, and removes a set that it empties", async () => {
  const { model, text } = await opened();
  await model.change(setting(["door3"], { AcousticRating: null }), setting(["wall"], { FireRating: null }));
  expect(await ratings(model, "AcousticRating")).toMatchObject({ D2: "32 dB", D10: null });
  expect(await ratings(model)).toMatchObject({ D1: "EI30", Wall: null });
  expect(text()).not.toMatch(/#4[45]\b/);
  await expect(model.plan(setting(["wall"], { FireRatng: null }))).rejects.toMatchObject({ code: "not_found" });
});

test("a bare name is ambiguous when its sets disagree, and one value when they agree", async () => {
  const rating = (value) => `IFCPROPERTYSINGLEVALUE('FireRating',$,IFCLABEL('${value}'),$)`;
  const { model } = await opened(
    smallIfcWith(
      `${propertySet(100, "#21", "Other", rating("T90"))}\n${propertySet(110, "#20", "Other", rating("EI30"))}`,
    ),
  );
  const refusal = {
    code: "ambiguous",
    candidates: [
      { field: "Pset_DoorCommon.FireRating", value: "EI30" },
      { field: "Other.FireRating", value: "T90" },
    ],
  };
  await expect(model.value(gid("door1"), "FireRating")).rejects.toMatchObject(refusal);
  await expect(model.plan(setting(["door1"], { FireRating: "x" }))).rejects.toMatchObject(refusal);
  await model.change(setting(["wall"], { FireRating: "EI90" }));
  expect([await model.value(gid("wall"), "Other.FireRating"), await model.value(gid("wall"), "FireRating")]).toEqual([
    "EI90",
    "EI90",
  ]);
});

test("enumerated, list, bounded and complex properties are read, and the first two written", async () => {
  const extras = propertySet(
    100,
    "#20",
    "Kinds",
    "IFCPROPERTYENUMERATEDVALUE('Finish',$,(IFCLABEL('Matt')),#120)",
    "IFCPROPERTYLISTVALUE('Gaps',$,(IFCLENGTHMEASURE(10.),IFCLENGTHMEASURE(20.)),$)",
    "IFCPROPERTYBOUNDEDVALUE('Range',$,IFCLENGTHMEASURE(300.),IFCLENGTHMEASURE(100.),$,$)",
    "IFCCOMPLEXPROPERTY('Inner',$,'x',(#46))",
    "IFCPROPERTYSINGLEVALUE('Pitch',$,IFCPLANEANGLEMEASURE(0.7853981633974483),$)",
    "IFCPROPERTYSINGLEVALUE('Leaves',$,IFCINTEGER(2),$)",
  );
  const { model, text } = await opened(
    smallIfcWith(`${extras}\n#120=IFCPROPERTYENUMERATION('F',(IFCLABEL('Matt'),IFCLABEL('Gloss')),$);`),
  );
  const read = () =>
    model.call("query", { category: "Wall", fields: ["Finish", "Gaps", "Range", "Inner.Reach", "Pitch", "Leaves"] });
  expect(await read()).toMatchObject({
    rows: [["Matt", [0.01, 0.02], [0.1, 0.3], 1.5, 45, 2]],
    units: { Gaps: "m", Pitch: "deg" },
  });
  await model.change(setting(["wall"], { Finish: "gloss", Gaps: ["5 mm"], Pitch: 30, Leaves: 3 }));
  expect((await read()).rows).toEqual([["Gloss", [0.005], [0.1, 0.3], 1.5, 30, 3]]);
  expect(text()).toMatch(/IFCPLANEANGLEMEASURE\(0\.52359877559\d*\).*IFCINTEGER\(3\)/s);
  await expect(model.plan(setting(["wall"], { Range: 1 }))).rejects.toMatchObject({ code: "unsupported" });
  await expect(model.plan(setting(["wall"], { Leaves: 2.5 }))).rejects.toMatchObject({ code: "invalid_input" });
});

test("an element keeps the other sets of a relationship that carries several", async () => {
  const more = `#100=IFCPROPERTYSET('${gid("a")}',$,'A',$,(#46));\n#101=IFCPROPERTYSET('${gid("b")}',$,'B',$,(#47));
#102=IFCRELDEFINESBYPROPERTIES('${gid("c")}',$,$,$,(#21,#22),IFCPROPERTYSETDEFINITIONSET((#100,#101)));`;
  const { model } = await opened(smallIfcWith(more));
  await model.change(setting(["door1"], { Reach: 2 }), setting(["door2"], { Span: null }));
  expect(await model.rows({ ids: [gid("door1"), gid("door2")], fields: ["Reach", "Span"] })).toEqual([
    { Reach: 2, Span: 3.048 },
    { Reach: 1.5, Span: null },
  ]);
});

test(
  "any run of edits leaves exactly the values that a plain table would hold, and no stray record",
  LONG,
  async () => {
    const { model, text } = await opened();
    const owners = { door1: "D1", door2: "D2", door3: "D10", wall: "Wall" };
    const expected = { FireRating: await ratings(model), AcousticRating: await ratings(model, "AcousticRating") };
    const value = fc.option(
      fc.oneof(
        fc.constantFrom("EI30", "32 dB"),
        fc.string({ unit: "binary", minLength: 1 }).map((some) => `x${some}`),
      ),
      { freq: 3 },
    );
    const edit = fc.tuple(
      fc.subarray(Object.keys(owners), { minLength: 1 }),
      fc.constantFrom(...Object.keys(expected)),
      value,
    );
    for (const edits of fc.sample(fc.array(edit, { minLength: 1, maxLength: 4 }), { seed: 2, numRuns: 120 })) {
      await model.change(...edits.map(([ids, field, next]) => setting(ids, { [field]: next })));
      for (const [ids, field, next] of edits) for (const id of ids) expected[field][owners[id]] = next;
      for (const field of Object.keys(expected))
        expect(await ratings(model, field), JSON.stringify(edits)).toEqual(expected[field]);
    }
    expect((await model.read("ifc.problems")).rows).toEqual([]);
    const unused = [...text().matchAll(/^(#\d+)=IFCPROPERTY/gm)].filter(
      ([, id]) => !new RegExp(`[(,]${id}[,)]`).test(text()),
    );
    expect(unused).toEqual([]);
  },
);

test("a computed field, a relation and a code cannot be set as values, and say what can be done", async () => {
  const { model } = await opened();
  for (const [field, way] of [
    ["area", "name it with its set"],
    ["host.name", "name it with its set"],
    ["classification.X", "elements.classify"],
    ["level", "elements.set_level"],
  ]) {
    await expect(model.plan(setting(["door1"], { [field]: "x" }))).rejects.toMatchObject({
      code: "invalid_input",
      message: expect.stringContaining(way),
    });
  }
  await expect(model.plan(setting(["door1"], { Mark: "x" }))).rejects.toMatchObject({
    candidates: expect.arrayContaining(["number"]),
  });
});

test("doors' linings keep their own values, whether or not they are written alike", async () => {
  const lining = (id, door, attributes) =>
    `#${id}=IFCDOORLININGPROPERTIES('${gid(`l${id}`)}',$,${attributes});
#${id + 1}=IFCRELDEFINESBYPROPERTIES('${gid(`r${id}`)}',$,$,$,(${door}),#${id});`;
  const unset = ",$".repeat(11);
  const model = await open(
    smallIfcWith(
      [
        lining(100, "#21", `'Lining',$,120.,50.${unset}`),
        lining(102, "#22", `'Lining',$,120.,60.${unset}`),
        lining(104, "#23", `'Lining',$,120.,50.${unset}`),
        lining(106, "#20", "'Lining',$,90."),
      ].join("\n"),
    ),
  );
  const values = (name) =>
    Promise.all(["LiningThickness", "LiningDepth"].map((field) => model.value(gid(name), `Lining.${field}`)));
  expect(await Promise.all(["door1", "door2", "door3", "wall"].map(values))).toEqual([
    [0.05, 0.12],
    [0.06, 0.12],
    [0.05, 0.12],
    [null, 0.09],
  ]);
});
