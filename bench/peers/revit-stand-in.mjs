// A stand-in Revit in a process of its own, holding a terrace of houses: 20 for each unit of scale.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { id, Line, point } from "../../test/revit/stand-in/basics.ts";
import * as E from "../../test/revit/stand-in/elements.ts";
import { ft, house, named } from "../../test/revit/stand-in/projects.ts";
import { startRevit } from "../../test/revit/stand-in/revit.ts";

const [home, scale, folder] = process.argv.slice(2);
const at = (x, y) => point([ft(x), ft(y), 0]);

function terrace(document) {
  house(document);
  const [level, type, door] = [
    named(document, "Level 1", E.Level),
    named(document, "Brick 240"),
    named(document, "0915 x 2134mm"),
  ];
  for (let made = 1; made <= 20 * scale; made++) {
    const x = 10 * made;
    const ring = [
      [x, 0],
      [x + 8, 0],
      [x + 8, 5],
      [x, 5],
    ];
    const [front] = ring.map((from, side) =>
      E.Wall.Create(
        document,
        Line.CreateBound(at(...from), at(...ring[(side + 1) % 4])),
        type.Id,
        level.Id,
        ft(3),
        0,
        false,
      ),
    );
    for (const along of [2, 6]) {
      const { stored } = document.Create["NewFamilyInstance(XYZ,FamilySymbol,Element,Level,StructuralType)"](
        at(x + along, 0),
        door,
        front,
        level,
      );
      stored.values.ALL_MODEL_MARK = `T${made}.${along}`;
    }
    E.Floor.Create(
      document,
      [{ ring: ring.map((corner) => [...corner, 0].map(ft)) }],
      id(document.defaults.FloorType),
      level.Id,
    );
  }
  document.add(E.ImportInstance, undefined, {
    type: document.add(E.ElementType, undefined, { name: "Survey.dwg" }).key,
  });
}

const path = join(folder, "Terrace.rvt");
writeFileSync(path, JSON.stringify({ year: 2026 }));
const revit = await startRevit(home, { path, fill: terrace });
revit.program.flip("FullAccess");
setInterval(() => {
  if (revit.program.faults.length > 0) throw new Error(revit.program.faults.join("\n"));
}, 200);
process.send({});
