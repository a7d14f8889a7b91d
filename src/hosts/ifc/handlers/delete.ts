import type { Editor } from "../edit/editor.ts";
import { CONTAINER, follow, reverse, WHOLE } from "../links.ts";
import { contain } from "./set-level.ts";

/** The sweep takes its relationships, shape and properties with it. What stood in a room goes to the room's storey. */
export function deleteObject(editor: Editor, record: number): void {
  const { draft } = editor;
  const [storey] = draft.is(record, "IfcSpace") ? follow(draft, record, WHOLE) : [];
  if (storey !== undefined)
    for (const content of follow(draft, record, reverse(CONTAINER))) contain(editor, content, storey);
  draft.remove(record);
}
