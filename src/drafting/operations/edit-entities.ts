// Changes that leave each entity what it is.

import { z } from "zod";
import { unique } from "../../core/collections.ts";
import { type Selection, selectionInput } from "../../core/query/input.ts";
import { selectToChange } from "../../core/query/select.ts";
import { Refusal } from "../../core/refusal.ts";
import { defineWrite, type PlanContext } from "../../core/registry/operation.ts";
import type { Facts } from "../../core/write/change.ts";
import { flat, placement } from "../../geometry/drawn/move.ts";
import { asHandle, type Entity, type Head, MODEL_SPACE } from "../../geometry/drawn/shape.ts";
import { angleOf, distance, minus } from "../../geometry/outline.ts";
import { compose, type Frame, scale, type Vector } from "../../geometry/transform.ts";
import type { DraftingChange } from "../changes.ts";
import { copying, erasing, moving, nthId, readable } from "../creation.ts";
import { factsOf } from "../facts.ts";
import { handlesIn, inBatches } from "../lookup.ts";
import { hiddenLayerWarnings } from "./draw.ts";
import { coordinate, handles, needed, point, resolveStyling, someOf, stylingShape, transparency } from "./input.ts";
import { movableHeads, picksByLayer, reachWarnings, remnants } from "./off-layer.ts";
import { counted, described } from "./wording.ts";

const targetShape = {
  handles: handles(5000).optional(),
  filter: selectionInput.optional().describe("Instead of handles: the selecting arguments of query."),
};

/** One change for each target. They are read a few at a time, so that a large drawing is never held decoded. */
async function planEach(
  { handles: given, filter }: { handles?: string[] | undefined; filter?: Selection | undefined },
  context: PlanContext<"drafting">,
  /** `first` is the place of the first of these entities among all the targets. */
  changesFor: (entities: Entity[], first: number) => DraftingChange[] | Promise<DraftingChange[]>,
  /** Where the filter looks, if not in one layout. */
  among?: readonly Head[],
): Promise<{ changes: DraftingChange[]; warnings: string[] }> {
  if (!given === !filter) throw new Refusal("invalid_input", "Give either handles or filter.");
  const within = among && { ids: among.map(({ handle }) => handle) };
  const found = filter
    ? await selectToChange({ ...filter, ...within }, context)
    : { ids: unique(given?.map(asHandle) ?? []), warnings: [] };
  const changes: DraftingChange[] = [];
  const beyondModelSpace: Entity[] = [];
  await inBatches(found.ids, context.call, async (some) => {
    const entities = await context.drawing.editable(some, !!among);
    changes.push(...(await changesFor(entities, changes.length)));
    beyondModelSpace.push(...entities.filter(({ owner }) => owner !== MODEL_SPACE));
  });
  const reach =
    filter && !filter.level && !filter.ids
      ? await reachWarnings(beyondModelSpace, context, "A filter with a level keeps to one layout.")
      : [];
  return { changes, warnings: [...found.warnings, ...reach] };
}

const restyle = defineWrite({
  name: "entities.set_properties",
  port: "drafting",
  effect: "edit",
  readsOnlyItsDocument: true,
  description:
    "Moves entities to another layer, or sets their colour, linetype, lineweight or transparency. A move with a filter on layer also reaches layouts and block definitions.",
  input: z.strictObject({
    ...targetShape,
    ...stylingShape,
    linetype_scale: coordinate.positive().optional(),
    transparency: z.union([transparency, z.enum(["bylayer", "byblock"])]).optional(),
  }),
  example: { handles: ["2F4"], layer: "Survey", color: "bylayer" },
  async plan({ handles: ids, filter, ...asked }, context) {
    const args = someOf(await resolveStyling(context.drawing, asked));
    const everywhere = args.layer !== undefined && picksByLayer(filter) ? await movableHeads(context) : undefined;
    const fields = Object.keys(args);
    const restyling = (entity: Entity): DraftingChange => ({
      kind: "restyle",
      id: entity.handle,
      args,
      before: factsOf(entity, fields),
      expected: args as Facts,
    });
    const { changes, warnings } = await planEach(
      { handles: ids, filter },
      context,
      (some) => some.map(restyling),
      everywhere,
    );
    const rest =
      everywhere && filter && args.layer ? await remnants(filter, args.layer, everywhere, context) : undefined;
    return {
      summary: `set ${described(args)} on ${counted(changes)}`,
      changes: [...changes, ...(rest?.changes ?? [])],
      warnings: [...warnings, ...(rest?.warnings ?? []), ...(await hiddenLayerWarnings(changes, context))],
    };
  },
});

const transformInput = z.strictObject({
  ...targetShape,
  operation: z.enum(["move", "copy", "rotate", "scale", "mirror"]),
  displacement: point.optional().describe("For move and copy."),
  base: point.optional().describe("For rotate and scale."),
  angle: coordinate.optional().describe("Degrees, anticlockwise."),
  factor: coordinate.positive().optional(),
  mirror_line: z.array(point).length(2).optional(),
  keep_source: z.boolean().default(false).describe("Whether a copy is changed instead."),
});

function motionOf({ operation, ...args }: z.output<typeof transformInput>): { map: Frame; how: string } {
  const around = (base: Vector, angle: number, factors?: Vector): Frame =>
    compose(placement(base, angle, factors), placement(scale(base, -1)));
  if (operation === "move" || operation === "copy") {
    const by = needed(args.displacement, "displacement", operation);
    return { map: placement(by), how: `by ${by.join(", ")}` };
  }
  if (operation === "mirror") {
    const [from, to] = needed(args.mirror_line, "mirror_line", operation) as [Vector, Vector];
    if (distance(flat(from), flat(to)) === 0)
      throw new Refusal("invalid_input", "The ends of mirror_line must differ in plan.");
    return {
      map: around(from, 2 * angleOf(minus(flat(to), flat(from))), [1, -1, 1]),
      how: `across ${flat(from)} to ${flat(to)}`,
    };
  }
  const base = needed(args.base, "base", operation);
  if (operation === "rotate")
    return { map: around(base, needed(args.angle, "angle", operation)), how: `by ${args.angle}° about ${flat(base)}` };
  const factor = needed(args.factor, "factor", operation);
  return { map: around(base, 0, [factor, factor, factor]), how: `by ${factor} about ${base}` };
}

const transform = defineWrite({
  name: "entities.transform",
  port: "drafting",
  effect: "edit",
  readsOnlyItsDocument: true,
  description:
    "Moves, copies, rotates, scales or mirrors entities. On a file, mirrored text stays readable. Later steps call the copies $1, $1.2, $1.3.",
  input: transformInput,
  example: { handles: ["2F4"], operation: "rotate", base: [0, 0], angle: 90 },
  async plan(args, context) {
    const { newId, port } = context;
    const { map, how } = motionOf(args);
    const copies = args.operation === "copy" || args.keep_source;
    const drawnIn = ({ shape }: Entity): string => (shape?.type === "dimension" && shape.block) || "";
    const { changes, warnings } = await planEach(args, context, async (some, first) => {
      const entities = some.map(readable);
      if (copies) return entities.map((entity, at) => copying(nthId(newId, first + at), entity, map));
      const drawn = await handlesIn(port, entities.map(drawnIn).filter(Boolean));
      return entities.map((entity, at) => moving(entity, map, drawn.get(drawnIn(entity)) ?? [], first + at));
    });
    const what = `${copies && args.operation !== "copy" ? "copies of " : ""}${counted(changes)}`;
    return { summary: `${args.operation} ${what} ${how}`, changes, warnings };
  },
});

function erasable(entity: Entity): Entity {
  const { shape, type, handle } = entity;
  const mayBePaper = shape?.type === "viewport" ? shape.paper : type === "VIEWPORT";
  if (!mayBePaper) return entity;
  throw new Refusal(
    "invalid_input",
    `${handle} is the layout's own viewport, or may be. Erasing that corrupts the drawing.`,
  );
}

const erase = defineWrite({
  name: "entities.erase",
  port: "drafting",
  effect: "delete",
  readsOnlyItsDocument: true,
  description: "Erases (deletes) entities.",
  input: z.strictObject(targetShape),
  example: { handles: ["2F4"] },
  async plan(targets, context) {
    const { changes, warnings } = await planEach(targets, context, (some) => some.map(erasable).map(erasing));
    return { summary: `erase ${counted(changes)}`, changes, warnings };
  },
});

export const editingOperations = [restyle, transform, erase];
