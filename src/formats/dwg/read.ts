// A DWG file, read into the DXF records that say the same. They stay in memory, since they are not a whole DXF.
import * as Cad from "@node-projects/acad-ts";
import { Refusal } from "../../core/refusal.ts";
import { nearestIndex } from "../../geometry/drawn/palette.ts";
import { joined } from "../byte-writer.ts";
import { TEXT_2018, unescaped } from "../dxf/codec.ts";
import { TagWriter } from "../dxf/tag-writer.ts";
import { numberAt, type Tag, type Tags, tagsOf } from "../dxf/tags.ts";
import { colorTags, degrees, entityTags, extendedTags, hex, xyz } from "./entities.ts";
import { repairLibrary } from "./repairs.ts";

repairLibrary();

const pointer = (used: { handle: number } | null | undefined): string | undefined => (used ? hex(used) : undefined);

function table<Entry extends Cad.TableEntry>(
  name: string,
  entries: Iterable<Entry> | null,
  own: (entry: Entry) => Tags,
): Tags {
  const records = [...(entries ?? [])].flatMap((entry) => [
    ...tagsOf(0, name, name === "DIMSTYLE" ? 105 : 5, hex(entry), 2, entry.name),
    ...own(entry),
    ...extendedTags(entry),
  ]);
  return [
    ...tagsOf(
      0,
      "TABLE",
      2,
      name,
      360,
      name === "LAYER" ? pointer((entries as Cad.LayersTable).xDictionary) : undefined,
    ),
    ...records,
    [0, "ENDTAB"],
  ];
}

const indexOf = (color: Cad.Color): number =>
  color.isTrueColor ? nearestIndex(numberAt(colorTags(color), 420)) : color.index;

const dimensionStyle = (one: Cad.DimensionStyle): Tags =>
  tagsOf(
    ...[140, one.textHeight, 41, one.arrowSize, 44, one.extensionLineExtension, 42, one.extensionLineOffset],
    ...[
      147,
      one.dimensionLineGap,
      271,
      one.decimalPlaces,
      144,
      one.linearScaleFactor,
      40,
      one.scaleFactor,
      45,
      one.rounding,
    ],
    ...[77, one.textVerticalAlignment, 73, Number(one.textInsideHorizontal), 74, Number(one.textOutsideHorizontal)],
    ...[176, indexOf(one.dimensionLineColor), 177, indexOf(one.extensionLineColor), 178, indexOf(one.textColor)],
    ...[
      3,
      one.postFix,
      278,
      one.decimalSeparator.charCodeAt(0) || 46,
      78,
      one.zeroHandling,
      179,
      one.angularDecimalPlaces,
    ],
    ...[141, one.centerMarkSize, 340, pointer(one.style), 341, pointer(one.leaderArrow), 342, pointer(one.arrowBlock)],
    ...[343, pointer(one.dimArrow1), 344, pointer(one.dimArrow2), 345, pointer(one.lineType)],
    ...[346, pointer(one.lineTypeExt1), 347, pointer(one.lineTypeExt2)],
  );

const tables = (document: Cad.CadDocument): Tags[] => [
  table("LTYPE", document.lineTypes, ({ description, segments }) => [
    [3, description ?? ""],
    ...segments.flatMap(({ length, style }) => tagsOf(49, length, 340, pointer(style))),
  ]),
  table("LAYER", document.layers, (layer) => [
    ...tagsOf(70, layer.layerFlags, 6, layer.lineType?.name, 370, layer.lineWeight, 290, Number(layer.plotFlag)),
    ...colorTags(layer.color, layer.isOn ? 1 : -1),
  ]),
  table(
    "STYLE",
    [...(document.textStyles ?? [])].filter(({ isShapeFile }) => !isShapeFile),
    (style) => tagsOf(3, style.filename, 40, style.height, 41, style.width, 50, degrees(style.obliqueAngle)),
  ),
  table("APPID", document.appIds, () => []),
  table("DIMSTYLE", document.dimensionStyles, dimensionStyle),
  table("BLOCK_RECORD", document.blockRecords, () => []),
];

function layoutTags(one: Cad.Layout): Tags {
  return tagsOf(
    ...[2, one.systemPrinterName, 4, one.paperSize, 7, one.styleSheet, 44, one.paperWidth, 45, one.paperHeight],
    ...[
      70,
      one.flags,
      73,
      one.paperRotation,
      74,
      one.plotType,
      75,
      one.scaledFit,
      142,
      one.numeratorScale,
      143,
      one.denominatorScale,
    ],
    ...[100, "AcDbLayout", 1, one.name, 71, one.tabOrder, 330, pointer(one.associatedBlock)],
  );
}

function objectTags(one: Cad.CadObject): Tags {
  if (one instanceof Cad.CadDictionary) return [...one].flatMap((entry) => tagsOf(3, entry.name, 350, hex(entry)));
  if (one instanceof Cad.Layout) return layoutTags(one);
  if (one instanceof Cad.Scale) return tagsOf(300, one.name, 140, one.paperUnits, 141, one.drawingUnits);
  if (one instanceof Cad.DictionaryVariable) return tagsOf(1, one.value);
  if (!(one instanceof Cad.MultiLeaderStyle)) return [];
  return tagsOf(
    ...[45, one.textHeight, 44, one.arrowheadSize, 42, one.landingGap],
    ...[
      342,
      pointer(one.textStyle),
      341,
      pointer(one.arrowhead),
      343,
      pointer(one.blockContent),
      340,
      pointer(one.leaderLineType),
    ],
  );
}

function objects(document: Cad.CadDocument): Tags {
  const all = new Set<Cad.CadObject>([document.rootDictionary, document.layers?.xDictionary].filter((one) => !!one));
  for (const one of all) if (one instanceof Cad.CadDictionary) for (const entry of one) all.add(entry);
  return [...all].flatMap((one) => [
    ...tagsOf(0, one.objectName || "UNKNOWN", 5, hex(one)),
    ...objectTags(one),
    ...extendedTags(one),
  ]);
}

function* records(document: Cad.CadDocument): Iterable<Tags> {
  const header = document.header as Cad.CadHeader;
  yield tagsOf(
    ...[0, "SECTION", 2, "HEADER", 9, "$ACADVER", 1, "AC1032", 9, "$INSUNITS", 70, header.insUnits],
    ...[9, "$CLAYER", 8, header.currentLayerName, 9, "$CELTYPE", 6, header.currentLineTypeName],
    ...[9, "$LTSCALE", 40, header.lineTypeScale],
    ...[9, "$TEXTSTYLE", 7, header.currentTextStyleName, 9, "$DIMSTYLE", 2, header.currentDimensionStyleName],
    ...[0, "ENDSEC", 0, "SECTION", 2, "TABLES"],
  );
  yield* tables(document);
  yield tagsOf(0, "ENDSEC", 0, "SECTION", 2, "BLOCKS");
  for (const { name, blockEntity: block, entities } of document.blockRecords ?? []) {
    yield tagsOf(
      0,
      "BLOCK",
      2,
      name,
      70,
      block.flags,
      10,
      xyz(block.basePoint),
      1,
      block.xRefPath ?? "",
      4,
      block.comments ?? "",
    );
    for (const entity of entities) yield entityTags(entity);
    yield [[0, "ENDBLK"]];
  }
  yield [...tagsOf(0, "ENDSEC", 0, "SECTION", 2, "OBJECTS"), ...objects(document), ...tagsOf(0, "ENDSEC", 0, "EOF")];
}

/** Text in a DWG may hold the same escapes as in a DXF. */
const asMeant = (tag: Tag): Tag => (typeof tag[1] === "string" ? [tag[0], unescaped(tag[1])] : tag);

export interface Converted {
  readonly dxf: Uint8Array;
  readonly version: string;
  readonly caveats: string[];
}

export function readDwg(bytes: Uint8Array): Converted {
  const version = String.fromCharCode(...bytes.subarray(0, 6));
  if (!/^AC\d{4}$/.test(version))
    throw new Refusal("invalid_file", "It does not begin as a DWG file does. If it is a DXF, name it .dxf.");
  if (version < "AC1012" || version > "AC1032")
    throw new Refusal(
      "unsupported",
      `Its version is ${version}, and only DWG from R13 to 2018 is read. Save it as DXF.`,
    );
  let lost = 0;
  try {
    const reader = new Cad.DwgReader(new Uint8Array(bytes).buffer, (_, { message }) => {
      if (message.startsWith("Could not read")) lost++;
    });
    reader.configuration.keepUnknownEntities = true;
    const writer = new TagWriter(TEXT_2018);
    const dxf = joined(Array.from(records(reader.read()), (tags) => writer.write(tags.map(asMeant))));
    return {
      dxf,
      version,
      caveats: lost > 0 ? [`${lost} of its records could not be read, so answers may be incomplete.`] : [],
    };
  } catch (error) {
    throw new Refusal(
      "invalid_file",
      `It cannot be read as DWG, and may be damaged or cut short (${(error as Error).message}).`,
    );
  }
}
