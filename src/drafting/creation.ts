// The changes that make, move and erase entities, with what each must read back as.
import { movePlaced } from "../geometry/drawn/move.ts";
import {
  BY_LAYER,
  type Drawable,
  type Entity,
  type Insert,
  MODEL_SPACE,
  type Placed,
  type Styling,
} from "../geometry/drawn/shape.ts";
import type { Frame } from "../geometry/transform.ts";
import type { DraftingChange } from "./changes.ts";
import { factsOf, placing } from "./facts.ts";
import { given } from "./planned.ts";

/** What a step calls the things that it creates: `$1`, `$1.2`, `$1.3`. */
export const nthId = (newId: string, place: number): string => (place === 0 ? newId : `${newId}.${place + 1}`);

function contentFields({ shape }: Placed): string[] {
  if (shape?.type === "insert") return ["block", ...shape.attributes.map(({ tag }) => `attribute.${tag}`)];
  if (shape?.type === "hatch") return ["pattern"];
  return shape?.type === "text" || shape?.type === "mtext" ? ["text", "style"] : [];
}

function asCreated(entity: Placed & Styling): Pick<DraftingChange, "creates" | "before" | "expected"> {
  const place = placing(entity);
  const looks = Object.keys(BY_LAYER);
  const expected = { ...factsOf(given(entity), ["shape", ...looks, ...contentFields(entity)]), ...place.expected };
  return { creates: true, before: {}, ...place, expected };
}

export function drawing(id: string, shape: Drawable | Insert, styling: Styling, owner = MODEL_SPACE): DraftingChange {
  return { kind: "draw", id, args: { shape, styling, owner }, ...asCreated({ ...BY_LAYER, ...given(styling), shape }) };
}

export function copying(id: string, entity: Entity, map: Frame, owner = entity.owner): DraftingChange {
  const args = { source: entity.handle, map, owner };
  return { kind: "copy", id, args, ...asCreated({ ...entity, ...movePlaced(entity, map) }) };
}

export function moving(entity: Entity, map: Frame): DraftingChange {
  const before = placing(entity).expected;
  const place = placing(movePlaced(entity, map));
  // Text that is turned about reads back the same, and without a field that `before` lacks it would pass as already so.
  const expected = { shape: entity.shape?.type ?? null, ...place.expected };
  return { kind: "transform", id: entity.handle, args: { map }, before, ...place, expected };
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
