import type { Category, SiteObject, SiteObjects } from "../../geometry/site.ts";
import type { Referred } from "./coord-geom.ts";
import { naturalId, ownOf } from "./own.ts";
import type { Node } from "./tree.ts";

export interface Entry<C extends Category = Category> {
  readonly object: SiteObjects[C];
  readonly node: Node;
}

/** The objects of a file as they are found, each with the element that it came from. */
export class Reading {
  readonly entries = new Map<string, Entry>();
  /** The ids of points, by the name that a `pntRef` uses. */
  readonly pointIds = new Map<string, string>();
  /** The objects that are drawn through each point. */
  readonly users = new Map<string, string[]>();
  readonly #repeats = new Map<string, number>();

  constructor(readonly root: Node) {}

  /** Two of one name get different ids, by their order. */
  freeId(wanted: string): string {
    if (!this.entries.has(wanted)) return wanted;
    const repeat = (this.#repeats.get(wanted) ?? 1) + 1;
    this.#repeats.set(wanted, repeat);
    return `${wanted}.${repeat}`;
  }

  /** What every object has. */
  named<C extends Category>(category: C, node: Node, parent?: string, name = node.get("name") ?? "") {
    const id = this.freeId(ownOf(node).id ?? naturalId(category, name, parent));
    return { category, id, name, description: node.get("desc") || undefined };
  }

  add<T extends SiteObject>(node: Node, object: T): T {
    this.entries.set(object.id, { object, node });
    return object;
  }

  list<C extends Category>(category: C): SiteObjects[C][] {
    const found: SiteObject[] = [];
    for (const { object } of this.entries.values()) if (object.category === category) found.push(object);
    return found as SiteObjects[C][];
  }

  /** Finds points by name, and notes that this object moves with them. */
  referredBy(user: string): Referred {
    return (name) => {
      const id = this.pointIds.get(name) ?? "";
      const point = this.entries.get(id)?.object;
      if (point?.category !== "cogo_point") return undefined;
      this.users.set(id, [...new Set([...(this.users.get(id) ?? []), user])]);
      return point.at;
    };
  }
}

/** A sentence of those that apply, or undefined. */
export function problemOf(...faults: readonly (string | false | undefined)[]): string | undefined {
  const found = [...new Set(faults.filter(Boolean))].slice(0, 4).join("; ");
  return found ? `In the file, ${found}` : undefined;
}
