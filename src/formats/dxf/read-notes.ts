// Text, dimensions, leaders and tables.
import { angleAround, angleBetween, spanAlong } from "../../geometry/drawn/measure.ts";
import { bearing, flat, fromPlane, intoPlane, planeOf } from "../../geometry/drawn/move.ts";
import {
  ATTACHMENTS,
  type Attribute,
  type Dimension,
  type MText,
  type Placed,
  type Shape,
  type Table,
  type Text,
} from "../../geometry/drawn/shape.ts";
import { anchoring, facing, plainMText } from "../../geometry/drawn/words.ts";
import { angleOf, distance, minus, type Point } from "../../geometry/outline.ts";
import { add, place, scale, type Vector, WORLD } from "../../geometry/transform.ts";
import { colorOf } from "./read-appearance.ts";
import { allAt, from, numberAt, ownEnd, pointAt, pointsAt, splitAt, type Tags, textAt, upTo } from "./tags.ts";

export const normalOf = (tags: Tags): Vector => pointAt(tags, 210, WORLD.z);

/** `upCode` holds the vertical alignment. */
export function readText(tags: Tags, upCode = 73): Text {
  const first = pointAt(tags, 10);
  const flips = numberAt(upTo(tags, 101), 71);
  const { justify, position } = anchoring(
    [numberAt(tags, 72), numberAt(tags, upCode)],
    first,
    pointAt(tags, 11, first),
  );
  const { rotation, backward } = facing(numberAt(tags, 50), Boolean(flips & 2), Boolean(flips & 4));
  return {
    type: "text",
    justify,
    position,
    text: textAt(tags, 1),
    height: numberAt(tags, 40),
    rotation,
    backward,
    style: textAt(tags, 7, "Standard"),
    width_factor: numberAt(tags, 41, 1) === 1 ? undefined : numberAt(tags, 41),
  };
}

const contentsOf = (tags: Tags): string => allAt(tags, 3).join("") + textAt(tags, 1);

export function readAttribute(tags: Tags): Attribute {
  const [own, embedded] = [tags.slice(0, ownEnd(tags)), from(tags, 101)];
  const flags = numberAt(own, 70);
  // Its own subclass uses groups 71, 72 and 11 again, for other things.
  const second = own.findIndex((tag) => tag[0] === 100 && String(tag[1]).startsWith("AcDbAttribute"));
  const text = second < 0 ? own : own.filter((tag, at) => at < second || tag[0] === 74);
  return Object.assign(readText(text, 74), embedded.length > 0 && { text: plainMText(contentsOf(embedded)) }, {
    tag: textAt(own, 2),
    layer: textAt(own, 8, "0"),
    color: colorOf(own),
    prompt: textAt(own, 3) || undefined,
    invisible: flags & 1 ? true : undefined,
    constant: flags & 2 ? true : undefined,
  });
}

export function readMText(tags: Tags): Placed {
  const normal = normalOf(tags);
  const direction = pointsAt(tags, 11)[0];
  const shape: MText = {
    type: "mtext",
    position: intoPlane(pointAt(tags, 10), normal),
    text: contentsOf(tags),
    height: numberAt(tags, 40),
    width: numberAt(tags, 41),
    rotation: bearing(direction ? angleOf(flat(intoPlane(direction, normal))) : numberAt(tags, 50)),
    style: textAt(tags, 7, "Standard"),
    attachment: ATTACHMENTS[numberAt(tags, 71, 1) - 1],
  };
  return fromPlane(shape, normal);
}

const DIMENSION_KINDS = ["linear", "aligned", "angular", "diameter", "radial", "angular", "ordinate"];

/** From its defining points, since the stored figure may be absent or out of date. */
function measurementOf(tags: Tags): number | null {
  const at = (code: number): Point => flat(intoPlane(pointAt(tags, code), normalOf(tags)));
  const flags = numberAt(tags, 70);
  switch (flags & 15) {
    case 0:
      return spanAlong(at(13), at(14), numberAt(tags, 50));
    case 1:
      return distance(at(13), at(14));
    case 2:
      return angleBetween([at(13), at(14)], [at(15), at(10)], flat(pointAt(tags, 16)));
    case 3:
    case 4:
      return distance(at(10), at(15));
    case 5:
      return angleAround(at(15), [minus(at(13), at(15)), minus(at(14), at(15))], at(10));
    case 6:
      return spanAlong(at(10), at(13), (flags & 64 ? 0 : 90) - numberAt(tags, 51));
    default:
      return null;
  }
}

export function readDimension(tags: Tags): Dimension {
  const type = textAt(tags, 0);
  const stated = numberAt(tags, 42) > 0 ? numberAt(tags, 42) : null;
  const special = type === "DIMENSION" ? undefined : type === "ARC_DIMENSION" ? "arc_length" : "radial";
  return {
    type: "dimension",
    kind: special ?? DIMENSION_KINDS[numberAt(tags, 70) & 15] ?? "other",
    measurement: special ? stated : measurementOf(tags),
    text: textAt(tags, 1),
    style: textAt(tags, 3, "Standard"),
    position: place(planeOf(normalOf(tags)), pointAt(tags, 11)),
    block: textAt(tags, 2) || undefined,
  };
}

export function readMultileader(tags: Tags): Shape {
  const context = upTo(from(tags, 300, "CONTEXT_DATA{"), 301);
  const content = upTo(context, 302);
  const lines = splitAt(context, 302).flatMap((leader) => {
    const root = upTo(leader, 304);
    const landing = [pointAt(root, 10), add(pointAt(root, 10), scale(pointAt(root, 11), numberAt(root, 40)))];
    return splitAt(leader, 304).map((line) => [...pointsAt(upTo(line, 305), 10), ...landing]);
  });
  const label: MText = {
    type: "mtext",
    position: pointAt(content, 12),
    text: textAt(content, 304),
    height: numberAt(content, 41),
    rotation: bearing(angleOf(flat(pointAt(content, 13, WORLD.x)))),
    attachment: ATTACHMENTS[numberAt(content, 171, 1) - 1],
  };
  return { type: "leader", lines, label: numberAt(content, 290) ? label : undefined };
}

/** As the table shows it: the formatted value where there is one. Long text comes in pieces. */
function cellText(cell: Tags): string {
  const shown = allAt(cell, 303).join("") + textAt(cell, 302);
  return plainMText(shown || allAt(cell, 2).join("") + contentsOf(cell));
}

export function readTable(tags: Tags): Table {
  const table = from(tags, 100, "AcDbTable");
  const [cells, columns] = [splitAt(table, 171).map(cellText), Math.max(numberAt(table, 92), 1)];
  return {
    type: "table",
    position: pointAt(tags, 10),
    rotation: bearing(angleOf(flat(pointAt(upTo(table, 171), 11, WORLD.x)))),
    rows: Array.from({ length: Math.ceil(cells.length / columns) }, (_, row) =>
      cells.slice(row * columns, (row + 1) * columns),
    ),
    block: textAt(tags, 2) || undefined,
  };
}
