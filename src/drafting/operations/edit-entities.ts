import { z } from "zod";
import { count, listSome } from "../../core/names.ts";
import { type Selection, selectionInput } from "../../core/query/input.ts";
import { selectToChange } from "../../core/query/select.ts";
import { Refusal } from "../../core/refusal.ts";
import type { Facts } from "../../core/write/change.ts";
import { asPolyline, joinedLine, offsetLine, piecesOf } from "../../geometry/drawn/editing.ts";
import { flat, placement } from "../../geometry/drawn/move.ts";
import type { Drawable, Entity, Polyline } from "../../geometry/drawn/shape.ts";
import { angleOf, distance, minus } from "../../geometry/outline.ts";
import { compose, type Frame, scale, type Vector } from "../../geometry/transform.ts";
import type { DraftingChange } from "../changes.ts";
import { copying, drawing as drawingOf, erasing, moving, nthId, stylingOf } from "../creation.ts";
import { factsOf } from "../facts.ts";
import { insertionMap } from "../library.ts";
import { entityOf, find, readAll } from "../lookup.ts";
import { described, draftingWrite, type Planning } from "./declare.ts";
import { hiddenLayerWarnings } from "./draw.ts";
import {
  coordinate,
  handles,
  length,
  needed,
  point,
  resolveStyling,
  someOf,
  stylingShape,
  transparency,
} from "./input.ts";

const counted = (entities: readonly unknown[]): string => count(entities.length, "entity", "entities");

const targetShape = {
  handles: handles(5000).optional(),
  filter: selectionInput.optional().describe("Instead of handles: the selecting arguments of query."),
};

async function targets(
  ids: string[] | undefined,
  filter: Selection | undefined,
  context: Planning,
): Promise<{ entities: Entity[]; warnings: string[] }> {
  if (!ids === !filter) throw new Refusal("invalid_input", "Give either handles or filter.");
  const found = filter ? await selectToChange(filter, context) : { ids: ids ?? [], warnings: [] };
  return { entities: await context.drawing.editable(found.ids), warnings: found.warnings };
}

const restyle = draftingWrite({
  name: "entities.set_properties",
  description: "Moves entities to another layer, or sets their colour, linetype, lineweight or transparency.",
  input: z.strictObject({
    ...targetShape,
    ...stylingShape,
    linetype_scale: coordinate.positive().optional(),
    transparency: z.union([transparency, z.enum(["bylayer", "byblock"])]).optional(),
  }),
  example: { handles: ["2F4"], layer: "Survey", color: "bylayer" },
  async plan({ handles: ids, filter, ...asked }, context) {
    const args = someOf(await resolveStyling(context.drawing, asked));
    const { entities, warnings } = await targets(ids, filter, context);
    const changes = entities.map(
      (entity): DraftingChange => ({
        kind: "restyle",
        id: entity.handle,
        args,
        before: factsOf(entity, Object.keys(args)),
        expected: args as Facts,
      }),
    );
    return {
      summary: `set ${described(args)} on ${counted(entities)}`,
      changes,
      warnings: [...warnings, ...(await hiddenLayerWarnings(changes, context))],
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

/** What cannot be read cannot be read back. */
function readable(entity: Entity): Entity {
  if (entity.shape && entity.shape.type !== "viewport") return entity;
  throw new Refusal(
    "unsupported",
    `${entity.handle} is a ${entity.type}, whose place could not be verified afterwards. Move it in the program itself.`,
  );
}

const transform = draftingWrite({
  name: "entities.transform",
  description:
    "Moves, copies, rotates, scales or mirrors entities. On a file, mirrored text stays readable. Later steps call the copies $1, $1.2, $1.3.",
  input: transformInput,
  example: { handles: ["2F4"], operation: "rotate", base: [0, 0], angle: 90 },
  async plan(args, context) {
    const { newId, port } = context;
    const { map, how } = motionOf(args);
    const found = await targets(args.handles, args.filter, context);
    const entities = found.entities.map(readable);
    const copies = args.operation === "copy" || args.keep_source;
    const changes: DraftingChange[] = [];
    for (const [at, entity] of entities.entries()) {
      const drawn =
        entity.shape?.type === "dimension" && entity.shape.block ? await port.contents(entity.shape.block) : [];
      changes.push(
        copies
          ? copying(nthId(newId, at), entity, map)
          : moving(
              entity,
              map,
              drawn.map(({ handle }) => handle),
            ),
      );
    }
    const what = `${copies && args.operation !== "copy" ? "copies of " : ""}${counted(entities)}`;
    return { summary: `${args.operation} ${what} ${how}`, changes, warnings: found.warnings };
  },
});

function levelCurve({ handle, type, shape, normal }: Entity, verb: string): Polyline {
  const line = normal ? undefined : asPolyline(shape);
  if (line) return line;
  throw new Refusal(
    "unsupported",
    `Only level lines, arcs, circles and polylines can be ${verb}, and ${handle} (${type}) is not one.`,
  );
}

const WIDTHS_LOST = "A polyline's width and any data attached to the original are not carried over.";

const offset = draftingWrite({
  name: "entities.offset",
  description:
    "Draws a parallel to a line, arc, circle or polyline, with sharp corners. A positive distance is to the right of its direction, so outside an arc or circle.",
  input: z.strictObject({
    handle: z.string(),
    distance: length,
    layer: z.string().optional().describe("Left out: the original's."),
  }),
  example: { handle: "2F4", distance: 3.5 },
  async plan({ handle, distance: asked, layer }, { drawing, newId, length: inUnits }) {
    const [entity, by] = [await entityOf(drawing, handle), inUnits(asked, "distance")];
    if (by === 0) throw new Refusal("invalid_input", "distance must not be 0.");
    const [line, original] = [offsetLine(levelCurve(entity, "offset"), by), entity.shape];
    const shape =
      original?.type === "circle"
        ? { ...original, radius: original.radius + by }
        : original?.type === "polyline"
          ? line
          : (piecesOf(line)[0] as Drawable);
    const styling = { ...stylingOf(entity), ...(await resolveStyling(drawing, { layer })) };
    return { summary: `offset ${entity.handle} by ${by}`, changes: [drawingOf(newId, shape, styling, entity.owner)] };
  },
});

type Piece = (id: string) => DraftingChange;

async function blockPieces(entity: Entity, { drawing, port }: Planning): Promise<Piece[]> {
  const { shape: insert, handle } = entity;
  if (insert?.type !== "insert") return [];
  const block = await find(drawing, "block", insert.block);
  const [x, y, z] = insert.scale.map(Math.abs) as [number, number, number];
  if (
    Math.abs(x - y) + Math.abs(x - z) > 1e-9 * x ||
    insert.scale[2] < 0 ||
    entity.normal ||
    insert.grid ||
    block.xref !== null ||
    drawing.isNewBlock(block.name)
  )
    throw new Refusal(
      "unsupported",
      `${handle} cannot be exploded: it is scaled unevenly, tilted, an array or an xref, or its block is new in this plan.`,
    );
  const children = (await readAll(port, await port.contents(block.name))).filter(
    ({ type, invisible }) => type !== "ATTDEF" && !invisible,
  );
  const map = insertionMap(insert, block.base_point);
  const texts = insert.attributes.filter(({ invisible, text }) => !invisible && text);
  return [
    ...children.map(readable).map(
      (child): Piece =>
        (id) =>
          copying(id, child, map, entity.owner),
    ),
    ...texts.map(
      ({ tag: _, layer, color, ...text }): Piece =>
        (id) =>
          drawingOf(id, text, { layer, color }, entity.owner),
    ),
  ];
}

async function pieces(entity: Entity, context: Planning): Promise<Piece[]> {
  const { shape, handle, type, owner } = entity;
  if (shape?.type === "insert") return blockPieces(entity, context);
  const drawn =
    (piece: Drawable): Piece =>
    (id) =>
      drawingOf(id, piece, stylingOf(entity), owner);
  if (shape?.type === "polyline") return piecesOf(levelCurve(entity, "exploded")).map(drawn);
  if (shape?.type !== "polyline3d" || type === "MLINE")
    throw new Refusal("unsupported", `Only polylines and block inserts can be exploded, and ${handle} is a ${type}.`);
  const ends = [...shape.points.slice(1), ...(shape.closed ? shape.points.slice(0, 1) : [])];
  return ends.map((to, at) => drawn({ type: "line", from: shape.points[at] as Vector, to }));
}

const explode = draftingWrite({
  name: "entities.explode",
  description:
    "Breaks polylines into lines and arcs, and block inserts into their entities. Visible attributes become text.",
  input: z.strictObject({ handles: handles(1000), keep_source: z.boolean().default(false) }),
  example: { handles: ["2F4"] },
  async plan({ handles: ids, keep_source }, context) {
    const entities = await context.drawing.editable(ids);
    const all: Piece[][] = [];
    for (const entity of entities) all.push(await pieces(entity, context));
    const made = all.flat().map((piece, at) => piece(nthId(context.newId, at)));
    return {
      summary: `explode ${counted(entities)} into ${made.length}${keep_source ? ", keeping the originals" : ""}`,
      changes: [...made, ...(keep_source ? [] : entities.map(erasing))],
      warnings: keep_source ? [] : [WIDTHS_LOST],
    };
  },
});

const join = draftingWrite({
  name: "entities.join",
  description:
    "Replaces lines, arcs and open polylines that meet end to end with one new polyline, which looks and runs like the first.",
  input: z.strictObject({ handles: z.array(z.string()).min(2).max(1000) }),
  example: { handles: ["2F4", "2F5"] },
  async plan({ handles: ids }, { drawing, newId }) {
    const entities = await drawing.editable(ids);
    const [first] = entities as [Entity];
    const lines = entities.map((entity) => levelCurve(entity, "joined"));
    const unfit = entities.filter(({ owner }, at) => lines[at]?.closed || owner !== first.owner);
    const line = unfit.length > 0 ? unfit.map((entity) => entities.indexOf(entity)) : joinedLine(lines);
    if (Array.isArray(line)) {
      const apart = listSome(line.map((at) => entities[at]?.handle ?? ""));
      throw new Refusal(
        "invalid_input",
        `${apart} cannot be joined on: each must be open and meet the rest end to end, at one elevation.`,
      );
    }
    return {
      summary: `join ${counted(entities)} into one polyline`,
      changes: [drawingOf(newId, line, stylingOf(first), first.owner), ...entities.map(erasing)],
      warnings: [WIDTHS_LOST],
    };
  },
});

const erase = draftingWrite({
  name: "entities.erase",
  effect: "delete",
  description: "Erases (deletes) entities.",
  input: z.strictObject(targetShape),
  example: { handles: ["2F4"] },
  async plan({ handles: ids, filter }, context) {
    const { entities, warnings } = await targets(ids, filter, context);
    const paper = entities.find(({ shape, type }) => (shape?.type === "viewport" ? shape.paper : type === "VIEWPORT"));
    if (paper)
      throw new Refusal(
        "invalid_input",
        `${paper.handle} is the layout's own viewport, or may be. Erasing that corrupts the drawing.`,
      );
    return { summary: `erase ${counted(entities)}`, changes: entities.map(erasing), warnings };
  },
});

export const editingOperations = [restyle, transform, offset, explode, join, erase];
