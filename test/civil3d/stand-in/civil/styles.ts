import { DBObject, idsOf, internally } from "../database.ts";
import { StyleBase } from "../settings.ts";
import { Color } from "../symbols.ts";
import { invalid } from "./base.ts";

export class DisplayStyle {
  constructor(style, key) {
    for (const [member, usual] of Object.entries({ Visible: false, Color: new Color("ByLayer"), Layer: "0" })) {
      Object.defineProperty(this, member, {
        get: () => style.displays[`${key} ${member}`] ?? usual,
        set(value) {
          style.writing(member);
          style.displays = { ...style.displays, [`${key} ${member}`]: value };
        },
      });
    }
  }
}

export class SurfaceStyle extends StyleBase {
  displays = {};

  GetDisplayStylePlan(type) {
    return new DisplayStyle(this, `plan ${type}`);
  }

  GetDisplayStyleModel(type) {
    return new DisplayStyle(this, `model ${type}`);
  }

  CopyAsSibling(Name) {
    return addStyle(this.database, "Surface", Name, { displays: this.displays }).ObjectId;
  }
}

export class PartDataField {
  constructor(
    public Value,
    public Units,
  ) {}
}

export class PartDataRecord {
  constructor(public fields) {}

  GetDataFieldBy(context) {
    return context in this.fields ? new PartDataField(this.fields[context], "mm") : invalid("No such context.");
  }
}

export class PartSize extends DBObject {}

export class PartFamily extends DBObject {
  get PartSizeCount() {
    return this.sizes.length;
  }

  get_Item(at) {
    return this.sizes[at].ObjectId;
  }
}

/** Its sizes are in millimetres, whatever the drawing's unit. The first structure is the null one, as in the program. */
const CATALOGUE = [
  [
    "Pipe",
    "Pipe",
    "Concrete Pipe",
    [300, 450].map((size) => [`${size} mm Concrete Pipe`, { PipeInnerDiameter: size, WallThickness: 50 }]),
  ],
  ["Structure", "StructNull", "Null Structure", [["Null Structure", {}]]],
  [
    "Structure",
    "StructJunction",
    "Concentric Structure",
    [["1200 dia", { StructInnerDiameter: 1200, WallThickness: 125 }]],
  ],
];

export class PartsList extends StyleBase {
  joined() {
    const add = (type, values) => this.database.add(Object.assign(new type(), values));
    this.families = CATALOGUE.map(([domain, PartType, Description, sizes]) =>
      add(PartFamily, {
        domain,
        PartType,
        Description,
        sizes: sizes.map(([Name, fields]) => add(PartSize, { Name, SizeDataRecord: new PartDataRecord(fields) })),
      }),
    );
  }

  GetPartFamilyIdsByDomain(wanted) {
    return idsOf(this.families.filter(({ domain }) => domain === wanted));
  }
}

export function addStyle(database, kind, Name, values = {}) {
  const type = { Surface: SurfaceStyle, PartsList }[kind] ?? StyleBase;
  return internally(() => database.add(Object.assign(new type(), { Name, kind, ...values })));
}

const KINDS =
  "Surface Alignment Profile ProfileView FeatureLine Corridor Pipe Structure Point Parcel Assembly SampleLine Section SectionView Grading CodeSet Link Shape SlopePattern ViewFrame MatchLine ProfileViewBandSet".split(
    " ",
  );

export class LabelSetStylesRoot {}

/** Gives a drawing one style of each kind, called Standard. */
export function furnishStyles(root, database) {
  root.LabelSetStyles = new LabelSetStylesRoot();
  const members = [
    ...KINDS.map((kind) => [root, `${kind}Styles`, kind]),
    ...["AlignmentLabelSet", "ProfileLabelSet"].map((kind) => [root.LabelSetStyles, `${kind}Styles`, kind]),
    [root, "PartsListSet", "PartsList"],
  ];
  for (const [owner, member, kind] of members) {
    addStyle(database, kind, "Standard");
    owner[member] = {
      [Symbol.iterator]: () => idsOf(database.all(StyleBase).filter((style) => style.kind === kind))[Symbol.iterator](),
    };
  }
}
