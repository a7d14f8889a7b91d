import type { BuildingChanges } from "../../../building/changes.ts";
import type { Editor } from "../edit/editor.ts";
import type { Maybe } from "../entities.ts";
import { follow, reverse, TYPE } from "../links.ts";
import { typeOf } from "../relations.ts";

const SHAPE_KEPT =
  "IFC stores a finished shape. Where the type does not supply it, as for most walls and slabs, the element keeps its shape, " +
  "its own material layers and its own properties.";
const SHAPE_SWAPPED =
  "Elements take the new type's shape. Their openings and their own stated quantities are not resized.";

/** The shape with the new type's geometry in place of the old type's, or undefined if it does not use that. */
function reshaped({ draft }: Editor, shape: Maybe, from: Maybe, to: number): Maybe {
  const identifier = (map: Maybe): string | undefined =>
    draft.text(draft.ref(map, "MappedRepresentation"), "RepresentationIdentifier");
  const oldMaps = draft.refs(from, "RepresentationMaps");
  const isOld = (item: number): boolean => oldMaps.includes(draft.ref(item, "MappingSource") as number);
  const counterparts = (item: number): number[] =>
    draft
      .refs(to, "RepresentationMaps")
      .filter((map) => identifier(map) === identifier(draft.ref(item, "MappingSource")));
  const representations = draft.refs(shape, "Representations");
  const body = representations.find((one) => draft.text(one, "RepresentationIdentifier") === "Body");
  const [item, ...others] = draft.refs(body, "Items");
  if (item === undefined || others.length > 0 || !isOld(item) || counterparts(item).length !== 1) return undefined;

  const swapped = representations.flatMap((representation) => {
    const old = draft.refs(representation, "Items").find(isOld);
    // A bounding box or a plan symbol of the old type would now be wrong.
    if (old === undefined)
      return draft.text(representation, "RepresentationIdentifier") === "Box" ? [] : representation;
    const [map] = counterparts(old);
    if (map === undefined) return [];
    const copy = draft.copy(representation, { Items: [draft.copy(old, { MappingSource: map })] });
    for (const layer of draft.inverse(representation, "IfcPresentationLayerAssignment", "AssignedItems"))
      draft.link(layer, "AssignedItems", copy);
    return copy;
  });
  return draft.copy(shape as number, { Representations: swapped });
}

export function setType(editor: Editor, record: number, args: BuildingChanges["set_type"]): void {
  const { draft, file } = editor;
  const [from, to] = [typeOf(draft, record), editor.record(args.type)];
  if (from === to) return;
  const shape = reshaped(editor, draft.ref(record, "Representation"), from, to);
  editor.warnings.add(shape === undefined ? SHAPE_KEPT : SHAPE_SWAPPED);
  if (shape !== undefined) {
    draft.set(record, { Representation: shape });
    // A door's overall size is stated on the occurrence, so only another of the new type knows it.
    const sibling = editor.once(`instance of ${to}`, () => follow(file.entities, to, reverse(TYPE))[0] ?? to);
    for (const size of ["OverallWidth", "OverallHeight"]) {
      if (draft.number(record, size) !== undefined) draft.set(record, { [size]: draft.number(sibling, size) ?? null });
    }
  }
  const objectType = draft.text(record, "ObjectType");
  if (objectType && objectType === draft.text(from, "Name")) draft.set(record, { ObjectType: draft.text(to, "Name") });
  editor.detach(record, TYPE);
  editor.attach(record, TYPE, to);
}
