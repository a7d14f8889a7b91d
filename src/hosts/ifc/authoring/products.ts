import type { Placed } from "../../../building/changes.ts";
import { Refusal } from "../../../core/refusal.ts";
import type { Frame } from "../../../geometry/transform.ts";
import type { Attributes } from "../edit/draft.ts";
import type { Editor } from "../edit/editor.ts";
import type { Maybe } from "../entities.ts";
import { CONTAINER, TYPE, WHOLE } from "../links.ts";
import { copyRepresentation, placement } from "./shapes.ts";

/** Those of the attributes that a class has in this file's schema. */
export function attributesOf({ draft }: Editor, className: string, attributes: Attributes): Attributes {
  const known = draft.schema.find(className)?.attributes;
  return Object.fromEntries(Object.entries(attributes).filter(([name]) => known?.has(name)));
}

export interface Product {
  readonly className: string;
  readonly frame: Frame;
  readonly representations: readonly number[];
  /** The placement to hang it on. Left out: its level's. */
  readonly parent?: Maybe;
  /** Any that this schema lacks are left out. */
  readonly attributes?: Attributes;
}

export function addProduct(editor: Editor, { className, frame, representations, parent, attributes }: Product): number {
  const { draft } = editor;
  return draft.add(className, {
    ...editor.root(),
    ObjectPlacement: placement(editor, frame, parent),
    Representation:
      representations.length > 0 ? draft.add("IfcProductDefinitionShape", { Representations: representations }) : null,
    ...attributesOf(editor, className, attributes ?? {}),
  });
}

export function putIn(editor: Editor, record: number, holder: number): void {
  editor.attach(record, editor.draft.is(record, "IfcSpatialStructureElement") ? WHOLE : CONTAINER, holder);
}

export const typeRecord = (editor: Editor, { type }: Placed): Maybe =>
  type === undefined ? undefined : editor.record(type);

/** A product on its level and of its type, named after the type or else its class. */
export function addElement(editor: Editor, args: Placed, product: Product): number {
  const { draft } = editor;
  const [level, type] = [editor.record(args.level), typeRecord(editor, args)];
  const noun = product.className.replace(/^Ifc|StandardCase$|Segment$/g, "");
  if (noun === "Roof" && draft.schema.name !== "IFC2X3" && draft.is(type, "IfcSlabType"))
    throw new Refusal("invalid_input", `${draft.text(type, "Name")} is a slab type. A roof needs a roof type.`);
  const record = addProduct(editor, {
    parent: draft.ref(level, "ObjectPlacement"),
    ...product,
    attributes: { Name: draft.text(type, "Name") || noun, ...product.attributes },
  });
  putIn(editor, record, level);
  if (type !== undefined) editor.attach(record, TYPE, type);
  return record;
}

/** For another product: the representations of one that was in the file before the plan. They share their items. */
export function borrowedShape(editor: Editor, element: string): number[] {
  const { entities, identities } = editor.file;
  const shape = entities.ref(identities.record(element), "Representation");
  return entities.refs(shape, "Representations").map((one) => copyRepresentation(editor, one));
}
