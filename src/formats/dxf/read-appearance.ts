import { hexOf, percentClear } from "../../geometry/drawn/palette.ts";
import {
  type Appearance,
  type Color,
  keyOf,
  type Layer,
  type Lineweight,
  PLAIN_LAYER,
} from "../../geometry/drawn/shape.ts";
import { NAMED_WEIGHTS } from "./symbols.ts";
import { allAt, extendedData, indexOf, numberAt, type Tags, textAt } from "./tags.ts";

export function colorOf(tags: Tags): Color {
  if (indexOf(tags, 420) >= 0) return hexOf(numberAt(tags, 420));
  const index = Math.abs(numberAt(tags, 62, 256));
  return index === 0 ? "byblock" : index > 255 ? "bylayer" : index;
}

const lineweightOf = (code: number): Lineweight => NAMED_WEIGHTS[-1 - code] ?? code / 100;

function transparencyOf(code: number): number | string {
  if (code & 0x02000000) return percentClear(code & 255);
  return code & 0x01000000 ? "byblock" : "bylayer";
}

function linetypeOf(name: string): string {
  const key = name && keyOf(name);
  return key === "" || key === "BYLAYER" ? "ByLayer" : key === "BYBLOCK" ? "ByBlock" : name;
}

/** From the tags that all entities share. */
export const readAppearance = (tags: Tags): Omit<Appearance, "layer"> => ({
  color: colorOf(tags),
  linetype: linetypeOf(textAt(tags, 6)),
  lineweight: lineweightOf(numberAt(tags, 370, -1)),
  linetype_scale: numberAt(tags, 48, 1),
  transparency: transparencyOf(numberAt(tags, 440)),
});

export function readLayer(tags: Tags): Layer {
  const [flags, transparency] = [
    numberAt(tags, 70),
    transparencyOf(numberAt(extendedData(tags, "AcCmTransparency"), 1071)),
  ];
  return {
    name: textAt(tags, 2),
    color: indexOf(tags, 62) < 0 ? PLAIN_LAYER.color : colorOf(tags),
    linetype: textAt(tags, 6, PLAIN_LAYER.linetype),
    lineweight: lineweightOf(numberAt(tags, 370, -3)),
    transparency: typeof transparency === "number" ? transparency : 0,
    description: allAt<string>(extendedData(tags, "AcAecLayerStandard"), 1000)[1] ?? "",
    plot: numberAt(tags, 290, 1) !== 0,
    frozen: Boolean(flags & 1),
    locked: Boolean(flags & 4),
    off: numberAt(tags, 62) < 0,
  };
}
