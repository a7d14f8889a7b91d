import { choose, fold } from "../core/answers/names.ts";
import { requireFigure } from "../core/answers/units.ts";
import { append, cached } from "../core/collections.ts";
import { Refusal } from "../core/refusal.ts";
import type { Change } from "../core/write/change.ts";
import type { PlannedModel } from "../core/write/plan-state.ts";
import type { Tin } from "../geometry/terrain/tin.ts";
import { ById, type ReadonlyById } from "../land/by-id.ts";
import type { Alignment, Category, Profile, SiteObject, SiteObjects, Surface } from "../land/objects.ts";
import { resultOf } from "./changes.ts";
import type { CivilPort } from "./port.ts";

declare module "../core/documents/model.ts" {
  interface PortViews {
    civil: { readonly site: PlannedSite };
    site: { readonly site: PlannedSite };
  }
}

export const categoryInWords = (category: Category): string => category.replaceAll("_", " ").replace("cogo ", "");

/** Some objects of one category. Each way to look them up is made when it is first needed. */
class ObjectList<T extends SiteObject = SiteObject> {
  #byId: ById<T> | undefined;
  readonly #indexes = new Map<unknown, Map<string | undefined, T[]>>();

  constructor(readonly all: readonly T[]) {}

  get byId(): ReadonlyById<T> {
    if (!this.#byId) {
      this.#byId = new ById();
      for (const object of this.all) this.#byId.set(object.id, object);
    }
    return this.#byId;
  }

  under(key: string, keysOf: KeysOf<T>): readonly T[] {
    const index = cached(this.#indexes, keysOf, () => {
      const made = new Map<string | undefined, T[]>();
      for (const object of this.all) for (const one of new Set(keysOf(object))) append(made, one, object);
      return made;
    });
    return index.get(key) ?? [];
  }
}

/** An index is kept for each such function, so it must be a constant. */
type KeysOf<T> = (object: T) => readonly (string | undefined)[];

const spelling = (name: string): string => fold(name.trim());
const spellings: KeysOf<SiteObject> = ({ name, id }) => [spelling(name), spelling(id)];

/** A host gives the same list for as long as it is true, and its indexes last as long. */
const indexedLists = new WeakMap<readonly SiteObject[], ObjectList>();

const alignmentIds = ({ alignment }: { readonly alignment: string }): string[] => [alignment];

/** A port's objects by name, as they will be after the changes that have been laid over them. */
export class PlannedSite {
  /** Null for one that is deleted. */
  readonly #laid = new Map<string, SiteObject | null>();
  readonly #expected = new Map<string, string[]>();
  readonly #lists = new Map<Category, Promise<ObjectList>>();

  constructor(readonly port: CivilPort) {}

  get unit(): string {
    return this.port.unit;
  }

  after(changes: readonly Change[]): this {
    for (const change of changes) {
      const { put = [], drop = [] } = resultOf(change) ?? {};
      for (const object of put) this.#laid.set(object.id, object);
      for (const id of drop) this.#laid.set(id, null);
      if (change.id) this.#expected.set(change.id, Object.keys(change.expected));
      if (drop.length > 0) this.#lists.clear();
      for (const { category } of put) this.#lists.delete(category);
    }
    return this;
  }

  /** The object that the changes so far have put under this id, if they have. */
  laid(id: string): SiteObject | undefined {
    return this.#laid.get(id) ?? undefined;
  }

  /** The fields that the last change to this object will read back. */
  expectedOf(id: string): readonly string[] {
    return this.#expected.get(id) ?? [];
  }

  /** The ids of those of these new objects that an earlier change deletes under the same id. */
  erasedAmong(objects: readonly SiteObject[]): string[] {
    return this.#laid.size === 0 ? [] : objects.flatMap(({ id }) => (this.#laid.get(id) === null ? id : []));
  }

  #indexed<C extends Category>(category: C): Promise<ObjectList<SiteObjects[C]>> {
    return cached(this.#lists, category, async () => {
      const list = await this.port.list(category);
      const indexed = cached(indexedLists, list, () => new ObjectList<SiteObject>(list));
      let objects: Map<string, SiteObject> | undefined;
      for (const [id, object] of this.#laid) {
        if (object ? object.category !== category : !indexed.byId.has(id) && !objects) continue;
        objects ??= new Map(indexed.all.map((one) => [one.id, one]));
        if (object) objects.set(id, object);
        else objects.delete(id);
      }
      return objects ? new ObjectList([...objects.values()]) : indexed;
    }) as Promise<ObjectList<SiteObjects[C]>>;
  }

  async byId<C extends Category>(category: C): Promise<ReadonlyById<SiteObjects[C]>> {
    return (await this.#indexed(category)).byId;
  }

  async list<C extends Category>(category: C): Promise<readonly SiteObjects[C][]> {
    return (await this.#indexed(category)).all;
  }

  /** Those that have this among their keys. */
  async under<C extends Category>(
    category: C,
    key: string,
    keysOf: KeysOf<SiteObjects[C]>,
  ): Promise<readonly SiteObjects[C][]> {
    return (await this.#indexed(category)).under(key, keysOf);
  }

  /** The profiles, or the groups of sample lines, of an alignment. */
  along<C extends "profile" | "sample_line_group">(
    category: C,
    { id }: Pick<Alignment, "id">,
  ): Promise<readonly SiteObjects[C][]> {
    return this.under(category, id, alignmentIds);
  }

  async designsAlong(alignment: Alignment): Promise<Profile[]> {
    return (await this.along("profile", alignment)).filter(({ type }) => type === "design");
  }

  /** By id or name, among those that pass the test. */
  async find<C extends Category>(
    category: C,
    reference: string,
    test: (object: SiteObjects[C]) => boolean = () => true,
  ): Promise<SiteObjects[C]> {
    const alignments =
      category === "profile" || category === "sample_line_group" ? await this.byId("alignment") : undefined;
    const named = (await this.under(category, spelling(reference), spellings)).filter(test);
    return choose(reference, {
      what: categoryInWords(category),
      among: named.length > 0 ? named : (await this.list(category)).filter(test),
      namesOf: ({ name, id }) => [name, id],
      show: (object) => {
        const alignment = "alignment" in object ? alignments?.get(object.alignment)?.name : undefined;
        return { id: object.id, name: object.name, alignment };
      },
    });
  }

  async nameOf(category: Category, id: string | undefined): Promise<string | null> {
    return (await this.byId(category)).get(id ?? "")?.name ?? null;
  }

  /** Refuses a name that another of these objects has. */
  async claim<C extends Category>(
    category: C,
    name: string,
    test: (object: SiteObjects[C]) => boolean = () => true,
  ): Promise<void> {
    const alike = await this.under(category, spelling(name), spellings);
    const holder = alike.find((object) => fold(object.name) === fold(name) && test(object));
    if (holder)
      throw new Refusal("already_exists", `A ${categoryInWords(category)} is already called "${holder.name}".`);
  }

  /** Of a surface that may be empty. */
  async tinOf(surface: Surface): Promise<Tin> {
    if (surface.between)
      throw new Refusal(
        "invalid_input",
        `"${surface.name}" is a volume surface. Name one of the two that it compares.`,
      );
    if (surface.opaque)
      throw new Refusal("unsupported", `"${surface.name}" cannot be computed with. ${surface.problem}.`);
    return surface.tin ?? ((await this.port.tin?.(surface.id)) as Tin);
  }

  /** A surface that has triangles. */
  async terrain(reference: string): Promise<Surface & { tin: Tin }> {
    const surface = await this.find("surface", reference);
    const tin = await this.tinOf(surface);
    if (tin.size > 0) return { ...surface, tin };
    throw new Refusal(
      "invalid_input",
      `The surface "${surface.name}" has no triangles. ${surface.problem ?? "surface.add_data gives it some."}`,
    );
  }

  /** An alignment whose stations can be trusted. */
  async alignment(reference: string): Promise<Alignment> {
    const alignment = await this.find("alignment", reference);
    const reason = alignment.unusable ?? (alignment.segments.length === 0 ? "It has no geometry." : undefined);
    if (reason) throw new Refusal("unsupported", `"${alignment.name}" cannot be stationed. ${reason}`);
    return alignment;
  }

  /** An argument in drawing units, or with a unit of its own. */
  length<T extends number | string | undefined>(input: T, what: string): T extends undefined ? undefined : number {
    return (input === undefined ? undefined : requireFigure(input, this.unit, what)) as never;
  }

  positive(input: number | string, what: string): number {
    const length = this.length(input, what);
    if (length > 0) return length;
    throw new Refusal("invalid_input", `${what} must be more than zero.`);
  }
}

/** Of each state of a document, as it is. Its indexes serve every read of that state. */
const sites = new WeakMap<CivilPort, PlannedSite>();

/** The site as a read sees it, or as a step sees it after the steps before. */
export function siteOf(port: CivilPort, soFar?: PlannedModel): PlannedSite {
  if (!soFar) return cached(sites, port, () => new PlannedSite(port));
  const { view, unseen } = soFar.view(PlannedSite, () => new PlannedSite(port));
  return view.after(unseen);
}
