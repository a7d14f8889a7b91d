import { DOMParser } from "@xmldom/xmldom";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readLandXml } from "../../src/formats/landxml/read.ts";

const words = fc.constantFrom("GND", "a &amp; b", "Bäume", "x > y", "name=", "a/b", "a long description of a point");
const point = fc.record({
  attributes: fc.dictionary(fc.constantFrom("code", "desc", "codes", "d", "nameOf", "x:name"), words),
  at: fc.array(
    fc.integer().map((whole) => whole / 1000),
    { minLength: 2, maxLength: 3 },
  ),
  gap: fc.constantFrom(" ", " ", " ", "\n", "  "),
  equals: fc.constantFrom("=", "=", "=", " = "),
  quote: fc.constantFrom('"', "'"),
  inner: fc.constantFrom("", "", "", " ", "<!-- 1 2 -->"),
  closing: fc.constantFrom(">", ">", ">", " >"),
});

function spelt({ attributes, at, gap, equals, quote, inner, closing }, place) {
  const pairs = Object.entries({ ...attributes, name: place % 3 ? place : `P${place}` });
  const opening = pairs.map(([name, value]) => gap + name + equals + quote + value + quote).join("");
  return `<CgPoint${opening}${closing}${inner}${at.join(" ")}</CgPoint${closing}`;
}

test("points and their groups read as an XML library reads them, however they are spelt", async () => {
  const property = fc.asyncProperty(fc.array(point, { minLength: 2 }), async (points) => {
    const group = `<CgPoints name="G"><CgPoint pntRef="1"/><CgPoint pntRef='P0' /><CgPoint  pntRef="1"></CgPoint></CgPoints>`;
    const text = `<LandXML xmlns:x="x"><CgPoints>${points.map(spelt).join("\r\n")}${group}</CgPoints></LandXML>`;
    const elements = [...new DOMParser().parseFromString(text, "text/xml").getElementsByTagName("CgPoint")];
    const expected = elements.slice(0, -3).map((element) => {
      const [y, x, z = NaN] = element.textContent.trim().split(" ").map(Number);
      const description = element.getAttribute("code") ?? element.getAttribute("desc") ?? undefined;
      return { id: `point-${element.getAttribute("name")}`, at: [x, y, z], description };
    });
    const file = await readLandXml(Buffer.from(text));
    expect(file.list("cogo_point")).toMatchObject(expected);
    expect(expected.map(({ id }) => file.nodeOf(id).text)).toEqual(points.map(spelt));
    const [{ id, points: members }] = file.list("point_group");
    expect([members, file.nodeOf(id).text]).toEqual([["point-1", "point-P0"], group]);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("only digits with no zero first make a point's name a number, whichever way its element is spelt", async () => {
  const numbers = ["1", "10", "9999999999"];
  const names = [...numbers, "0", "01", "-1", "+1", "1.", "1.0", "10.5", ".5", "1e3", "1 ", "10000000000", "-", "."];
  for (const equals of ["=", " = "]) {
    const points = names.map((name) => `<CgPoint name${equals}"${name}">1 2</CgPoint>`);
    const file = await readLandXml(Buffer.from(`<LandXML><CgPoints>${points.join("")}</CgPoints></LandXML>`));
    expect(file.list("cogo_point").map(({ number, name }) => number ?? name)).toEqual(
      names.map((name) => (numbers.includes(name) ? Number(name) : name)),
    );
  }
});
