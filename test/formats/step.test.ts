import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { StepFile } from "../../src/formats/step/file.ts";
import { Referrers } from "../../src/formats/step/referrers.ts";
import { ReverseIndex } from "../../src/formats/step/reverse-index.ts";
import { scan } from "../../src/formats/step/scan.ts";
import { encodeText } from "../../src/formats/step/text.ts";
import { encodeReal, parseValue } from "../../src/formats/step/values.ts";
import { IfcSchema } from "../../src/hosts/ifc/schema/schema.ts";
import { ifcText } from "../support/small-ifc.ts";

async function indexed(records, encoding = "utf8") {
  const bytes = Buffer.from(ifcText(records), encoding);
  return new StepFile(bytes, await scan(bytes, async () => {}));
}

/** The literal's value, having checked that the record after it was not lost. */
async function read(literal, encoding?) {
  const file = await indexed(`#1=A(${literal},#2);\n#2=B();\n`, encoding);
  expect([file.idsOfTypes(() => true), file.references(0), file.faults]).toEqual([[1, 2], [2], []]);
  return parseValue(file.bytes, file.open(0))[0];
}

test.for([
  ["'it''s'", "it's"],
  [String.raw`'C:\\S\\'`, "C:\\S\\"],
  [String.raw`'\S\' 1'`, "§ 1"],
  [String.raw`'\X\E4\S\d'`, "ää"],
  [String.raw`'\PB\\S\x\S\l'`, "řě"],
  [String.raw`'\X2\30C930A2\X0\'`, "ドア"],
  [String.raw`'\X2\00E9\X0\S\X2\00E9\X0\'`, "éSé"],
  [String.raw`'\X2\D83DDD25\X0\ \X4\0001F525\X0\'`, "🔥 🔥"],
  [String.raw`'C:\plans\new'`, "C:\\plans\\new"],
  ["'a;b /* #3 */ ),'", "a;b /* #3 */ ),"],
  ["'Příliš 🔥'", "Příliš 🔥"],
])("%s reads as %s", async ([literal, text]) => {
  expect(await read(literal)).toBe(text);
});

test("unescaped ISO 8859-1 is read", async () => {
  expect(await read("'Küche'", "latin1")).toBe("Küche");
});

test("any text round-trips, in printable ASCII", async () => {
  const piece = fc.oneof(
    fc.string({ unit: "binary", maxLength: 3 }),
    fc.constantFrom("'", "\\", "\\S\\", "\\X2\\", "\\X0\\", ");\n#5=", "/*"),
  );
  const property = fc.asyncProperty(fc.array(piece), async (pieces) => {
    const literal = encodeText(pieces.join(""));
    expect(literal).toMatch(/^[ -~]*$/);
    expect(await read(literal)).toBe(pieces.join(""));
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test("any real round-trips, in the standard's form", async () => {
  const property = fc.asyncProperty(fc.double({ noNaN: true, noDefaultInfinity: true }), async (value) => {
    expect(encodeReal(value)).toMatch(/^-?\d+\.\d*(E[-+]\d+)?$/);
    expect((await read(encodeReal(value))) === value).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test("no two IFC class names share the hash by which the scanner tells them apart", async () => {
  const schemas = await Promise.all(["IFC2X3", "IFC4", "IFC4X3"].map(IfcSchema.load));
  const names = [...new Set(schemas.flatMap(({ classNames }) => classNames.map((name) => name.toUpperCase())))];
  expect((await indexed(names.map((name, place) => `#${place + 1}=${name}();\n`).join(""))).index).toMatchObject({
    typeNames: names,
    types: Uint16Array.from(names.keys()),
  });
});

test("an edited file has the same index with or without the help of the earlier one", async () => {
  const pause = async () => {};
  const original = Array.from(
    { length: 1500 },
    (_, at) => `#${at + 1}=T${at % 7}${at > 900 ? "B" : ""}('a;${at}',#1);\n`,
  );
  const earlier = await indexed(original.join(""));
  const texts = [
    "",
    "#2000=NEW(1.);\n",
    "#700=T1('twice');\n",
    "#2001=T2('open);\n",
    "/* ",
    "*/",
    "stray;\n",
    "#2002=T3('a;0',#1);\n",
    "/* c */\n",
  ];
  const splice = fc.tuple(fc.nat(1499), fc.nat(200), fc.constantFrom(...texts));
  const outcome = (...args) => scan(...args).catch(({ message }) => message);
  const property = fc.asyncProperty(fc.array(splice, { maxLength: 4 }), async (splices) => {
    const lines = [...original];
    for (const [at, length, text] of splices) lines.splice(at, length % 3 ? length % 2 : length, text);
    const bytes = Buffer.from(ifcText(lines.join("")));
    const [helped, alone] = [await outcome(bytes, pause, earlier), await outcome(bytes, pause)];
    const { fresh, ...index } = helped;
    expect(isDeepStrictEqual(fresh ? index : helped, alone)).toBe(true);
    if (!fresh) return;
    const positions = (file) => file.index.typeNames.map((name) => (name.startsWith("T") ? 1 : -1));
    const file = new StepFile(bytes, helped);
    const carried = new ReverseIndex(file, positions(file), new ReverseIndex(earlier, positions(earlier)));
    // By the text alone, without what is commented out.
    const text = lines.join("").replace(/\/\*.*?\*\//gs, "");
    const sources = [...text.matchAll(/#(\d+)=T\w+\('a;\d+',#1\)/g)].map(([, id]) => Number(id));
    expect(carried.sourcesOf(1)).toEqual(sources.sort((a, b) => a - b));
    expect(fresh.length).toBeLessThan(20);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("the referrers of a record are found however long its number is, and whatever follows it", async () => {
  const ids = [7, 70, 700, 7000, 70000, 700000, 7000000, 70000000, 700000000, 700000001];
  const after = [")", ",1)", " )", "\r\n)", "\t)", "/*c*/)"];
  const records = ids.flatMap((id, row) => after.map((end, at) => `#${100 + 10 * row + at}=A(#${id}${end};\n`));
  const file = await indexed(`${records.join("")}#1=A(#007);\n#2=A('#7');\n#7=A();\n`);
  for (const [row, id] of ids.entries()) {
    const expected = after.map((_, at) => 100 + 10 * row + at);
    expect(new Referrers(file).of(new Set([id]))).toEqual(id === 7 ? [...expected, 1] : expected);
  }
});

test("a search among some types of record finds every referrer of those types, the last record included", async () => {
  const record = fc.record({ type: fc.constantFrom("A", "B", "C"), refs: fc.array(fc.integer({ min: 1, max: 12 })) });
  const property = fc.asyncProperty(fc.array(record, { minLength: 1 }), async (records) => {
    const spelt = records.map(({ type, refs }, row) => `#${row + 1}=${type}(${refs.map((id) => `#${id}`)});`);
    const file = await indexed(spelt.join(""));
    const found = new Referrers(file, (code) => file.index.typeNames[code] !== "B").of(new Set([2, 11]));
    const refers = ({ type, refs }) => type !== "B" && (refs.includes(2) || refs.includes(11));
    expect(found).toEqual(records.flatMap((one, row) => (refers(one) ? row + 1 : [])));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
