// A new DXF 2018 file, with the least that AutoCAD asks of one.
import { boxOf } from "../../geometry/box.ts";
import type { Drawable, Layer, Styling } from "../../geometry/drawn/shape.ts";
import { MODEL_SPACE } from "../../geometry/drawn/shape.ts";
import type { Point } from "../../geometry/outline.ts";
import { TEXT_2018 } from "./codec.ts";
import { Draft } from "./draft.ts";
import { DxfFile, PAPER_SPACE } from "./file.ts";
import { writeLayer } from "./symbols.ts";
import { encodeTags } from "./tag-writer.ts";
import { pointsAt, type Tags, tagsOf } from "./tags.ts";
import { bodyOf, entityTags } from "./write-entity.ts";

/** The length unit of each value of $INSUNITS. */
export const INSERTION_UNITS: Readonly<Record<number, string>> = {
  1: "in",
  2: "ft",
  3: "mi",
  4: "mm",
  5: "cm",
  6: "m",
  7: "km",
  10: "yd",
  13: "µm",
  14: "dm",
  21: "usft",
};

export interface NewDrawing {
  /** Such as m, mm, ft or usft. Any other leaves the drawing without a unit. */
  readonly units: string;
  /** A layer that an item names need not be listed. */
  readonly layers?: readonly (Partial<Layer> & { readonly name: string })[];
  readonly items?: Iterable<Drawable & Styling>;
  /** The size of its layout, in mm. Left out: A3. */
  readonly paper?: Point;
  /** Adds what is not a plain item of model space. */
  complete?(draft: Draft): void;
  /** Places that it must show when it opens, besides the items. */
  readonly shown?: readonly Point[];
}

/** A layer's or block's name with the characters that AutoCAD forbids replaced. */
export const safeName = (name: string): string =>
  name
    .replace(/[<>/\\":;?*|,=`\p{Cc}]/gu, "_")
    .trim()
    .slice(0, 255) || "_";

const section = (name: string, ...content: Tags[]): Tags => [
  ...tagsOf(0, "SECTION", 2, name),
  ...content.flat(),
  [0, "ENDSEC"],
];

const [ROOT, GROUPS, LAYOUTS, PLOT_STYLES, NORMAL] = ["A", "B", "C", "D", "E"];
const SPACES = [
  { block: MODEL_SPACE, name: "Model", record: "10", begin: "11", end: "12", layout: "13" },
  { block: PAPER_SPACE, name: "Layout1", record: "14", begin: "15", end: "16", layout: "17" },
];

function tables(): Tags[] {
  const entry = (type: string, handle: string, owner: string, kind: string, name: string, ...rest: Tags): Tags => [
    ...tagsOf(0, type, 5, handle, 330, owner, 100, "AcDbSymbolTableRecord", 100, `AcDb${kind}TableRecord`, 2, name),
    ...rest,
  ];
  const solid = tagsOf(70, 0, 3, "", 72, 65, 73, 0, 40, 0);
  const entries: Record<string, Tags[]> = {
    VPORT: [],
    LTYPE: ["ByBlock", "ByLayer", "Continuous"].map((name, at) =>
      entry("LTYPE", `2${at}`, "2", "Linetype", name, ...solid),
    ),
    LAYER: [entry("LAYER", "23", "3", "Layer", "0", ...tagsOf(70, 0, 62, 7, 6, "Continuous", 370, -3, 390, NORMAL))],
    STYLE: [
      entry("STYLE", "24", "4", "TextStyle", "Standard", ...tagsOf(70, 0, 40, 0, 41, 1, 50, 0, 71, 0, 42, 2.5)),
      tagsOf(3, "arial.ttf", 4, ""),
    ],
    VIEW: [],
    UCS: [],
    APPID: [entry("APPID", "25", "7", "RegApp", "ACAD", [70, 0])],
    DIMSTYLE: [tagsOf(100, "AcDbDimStyleTable")],
    BLOCK_RECORD: SPACES.map(({ block, record, layout }) =>
      entry("BLOCK_RECORD", record, "9", "Block", block, [340, layout]),
    ),
  };
  return Object.entries(entries).map(([name, list], at) => [
    ...tagsOf(0, "TABLE", 2, name, 5, String(at + 1), 330, "0", 100, "AcDbSymbolTable", 70, list.length),
    ...list.flat(),
    [0, "ENDTAB"],
  ]);
}

function objects(paper: Point): Tags[] {
  const dictionary = (handle: string, owner: string, items: string[][], type = "DICTIONARY"): Tags => [
    ...tagsOf(0, type, 5, handle, 330, owner, 100, "AcDbDictionary", 281, 1),
    ...items.flatMap(([name, item]) => tagsOf(3, name, 350, item)),
  ];
  const layouts = SPACES.map(({ name, record, layout }, order) =>
    tagsOf(
      ...[0, "LAYOUT", 5, layout, 330, LAYOUTS, 100, "AcDbPlotSettings", 1, "", 2, "none_device", 4, "", 6, ""],
      ...[
        44,
        paper[0],
        45,
        paper[1],
        142,
        1,
        143,
        1,
        70,
        order ? 688 : 1712,
        72,
        1,
        73,
        0,
        74,
        order ? 5 : 0,
        7,
        "",
        75,
        16,
      ],
      ...[100, "AcDbLayout", 1, name, 70, 1, 71, order, 10, [0, 0], 11, paper, 12, [0, 0, 0]],
      ...[13, [0, 0, 0], 16, [1, 0, 0], 17, [0, 1, 0], 330, record],
    ),
  );
  return [
    dictionary(
      ROOT,
      "0",
      Object.entries({ ACAD_GROUP: GROUPS, ACAD_LAYOUT: LAYOUTS, ACAD_PLOTSTYLENAME: PLOT_STYLES }),
    ),
    dictionary(GROUPS, ROOT, []),
    dictionary(LAYOUTS, ROOT, SPACES.map(({ name, layout }) => [name, layout]).reverse()),
    dictionary(PLOT_STYLES, ROOT, [["Normal", NORMAL]], "ACDBDICTIONARYWDFLT"),
    tagsOf(100, "AcDbDictionaryWithDefault", 340, NORMAL, 0, "ACDBPLACEHOLDER", 5, NORMAL, 330, PLOT_STYLES),
    ...layouts,
  ];
}

function skeleton(units: string, paper: Point): Buffer {
  const code = Number(Object.entries(INSERTION_UNITS).find(([, name]) => name === units)?.[0] ?? 0);
  const header = tagsOf(
    ...[9, "$ACADVER", 1, "AC1032", 9, "$DWGCODEPAGE", 3, "ANSI_1252", 9, "$CLAYER", 8, "0", 9, "$HANDSEED", 5, "30"],
    ...[9, "$INSUNITS", 70, code, 9, "$MEASUREMENT", 70, units.endsWith("m") ? 1 : 0],
  );
  const classes = [
    ["ACDBDICTIONARYWDFLT", "AcDbDictionaryWithDefault"],
    ["ACDBPLACEHOLDER", "AcDbPlaceHolder"],
    ["LAYOUT", "AcDbLayout"],
  ].map(([name, native]) =>
    tagsOf(0, "CLASS", 1, name, 2, native, 3, "ObjectDBX Classes", 90, 0, 91, 0, 280, 0, 281, 0),
  );
  const blocks = SPACES.map(({ block, record, begin, end }) =>
    tagsOf(
      ...[0, "BLOCK", 5, begin, 330, record, 100, "AcDbEntity", 8, "0", 100, "AcDbBlockBegin", 2, block, 70, 0],
      ...[10, [0, 0, 0], 3, block, 1, "", 0, "ENDBLK", 5, end, 330, record, 100, "AcDbEntity", 8, "0"],
      ...[100, "AcDbBlockEnd"],
    ),
  );
  const content = {
    HEADER: [header],
    CLASSES: classes,
    TABLES: tables(),
    BLOCKS: blocks,
    ENTITIES: [],
    OBJECTS: objects(paper),
  };
  const sections = Object.entries(content).flatMap(([name, records]) => section(name, ...records));
  return encodeTags([...sections, [0, "EOF"]], TEXT_2018);
}

/** The content of a new DXF file, which opens zoomed to what is in it. Names must have passed `safeName`. */
export function newDrawing({
  units,
  layers = [],
  items = [],
  paper = [420, 297],
  complete,
  shown = [],
}: NewDrawing): Buffer {
  const draft = new Draft(new DxfFile(skeleton(units, paper)));
  // What a style leaves out is sized for inches, and could not be seen in millimetres.
  const sizes = units === "mm" ? [41, 2.5, 42, 0.625, 44, 1.25, 140, 2.5, 147, 0.625, 78, 8, 271, 2] : [];
  draft.addEntry("DIMSTYLE", "Standard", tagsOf(70, 0, ...sizes, 340, draft.entry("STYLE", "Standard")?.handle));
  for (const layer of layers) writeLayer(draft, layer);
  let [left, bottom, , right, top] = boxOf(shown.flatMap(([x, y]) => [x, y, 0]));
  for (const item of items) {
    if (item.layer !== undefined && !draft.entry("LAYER", item.layer)) writeLayer(draft, { name: item.layer });
    const tags = entityTags(draft, bodyOf(draft, item), item);
    draft.addEntity(tags);
    // A hatch and a 3D polyline begin with a point that is no place.
    for (const [x, y] of pointsAt(tags, 10).slice(item.type === "hatch" || item.type === "polyline3d" ? 1 : 0))
      [left, bottom, right, top] = [Math.min(left, x), Math.min(bottom, y), Math.max(right, x), Math.max(top, y)];
  }
  complete?.(draft);
  const centre = left <= right ? [(left + right) / 2, (bottom + top) / 2] : [0, 0];
  const height = Math.max(right - left, top - bottom, 0) * 1.1 || 100;
  const view = tagsOf(70, 0, 10, [0, 0], 11, [1, 1], 12, centre, 16, [0, 0, 1], 17, [0, 0, 0], 40, height, 41, 1.5);
  draft.addEntry("VPORT", "*Active", [...view, ...tagsOf(42, 50, 72, 1000)]);
  return draft.encoded();
}
