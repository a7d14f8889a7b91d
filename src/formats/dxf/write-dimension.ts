// A new dimension: its points, and the block of lines and text that shows it.
import {
  type Arrow,
  type Dimensioned,
  type Layout,
  layOut,
  measured,
  type NewDimension,
  startsAtFirst,
} from "../../geometry/drawn/dimension.ts";
import { moveShape, placement } from "../../geometry/drawn/move.ts";
import type { Drawable, MText } from "../../geometry/drawn/shape.ts";
import { typeset } from "../../geometry/drawn/words.ts";
import { angleOf, leftOf, type Point, polar, RADIANS, step } from "../../geometry/outline.ts";
import { WORLD } from "../../geometry/transform.ts";
import { figureOf, type Look, lookOf } from "./dimension-style.ts";
import type { Draft } from "./draft.ts";
import type { DxfRecord } from "./file.ts";
import { addBlock } from "./rewrite.ts";
import { requireVersion } from "./symbols.ts";
import { type Tags, tagsOf } from "./tags.ts";
import { type Body, bodyOf, entityTags } from "./write-entity.ts";

const KIND_CODES = { linear: 0, aligned: 1, diameter: 3, radial: 4, angular: 5, ordinate: 6 };
const [OWNS_BLOCK, ALONG_X, ANONYMOUS] = [32, 64, 1];

/** Its first defining point, and the tags of its own kind. */
function defining(one: Dimensioned, end: readonly number[]): [readonly number[], Tags] {
  switch (one.kind) {
    case "linear":
    case "aligned": {
      const turned = one.kind === "linear" ? tagsOf(50, one.rotation, 100, "AcDbRotatedDimension") : [];
      return [end, [...tagsOf(100, "AcDbAlignedDimension", 13, one.p1, 14, one.p2), ...turned]];
    }
    case "angular": {
      const [first, second] = startsAtFirst(one) ? [one.p1, one.p2] : [one.p2, one.p1];
      return [end, tagsOf(100, "AcDb3PointAngularDimension", 13, first, 14, second, 15, one.center)];
    }
    case "ordinate":
      return [[0, 0, one.p1[2]], tagsOf(100, "AcDbOrdinateDimension", 13, one.p1, 14, one.line)];
    default: {
      const name = one.kind === "radial" ? "AcDbRadialDimension" : "AcDbDiametricDimension";
      return [one.p1, tagsOf(100, name, 15, one.p2, 40, one.leader)];
    }
  }
}

function parts(draft: Draft, layout: Layout, label: MText, look: Look, z: number): [Body, number][] {
  const { arrow: size, stroke, colors } = look;
  const at = (point: Point): [number, number, number] => [...point, z];
  const raised = (shape: Drawable): Body => bodyOf(draft, moveShape(shape, placement([0, 0, z])) as Drawable);
  const head = ({ tip, towards }: Arrow, end: number): Body => {
    const [rotation, block] = [angleOf(towards), look.arrowBlocks[end]];
    const aslant = (by: number): Point => step(tip, polar(rotation + 45), by * Math.SQRT2);
    if (stroke > 0) return bodyOf(draft, { type: "line", from: at(aslant(-stroke)), to: at(aslant(stroke)) });
    if (block)
      return bodyOf(draft, {
        type: "insert",
        block,
        position: at(tip),
        scale: [size, size, size],
        rotation,
        attributes: [],
      });
    const corner = (side: number): number[] => at(step(step(tip, towards, -size), leftOf(towards), (side * size) / 6));
    return { type: "SOLID", tags: tagsOf(100, "AcDbTrace", 10, corner(1), 11, corner(-1), 12, at(tip), 13, at(tip)) };
  };
  const extensions = layout.extensions.flatMap((line, end) => (line && !look.hiddenExtensions[end] ? [line] : []));
  const groups: [Body[], number][] = [
    [extensions.map(raised), colors.extension],
    [[...layout.lines.map(raised), ...(size + stroke > 0 ? layout.arrows.map(head) : [])], colors.line],
    [[bodyOf(draft, { ...label, position: at(layout.label.middle), rotation: layout.label.rotation })], colors.text],
  ];
  return groups.flatMap(([bodies, color]) => bodies.map((body): [Body, number] => [body, color]));
}

function unusedName(draft: Draft): string {
  let number = draft.entries("BLOCK_RECORD").size;
  while (draft.entry("BLOCK_RECORD", `*D${number}`)) number++;
  return `*D${number}`;
}

export function addDimension(draft: Draft, one: NewDimension): DxfRecord {
  requireVersion(draft, "AC1015", "a dimension that Plumbline draws");
  const style = draft.tags(draft.entry("DIMSTYLE", one.style) ?? draft.addEntry("DIMSTYLE", one.style, [[70, 0]]));
  const [look, measurement, z] = [lookOf(draft, style), measured(one), one.p1[2]];
  const figure = figureOf(style, one.kind, measurement);
  const text = (one.text || "<>").replace("<>", () => figure);
  const { height, textStyle } = look;
  const label: MText = {
    type: "mtext",
    position: WORLD.origin,
    text,
    height,
    style: textStyle,
    attachment: "middle_center",
  };
  const [right, top] = typeset(label).box[2] as Point;
  const layout = layOut(one, { ...look, text: [2 * right * height, 2 * top * height] });

  const name = unusedName(draft);
  const drawn = parts(draft, layout, label, look, z);
  addBlock(draft, { name, base_point: WORLD.origin, description: "" }, ANONYMOUS, () =>
    drawn.map(([body, color]) => entityTags(draft, body, { color, linetype: "ByBlock", lineweight: "byblock" }, name)),
  );
  const [first, own] = defining(one, [...layout.end, z]);
  const flags = KIND_CODES[one.kind] | OWNS_BLOCK | (one.kind === "ordinate" && one.axis === "x" ? ALONG_X : 0);
  const tags = tagsOf(
    ...[100, "AcDbDimension", 2, name, 10, first, 11, [...layout.label.middle, z], 70, flags, 1, one.text || undefined],
    ...[71, 5, 42, measurement * (one.kind === "angular" ? RADIANS : 1), 3, one.style],
  );
  return draft.addEntity(entityTags(draft, { type: "DIMENSION", tags: [...tags, ...own] }, { layer: one.layer }));
}
