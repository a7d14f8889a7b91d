// The tables that stand in for a Map, and the shortcuts that stand in for reading, against the plain way.
import fc from "fast-check";
import { expect, test } from "vitest";
import { DxfFile } from "../../src/formats/dxf/file.ts";
import { StepFile } from "../../src/formats/step/file.ts";
import { scan } from "../../src/formats/step/scan.ts";
import { Twins } from "../../src/formats/step/twins.ts";
import { RecordTable } from "../../src/hosts/ifc/record-table.ts";
import { ById } from "../../src/land/by-id.ts";
import { ifcText } from "../support/small-ifc.ts";

const numbers = fc.oneof(fc.nat(300), fc.nat(2 ** 31 - 1));
const ids = fc.oneof(
  numbers.map((number) => `point-${number}`),
  fc.constantFrom("point-", "point-007", "point-7.2", "point-99999999999", "group-7", "$1"),
);

test.for([
  ["RecordTable", () => new RecordTable(), numbers],
  ["ById", () => new ById(), ids],
])("%s holds what a Map holds", ([, make, keys]) => {
  const entries = fc.array(fc.tuple(keys, fc.nat()), { maxLength: 400, size: "max" });
  const property = fc.property(entries, fc.array(keys), (given, others) => {
    const [table, map] = [make(), new Map(given)];
    for (const [key, value] of given) table.set(key, value);
    const asked = [...map.keys(), ...others];
    expect(asked.map((key) => table.get(key))).toEqual(asked.map((key) => map.get(key)));
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test("a record's twin is the first that has its very type and attributes", async () => {
  const record = fc.tuple(
    fc.constantFrom("AA", "AB"),
    fc.stringMatching(/^[ab]{0,9}$/),
    fc.constantFrom("$", "#1", "#2"),
  );
  const property = fc.asyncProperty(fc.array(record, { maxLength: 60, size: "max" }), async (records) => {
    const texts = records.map(([type, text, unit]) => `${type}('${text}',${unit})`);
    const bytes = Buffer.from(ifcText([...texts, "LAST()"].map((text, at) => `#${at + 1}=${text};\n`).join("")));
    const twins = new Twins(new StepFile(bytes, await scan(bytes, async () => {})));
    expect(texts.map((_, at) => twins.of(at + 1))).toEqual(texts.map((text) => texts.indexOf(text) + 1));
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test("an edited drawing has the same records with or without the help of the earlier one", () => {
  const entity = (handle, layer, more = "") => `  0\nLINE\n${handle && `  5\n${handle}\n`}  8\n${layer}\n${more}`;
  const original = Array.from({ length: 40 }, (_, at) =>
    entity(at === 7 ? "" : (256 + at).toString(16).toUpperCase(), `L${at % 3}`, at % 9 === 0 ? " 67\n1\n" : ""),
  );
  const drawing = (entities) => Buffer.from(`0\nSECTION\n2\nENTITIES\n${entities.join("")}0\nENDSEC\n0\nEOF\n`);
  const earlier = new DxfFile(drawing(original));
  // Nothing, a new entity, a handle that is taken, and tags that go on the end of the entity before.
  const texts = ["", entity("FFF", "New"), entity("105", "L2"), " 67\n1\n", " 10\n1.5\n"];
  const splice = fc.tuple(fc.integer({ min: 1, max: 39 }), fc.nat(3), fc.constantFrom(...texts));
  const property = fc.property(fc.array(splice, { maxLength: 4 }), (splices) => {
    const entities = [...original];
    for (const [at, length, text] of splices) entities.splice(at, length, text);
    const [helped, alone] = [new DxfFile(drawing(entities), earlier), new DxfFile(drawing(entities))];
    const plain = (file) => [file.seed, file.layers, file.entities.map(({ unchangedTo: _, ...record }) => record)];
    expect(plain(helped)).toEqual(plain(alone));
    const unchanged = helped.entities.filter(({ end, unchangedTo }) => end === unchangedTo);
    expect(unchanged.length).toBeGreaterThan(10);
    for (const { start, end } of unchanged) expect(original).toContain(helped.bytes.toString("latin1", start, end));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
