import type { Body, NoGeometry, Run, Uncut, Volume } from "../../../building/port.ts";
import { cached } from "../../../core/collections.ts";
import { type Box, movedBox } from "../../../geometry/box.ts";
import { type Mesh, movedMesh } from "../../../geometry/mesh.ts";
import { type Assembly, assemblyOf, finerMesh } from "../../../geometry/solids/assembly.ts";
import { Booleans, EngineNeeded } from "../../../geometry/solids/booleans.ts";
import { ShapeError } from "../../../geometry/solids/shape-error.ts";
import { type Frame, relativeTo } from "../../../geometry/transform.ts";
import type { IfcFile } from "../ifc-file.ts";
import { openingsOf, related } from "../relations.ts";
import { Alignments } from "./alignments.ts";
import { bodyOf } from "./body.ts";
import { cut, Representations } from "./items.ts";
import { Placements } from "./placements.ts";
import { BROKEN, Reader } from "./reader.ts";
import { runOf } from "./runs.ts";
import type { Context } from "./swept.ts";

/** In m³. A cubic hundredth of a millimetre. */
const LEAST_VOLUME = 1e-15;
const UNCUT = "its shape before cutting, since it or a cutter is not closed";
const NOTHING_LEFT: NoGeometry = { reason: "its cuts leave nothing of it" };
const NO_SHAPE: NoGeometry = { reason: "it has no 3D shape", absent: true };

function areFinite(numbers: Float64Array): boolean {
  for (let at = 0; at < numbers.length; at++) if (!Number.isFinite(numbers[at])) return false;
  return true;
}

/** The result, or why there is none. */
function attempt<T>(work: () => T): T | NoGeometry {
  try {
    return work();
  } catch (error) {
    if (error instanceof ShapeError) return { reason: error.message };
    // Figures that no shape could have, such as a spline of degree 2.5, fail where they are used.
    if (error instanceof TypeError || error instanceof RangeError) return { reason: "its definition makes no sense" };
    throw error;
  }
}

/** The shapes of one state of a file. Each is worked out when it is first asked for, and only as far as is needed. */
export class Shapes {
  readonly #representations: Representations;
  readonly #bodies = new Map<number, Body | NoGeometry>();
  readonly #volumes = new Map<number, Volume | NoGeometry>();
  private readonly placements: Placements;
  private readonly context: Context;

  constructor({ entities, units }: IfcFile) {
    const reader = new Reader(entities, units);
    this.context = { reader, alignments: new Alignments(reader), booleans: new Booleans() };
    this.#representations = new Representations(this.context);
    this.placements = new Placements(reader, this.context.alignments);
  }

  /** Loads the engine that makes booleans. */
  async whole(): Promise<this> {
    this.context.booleans.loaded ??= await (await import("../../../building/geometry/engine.ts")).booleanEngine();
    return this;
  }

  /** Does some work on shapes, and again with the engine if it proves to need that. */
  tried<T>(work: () => T): T | Promise<T> {
    try {
      return work();
    } catch (error) {
      if (error instanceof EngineNeeded) return this.whole().then(work);
      throw error;
    }
  }

  /** Undefined when it has no placement, or one that cannot be followed. */
  frame(product: number): Frame | undefined {
    const isPlaced = this.context.reader.entities.ref(product, "ObjectPlacement") !== undefined;
    const frame = isPlaced ? attempt(() => this.placements.of(product)) : NO_SHAPE;
    return "reason" in frame ? undefined : frame;
  }

  #uncut(product: number): Assembly | undefined {
    const { entities } = this.context.reader;
    const body = bodyOf(entities, product);
    if (body.length > 0) return this.#representations.of(body);
    const [shape] = entities.mentioned(product, "Representation");
    const named = shape === undefined ? [] : [shape, ...entities.mentioned(shape, "Representations")];
    if (named.some((one) => !entities.classOf(one))) throw new ShapeError(BROKEN);
    return undefined;
  }

  /** With all its openings cut, within its own placement. */
  #assembly(product: number): Assembly | undefined {
    const { context, placements } = this;
    const whole = this.#uncut(product);
    const openings = whole ? openingsOf(context.reader.entities, product) : [];
    if (!whole || openings.length === 0) return whole;
    const own = placements.of(product);
    const cutters = openings.flatMap((opening) => {
      const solids = this.#uncut(opening)?.solids() ?? [];
      const frame = solids.length > 0 ? relativeTo(own, placements.of(opening)) : own;
      return solids.map((solid) => solid.moved(frame));
    });
    return cutters.length > 0 ? assemblyOf(cut(context, whole.solids(), cutters), context.booleans) : whole;
  }

  /** In model coordinates, as the file gives it, before any opening is cut. */
  uncutMesh(product: number): Mesh | undefined {
    const mesh = attempt(() => this.#uncut(product)?.mesh(this.placements.of(product)) ?? NO_SHAPE);
    return "reason" in mesh || mesh.indices.length === 0 ? undefined : mesh;
  }

  /** As the port's `uncutMeshes` gives it. */
  uncutWithin(product: number, matters: (box: Box) => boolean): Uncut | null | undefined {
    const { entities } = this.context.reader;
    const meshOf = (record: number, shape: Assembly | undefined): Mesh | null => {
      const frame = this.placements.of(record);
      return shape && matters(movedBox(shape.box(), frame)) ? shape.mesh(frame) : null;
    };
    const found = attempt(() => {
      const whole = this.#uncut(product);
      const mesh = whole ? meshOf(product, whole) : NO_SHAPE;
      if (!mesh || "reason" in mesh) return mesh;
      const empty = openingsOf(entities, product).filter(
        (opening) => related(entities, opening, "hosted").length === 0,
      );
      return { mesh, holes: empty.flatMap((opening) => meshOf(opening, this.#uncut(opening)) ?? []) };
    });
    return found && "reason" in found ? undefined : found;
  }

  /** In model coordinates. */
  body(product: number): Body | NoGeometry {
    return cached(this.#bodies, product, () => attempt(() => this.#body(product)));
  }

  #body(product: number): Body | NoGeometry {
    const assembly = this.#assembly(product);
    if (!assembly) return NO_SHAPE;
    const { positions, indices, solids } = assembly.mesh(this.placements.of(product));
    if (indices.length === 0) return NOTHING_LEFT;
    if (!areFinite(positions)) return { reason: "a coordinate is not a number" };
    const approximation = assembly.isUncut() ? UNCUT : undefined;
    return { positions, indices, solids, approximation, finer: assembly.isCurved() ? this.#finer(product) : undefined };
  }

  /** Apart from `#body`, so that the function does not keep the solids in memory. */
  #finer(product: number): Body["finer"] {
    return () => attempt(() => movedMesh(finerMesh(this.#assembly(product) as Assembly), this.placements.of(product)));
  }

  run(product: number): Run | undefined {
    if ("reason" in this.body(product)) return undefined;
    const { context, placements } = this;
    const run = attempt(() => runOf(context, placements, product, bodyOf(context.reader.entities, product)));
    return run && "reason" in run ? undefined : run;
  }

  volume(product: number): Volume | NoGeometry {
    return cached(this.#volumes, product, () => attempt(() => this.#volume(product)));
  }

  #volume(product: number): Volume | NoGeometry {
    const assembly = this.#assembly(product);
    if (!assembly) return NO_SHAPE;
    if (assembly.isUncut()) return { reason: "it cannot be cut, since it or a cutter is not closed" };
    const value = assembly.volume();
    return value !== undefined && value < LEAST_VOLUME ? NOTHING_LEFT : { value };
  }
}
