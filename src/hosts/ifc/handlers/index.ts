import type { BuildingChange, BuildingChanges } from "../../../building/changes.ts";
import { Refusal } from "../../../core/refusal.ts";
import type { Change } from "../../../core/write/change.ts";
import { Editor } from "../edit/editor.ts";
import type { IfcFile } from "../ifc-file.ts";
import { classify } from "./classify.ts";
import { deleteObject } from "./delete.ts";
import { setAttribute } from "./set-attribute.ts";
import { setLevel } from "./set-level.ts";
import { setProperty } from "./set-property.ts";
import { setType } from "./set-type.ts";

type Handler<Kind extends keyof BuildingChanges> = (editor: Editor, change: BuildingChange<Kind>) => void;

/** A handler for a change to something that exists. */
function editing<Kind extends keyof BuildingChanges>(
  handle: (editor: Editor, record: number, args: BuildingChanges[Kind]) => void,
): Handler<Kind> {
  return (editor, { id, args }) => handle(editor, editor.record(id), args);
}

const HANDLERS: { readonly [Kind in keyof BuildingChanges]?: Handler<Kind> } = {
  set_property: editing<"set_property">(setProperty),
  set_attribute: editing<"set_attribute">(setAttribute),
  classify: editing<"classify">(classify),
  set_type: editing<"set_type">(setType),
  set_level: editing<"set_level">(setLevel),
  delete: editing<"delete">(deleteObject),
};

/** Makes the changes on a draft of the file. */
export function runHandlers(file: IfcFile, changes: readonly Change[]): Editor {
  const editor = new Editor(file);
  for (const change of changes) {
    const handler = HANDLERS[change.kind as keyof BuildingChanges] as
      | ((editor: Editor, change: Change) => void)
      | undefined;
    if (!handler)
      throw new Refusal(
        "unsupported",
        `An IFC file cannot take a change of the kind ${change.kind}. Make it in the authoring program.`,
      );
    handler(editor, change);
  }
  return editor;
}
