import type { BuildingChanges } from "../../../building/changes.ts";
import { relativeTo } from "../../../geometry/transform.ts";
import type { Editor } from "../edit/editor.ts";
import { CONTAINER, FILLED, follow, WHOLE } from "../links.ts";
import { worldFrame } from "../placement.ts";

/** Puts an object into a storey or another spatial part, without moving it. */
export function contain(editor: Editor, record: number, holder: number): void {
  const { draft } = editor;
  editor.detach(record, CONTAINER);
  editor.detach(record, WHOLE, (whole) => draft.is(whole, "IfcSpatialStructureElement"));
  editor.attach(record, draft.is(record, "IfcSpatialStructureElement") ? WHOLE : CONTAINER, holder);

  const [placement, base] = [draft.ref(record, "ObjectPlacement"), draft.ref(holder, "ObjectPlacement")];
  const [frame, baseFrame] = [worldFrame(draft, placement), worldFrame(draft, base)];
  // A door is placed in its opening, whichever level it is on.
  if (placement === undefined || placement === base || !frame || !baseFrame || follow(draft, record, FILLED).length > 0)
    return;
  // A placement that a storey also uses, or hangs on, must stay as it is, or the chain would become a loop.
  const spatial = draft
    .inverse(placement, "IfcSpatialStructureElement", "ObjectPlacement")
    .some((user) => user !== record);
  const attributes = { PlacementRelTo: base ?? null, RelativePlacement: editor.axis(relativeTo(baseFrame, frame)) };
  if (spatial) draft.set(record, { ObjectPlacement: draft.add("IfcLocalPlacement", attributes) });
  else draft.set(placement, attributes);
}

export function setLevel(editor: Editor, record: number, { level }: BuildingChanges["set_level"]): void {
  contain(editor, record, editor.record(level));
}
