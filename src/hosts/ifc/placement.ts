import { compose, type Frame, frameOf, type Vector, WORLD } from "../../geometry/transform.ts";
import type { Entities, Maybe } from "./entities.ts";

const MAX_DEPTH = 100;

function vector(entities: Entities, id: Maybe, attribute: string): Vector | undefined {
  const [x, y = 0, z = 0] = entities.numbers(id, attribute);
  return x === undefined ? undefined : [x, y, z];
}

/** An IfcAxis2Placement, in the file's units. */
export function axisFrame(entities: Entities, axis: Maybe): Frame {
  const direction = (attribute: string): Vector | undefined =>
    vector(entities, entities.ref(axis, attribute), "DirectionRatios");
  const origin = vector(entities, entities.ref(axis, "Location"), "Coordinates") ?? WORLD.origin;
  return frameOf(origin, direction("Axis"), direction("RefDirection"));
}

/** Where an object placement is in the model, in the file's units. Undefined when it hangs on a grid or an alignment. */
export function worldFrame(entities: Entities, placement: Maybe): Frame | undefined {
  let frame = WORLD;
  for (let at = placement, depth = 0; at !== undefined; at = entities.ref(at, "PlacementRelTo"), depth++) {
    if (!entities.is(at, "IfcLocalPlacement") || depth > MAX_DEPTH) return undefined;
    frame = compose(axisFrame(entities, entities.ref(at, "RelativePlacement")), frame);
  }
  return frame;
}
