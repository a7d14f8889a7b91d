// What entities draw once the blocks within them are opened.

import { unique } from "../core/collections.ts";
import { Refusal } from "../core/refusal.ts";
import type { Call } from "../core/runtime/call.ts";
import { placement, planeOf } from "../geometry/drawn/move.ts";
import {
  type Color,
  copiesOf,
  type Entity,
  type Head,
  type Insert,
  keyOf,
  type Shape,
} from "../geometry/drawn/shape.ts";
import { Extent, type Pen, trace } from "../geometry/drawn/trace.ts";
import { add, compose, type Frame, scale, turn, type Vector, WORLD } from "../geometry/transform.ts";
import { entitiesIn, inBatches, readAll } from "./lookup.ts";
import type { Block, Contents } from "./port.ts";

/** Blocks within blocks multiply, so a small file can stand for more than could ever be drawn. */
const MOST_PARTS = 20_000_000;
const tooMany = (): Refusal =>
  new Refusal("too_large", `With its blocks opened, this is more than ${MOST_PARTS} entities.`);

/** One shape where it ends up. Inside a block, layer 0 and the colour `byblock` are those of the insert. */
export interface Part {
  readonly type: string;
  readonly shape: Shape | undefined;
  readonly map: Frame;
  readonly layer: string;
  readonly color: Color;
  /** What it is a part of, and the insert that holds that, for the rest of its appearance. */
  readonly entity: Entity;
  readonly within: Part | undefined;
}

interface Definition {
  readonly base: Vector;
  readonly entities: readonly Entity[];
}

type WithBlock = Extract<Shape, { type: "insert" | "dimension" | "table" }>;

const hasBlock = (shape: Shape): shape is WithBlock =>
  shape.type === "insert" || shape.type === "dimension" || shape.type === "table";

const inherit = (layer: string, color: Color, within: Part | undefined): Pick<Part, "layer" | "color"> => ({
  layer: within && layer === "0" ? within.layer : layer,
  color: within && color === "byblock" ? within.color : color,
});

const blockOf = ({ shape }: Entity): string | undefined => (shape && "block" in shape ? shape.block : undefined);

/** From a block's own coordinates to those of its insert's plane. */
export function insertionMap({ position, rotation, scale: factors }: Insert, base: Vector): Frame {
  return compose(placement(position, rotation, factors), placement(scale(base, -1)));
}

export interface Walking {
  readonly map?: Frame;
  /** These layers hide whole blocks. */
  readonly frozen?: ReadonlySet<string> | undefined;
  /** Cells of an array that lie nearer together than this, once mapped, are passed over. Its outermost never are. */
  readonly finest?: number;
}

/** As `finest`, for the extent of an array. */
export const OUTERMOST = Number.POSITIVE_INFINITY;

/** Every so many of a row of cells, with the first and the last. */
function cellsOf(total: number, every: number): number[] {
  const step = Math.max(1, Math.min(total, Math.floor(every) || 1));
  return [...Array.from({ length: Math.ceil((total - 1) / step) }, (_, at) => at * step), total - 1];
}

export class Library {
  readonly #definitions = new Map<string, Definition>();
  readonly #sizes = new Map<Definition, number>();
  #parts = 0;

  private constructor(
    private readonly port: Contents,
    private readonly blocks: ReadonlyMap<string, Block>,
  ) {}

  static async of(port: Contents, entities: readonly Entity[] = []): Promise<Library> {
    const library = new Library(port, new Map((await port.named("block")).map((block) => [keyOf(block.name), block])));
    await library.fetchFor(entities);
    return library;
  }

  /** Fetches the blocks that these entities use, however deeply. */
  async fetchFor(entities: readonly Entity[]): Promise<void> {
    const used = unique(unique(entities.map(blockOf)).map((name) => keyOf(name ?? "")));
    const blocks = used.flatMap((key) => (this.#definitions.has(key) ? [] : (this.blocks.get(key) ?? [])));
    if (blocks.length === 0) return;
    const lists = await entitiesIn(
      this.port,
      blocks.map(({ name }) => name),
    );
    for (const [at, { name, base_point }] of blocks.entries()) {
      // An attribute's definition shows in the block only if its text is constant.
      const shown = lists[at]?.filter(
        ({ shape }) => !(shape && "tag" in shape) || (shape.constant && !shape.invisible),
      );
      this.#definitions.set(keyOf(name), { base: base_point, entities: shown ?? [] });
    }
    await this.fetchFor(lists.flat());
  }

  /** An empty or missing block is visited as a part without a shape. */
  walk(entity: Entity, visit: (part: Part) => void, { map = WORLD, frozen, finest = 0 }: Walking = {}): void {
    if (this.#parts + this.#sizeOf(entity) > MOST_PARTS) throw tooMany();
    const open: Definition[] = [];
    const enter = (one: Entity, outer: Frame, parent: Part | undefined): void => {
      const { type, shape, normal } = one;
      const { layer, color } = inherit(one.layer, one.color, parent);
      const part = {
        type,
        shape,
        map: normal ? compose(outer, planeOf(normal)) : outer,
        layer,
        color,
        entity: one,
        within: parent,
      };
      if ((one.invisible && (parent || frozen)) || frozen?.has(part.layer)) return;
      if (++this.#parts > MOST_PARTS) throw tooMany();
      if (shape && hasBlock(shape)) enterBlock(shape, part);
      else visit(part);
    };
    const enterBlock = (shape: WithBlock, part: Part): void => {
      const definition = this.#definitions.get(keyOf(shape.block ?? ""));
      const attributes = shape.type === "insert" ? shape.attributes : [];
      if (definition?.entities.length && !open.includes(definition)) {
        open.push(definition);
        for (const placing of this.#placings(shape, definition.base, part.map, finest)) {
          const inner = compose(part.map, placing);
          for (const child of definition.entities) enter(child, inner, part);
        }
        open.pop();
      } else if (attributes.length === 0) visit({ ...part, shape: undefined });
      for (const attribute of attributes) {
        const { layer, color } = inherit(attribute.layer ?? "0", attribute.color ?? "bylayer", part);
        if (!attribute.invisible && !frozen?.has(layer)) visit({ ...part, shape: attribute, layer, color });
      }
    };
    enter(entity, map, undefined);
  }

  /** How many parts it has at the least, found without visiting each. */
  #sizeOf(entity: Entity): number {
    const block = blockOf(entity);
    const definition = block && this.#definitions.get(keyOf(block));
    if (!definition) return 1;
    if (!this.#sizes.has(definition)) {
      this.#sizes.set(definition, 0);
      this.#sizes.set(
        definition,
        definition.entities.reduce((sum, child) => sum + this.#sizeOf(child), 0),
      );
    }
    return copiesOf(entity.shape as Insert) * (this.#sizes.get(definition) as number);
  }

  *#placings(shape: WithBlock, base: Vector, map: Frame, finest: number): Iterable<Frame> {
    if (shape.type === "dimension") yield WORLD;
    else if (shape.type === "table") yield placement(shape.position, shape.rotation);
    else {
      const { columns = 1, rows = 1, spacing: [across, up] = [0, 0] } = shape.grid ?? {};
      const first = insertionMap(shape, base);
      const grid = placement(WORLD.origin, shape.rotation);
      const [along, above] = [turn(grid, [across, 0, 0]), turn(grid, [0, up, 0])];
      const cells = (total: number, pitch: Vector): number[] =>
        cellsOf(total, finest / Math.hypot(...turn(map, pitch)));
      const wanted = cells(columns, along);
      for (const row of cells(rows, above)) {
        const start = add(first.origin, scale(above, row));
        for (const column of wanted) yield { ...first, origin: add(start, scale(along, column)) };
      }
    }
  }

  trace(entity: Entity, pen: Pen): void {
    this.walk(entity, ({ shape, map }) => shape && trace(shape, map, pen));
  }

  widen(extent: Extent, entity: Entity): void {
    const { shape, normal } = entity;
    if (shape && !hasBlock(shape)) extent.add(shape, planeOf(normal));
    else this.walk(entity, ({ shape, map }) => shape && extent.add(shape, map), { finest: OUTERMOST });
  }

  /** Null for what has no geometry that can be read. An empty block counts as its insertion point. */
  bounds(entity: Entity): Extent["box"] | null {
    const extent = new Extent();
    this.widen(extent, entity);
    if (extent.empty && entity.shape && "position" in entity.shape) extent.line([entity.shape.position]);
    return extent.empty ? null : extent.box;
  }
}

/** Reads each entity in turn, with a library that holds its blocks. */
export async function survey(
  { port, call }: { port: Contents; call: Call },
  heads: readonly Head[],
  visit: (entity: Entity, library: Library) => void,
): Promise<void> {
  const library = await Library.of(port);
  await inBatches(heads, call, async (some) => {
    const entities = await readAll(port, some);
    await library.fetchFor(entities);
    for (const entity of entities) visit(entity, library);
  });
}
