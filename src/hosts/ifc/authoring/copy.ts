import type { BuildingChanges } from "../../../building/changes.ts";
import { Refusal } from "../../../core/refusal.ts";
import type { Motion } from "../../../geometry/motion.ts";
import type { Editor } from "../edit/editor.ts";
import type { Maybe } from "../entities.ts";
import { giveSet } from "../handlers/set-property.ts";
import {
  CLASSIFICATION,
  CONTAINER,
  FILLED,
  follow,
  MATERIAL,
  NEST,
  PORT_OWNER,
  PROJECTS_FROM,
  reverse,
  TYPE,
  VOIDED,
  WHOLE,
} from "../links.ts";
import { ownSets } from "../property-sets.ts";
import { storeyOf } from "../relations.ts";
import { attributesOf, putIn } from "./products.ts";
import { movedFrame, reflect } from "./reflection.ts";
import { copyRepresentation, frameOfPlacement, placement } from "./shapes.ts";
import { warnOfHeights } from "./transform.ts";

/** From what comes along to what it comes with. */
const CARRIED = [VOIDED, FILLED, WHOLE, NEST, PORT_OWNER, PROJECTS_FROM];

/** One element with its shape, type, materials and properties. It has no part in the source's joins or systems. */
function duplicate(editor: Editor, source: number, motion: Motion, parent: Maybe): number {
  const { draft } = editor;
  const shape = draft.ref(source, "Representation");
  const frame = movedFrame(draft, source, motion, frameOfPlacement(editor, draft.ref(source, "ObjectPlacement")));
  const Representations = draft.refs(shape, "Representations").map((one) => copyRepresentation(editor, one));
  const copy = draft.copy(source, {
    ...editor.root(),
    ObjectPlacement: placement(editor, frame, parent),
    Representation: shape === undefined ? null : draft.copy(shape, { Representations }),
    // The tag is the id that the authoring program gave the source.
    ...attributesOf(editor, draft.classOf(source)?.name ?? "", { Tag: null }),
  });
  for (const link of [TYPE, MATERIAL, CLASSIFICATION])
    for (const far of follow(draft, source, link)) editor.attach(copy, link, far);
  for (const set of ownSets(draft, source)) giveSet(editor, copy, draft.copy(set, editor.root()));
  if (motion.kind === "mirror") reflect(editor, copy);
  return copy;
}

export function copyElement(editor: Editor, args: BuildingChanges["copy"]): number {
  const { draft } = editor;
  const { motion } = args;
  const source = editor.record(args.source);
  const level = args.level === undefined ? undefined : editor.record(args.level);
  const holderFor = (original: number): Maybe =>
    level ?? storeyOf(draft, original) ?? follow(draft, original, CONTAINER)[0];
  warnOfHeights(editor, motion);
  const holder = holderFor(source);
  const root = duplicate(editor, source, motion, draft.ref(holder, "ObjectPlacement"));
  if (holder !== undefined) putIn(editor, root, holder);
  const copies = new Map([[source, root]]);
  for (const [original, copy] of copies) {
    for (const link of CARRIED) {
      for (const part of follow(draft, original, reverse(link)).filter((one) => !copies.has(one))) {
        const twin = duplicate(editor, part, motion, draft.ref(copy, "ObjectPlacement"));
        copies.set(part, twin);
        editor.once(`copy of ${part} in ${root}`, () => twin);
        editor.attach(twin, link, copy);
        const own = follow(draft, part, CONTAINER).length > 0 ? holderFor(part) : undefined;
        if (own !== undefined) putIn(editor, twin, own);
      }
    }
  }
  return root;
}

export function copyAlong(editor: Editor, { source, carrier }: BuildingChanges["copy_along"]): number {
  return editor.once(`copy of ${editor.record(source)} in ${editor.record(carrier)}`, () => {
    throw new Refusal("internal_error", `${source} did not come along with ${carrier}.`);
  });
}
