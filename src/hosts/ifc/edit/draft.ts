import { append, cached, unique } from "../../../core/collections.ts";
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
  /** By attribute position. A gap is a value that is as the file has it or, in a new record, unset. */
  readonly #values = new Map<number, (Held | undefined)[]>();
  readonly #removed = new Set<number>();
  /** For each record, those that were made to refer to it here. They may have stopped since. */
  readonly #mentions = new Map<number, number[]>();
  readonly #addedOfClass = new Map<IfcClass, number[]>();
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
    const added = [...this.#addedOfClass].flatMap(([{ lineage }, ids]) => (lineage.has(className) ? ids : []));
    return [...this.base.all(className), ...added.sort((a, b) => a - b)].filter((id) => !this.#removed.has(id));
  }

  /** A twin in the file may have been edited here. */
  override twinOf(id: number): number {
    return id;
  }

  #held(id: Maybe, attribute: string): Held | undefined {
    if (this.#removed.has(id as number)) return null;
    const held = this.#values.get(id as number)?.[this.classOf(id)?.attributes.get(attribute)?.position ?? -1];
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
    const made = (this.#mentions.get(id as number) ?? []).filter(
      (source) => this.is(source, className) && this.#held(source, attribute) !== undefined,
    );
    return unique([...this.base.inverse(id, className, attribute), ...made]).filter((source) => {
      const held = this.#held(source, attribute);
      return (
        held === undefined || (held instanceof Set ? held.has(id as number) : referencesIn(held).includes(id as number))
      );
    });
  }

  /** The records that refer to any of these, and perhaps a few that did. One pass over the file. */
  override referrers(targets: ReadonlySet<number>): number[] {
    const made = [...targets].flatMap((id) => this.#mentions.get(id) ?? []);
    const stored = this.base.referrers(new Set([...targets].filter((id) => !this.#added.has(id))));
    return unique([...stored, ...made]).filter((id) => this.classOf(id));
  }

  /** A new record. Attributes left undefined may be ones that this schema lacks. */
  add(className: string, attributes: Attributes): number {
    const ifcClass = this.schema.find(className) ?? this.classes.find(({ name }) => name === className);
    if (!ifcClass) throw new Error(`${this.schema.name} has no ${className}.`);
    const id = this.#nextId++;
    this.#added.set(id, ifcClass);
    append(this.#addedOfClass, ifcClass, id);
    this.#values.set(id, new Array(ifcClass.attributes.size));
    this.#write(id, attributes);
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
    const before = Object.keys(attributes).map((name) => [name, this.mentioned(id, name)] as const);
    this.#write(id, attributes);
    for (const [name, olds] of before) {
      const kept = new Set(olds.length > 0 ? this.mentioned(id, name) : []);
      for (const old of olds) if (!kept.has(old)) this.#unswept.loosened.add(old);
    }
  }

  #write(id: number, attributes: Attributes): void {
    for (const name in attributes) {
      const input = attributes[name];
      if (input === undefined) continue;
      const { type, position } = this.#attribute(id, name);
      const value = toStep(input, type, this.schema);
      cached(this.#values, id, () => [])[position] = value;
      if (type.base === "ENTITY" || type.base === "SELECT")
        for (const target of referencesIn(value)) append(this.#mentions, target, id);
    }
  }

  link(id: number, attribute: string, target: number): void {
    this.#list(id, attribute, true).add(target);
    append(this.#mentions, target, id);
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
    if (toEdit) cached(this.#values, id, () => [])[this.#attribute(id, attribute).position] = list;
    return list;
  }

  #attribute(id: number, name: string): IfcAttribute {
    const attribute = this.classOf(id)?.attributes.get(name);
    if (!attribute) throw new Error(`${this.classOf(id)?.name ?? `#${id}`} has no ${name} in ${this.schema.name}.`);
    return attribute;
  }

  toPatch(): StepPatch {
    const text = ({ type, derived }: IfcAttribute, held: Held | undefined): string =>
      derived ? "*" : encode(asValue(held ?? null), type, this.schema);
    const edited = new Map<number, Map<number, string>>();
    const added = new Map<number, string>();
    for (const [id, values] of this.#values) {
      const ifcClass = this.classOf(id);
      if (!ifcClass) continue;
      const attributes = [...ifcClass.attributes.values()];
      if (this.#added.has(id)) {
        added.set(
          id,
          `${ifcClass.name.toUpperCase()}(${attributes.map((one) => text(one, values[one.position])).join(",")})`,
        );
        continue;
      }
      const changed = attributes.filter(({ position }) => values[position] !== undefined);
      edited.set(id, new Map(changed.map((one) => [one.position, text(one, values[one.position])])));
    }
    return { edited, added, removed: new Set([...this.#removed].filter((id) => !this.#added.has(id))) };
  }
}
