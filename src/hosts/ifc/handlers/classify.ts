import type { BuildingChanges } from "../../../building/changes.ts";
import { codeAttribute, systemOf } from "../associations.ts";
import type { Editor } from "../edit/editor.ts";
import { CLASSIFICATION } from "../links.ts";

type Args = BuildingChanges["classify"];

function findOrAddSystem(editor: Editor, name: string): number {
  const { draft } = editor;
  const known = draft.all("IfcClassification").find((id) => draft.text(id, "Name") === name);
  if (known !== undefined) return known;
  if (draft.schema.name === "IFC2X3") return draft.add("IfcClassification", { Source: "", Edition: "", Name: name });
  const system = draft.add("IfcClassification", { Name: name });
  for (const project of draft.all("IfcProject")) editor.attach(project, CLASSIFICATION, system);
  return system;
}

function findOrAddReference(editor: Editor, { system, code, name }: Args): number {
  const { draft } = editor;
  const fits = (id: number): boolean =>
    draft.text(id, codeAttribute(draft)) === code &&
    systemOf(draft, id) === system &&
    (name === undefined || draft.text(id, "Name") === name);
  return (
    draft.all("IfcClassificationReference").find(fits) ??
    draft.add("IfcClassificationReference", {
      [codeAttribute(draft)]: code,
      Name: name,
      ReferencedSource: findOrAddSystem(editor, system),
    })
  );
}

export function classify(editor: Editor, record: number, args: Args): void {
  const { draft } = editor;
  const inSystem = (id: number | undefined): boolean =>
    draft.is(id, "IfcClassificationReference") && systemOf(draft, id as number) === args.system;
  editor.detach(record, CLASSIFICATION, inSystem);
  if (args.code === null) return;
  const reference = editor.once(`classification ${JSON.stringify(args)}`, () => findOrAddReference(editor, args));
  editor.attach(record, CLASSIFICATION, reference);
}
