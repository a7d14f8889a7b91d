import type { Vector } from "../../geometry/transform.ts";
import { ById, wholeNumber } from "../../land/by-id.ts";
import type { Category, CogoPoint, SiteObject, SiteObjects } from "../../land/objects.ts";
import type { Referred } from "./coord-geom.ts";
import { naturalId, ownOf } from "./own.ts";
import type { Defined } from "./read-surfaces.ts";
import type { Tree } from "./scan.ts";
import type { Node } from "./tree.ts";

/** Objects as they are found, each with where it came from. */
class Found<Where> {
  readonly entries = new ById<{ readonly object: SiteObject; readonly where: Where }>();
  readonly #lists = new Map<Category, SiteObject[]>();
  readonly #repeats = new Map<string, number>();

  /** Two of one name get different ids, by their order. */
  freeId(wanted: string): string {
    if (!this.entries.has(wanted)) return wanted;
    let repeat = (this.#repeats.get(wanted) ?? 1) + 1;
    while (this.entries.has(`${wanted}.${repeat}`)) repeat++;
    this.#repeats.set(wanted, repeat);
    return `${wanted}.${repeat}`;
  }

  /** What every object has. */
  named<C extends Category>(category: C, node: Node, parent?: string, name = node.get("name") ?? "") {
    const id = this.freeId(ownOf(node).id ?? naturalId(category, name, parent));
    return { category, id, name, description: node.get("desc") || undefined };
  }

  add<T extends SiteObject>(where: Where, object: T): T {
    this.entries.set(object.id, { object, where });
    const list = this.#lists.get(object.category);
    if (list) list.push(object);
    else this.#lists.set(object.category, [object]);
    return object;
  }

  list<C extends Category>(category: C): readonly SiteObjects[C][] {
    return (this.#lists.get(category) ?? []) as SiteObjects[C][];
  }
}

/** Points and their groups, each with its place among `pointElements`. They hold nothing of the file, so they can outlive it. */
export class Points extends Found<number> {
  /** By their places. */
  readonly ids: string[] = [];
  /** The place of the first point of each label. Most are numbers in order, for which a list is several times as quick as a map. */
  readonly #numbered: number[] = [];
  readonly #named = new Map<string, number>();

  addPoint(place: number, label: string, point: CogoPoint): void {
    const number = wholeNumber(label);
    if (number !== undefined) this.#numbered[number] ??= place;
    else if (!this.#named.has(label)) this.#named.set(label, place);
    this.ids[place] = this.add(place, point).id;
  }

  /** By the name that a `pntRef` uses. */
  placeOf(label: string): number | undefined {
    const number = wholeNumber(label);
    return number === undefined ? this.#named.get(label) : this.#numbered[number];
  }

  idOf(label: string): string | undefined {
    const place = this.placeOf(label);
    return place === undefined ? undefined : this.ids[place];
  }
}

/** Every `CgPoints` and every `CgPoint` in one, in the file's order. */
export function pointElements(nodes: readonly Node[], found: Node[] = []): Node[] {
  for (const node of nodes) {
    if (node.name === "CgPoints" || (node.name === "CgPoint" && node.parent?.name === "CgPoints")) found.push(node);
    if (node.name !== "CgPoint") pointElements(node.children, found);
  }
  return found;
}

export const pointBlocksOf = ({ bulky }: Tree): Node[] => bulky.filter(({ name }) => name === "CgPoints");

const OUT_OF_DATE = "It is out of date, since what it was made from has changed";

/** The objects of a file. */
export class Contents extends Found<Node> implements Tree {
  readonly root: Node;
  readonly bulky: readonly Node[];
  /** What each `Definition` holds. */
  readonly definitions = new Map<Node, Defined | undefined>();
  /** The points that something is drawn through. */
  readonly #used = new Map<string, CogoPoint>();
  /** The objects that are drawn through them. */
  readonly followers = new Set<string>();
  #pointElements: Node[] | undefined;

  /** `places` puts some points, by id, elsewhere than the file has them. */
  constructor(
    { root, bulky }: Tree,
    readonly points: Points,
    private readonly places?: ReadonlyMap<string, Vector>,
  ) {
    super();
    this.root = root;
    this.bulky = bulky;
  }

  object(id: string): SiteObject | undefined {
    return this.#used.get(id) ?? (this.points.entries.get(id) ?? this.entries.get(id))?.object;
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

  nodeOf(id: string): Node | undefined {
    const place = this.points.entries.get(id)?.where;
    if (place === undefined) return this.entries.get(id)?.where;
    this.#pointElements ??= pointElements(pointBlocksOf(this));
    return this.#pointElements[place];
  }

  override list<C extends Category>(category: C): readonly SiteObjects[C][] {
    if (category !== "cogo_point" && category !== "point_group") return super.list(category);
    const all = this.points.list(category);
    return this.#used.size === 0 ? all : all.map(({ id }) => this.object(id) as SiteObjects[C]);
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
