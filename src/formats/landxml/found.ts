import { ById } from "../../land/by-id.ts";
import type { Category, SiteObject, SiteObjects } from "../../land/objects.ts";

/** Objects as they are found, each with where it came from. */
export class Found<Where> {
  readonly objects = new ById<SiteObject>();
  readonly #wheres: Where[] = [];
  readonly #lists = new Map<Category, SiteObject[]>();
  readonly #repeats = new Map<string, number>();

  /** Two of one name get different ids, by their order. */
  #freeId(wanted: string): string {
    if (!this.objects.has(wanted)) return wanted;
    let repeat = (this.#repeats.get(wanted) ?? 1) + 1;
    while (this.objects.has(`${wanted}.${repeat}`)) repeat++;
    this.#repeats.set(wanted, repeat);
    return `${wanted}.${repeat}`;
  }

  withFreeId<T extends { readonly id: string }>(thing: T): T {
    const id = this.#freeId(thing.id);
    return id === thing.id ? thing : { ...thing, id };
  }

  add<T extends SiteObject>(where: Where, object: T): T {
    this.#wheres[this.objects.set(object.id, object)] = where;
    if (!this.#lists.get(object.category)?.push(object)) this.#lists.set(object.category, [object]);
    return object;
  }

  whereIs(id: string): Where | undefined {
    const place = this.objects.placeOf(id);
    return place === undefined ? undefined : this.#wheres[place];
  }

  list<C extends Category>(category: C): readonly SiteObjects[C][] {
    return (this.#lists.get(category) ?? []) as SiteObjects[C][];
  }
}
