import { cached, unique } from "../../../core/collections.ts";
import type { StepPatch } from "../../../formats/step/patch.ts";
import type { StepValue } from "../../../formats/step/values.ts";
import { Entities, type Maybe } from "../entities.ts";
import type { IfcAttribute, IfcClass } from "../schema/schema.ts";
import { encode, type Input, referencesIn, toStep } from "./encoding.ts";

export type Attributes = Readonly<Record<string, Input>>;

/** A Set is a list of references that is being linked and unlinked, each in constant time. */
type Held = StepValue | Set<number>;

const asValue = (held: Held): StepValue => (held instanceof Set ? [...held].map((ref) => ({ ref })) : held);

/** Edits on top of a file, which stays as it is. It reads like the file would with the edits made. */
export class Draft extends Entities {
  readonly #added = new Map<number, IfcClass>();
  readonly #values = new Map<number, Map<string, Held>>();
  readonly #removed = new Set<number>();
  /** For each record, those that were made to refer to it here, by attribute. They may have stopped since. */
  readonly #mentions = new Map<number, Map<string, Set<number>>>();
  readonly #addedOfClass = new Map<string, number[]>();
  readonly #storedLists = new Map<string, Set<number>>();
  /** Since the last sweep: records removed, and records that lost a referrer. */
  #unswept = { removed: new Set<number>(), loosened: new Set<number>() };
  #nextId: number;

  constructor(readonly base: Entities) {
    super(base.file, base.schema, base.classes);
    this.#nextId = base.file.index.maxId + 1;
  }

  override classOf(id: Maybe): IfcClass | undefined {
    return this.#removed.has(id as number) ? undefined : (this.#added.get(id as number) ?? this.base.classOf(id));
  }

  override all(className: string): readonly number[] {
    return [...this.base.all(className), ...(this.#addedOfClass.get(className) ?? [])].filter(
      (id) => !this.#removed.has(id),
    );
  }

  #held(id: Maybe, attribute: string): Held | undefined {
    if (this.#removed.has(id as number)) return null;
    const held = this.#values.get(id as number)?.get(attribute);
    return held === undefined && this.#added.has(id as number) ? null : held;
  }

  override value(id: Maybe, attribute: string): StepValue {
    const held = this.#held(id, attribute);
    return held === undefined ? this.base.value(id, attribute) : asValue(held);
  }

  override mentioned(id: Maybe, attribute: string): readonly number[] {
    const held = this.#held(id, attribute);
    return held === undefined
      ? this.base.mentioned(id, attribute)
      : held instanceof Set
        ? [...held]
        : referencesIn(held);
  }

  /** How many records a list names, without reading them out. */
  size(id: number, attribute: string): number {
    return this.#list(id, attribute, false).size;
  }

  override inverse(id: Maybe, className: string, attribute: string): readonly number[] {
    const made = [...(this.#mentions.get(id as number)?.get(attribute) ?? [])].filter((source) =>
      this.is(source, className),
    );
    return unique([...this.base.inverse(id, className, attribute), ...made]).filter((source) => {
      const held = this.#held(source, attribute);
      return (
        held === undefined || (held instanceof Set ? held.has(id as number) : referencesIn(held).includes(id as number))
      );
    });
  }

  /** The records that refer to any of these, and perhaps a few that did. One pass over the file. */
  referrers(targets: ReadonlySet<number>): number[] {
    const made = [...targets].flatMap((id) =>
      [...(this.#mentions.get(id)?.values() ?? [])].flatMap((sources) => [...sources]),
    );
    const stored = this.file.referrers(new Set([...targets].filter((id) => !this.#added.has(id))));
    return unique([...stored, ...made]).filter((id) => this.classOf(id));
  }

  /** A new record. Attributes left undefined may be ones that this schema lacks. */
  add(className: string, attributes: Attributes): number {
    const ifcClass = this.schema.find(className) ?? this.classes.find(({ name }) => name === className);
    if (!ifcClass) throw new Error(`${this.schema.name} has no ${className}.`);
    const id = this.#nextId++;
    this.#added.set(id, ifcClass);
    for (const name of ifcClass.lineage) cached(this.#addedOfClass, name, (): number[] => []).push(id);
    this.set(id, attributes);
    return id;
  }

  /** A new record like this one, but for the overrides. It shares what the original refers to. */
  copy(id: number, overrides: Attributes = {}): number {
    const { name, attributes } = this.classOf(id) as IfcClass;
    const kept = [...attributes.keys()].filter((key) => !(key in overrides)).map((key) => [key, this.value(id, key)]);
    return this.add(name, { ...Object.fromEntries(kept), ...overrides });
  }

  /** Changes a record in place, and so for everything that refers to it. */
  set(id: number, attributes: Attributes): void {
    for (const [name, input] of Object.entries(attributes)) {
      if (input === undefined) continue;
      const value = toStep(input, this.#attribute(id, name).type, this.schema);
      for (const old of this.mentioned(id, name)) this.#unswept.loosened.add(old);
      cached(this.#values, id, () => new Map<string, Held>()).set(name, value);
      for (const target of referencesIn(value)) this.#mention(target, name, id);
    }
  }

  link(id: number, attribute: string, target: number): void {
    this.#list(id, attribute, true).add(target);
    this.#mention(target, attribute, id);
  }

  /** IFC has no empty lists, so the last one out unsets an optional list and removes the record of a required one. */
  unlink(id: number, attribute: string, target: number): void {
    const list = this.#list(id, attribute, true);
    list.delete(target);
    this.#unswept.loosened.add(target);
    if (list.size > 0) return;
    if (this.#attribute(id, attribute).optional) this.set(id, { [attribute]: null });
    else this.remove(id);
  }

  /** What refers to it, and what only it refers to, is dealt with by the sweep. */
  remove(id: number): void {
    for (const attribute of this.classOf(id)?.attributes.keys() ?? []) {
      for (const target of this.mentioned(id, attribute)) this.#unswept.loosened.add(target);
    }
    this.#removed.add(id);
    this.#unswept.removed.add(id);
  }

  takeUnswept(): { removed: Set<number>; loosened: Set<number> } {
    const taken = this.#unswept;
    this.#unswept = { removed: new Set(), loosened: new Set() };
    return taken;
  }

  #list(id: number, attribute: string, toEdit: boolean): Set<number> {
    const held = this.#held(id, attribute);
    if (held instanceof Set) return held;
    const read = (): Set<number> => new Set(this.mentioned(id, attribute));
    const list = held === undefined ? cached(this.#storedLists, `${id} ${attribute}`, read) : read();
    if (toEdit) cached(this.#values, id, () => new Map<string, Held>()).set(attribute, list);
    return list;
  }

  #mention(target: number, attribute: string, source: number): void {
    const byAttribute = cached(this.#mentions, target, () => new Map<string, Set<number>>());
    cached(byAttribute, attribute, () => new Set<number>()).add(source);
  }

  #attribute(id: number, name: string): IfcAttribute {
    const attribute = this.classOf(id)?.attributes.get(name);
    if (!attribute) throw new Error(`${this.classOf(id)?.name ?? `#${id}`} has no ${name} in ${this.schema.name}.`);
    return attribute;
  }

  toPatch(): StepPatch {
    const text = (id: number, { name, type, derived }: IfcAttribute): string =>
      derived ? "*" : encode(this.value(id, name), type, this.schema);
    const edited = new Map<number, Map<number, string>>();
    for (const [id, values] of this.#values) {
      if (this.#added.has(id) || this.#removed.has(id)) continue;
      const attributes = [...values.keys()].map((name) => this.#attribute(id, name));
      edited.set(id, new Map(attributes.map((attribute) => [attribute.position, text(id, attribute)])));
    }
    const added = new Map<number, string>();
    for (const [id, { name, attributes }] of this.#added) {
      if (!this.#removed.has(id))
        added.set(id, `${name.toUpperCase()}(${[...attributes.values()].map((one) => text(id, one))})`);
    }
    return { edited, added, removed: new Set([...this.#removed].filter((id) => !this.#added.has(id))) };
  }
}
