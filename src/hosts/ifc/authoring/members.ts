import type { NewInstance, NewMember } from "../../../building/changes.ts";
import { Refusal } from "../../../core/refusal.ts";
import { polar } from "../../../geometry/outline.ts";
import { frameAlong, subtract } from "../../../geometry/transform.ts";
import { uprightFrame } from "../../../geometry/wall-mesh.ts";
import { occurrenceClass } from "../categories.ts";
import type { Editor } from "../edit/editor.ts";
import { MATERIAL, TYPE } from "../links.ts";
import { material } from "./materials.ts";
import { addElement, borrowedShape } from "./products.ts";
import { type Quantities, state } from "./quantities.ts";
import { body, extrusion, mapped, planAxis, rectangle, stored } from "./shapes.ts";

type Noun = "Column" | "Beam" | "PipeSegment" | "DuctSegment";

function sectionProfile(editor: Editor, { shape, width, depth }: NewMember["section"]): number {
  return editor.once(`section ${shape} ${width} ${depth}`, () =>
    shape === "rectangle"
      ? rectangle(editor, width, depth)
      : editor.draft.add("IfcCircleProfileDef", {
          ProfileType: "AREA",
          Position: planAxis(editor, [0, 0]),
          Radius: stored(editor, width / 2),
        }),
  );
}

/** IFC2X3 tells a pipe from a duct only by its type, so there one cannot go without. */
function plainType(editor: Editor, noun: Noun): number {
  const { draft } = editor;
  const [className, Name] = [`Ifc${noun}Type`, noun.replace("Segment", "")];
  return editor.once(
    `plain ${className}`,
    () =>
      draft.all(className).find((id) => draft.text(id, "Name") === Name) ??
      draft.add(className, { ...editor.root(), Name, PredefinedType: "RIGIDSEGMENT" }),
  );
}

export function createMember(editor: Editor, noun: Noun, args: NewMember): number {
  const { start, end, section } = args;
  const length = Math.hypot(...subtract(end, start));
  const general = !editor.draft.schema.find(`Ifc${noun}`);
  const record = addElement(editor, args, {
    className: general ? "IfcFlowSegment" : `Ifc${noun}`,
    frame: frameAlong(start, end, [...polar(args.angle), 0]),
    representations: [body(editor, extrusion(editor, sectionProfile(editor, section), length))],
  });
  if (general && args.type === undefined) editor.attach(record, TYPE, plainType(editor, noun));
  if (args.material) editor.attach(record, MATERIAL, material(editor, args.material));
  const round = section.shape === "circle";
  const area = section.width * section.depth * (round ? Math.PI / 4 : 1);
  const girth = round ? Math.PI * section.width : 2 * (section.width + section.depth);
  const bulk: Quantities = noun.endsWith("Segment")
    ? { GrossCrossSectionArea: area }
    : { CrossSectionArea: area, GrossVolume: area * length, NetVolume: area * length };
  state(editor, record, noun, { Length: length, OuterSurfaceArea: girth * length, ...bulk });
  return record;
}

/** The narrowest class of occurrence that this schema has for a type. */
function classFor({ draft }: Editor, type: number): string {
  const classes = [...(draft.classOf(type)?.lineage ?? [])].map(occurrenceClass);
  return classes.find((name) => draft.schema.find(name)?.lineage.has("IfcElement")) ?? "IfcElement";
}

export function createInstance(editor: Editor, args: NewInstance): number {
  const { draft, file } = editor;
  const { like } = args;
  const type = editor.record(args.type);
  const model = like && file.identities.record(like.element);
  const className = file.entities.classOf(model)?.name ?? classFor(editor, type);
  const maps = draft.refs(type, "RepresentationMaps");
  if (!like && (maps.length === 0 || /^Ifc(Building|Built)?Element$/.test(className)))
    throw new Refusal(
      "unsupported",
      `${draft.text(type, "Name")} has no shape in this file, and no instance to take one from.`,
    );
  // Some classes demand more than a name, and ObjectType is where a user-defined type is spelt out.
  const inherited = [...(file.entities.classOf(model)?.attributes.values() ?? [])]
    .filter(
      ({ name, optional }) =>
        /^(ObjectType|PredefinedType)$/.test(name) || (!optional && !/^(GlobalId|OwnerHistory)$/.test(name)),
    )
    .map(({ name }) => [name, file.entities.value(model, name)]);
  return addElement(editor, args, {
    className,
    frame: like?.frame ?? uprightFrame(args.at, polar(args.angle)),
    representations: like ? borrowedShape(editor, like.element) : maps.map((map) => mapped(editor, map)),
    attributes: Object.fromEntries(inherited),
  });
}
