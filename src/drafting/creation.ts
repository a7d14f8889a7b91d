// The changes that make, move and erase entities, with what each must read back as.

import { Refusal } from "../core/refusal.ts";
import { SAMPLE } from "../core/write/limits.ts";
import { movePlaced } from "../geometry/drawn/move.ts";
import {
  type Appearance,
  BY_LAYER,
  type Drawable,
  type Entity,
  type Insert,
  MODEL_SPACE,
  type Placed,
  type Styling,
} from "../geometry/drawn/shape.ts";
import type { Frame } from "../geometry/transform.ts";
import type { DraftingChange, DraftingChanges } from "./changes.ts";
import { factsOf, placing } from "./facts.ts";
import { given } from "./planned-drawing.ts";

/** What a step calls the things that it creates: `$1`, `$1.2`, `$1.3`. */
export const nthId = (newId: string, place: number): string => (place === 0 ? newId : `${newId}.${place + 1}`);

function contentFields({ shape }: Placed): string[] {
  if (shape?.type === "insert") return ["block", ...shape.attributes.map(({ tag }) => `attribute.${tag}`)];
  if (shape?.type === "hatch") return ["pattern"];
  return shape?.type === "text" || shape?.type === "mtext" ? ["text", "style"] : [];
}

const LOOKS = ["shape", ...Object.keys(BY_LAYER)];

const UNSHOWN = {};

function creating<K extends "draw" | "copy">(
  kind: K,
  id: string,
  args: DraftingChanges[K],
  made: Placed & Appearance,
): DraftingChange {
  const { expected, margins, tolerance } = placing(made, [...LOOKS, ...contentFields(made)]);
  return { kind, id, args, creates: true, before: {}, expected, margins, tolerance } as DraftingChange;
}

export const drawing = (id: string, shape: Drawable | Insert, styling: Styling, owner = MODEL_SPACE): DraftingChange =>
  creating("draw", id, { shape, styling, owner }, { ...BY_LAYER, ...given(styling), shape });

export const copying = (id: string, entity: Entity, map: Frame, owner = entity.owner): DraftingChange =>
  creating("copy", id, { source: entity.handle, map, owner }, Object.assign({ ...entity }, movePlaced(entity, map)));

/** What cannot be read cannot be read back. */
export function readable(entity: Entity): Entity {
  if (entity.shape && entity.shape.type !== "viewport") return entity;
  throw new Refusal(
    "unsupported",
    `${entity.handle} is a ${entity.type}, whose place could not be verified afterwards. Move it in the program itself.`,
  );
}

/** `affects` are the entities that draw it, if it is a dimension. `place` is its own among those that move together. */
export function moving(entity: Entity, map: Frame, affects: readonly string[], place: number): DraftingChange {
  // Where it was is only for showing, and follows from where it will be.
  const before = place < SAMPLE ? placing(entity).expected : UNSHOWN;
  // Text that is turned about reads back the same, and without a field that `before` lacks it would pass as already so.
  const { expected, margins, tolerance } = placing(movePlaced(entity, map), ["shape"]);
  return { kind: "transform", id: entity.handle, args: { map }, before, expected, margins, tolerance, affects };
}

export const erasing = (entity: Entity): DraftingChange => ({
  kind: "erase",
  id: entity.handle,
  args: null,
  before: factsOf(entity, ["type", "layer"]),
  expected: { exists: false },
});

/** How an entity differs from one that is drawn by layer. */
export const stylingOf = (entity: Entity): Styling =>
  Object.fromEntries(
    Object.entries(BY_LAYER).flatMap(([key, plain]) => {
      const value = entity[key as keyof Styling];
      return key === "layer" || value !== plain ? [[key, value]] : [];
    }),
  );
