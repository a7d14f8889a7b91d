import type { BuildingChanges } from "../../../building/changes.ts";
import { Refusal } from "../../../core/refusal.ts";
import { markOf, storedAs } from "../attributes.ts";
import type { Editor } from "../edit/editor.ts";
import { setProperty } from "./set-property.ts";

const MAX_NAME = 255;
/** IFC has no place for a mark, so a new one goes where Revit's exports keep it. */
const NEW_MARK = { set: "Identity Data", name: "Mark" };

export function setAttribute(
  editor: Editor,
  record: number,
  { attribute, value }: BuildingChanges["set_attribute"],
): void {
  const { draft, file } = editor;
  const stored = storedAs(draft, record, attribute);
  if (attribute !== "description" && value && [...value].length > MAX_NAME) {
    throw new Refusal("invalid_input", `IFC allows a ${attribute} of at most ${MAX_NAME} characters.`);
  }
  if (stored === "Name" && !value && (draft.is(record, "IfcTypeObject") || draft.is(record, "IfcProject"))) {
    throw new Refusal("invalid_input", "IFC demands that a type and the project have a name.");
  }
  if (stored) {
    draft.set(record, { [stored]: value });
    return;
  }
  const { set, name } = markOf(file.propertySets.of(record)) ?? NEW_MARK;
  setProperty(editor, record, { set, name, value });
}
