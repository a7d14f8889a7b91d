import { randomBytes } from "node:crypto";
import { readFileSync, truncateSync } from "node:fs";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { open, start } from "../support/server.ts";
import { gid, ifcText, RECORDS, setting, smallIfc, smallIfcWith } from "../support/small-ifc.ts";

const zipped = (entries) =>
  Buffer.from(zipSync(Object.fromEntries(entries.map((name) => [name, Buffer.from(ifcText())]))));
const OLE = Buffer.from("d0cf11e0a1b11ae1000000", "hex");

/** An archive whose directory says that its 3 MB of content unzips to 3 GB. */
function claimingThreeGigabytes() {
  const archive = Buffer.from(zipSync({ "a.ifc": randomBytes(3e6) }, { level: 1 }));
  archive.writeUInt32LE(3e9, archive.lastIndexOf(Buffer.from("504b0102", "hex")) + 24);
  return archive;
}

test.for([
  ["a truncated file", "a.ifc", ifcText().slice(0, 900), "invalid_file", "truncated"],
  ["an empty file", "a.ifc", "", "invalid_file", "empty"],
  ["a Revit model", "a.rvt", OLE, "unsupported", "Revit"],
  ["a Revit model under an IFC name", "a.ifc", OLE, "invalid_file", "Revit"],
  ["ifcXML", "a.ifc", '<?xml version="1.0"?><ifcXML/>', "invalid_file", "XML"],
  ["plain text", "a.ifc", "hello", "invalid_file", "ISO-10303-21"],
  ["another STEP schema", "a.ifc", ifcText(RECORDS, "AUTOMOTIVE_DESIGN"), "unsupported", "AUTOMOTIVE_DESIGN"],
  ["a comment left open", "a.ifc", ifcText(`/* ${RECORDS}`), "invalid_file", "comment"],
  ["a truncated archive", "a.ifczip", zipped(["a.ifc"]).subarray(0, 500), "invalid_file", "truncated"],
  ["an archive of two models", "a.ifczip", zipped(["a.ifc", "b.ifc"]), "invalid_file", "several"],
  ["an archive that unzips past the limit", "a.ifczip", claimingThreeGigabytes(), "too_large", "2000 MB"],
])("%s is refused with its cause", async ([, name, content, code, cause]) => {
  const session = await start();
  await expect(session.on(smallIfc(content, name)).call("summary")).rejects.toMatchObject({
    code,
    message: expect.stringContaining(cause),
  });
  expect((await session.call("status")).documents).toEqual([]);
});

test("a file past the limit is refused unread", async () => {
  const path = smallIfc();
  truncateSync(path, 2.1e9);
  await expect((await open(path)).call("summary")).rejects.toMatchObject({
    code: "too_large",
    message: "small.ifc is 2100 MB; the limit is 2000 MB.",
  });
});

const everything = (model) =>
  model.rows({ sort: ["id"], fields: ["id", "name", "level", "type", "width", "FireRating", "Span", "host"] });

test.for([
  ["a byte order mark and CRLF", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
  ["one long line", (text) => text.replaceAll("\n", "")],
  ["lower-case class names", (text) => text.replace(/=IFC\w+/g, (name) => name.toLowerCase())],
  [
    "spaces and comments everywhere",
    (text) => text.replace(/^(#\d+)=(\w+)\(/gm, "/* #9='; */ $1 = $2 ( /* ), */").replaceAll(",$,", " , $ /*;'*/ ,\n"),
  ],
  ["lines wrapped inside text", (text) => text.replace("'Wall'", "'Wa\r\nll'").replace("'EI30'", "'E\nI30'")],
  ["records in reverse order", () => ifcText(`${RECORDS.trim().split("\n").reverse().join("\n")}\n`)],
  ["record numbers far apart", (text) => text.replace(/#(\d+)/g, (_, id) => `#${id * 30_000_000}`)],
  ["a variant schema label", (text) => text.replace("'IFC4'", "'IFC4_ADD2_TC1'")],
  ["a draft of IFC4X3", (text) => text.replace("'IFC4'", "'IFC4X3_RC2'").replace("IFCDOOR(", "IFCDOORSTANDARDCASE(")],
])("a file with %s reads and edits like the clean one", async ([, vary]) => {
  const session = await start();
  const [clean, varied] = [session.on(smallIfc()), session.on(smallIfc(vary(ifcText())))];
  expect(await everything(varied)).toEqual(await everything(clean));
  for (const model of [clean, varied])
    await model.change(setting(["door1"], { name: "A", FireRating: "EI60" }), [
      "elements.delete",
      { ids: [gid("door2")] },
    ]);
  expect(await everything(varied)).toEqual(await everything(clean));
});

test("what cannot be read is listed, the rest is read, and an edit keeps the faulty bytes", async () => {
  const faulty = `#100=IFCWALL('${gid("a")}',$,'O'Brien',$,$,$,$,$,$);
#101=IFCWALL('${gid("b")}',$,'After',$,$,$,$,$,.WOBBLY.,$);
#102=IFCMADEUP(#999);
garbage;`;
  const path = smallIfcWith(faulty);
  const model = await open(path);
  const walls = await model.call("query", { category: "Wall", fields: ["id"] });
  expect(walls).toMatchObject({ total: 3, notes: [expect.stringContaining("could not be read")] });
  expect((await model.read("ifc.problems")).rows.map(({ problem }) => problem)).toEqual([
    "Could not be read: an apostrophe in its text is not doubled",
    "Could not be read: text that is not a record",
    "IfcWall has 3 attributes where IFC4 has 9",
    "IfcWall has 10 attributes where IFC4 has 9",
    "IfcWall.PredefinedType holds .WOBBLY., which is no IfcWallTypeEnum",
    "IFCMADEUP is not a class of IFC4",
    "IFCMADEUP refers to a record that does not exist",
  ]);
  await model.change(setting(["wall"], { name: "A" }));
  expect(readFileSync(path, "utf8")).toContain(faulty);
});

test.for([1, 30_000_000])(
  "of two records with one number the later counts, and the other is listed (numbers × %i)",
  async (factor) => {
    const text = ifcText(`${RECORDS}#20=IFCWALL('${gid("wall")}',$,'Later',$,$,$,$,$,$);\n`);
    const model = await open(smallIfc(text.replace(/#(\d+)/g, (_, id) => `#${id * factor}`)));
    expect(await model.rows({ category: "Wall", fields: ["name"] })).toEqual([{ name: "Later" }]);
    expect((await model.read("ifc.problems")).rows).toMatchObject([
      { problem: expect.stringContaining("same number"), count: 1 },
    ]);
  },
);
