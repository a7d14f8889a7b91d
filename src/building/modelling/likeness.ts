// A host that stores finished shapes cannot draw a type afresh, so a new instance borrows the shape of one that exists.
import { type Box, boxOf } from "../../geometry/box.ts";
import { type Mesh, positionsIn, vertexOf } from "../../geometry/mesh.ts";
import { type Frame, place } from "../../geometry/transform.ts";
import type { Layout } from "./layout.ts";
import { cloud, EXACT, type Solid } from "./solid.ts";

/** An element of the model as it is, seen from within its own axes. */
export interface Pattern {
  readonly element: string;
  readonly frame: Frame;
  readonly positions: Float64Array;
  readonly box: Box;
}

/** How many instances to try before concluding that none has a shape. */
const TRIES = 8;

/** The first of these with a shape and axes. */
export async function patternAmong(layout: Layout, candidates: readonly string[]): Promise<Pattern | undefined> {
  const { port, call } = layout.context;
  for (const element of layout.exact ? candidates.slice(0, TRIES) : []) {
    const [[mesh], [frame] = []] = [await port.meshes([element], call), await port.frames?.([element])];
    if (!mesh || "reason" in mesh || !frame) continue;
    const positions = positionsIn(frame, mesh.positions);
    return { element, frame, positions, box: boxOf(positions) };
  }
  return undefined;
}

/** The pattern's shape with its axes somewhere else. */
export function solidLike({ positions }: Pattern, frame: Frame): Solid {
  const mesh: Mesh = cloud(
    Array.from({ length: positions.length / 3 }, (_, at) => place(frame, vertexOf(positions, at))),
  );
  return { mesh, margin: EXACT };
}
