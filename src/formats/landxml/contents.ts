import type { Vector } from "../../geometry/transform.ts";
import { ById } from "../../land/by-id.ts";
import type { Category, CogoPoint, SiteObject, SiteObjects } from "../../land/objects.ts";
import type { Referred } from "./coord-geom.ts";
import { Found } from "./found.ts";
import { ownOf, type Title, titleIn } from "./own.ts";
import type { Points } from "./read-points.ts";
import type { Defined } from "./read-surfaces.ts";
import { elementAt, type Tree } from "./scan.ts";
import type { Node } from "./tree.ts";

const OUT_OF_DATE = "It is out of date, since what it was made from has changed";

/** The objects of a file. */
export class Contents extends Found<Node> implements Tree {
  readonly root: Node;
  readonly bulky: readonly Node[];
  readonly pointBlocks: Tree["pointBlocks"];
  /** What each `Definition` holds. */
  readonly definitions = new Map<Node, Defined | undefined>();
  /** The points that something is drawn through. */
  readonly #used = new ById<CogoPoint>();
  /** The objects that are drawn through them. */
  readonly followers = new Set<string>();
  readonly #blocks: readonly Node[];

  /** `places` puts some points, by id, elsewhere than the file has them. */
  constructor(
    { root, bulky, pointBlocks }: Tree,
    readonly points: Points,
    private readonly places?: ReadonlyMap<string, Vector>,
  ) {
    super();
    this.root = root;
    this.bulky = bulky;
    this.pointBlocks = pointBlocks;
    this.#blocks = [...pointBlocks.keys()];
  }

  object(id: string): SiteObject | undefined {
    const point = this.points.objects.get(id);
    return point ? (this.#used.get(id) ?? point) : this.objects.get(id);
  }

  /** What every object has, with an id of its own. */
  named<C extends Category>(category: C, node: Node, parent?: string, name?: string): Title<C> {
    return this.withFreeId(titleIn(category, node, parent, name));
  }

  override add<T extends SiteObject>(where: Node, object: T): T {
    const { made_from: madeFrom, stale, link } = ownOf(where);
    const problem = [object.problem, stale && OUT_OF_DATE].filter(Boolean).join("; ");
    return super.add(where, {
      ...object,
      ...(this.followers.has(object.id) && { followsPoints: true }),
      ...(madeFrom && { madeFrom: madeFrom.split(" ") }),
      ...(stale && { isStale: true, problem }),
      ...(link && { link }),
    });
  }

  /** A point's element is read again each time, which spares reading all of its neighbours. */
  nodeOf(id: string): Node | undefined {
    const place = this.points.placeOf(id);
    if (!place) return this.whereIs(id);
    const block = this.#blocks[place.block] as Node;
    const start = block.start + place.offset;
    return this.object(id)?.category === "cogo_point" ? elementAt(block.source, start) : block.descendantAt(start);
  }

  override list<C extends Category>(category: C): readonly SiteObjects[C][] {
    if (category !== "cogo_point" && category !== "point_group") return super.list(category);
    const all = this.points.list(category);
    return this.#used.ids.length === 0 ? all : all.map(({ id }) => this.object(id) as SiteObjects[C]);
  }

  /** Finds points by name, and notes that this object moves with them. */
  referredBy(user: string): Referred {
    return (name) => {
      const point = this.object(this.points.idOf(name) ?? "");
      if (point?.category !== "cogo_point") return undefined;
      if (!point.isUsed) this.#used.set(point.id, { ...point, isUsed: true });
      this.followers.add(user);
      return this.places?.get(point.id) ?? point.at;
    };
  }
}

/** A sentence of those that apply, or undefined. */
export function problemOf(...faults: readonly (string | false | undefined)[]): string | undefined {
  const found = [...new Set(faults.filter(Boolean))].slice(0, 4).join("; ");
  return found ? `In the file, ${found}` : undefined;
}
