// After a write, what has the same bytes is taken from the earlier reading. That must never differ from a fresh one.
import { expect, test } from "vitest";
import { CATEGORIES } from "../../src/civil/port.ts";
import { readLandXml } from "../../src/formats/landxml/read.ts";

const surface = (name, z) =>
  `<Surface name="${name}"><Definition surfType="TIN"><Pnts><P id="1">0 0 ${z}</P><P id="2">0 9 1</P><P id="3">9 0 1</P></Pnts><Faces><F>1 2 3</F></Faces></Definition></Surface>`;
const FILE = `<LandXML><Project name="A"/><CgPoints><CgPoint name="1" code="GND">5 6 7</CgPoint><CgPoint name="2">8 9</CgPoint></CgPoints>
<Surfaces>${surface("EG", 1)}${surface("FG", 2)}</Surfaces>
<PlanFeatures><PlanFeature name="Kerb"><CoordGeom><Chain>1 2</Chain></CoordGeom></PlanFeature></PlanFeatures>
<CgPoints name="Topo"><CgPoint pntRef="2"/></CgPoints></LandXML>`;

const contentOf = (file) =>
  CATEGORIES.flatMap((category) => file.list(category)).map((object) => {
    const { start, end, children } = file.nodeOf(object.id);
    return { object, start, end, children: children.map((child) => [child.start, child.end, child.children.length]) };
  });

test.for([
  ["a longer title", 'name="A"', 'name="Another"'],
  ["a point's elevation", "5 6 7", "5 6 8"],
  ["a group's member", 'pntRef="2"', 'pntRef="1"'],
  ["a surface's elevation", "0 0 2", "0 0 3"],
  ["one surface made like the other", "0 0 2", "0 0 1"],
  ["a line that no longer uses a point", "<Chain>1 2", "<Chain>2 2"],
  ["a group taken away", /<CgPoints name.*<\/CgPoints>/, ""],
])("with %s, a file reads as it does afresh", async ([, from, to]) => {
  const [earlier, bytes] = [await readLandXml(Buffer.from(FILE)), Buffer.from(FILE.replace(from, to))];
  const again = await readLandXml(bytes, { earlier });
  expect(contentOf(again)).toEqual(contentOf(await readLandXml(bytes)));
  expect(again.list("surface")[0].tin).toBe(earlier.list("surface")[0].tin);
});
