// A site plan as a DXF file.
import { Draft } from "../src/formats/dxf/draft.ts";
import { DxfFile } from "../src/formats/dxf/file.ts";
import { newDrawing } from "../src/formats/dxf/new-drawing.ts";
import { defineBlock } from "../src/formats/dxf/rewrite.ts";
import { tagsOf } from "../src/formats/dxf/tags.ts";
import { type Body, bodyOf, entityTags } from "../src/formats/dxf/write-entity.ts";
import type { Attribute, Insert } from "../src/geometry/drawn/shape.ts";
import { many } from "./course.ts";
import { itemAt, spotAt } from "./drawings.ts";

const attributesAt = (position: Insert["position"], at: number): Attribute[] =>
  ["SPECIES", "GIRTH"].map((tag) => ({ type: "text", tag, text: String(at), position, height: 0.5 }));

function table(rows: number): Body {
  const head = tagsOf(100, "AcDbBlockReference", 10, spotAt(0), 100, "AcDbTable", 91, rows, 92, 4);
  return { type: "ACAD_TABLE", tags: [...head, ...many(4 * rows, (at) => tagsOf(171, 1, 302, `C${at}`)).flat()] };
}

function dimension(at: number): Body {
  const [from, to] = [spotAt(at), spotAt(at + 1)];
  const tags = tagsOf(100, "AcDbDimension", 10, to, 11, to, 70, 1, 100, "AcDbAlignedDimension", 13, from, 14, to);
  return { type: "DIMENSION", tags };
}

/** With tables and handles. A twentieth of the entities are inserts with attributes, half of them of the block Tree. */
export function sitePlan(entities: number, layers: number): Buffer {
  const items = many(entities * 0.94, (at) => itemAt(at, layers));
  const draft = new Draft(new DxfFile(newDrawing({ units: "m", items })));
  const add = (body: Body, at: number): unknown => draft.addEntity(entityTags(draft, body, { layer: `L${at % 10}` }));
  const names = ["Tree", ...many(layers, (at) => `Symbol ${at}`)];
  for (const name of names) {
    const block = { name, base_point: spotAt(0), description: "", attributes: attributesAt(spotAt(0), 0) };
    defineBlock(draft, block, draft.file.entities.slice(0, 3));
  }
  for (let at = 0; at < entities / 20; at++) {
    const [position, block] = [spotAt(at * 19), names[at % 2 && at % layers] as string];
    const attributes = attributesAt(position, at);
    add(bodyOf(draft, { type: "insert", block, position, scale: [1, 1, 1], rotation: at % 360, attributes }), at);
  }
  for (let at = 1; at < entities / 100; at++) add(dimension(at * 90), at);
  add(table(entities / 200), 0);
  return draft.encoded();
}

/** As small programs write them: nothing but entities, without handles. */
export function barePlan(entities: number, layers: number): string {
  const records = many(entities, (at) => {
    const [x, y] = spotAt(at);
    const [type, ...own] = [
      ["LINE", 11, x + 5, 21, y + 5],
      ["CIRCLE", 40, 2],
      ["TEXT", 40, 1, 1, `No. ${at}`],
    ][at % 3] as unknown[];
    return [0, type, 8, `L${at % layers}`, 10, x, 20, y, ...own].join("\n");
  });
  return `0\nSECTION\n2\nENTITIES\n${records.join("\n")}\n0\nENDSEC\n0\nEOF\n`;
}
