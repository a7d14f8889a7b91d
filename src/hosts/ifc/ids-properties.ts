import { type Named, type NamedSet, type NameTest, OPAQUE, type Stated } from "../../building/checks/ids/view.ts";
import { append, cached, groupBy } from "../../core/collections.ts";
import type { StepValue } from "../../formats/step/values.ts";
import { storedAs } from "./attributes.ts";
import type { Entities, Maybe } from "./entities.ts";
import type { IfcFile } from "./ifc-file.ts";
import { membersAttribute, ownUnit, VALUE_ATTRIBUTES } from "./property-sets.ts";
import { typeOf } from "./relations.ts";
import type { IfcAttribute, IfcClass } from "./schema/schema.ts";

/** Complex and reference properties have no entry: IDS does not support them. */
const HOLDERS: Readonly<Record<string, readonly string[]>> = {
  ...Object.fromEntries(Object.entries(VALUE_ATTRIBUTES).map(([name, attribute]) => [name, [attribute]])),
  IfcPropertyBoundedValue: ["LowerBoundValue", "UpperBoundValue", "SetPointValue"],
  IfcPropertyTableValue: ["DefiningValues", "DefinedValues"],
};
const TABLE_UNITS: Readonly<Record<string, string>> = { DefiningValues: "DefiningUnit", DefinedValues: "DefinedUnit" };

/** How sets are attached: the class of the record that does it, its attribute for the holders, and that for the sets. */
const ATTACHMENTS = [
  ["IfcRelDefinesByProperties", "RelatedObjects", "RelatingPropertyDefinition"],
  ["IfcTypeObject", undefined, "HasPropertySets"],
  ["IfcMaterialProperties", "Material", undefined],
  ["IfcProfileProperties", "ProfileDefinition", undefined],
] as const;

interface Attached {
  readonly set: number;
  readonly record: number;
  /** The attribute of the record that names the holders. Undefined when it is the holder itself. */
  readonly holders: string | undefined;
}

/** Attributes and properties as IDS sees them. Sets are found by name first, so that the others are never parsed. */
export class IdsProperties {
  readonly #entities: Entities;
  readonly #wantedAttributes = new WeakMap<NameTest, Map<IfcClass, IfcAttribute[]>>();
  readonly #wantedNames = new WeakMap<NameTest, string[]>();
  readonly #wantedMembers = new WeakMap<NameTest, Map<number, Named[]>>();
  readonly #holders = new Map<string, Map<Maybe, number[]>>();
  readonly #names = new Map<number, string>();
  #attached: Map<string, Attached[]> | undefined;

  constructor(private readonly file: IfcFile) {
    this.#entities = file.entities;
  }

  attributes(thing: number, wanted: NameTest): Named[] {
    const entities = this.#entities;
    const attributes = cached(cacheFor(this.#wantedAttributes, wanted), entities.classOf(thing) as IfcClass, (of) =>
      [...of.attributes.values()].filter(({ name, derived }) => !derived && wanted(name)),
    );
    const fields = entities.is(thing, "IfcObjectDefinition") ? (["name", "number", "description"] as const) : [];
    return attributes.map(({ name, type }) => {
      const stored = entities.value(thing, name);
      const values: Stated[] = Array.isArray(stored)
        ? stored.slice(0, 1).map(() => ({ value: OPAQUE }))
        : this.#stated(stored, type.name, undefined);
      return { name, values, field: fields.find((field) => storedAs(entities, thing, field) === name) };
    });
  }

  #stated(stored: StepValue, typeName: string, unit: Maybe): Stated[] {
    if (stored === null) return [];
    if (Array.isArray(stored)) return stored.flatMap((item) => this.#stated(item, typeName, unit));
    if (typeof stored === "object" && "type" in stored) return this.#stated(stored.value, stored.type, unit);
    const { base } = this.#entities.schema.type(typeName);
    const dataType = typeName.toUpperCase();
    if (typeof stored === "string") return [{ value: stored, dataType }];
    if (typeof stored === "number") {
      const isWhole = base === "INTEGER" && Number.isInteger(stored);
      return [{ value: isWhole ? BigInt(stored) : this.file.units.inSI(stored, typeName, unit), dataType }];
    }
    if (!("enum" in stored)) return [{ value: OPAQUE, dataType }];
    if (base !== "BOOLEAN" && base !== "LOGICAL") return [{ value: stored.enum, dataType }];
    return stored.enum[0] === "U" ? [] : [{ value: stored.enum[0] === "T", dataType }];
  }

  sets(thing: number, wantedSet: NameTest, wanted: NameTest): NamedSet[] {
    const names = this.#wantedNames.get(wantedSet) ?? [...this.#byName().keys()].filter(wantedSet);
    this.#wantedNames.set(wantedSet, names);
    const known = cacheFor(this.#wantedMembers, wanted);
    const type = typeOf(this.#entities, thing);
    const sets: NamedSet[] = [];
    for (const name of names) {
      const holders = cached(this.#holders, name, () => this.#holdersOf(name));
      const [own = [], inherited = []] = [holders.get(thing), holders.get(type)];
      const all = [...own, ...inherited].map((set) => cached(known, set, () => this.#members(set, wanted)));
      // The object's own come first, and so override its type's.
      const merged =
        all.length > 1 && [...groupBy(all.flat(), (one) => one.name).values()].map(([first]) => first as Named);
      if (all[0]) sets.push({ name, properties: merged || all[0] });
    }
    return sets;
  }

  #byName(): Map<string, Attached[]> {
    if (this.#attached) return this.#attached;
    const entities = this.#entities;
    const attached = new Map<string, Attached[]>();
    for (const [className, holders, sets] of ATTACHMENTS) {
      for (const record of entities.all(className)) {
        for (const set of sets ? entities.mentioned(record, sets) : [record]) {
          const name = entities.text(set, "Name");
          if (name !== undefined) append(attached, name, { set, record, holders });
        }
      }
    }
    this.#attached = attached;
    return attached;
  }

  #holdersOf(name: string): Map<Maybe, number[]> {
    const found = new Map<Maybe, number[]>();
    for (const { set, record, holders } of this.#byName().get(name) ?? []) {
      for (const holder of holders ? this.#entities.mentioned(record, holders) : [record]) append(found, holder, set);
    }
    return found;
  }

  #members(set: number, wanted: NameTest): Named[] {
    const entities = this.#entities;
    const { attributes } = entities.classOf(set) as IfcClass;
    const list = [membersAttribute(entities, set), "Properties", "ExtendedProperties"].find((one) =>
      attributes.has(one),
    );
    if (!list) {
      // A door's lining and the like hold their values as attributes, after the four that everything has.
      const own = this.attributes(set, wanted).filter(({ name }) => (attributes.get(name)?.position ?? 0) > 3);
      return own.map(({ name, values }) => ({ name, values }));
    }
    const properties: Named[] = [];
    for (const member of entities.mentioned(set, list)) {
      const name = cached(this.#names, member, () => entities.text(member, "Name") ?? "");
      const of = wanted(name) && entities.classOf(member);
      if (!of) continue;
      const values = (HOLDERS[of.name] ?? []).flatMap((holder) => {
        const unit = TABLE_UNITS[holder] ? entities.ref(member, TABLE_UNITS[holder]) : ownUnit(entities, member);
        return this.#stated(entities.value(member, holder), of.attributes.get(holder)?.type.name ?? "", unit);
      });
      properties.push({ name, values });
    }
    return properties;
  }
}

function cacheFor<K, V>(caches: WeakMap<NameTest, Map<K, V>>, test: NameTest): Map<K, V> {
  return caches.get(test) ?? (caches.set(test, new Map()).get(test) as Map<K, V>);
}
