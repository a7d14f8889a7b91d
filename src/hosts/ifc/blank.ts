import { basename, extname } from "node:path";
import { FOOT } from "../../core/answers/units.ts";
import type { NewDocument } from "../../core/files/format.ts";
import { Refusal } from "../../core/refusal.ts";
import { VERSION } from "../../core/runtime/version.ts";
import { StepFile } from "../../formats/step/file.ts";
import { applyPatch } from "../../formats/step/patch.ts";
import { scan } from "../../formats/step/scan.ts";
import { encodeText } from "../../formats/step/text.ts";
import { WORLD } from "../../geometry/transform.ts";
import type { Draft } from "./edit/draft.ts";
import { Editor } from "./edit/editor.ts";
import { Entities } from "./entities.ts";
import { IfcFile } from "./ifc-file.ts";
import { WHOLE } from "./links.ts";
import { IfcSchema, schemaOfLabel } from "./schema/schema.ts";

const HEADERS = {
  IFC2X3: ["IFC2X3", "CoordinationView_V2.0"],
  IFC4: ["IFC4", "ReferenceView_V1.2"],
  IFC4X3: ["IFC4X3_ADD2", "ReferenceView"],
} as const;

function units(draft: Draft, length: NewDocument["units"]): number[] {
  if (length === "usft") throw new Refusal("invalid_input", "A new IFC file is in m, mm or ft.");
  const si = (UnitType: string, Name: string, Prefix?: string): number =>
    draft.add("IfcSIUnit", { UnitType, Name, Prefix });
  const sizes = ["LENGTH", "AREA", "VOLUME"].map((kind, place) => {
    const word = ["", "SQUARE_", "CUBIC_"][place];
    if (length !== "ft") return si(`${kind}UNIT`, `${word}METRE`, length === "mm" && place === 0 ? "MILLI" : undefined);
    const others = [
      "Mass",
      "Time",
      "ElectricCurrent",
      "ThermodynamicTemperature",
      "AmountOfSubstance",
      "LuminousIntensity",
    ];
    const exponents = {
      LengthExponent: place + 1,
      ...Object.fromEntries(others.map((other) => [`${other}Exponent`, 0])),
    };
    const factor = {
      ValueComponent: { type: `IFC${kind}MEASURE`, value: FOOT ** (place + 1) },
      UnitComponent: si(`${kind}UNIT`, `${word}METRE`),
    };
    return draft.add("IfcConversionBasedUnit", {
      Dimensions: draft.add("IfcDimensionalExponents", exponents),
      UnitType: `${kind}UNIT`,
      Name: `${word}FOOT`.replace("_", " ").toLowerCase(),
      ConversionFactor: draft.add("IfcMeasureWithUnit", factor),
    });
  });
  return [...sizes, si("PLANEANGLEUNIT", "RADIAN"), si("MASSUNIT", "GRAM", "KILO")];
}

/** What a new file has in place of a building, and the view definition that it then follows. */
interface Filling {
  readonly view: string;
  fill(editor: Editor, project: number, site: number): void;
}

/** A project with a site and a building, and nothing in them. */
export async function blankText(path: string, options: NewDocument, filling?: Filling): Promise<Buffer> {
  const schema = await IfcSchema.load(schemaOfLabel(options.schema ?? "IFC4"));
  const [label, view] = HEADERS[schema.name];
  // buildingSMART's validation asks for company, application and version, in this form.
  const product = `'Plumbline - Plumbline - ${VERSION}'`;
  const shell = Buffer.from(
    `ISO-10303-21;\nHEADER;\nFILE_DESCRIPTION(('ViewDefinition [${filling?.view ?? view}]'),'2;1');\n` +
      `FILE_NAME(${encodeText(basename(path))},'${new Date().toISOString().slice(0, 19)}',(''),(''),${product},${product},'');\n` +
      `FILE_SCHEMA(('${label}'));\nENDSEC;\nDATA;\nENDSEC;\nEND-ISO-10303-21;\n`,
  );
  const step = new StepFile(shell, await scan(shell, async () => {}));
  const editor = new Editor(new IfcFile(new Entities(step, schema, []), label));
  const { draft } = editor;
  const context = draft.add("IfcGeometricRepresentationContext", {
    ContextType: "Model",
    CoordinateSpaceDimension: 3,
    Precision: 1e-5,
    WorldCoordinateSystem: editor.axis(WORLD),
  });
  const project = draft.add("IfcProject", {
    ...editor.root(),
    Name: options.name ?? basename(path, extname(path)),
    RepresentationContexts: [context],
    UnitsInContext: draft.add("IfcUnitAssignment", { Units: units(draft, options.units) }),
  });
  let whole = project;
  for (const name of filling ? ["Site"] : ["Site", "Building"]) {
    const placement = draft.add("IfcLocalPlacement", {
      PlacementRelTo: draft.ref(whole, "ObjectPlacement"),
      RelativePlacement: editor.axis(WORLD),
    });
    const part = draft.add(`Ifc${name}`, {
      ...editor.root(),
      Name: name,
      ObjectPlacement: placement,
      CompositionType: "ELEMENT",
    });
    editor.attach(part, WHOLE, whole);
    whole = part;
  }
  filling?.fill(editor, project, whole);
  return applyPatch(step, draft.toPatch());
}
