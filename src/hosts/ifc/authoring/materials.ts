import type { Layer } from "../../../building/changes.ts";
import type { Editor } from "../edit/editor.ts";
import type { Maybe } from "../entities.ts";
import { follow, MATERIAL, reverse, TYPE } from "../links.ts";
import { stored } from "./shapes.ts";

export function material({ draft, once }: Editor, name: string): number {
  return once(
    `material ${name}`,
    () =>
      draft.all("IfcMaterial").find((id) => draft.text(id, "Name") === name) ??
      draft.add("IfcMaterial", { Name: name }),
  );
}

export function layerSet(editor: Editor, name: string, layers: readonly Layer[]): number {
  const { draft } = editor;
  const MaterialLayers = layers.map((layer) =>
    draft.add("IfcMaterialLayer", {
      Material: material(editor, layer.material),
      LayerThickness: stored(editor, layer.thickness),
    }),
  );
  return draft.add("IfcMaterialLayerSet", { MaterialLayers, LayerSetName: name });
}

/** The type's own, or those of its first instance. */
export function layersOf({ draft, file }: Editor, type: Maybe): Maybe {
  const setOf = (holder: Maybe): Maybe =>
    follow(draft, holder, MATERIAL)
      .map((one) => draft.ref(one, "ForLayerSet") ?? one)
      .find((one) => draft.is(one, "IfcMaterialLayerSet"));
  return type === undefined ? undefined : (setOf(type) ?? setOf(follow(file.entities, type, reverse(TYPE))[0]));
}

interface Usage {
  /** AXIS2 runs across a wall, and AXIS3 up through a slab. */
  readonly direction: "AXIS2" | "AXIS3";
  readonly sense: "POSITIVE" | "NEGATIVE";
  /** Where the first layer starts along that axis, in m. */
  readonly offset: number;
}

/** Says how a set of layers lies in an element. */
export function layUp(editor: Editor, record: number, layers: Maybe, { direction, sense, offset }: Usage): void {
  if (layers === undefined) return;
  const usage = editor.once(`usage ${layers} ${direction} ${sense} ${offset}`, () =>
    editor.draft.add("IfcMaterialLayerSetUsage", {
      ForLayerSet: layers,
      LayerSetDirection: direction,
      DirectionSense: sense,
      OffsetFromReferenceLine: stored(editor, offset),
    }),
  );
  editor.attach(record, MATERIAL, usage);
}
