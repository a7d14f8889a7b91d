import { type Intents, resultOf } from "../../civil/changes.ts";
import { append } from "../../core/collections.ts";
import type { Change } from "../../core/write/change.ts";
import { isNewId } from "../../core/write/change.ts";
import type { Contents } from "../../formats/landxml/contents.ts";
import { naturalId, type Properties, setOwn } from "../../formats/landxml/own.ts";
import { Patch } from "../../formats/landxml/patch.ts";
import type { Node } from "../../formats/landxml/tree.ts";
import { block, lines } from "../../formats/landxml/write.ts";
import type { Markup } from "../../formats/xml/write.ts";
import { ById } from "../../land/by-id.ts";
import type { Category, SiteObject, SiteObjects } from "../../land/objects.ts";
import { inputsOf } from "../../land/road-design.ts";

/** An object of the file that a plan touches: as the file has it, and as the plan leaves it. */
export interface Touched<C extends Category = Category> {
  readonly before: SiteObjects[C];
  readonly after: SiteObjects[C] | undefined;
  readonly node: Node;
}

export interface Edited<C extends Category = Category> extends Touched<C> {
  readonly after: SiteObjects[C];
}

const SHAPING: readonly string[] = [
  "create_surface",
  "create_profile",
  "create_alignment",
  "create_feature_line",
  "add_surface_data",
  "paste_surfaces",
  "set_feature_line",
  "follow_points",
  "reshape",
  "define",
] satisfies (keyof Intents)[];

const parentOf = (object: SiteObject): string | undefined =>
  "alignment" in object ? object.alignment : "network" in object ? object.network : undefined;

/** A file and all that a plan leaves different in it. Only the last state of each object is written. */
export class Draft {
  readonly patch: Patch;
  /** The id in the file of each new object, by the name that the plan gave it. */
  readonly created: Record<string, string> = {};
  readonly #after = new ById<SiteObject | undefined>();
  readonly #own = new Map<Node, Properties>();
  /** The last change that gives each object its shape. */
  readonly #shapedAt = new Map<string, number>();
  readonly #forProject: Markup[] = [];
  readonly #dropped = new Set<string>();
  readonly #touched = new Map<Category, Touched[]>();
  readonly #fresh = new Map<Category, SiteObject[]>();

  constructor(
    readonly file: Contents,
    changes: readonly Change[],
  ) {
    this.patch = new Patch(file.root);
    for (const [step, change] of changes.entries()) {
      const { put = [], drop = [] } = resultOf(change) ?? {};
      if (SHAPING.includes(change.kind)) for (const { id } of put) this.#shapedAt.set(id, step);
      for (const object of put) this.#after.set(object.id, object);
      for (const id of drop) {
        this.#after.set(id, undefined);
        this.#dropped.add(id);
      }
    }
    const { ids, values } = this.#after;
    ids.forEach((id, at) => {
      const before = file.object(id);
      const after = values[at];
      if (before) append(this.#touched, before.category, { before, after, node: file.nodeOf(id) as Node });
      else if (after) append(this.#fresh, after.category, after);
    });
    const taken = new Set<string>();
    for (const id of ids.filter(isNewId)) {
      const object = this.#after.get(id);
      if (!object) continue;
      // An object that was renamed may still have the id that this name gives.
      let real = this.#natural(object);
      while (this.object(real) || taken.has(real)) real += "x";
      taken.add(real);
      this.created[id] = real;
    }
  }

  #natural(object: SiteObject): string {
    const parent = parentOf(object);
    return naturalId(object.category, object.name, parent && this.real(parent));
  }

  readonly real = (id: string): string => this.created[id] ?? id;

  /** As the plan leaves it. */
  object<C extends Category>(id: string | undefined = ""): SiteObjects[C] | undefined {
    return (this.#after.has(id) ? this.#after.get(id) : this.file.object(id)) as SiteObjects[C] | undefined;
  }

  /** Whether the plan deletes it, even if it then makes another with its id. */
  drops(id: string): boolean {
    return this.#dropped.has(id);
  }

  /** Whether the plan leaves it new or different. */
  puts(id: string): boolean {
    return this.#after.get(id) !== undefined;
  }

  /** The feature lines that are given points of their own, in place of what their elements hold. */
  redrawnLines(): Edited<"feature_line">[] {
    return this.edited("feature_line").filter(
      ({ before, after }) => after.paths !== before.paths && !after.followsPoints,
    );
  }

  nodeOf(id: string): Node | undefined {
    return this.file.nodeOf(id);
  }

  touched<C extends Category>(category: C): Touched<C>[] {
    return (this.#touched.get(category) ?? []) as Touched<C>[];
  }

  /** Those that the file has, and keeps in another state. */
  edited<C extends Category>(category: C): Edited<C>[] {
    return this.touched(category).filter((one): one is Edited<C> => !!one.after);
  }

  /** Those that the file does not have yet. */
  fresh<C extends Category>(category: C): SiteObjects[C][] {
    return (this.#fresh.get(category) ?? []) as SiteObjects[C][];
  }

  /** The elements of those that the plan deletes. */
  deleted(category: Category): Node[] {
    return this.touched(category).flatMap(({ after, node }) => (after ? [] : node));
  }

  /** All of a category, as the plan leaves them. */
  list<C extends Category>(category: C): SiteObjects[C][] {
    return [...this.file.list(category).flatMap(({ id }) => this.object<C>(id) ?? []), ...this.fresh(category)];
  }

  /** Whether something that it was made from, however indirectly, is given a new shape after it. */
  outdates({ id, madeFrom = [] }: SiteObject): boolean {
    const madeAt = this.#shapedAt.get(id) ?? -1;
    const sources = new Set(madeFrom);
    for (const source of sources) {
      if ((this.#shapedAt.get(source) ?? -1) > madeAt) return true;
      const object = this.object(source);
      const design = object?.category === "corridor" ? object.design : undefined;
      for (const next of design ? inputsOf(design) : (object?.madeFrom ?? [])) if (next !== id) sources.add(next);
    }
    return false;
  }

  /** What an object must carry for its id, and what it was made from, to be read back. */
  identity(object: SiteObject): Properties {
    const id = this.real(object.id);
    return {
      id: id === this.#natural(object) ? undefined : id,
      made_from: object.madeFrom?.map(this.real).join(" ") || undefined,
      link: object.category === "surface" ? object.link : undefined,
      stale: object.isStale || this.outdates(object) ? "true" : undefined,
    };
  }

  setOwn(node: Node, properties: Properties): void {
    this.#own.set(node, { ...this.#own.get(node), ...properties });
  }

  encode(): Buffer {
    for (const [node, properties] of this.#own) setOwn(this.patch, node, properties);
    this.#own.clear();
    const project = this.file.root.child("Project");
    const features = this.#forProject.splice(0);
    if (project && features.length > 0) this.patch.add(project, lines(features));
    else this.collect("Project", features);
    return this.patch.encode();
  }

  /** Features for the file's `Project`, which is made if there is none. */
  keepInProject(features: readonly Markup[]): void {
    this.#forProject.push(...features);
  }

  /** Into the last collection of this name, or a new one. */
  collect(collection: string, members: readonly Markup[], ...later: string[]): void {
    if (members.length === 0) return;
    const node = this.file.root.all(collection).findLast((one) => !this.patch.isRemoved(one));
    if (node) this.patch.add(node, lines(members), ...later, "Feature");
    else this.patch.add(this.file.root, block(collection, collection === "Project" ? { name: "" } : {}, members));
  }

  /** With the collections that are left with nothing, which the schema forbids. */
  remove(nodes: readonly Node[]): void {
    for (const node of nodes) this.patch.remove(node);
    for (let parents = [...nodes]; parents.length > 0; ) {
      parents = [...new Set(parents.map(({ parent }) => parent as Node))].filter(
        ({ name, children }) =>
          COLLECTIONS.includes(name) &&
          children.every((child) => child.name === "Feature" || this.patch.isRemoved(child)),
      );
      for (const parent of parents) this.patch.remove(parent);
    }
  }
}

const COLLECTIONS = [
  "Surfaces",
  "SurfVolumes",
  "Alignments",
  "Profile",
  "PlanFeatures",
  "Parcels",
  "PipeNetworks",
  "Roadways",
  "GradeModel",
];
