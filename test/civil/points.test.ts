import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { besideSite, newSite, refusal, schemaFaults } from "./support.ts";

const POINTS = [
  [1, null, 2008.786, 4989.901, 100.169, "Böschung"],
  [2, null, 2008.318, 4985.942, -0.5, "BLDG CORN"],
  [3, null, 2009.994, 4991.117, 100.12, "Straße Süd"],
];
const text = (separator, mark = ".", order = [0, 3, 2, 4, 5]) =>
  POINTS.map((point) =>
    order.map((column) => (column === 5 ? point[5] : String(point[column]).replace(".", mark))).join(separator),
  ).join("\r\n");
const utf16 = (content) => Buffer.from(`\ufeff${content}`, "utf16le");

/** What importing this content gives. The site is left as it was. */
async function imported(site, content, args = { format: "PNEZD" }) {
  writeFileSync(besideSite(site, "points.txt"), content);
  await site.change(["points.import", { file: "points.txt", ...args }]);
  const { rows } = await site.read("points.list");
  await site.change(["document.undo", {}]);
  return rows;
}

test("point files as surveyors save them give the same points", async () => {
  const site = await newSite();
  const files = {
    commas: text(","),
    "commas and spaces": text(", "),
    "semicolons and decimal commas": text(";", ","),
    tabs: text("\t"),
    "tabs and decimal commas": text("\t", ","),
    spaces: text("   "),
    "spaces and decimal commas": text(" ", ","),
    "a title, a header, a comment and empty lines": `Site survey, March\n\nPoint,Northing,Easting,Elevation,Description\n# by total station\n${text(",")}\n\n,,,,\n`,
    quoted: text('","')
      .replace(/^|(?=\r)|$/g, '"')
      .replaceAll("\n", '\n"'),
    "UTF-16": utf16(text("\t")),
    "a byte order mark": `\ufeff${text(",")}`,
    "Windows-1252": Buffer.from(text(";", ","), "latin1"),
    "an end-of-file mark": `${text(",")}\u001a`,
    "thousands set off by a space": text(";", ",").replace(/;(\d)(\d{3},)/g, ";$1 $2"),
    "thousands set off by a point": text(";", ",").replace(/;(\d)(\d{3},)/g, ";$1.$2"),
    "point numbers as decimals": text(",").replace(/^\d/gm, "$&.0"),
    "old Mac line ends": text(",").replaceAll("\n", ""),
  };
  for (const [name, content] of Object.entries(files)) expect(await imported(site, content), name).toEqual(POINTS);
});

test("all eight column orders go out and come back", async () => {
  const site = await newSite();
  for (const format of ["PNEZD", "PENZD", "PNEZ", "PENZ", "NEZD", "ENZD", "NEZ", "ENZ"]) {
    const content = text(
      ",",
      ".",
      [...format].map((letter) => "P ENZD".indexOf(letter)),
    );
    writeFileSync(besideSite(site, "in.csv"), content);
    await site.change(
      ["points.import", { file: "in.csv", format }],
      ["points.export_csv", { output: `${format}.csv`, format }],
    );
    expect((await site.read("points.list")).rows).toEqual(
      POINTS.map((point) => (format.endsWith("D") ? point : [...point.slice(0, 5), null])),
    );
    expect(readFileSync(besideSite(site, `${format}.csv`), "utf8").trim()).toBe(content);
    await site.change(["document.undo", {}]);
  }
});

test("a header gives the order, and one that contradicts the format is refused", async () => {
  const site = await newSite();
  const content = `Pt;Easting (m);Northing (m);Height;Code\n${text(";", ".", [0, 2, 3, 4, 5])}`;
  expect(await imported(site, content, {})).toEqual(POINTS);
  await expect(imported(site, content)).rejects.toMatchObject(
    refusal("invalid_input", "header gives the columns as PENZD"),
  );
  await expect(imported(site, `P,X,Y,Z\n${text(",")}`, {})).rejects.toMatchObject({ code: "ambiguous" });
});

test("a header finds its columns in any order and among others", async () => {
  const site = await newSite();
  for (const [header, order] of [
    ["Description;Elevation;Easting;Northing;Point", [5, 4, 2, 3, 0]],
    ["Point No.;Northing;Easting;Accuracy;Elevation;Code;Job", [0, 3, 2, 0, 4, 5, 0]],
  ]) {
    expect(await imported(site, `${header}\n${text(";", ".", order)}`, {}), header).toEqual(POINTS);
  }
});

test("a bad line is named by its number, and nothing is imported", async () => {
  const site = await newSite();
  const before = readFileSync(site.document);
  for (const [content, code, words] of [
    [`${text(",")}\n\n4,49x1.1,2009.9,100,A`, "invalid_file", "line 5"],
    [`0,49x1.1,2009.9,100,A\n${text(",")}`, "invalid_file", "line 1"],
    [`0,N4991.1,E2009.9,100,A\n${text(",")}`, "invalid_file", "line 1"],
    [`${text(",")}\n4,4991.1,2009.9`, "invalid_file", "line 4"],
    [`${text(",")}\nEnd of job`, "invalid_file", "line 4"],
    [text(",", ","), "ambiguous", "both columns and decimals"],
    ["1;4,989;2008.786;100.1", "ambiguous", "decimals or thousands"],
    ["1;4,989;2,008.786;100", "ambiguous", "decimals or thousands"],
    [`${text(",")}\n2,1,1,1,again`, "already_exists", "2 (line 4)"],
    ["", "invalid_file", "does not begin with points"],
  ]) {
    await expect(imported(site, content), content).rejects.toMatchObject(refusal(code, words));
  }
  expect(readFileSync(site.document).equals(before)).toBe(true);
});

test("units are converted, names are kept, and each rule for a taken number does what it says", async (context) => {
  const site = await newSite([["points.create", { points: [{ x: 1, y: 1, z: 1, number: 5 }] }]]);
  const rowsOf = (on_duplicate) =>
    imported(site, "5,100,200,10,A\nBM1,0,0,,B", { format: "PNEZD", units: "ft", on_duplicate });
  const [old, fresh, named] = [
    [5, null, 1, 1, 1, null],
    [null, 60.96, 30.48, 3.048, "A"],
    ["BM1", 0, 0, null, "B"],
  ];
  expect(await rowsOf("skip")).toEqual([old, [6, ...named]]);
  expect(await rowsOf("renumber")).toEqual([old, [6, ...fresh], [7, ...named]]);
  expect(await rowsOf("overwrite")).toEqual([
    [5, ...fresh],
    [6, ...named],
  ]);
  expect(schemaFaults(context, site.document)).toEqual([]);
});

const SHEET_POINTS = [
  { x: 482001.123456789, y: 5412002.5, z: 10, description: "=1+1" },
  { x: 3, y: 4, z: 5, description: "007" },
];

test("an edited sheet changes what was edited and nothing else, and only once", async () => {
  const site = await newSite([
    ["points.create", { points: SHEET_POINTS }],
    ["points.export_editable_csv", { output: "edit.csv", separator: ";" }],
  ]);
  const [file, apply] = [besideSite(site, "edit.csv"), ["points.apply_csv", { file: "edit.csv" }]];
  const sheet = readFileSync(file, "utf8");
  expect(sheet).toContain("'=1+1");
  // A spreadsheet saves ten digits.
  writeFileSync(file, sheet.replace("482001,123457", "482001,1235").replace(";5;", ";5,25;"));
  const plan = await site.plan(apply);
  expect(plan.changes.sample).toMatchObject([
    { id: "point-2", before: { z: 5 }, after: { z: 5.25, description: "007" } },
  ]);
  await site.apply(plan);
  expect(readFileSync(site.document, "utf8")).toContain("482001.123456789");
  await expect(site.plan(apply)).rejects.toMatchObject(refusal("stale_plan", "1 point, 2"));
});

test.for([
  ["points.apply_csv", "edit.csv", ",5,", [",6,", ",7,"]],
  ["points.import", "new.csv", "9.5", ["9.6", "9.7"]],
])("a plan of %s goes stale when its file is edited again", async ([operation, name, old, [first, second]]) => {
  const site = await newSite([
    ["points.create", { points: SHEET_POINTS }],
    ["points.export_editable_csv", { output: "edit.csv" }],
  ]);
  writeFileSync(besideSite(site, "new.csv"), "P,N,E,Z\n101,5000.5,6000.5,9.5\n102,5010.5,6020.5,8.5\n");
  const file = besideSite(site, name);
  const text = readFileSync(file, "utf8");
  writeFileSync(file, text.replace(old, first));
  const plan = await site.plan([operation, { file: name }]);
  writeFileSync(file, text.replace(old, second));
  await expect(site.apply(plan)).rejects.toMatchObject({ code: "stale_plan" });
});

test("a workbook goes out and comes back unchanged", async () => {
  const site = await newSite([
    ["points.create", { points: SHEET_POINTS }],
    ["points.export_editable_csv", { output: "edit.xlsx" }],
  ]);
  expect((await site.plan(["points.apply_csv", { file: "edit.xlsx" }])).changes.total).toBe(0);
});

test("a sheet of version 1 still applies", async () => {
  const site = await newSite([["points.create", { points: SHEET_POINTS }]]);
  copyFileSync("test/civil/stored/points-v1.csv", besideSite(site, "edit.csv"));
  await site.change(["points.apply_csv", { file: "edit.csv" }]);
  expect((await site.read("points.list", { numbers: "2" })).rows).toEqual([[2, null, 3, 4, 6.5, "KERB"]]);
});

test("an encoding is known from letters that come only at the end of a long file", async () => {
  const site = await newSite();
  const plain = Array.from({ length: 4000 }, (_, at) => `${at + 4},${at}.5,1.5,2.5,GND\r\n`).join("");
  for (const encoding of ["utf8", "latin1"]) {
    writeFileSync(besideSite(site, "long.txt"), Buffer.from(plain + text(","), encoding));
    await site.change(["points.import", { file: "long.txt", format: "PNEZD" }]);
    expect((await site.read("points.list", { numbers: "1-3" })).rows).toEqual(POINTS);
    await site.change(["document.undo", {}]);
  }
});

test("a sheet that another program has padded or respelt applies like a clean one, and a broken description is named", async () => {
  const site = await newSite();
  const [source, sheet] = [besideSite(site, "in.csv"), besideSite(site, "sheet.csv")];
  writeFileSync(source, text(","));
  await site.change(
    ["points.import", { file: source, format: "PNEZD" }],
    ["points.export_editable_csv", { output: sheet }],
  );
  const clean = readFileSync(sheet, "utf8");
  writeFileSync(sheet, clean.replace("BLDG CORN", '"BLDG\nCORN"'));
  await expect(site.plan(["points.apply_csv", { file: sheet }])).rejects.toMatchObject(
    refusal("invalid_file", "description in row 3"),
  );
  writeFileSync(
    sheet,
    `${clean
      .replace(/^(\d),/gm, "$1.0,")
      .replaceAll(",", ", ")
      .replace("BLDG CORN", "Ecke")}   \r\n`,
  );
  const plan = await site.plan(["points.apply_csv", { file: sheet }]);
  expect(plan.changes).toMatchObject({ total: 1, sample: [{ id: "point-2", after: { description: "Ecke" } }] });
});

test("points that one step makes can be moved and erased by the next", async () => {
  const site = await newSite();
  await site.change(
    ["points.create", { points: [1, 2, 3].map((x) => ({ x, y: 0, z: 5 })), group: "New" }],
    ["points.create", { points: [{ number: 1, x: 9, y: 9, z: 9 }], on_duplicate: "overwrite" }],
    ["points.erase", { numbers: "2" }],
  );
  expect((await site.read("points.list", { group: "New" })).rows).toEqual([
    [1, null, 9, 9, 9, null],
    [3, null, 3, 0, 5, null],
  ]);
});
