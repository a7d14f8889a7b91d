import type { Property, PropertyName, PropertySet, ValueKind } from "../../building/port.ts";
import { clean } from "../../core/answers/units.ts";
import { cached } from "../../core/collections.ts";
import type { Value } from "../../core/documents/model.ts";
import type { Enumeration, StepValue, Typed } from "../../formats/step/values.ts";
import type { Entities, Maybe } from "./entities.ts";
import { follow, PROPERTY_SETS } from "./links.ts";
import { RecordTable } from "./record-table.ts";
import { typeOf } from "./relations.ts";
import type { ValueType } from "./schema/schema.ts";
import type { Units } from "./units.ts";

const KINDS: Partial<Record<ValueType["base"], ValueKind["kind"]>> = {
  REAL: "number",
  NUMBER: "number",
  INTEGER: "integer",
  BOOLEAN: "boolean",
  LOGICAL: "boolean",
};

export const kindOf = ({ base }: ValueType): ValueKind["kind"] => KINDS[base] ?? "text";

/** Where each class of property keeps its value. */
export const VALUE_ATTRIBUTES: Readonly<Record<string, string>> = {
  IfcPropertySingleValue: "NominalValue",
  IfcPropertyEnumeratedValue: "EnumerationValues",
  IfcPropertyListValue: "ListValues",
  IfcQuantityLength: "LengthValue",
  IfcQuantityArea: "AreaValue",
  IfcQuantityVolume: "VolumeValue",
  IfcQuantityWeight: "WeightValue",
  IfcQuantityCount: "CountValue",
  IfcQuantityTime: "TimeValue",
  IfcQuantityNumber: "NumberValue",
};

const LOGICALS: Readonly<Record<string, Value>> = { T: true, F: false, TRUE: true, FALSE: false, U: null };
const MAX_NESTING = 8;
/** GlobalId, OwnerHistory, Name and Description. */
const ROOT_ATTRIBUTES = 4;
const SHAPES = "it is a parameter of the element's shape";

/** The attribute that lists the members of a set, or of a complex property. */
export function membersAttribute(entities: Entities, set: Maybe): string {
  if (entities.is(set, "IfcElementQuantity")) return "Quantities";
  return entities.is(set, "IfcPhysicalComplexQuantity") ? "HasQuantities" : "HasProperties";
}

/** The sets that are attached to an object or a type itself. */
export function ownSets(entities: Entities, id: Maybe): number[] {
  const linked = follow(entities, id, PROPERTY_SETS);
  return entities.is(id, "IfcTypeObject") ? [...entities.refs(id, "HasPropertySets"), ...linked] : linked;
}

/** A property's own unit, which an enumerated one takes from its enumeration. */
export const ownUnit = (entities: Entities, property: Maybe): Maybe =>
  entities.ref(property, "Unit") ?? entities.ref(entities.ref(property, "EnumerationReference"), "Unit");

function plain(value: StepValue, factor: number): Value {
  if (typeof value === "number") return factor === 1 ? value : clean(value * factor);
  if (value === null || typeof value === "string") return value;
  if (Array.isArray(value)) return value.map((item) => plain(item, factor));
  if ("type" in value) return plain(value.value, factor);
  const word = (value as Enumeration).enum;
  return word === undefined ? null : word in LOGICALS ? (LOGICALS[word] as Value) : word;
}

/** An inherited set, less the values that an object's own sets override. */
function lessOverridden(inherited: PropertySet, own: readonly PropertySet[]): PropertySet {
  const namesakes = own.filter(({ name }) => name === inherited.name);
  if (namesakes.length === 0) return inherited;
  const isOverridden = ({ name }: Property): boolean =>
    namesakes.some(({ properties }) => properties.some((other) => other.name === name));
  return { ...inherited, properties: inherited.properties.filter((property) => !isOverridden(property)) };
}

/** Reads properties and quantities in the port's units. Each record is parsed once, however many elements share it. */
export class PropertySets {
  readonly #sets = new RecordTable<PropertySet>();
  readonly #properties = new RecordTable<Property | Property[]>();
  readonly #ofObject = new RecordTable<readonly PropertySet[]>();
  readonly #ofType = new RecordTable<readonly PropertySet[]>();
  #allNames: PropertyName[] | undefined;

  constructor(
    private readonly entities: Entities,
    private readonly units: Units,
  ) {}

  /** The object's own sets, then its type's, less the values that the object overrides. */
  of(id: number): readonly PropertySet[] {
    return cached(this.#ofObject, id, () => {
      const own = ownSets(this.entities, id).map((set) => this.#set(set));
      const type = typeOf(this.entities, id);
      return type === undefined ? own : own.concat(this.#handedDown(type).map((set) => lessOverridden(set, own)));
    });
  }

  #handedDown(type: number): readonly PropertySet[] {
    return cached(this.#ofType, type, () =>
      ownSets(this.entities, type).map((id) => {
        const { name, properties } = this.#set(id);
        return { name, inherited: true, properties };
      }),
    );
  }

  names(): readonly PropertyName[] {
    if (this.#allNames) return this.#allNames;
    const bySet = new Map<string, Set<string>>();
    for (const id of this.entities.all("IfcPropertySetDefinition")) {
      const { name, properties } = this.#set(id);
      const names = cached(bySet, name, () => new Set<string>());
      for (const property of properties) names.add(property.name);
    }
    this.#allNames = [...bySet].flatMap(([set, names]) => [...names].map((name) => ({ set, name })));
    return this.#allNames;
  }

  #name(id: number): string {
    return this.entities.text(id, "Name") ?? "";
  }

  #set(id: number): PropertySet {
    return cached(this.#sets, id, () => {
      const { entities } = this;
      const listed = entities.is(id, "IfcPropertySet") || entities.is(id, "IfcElementQuantity");
      // Some exporters write the same lining anew for each window, under another GlobalId.
      const known = listed ? undefined : this.#sets.get(entities.twinOf(id, 1));
      if (known) return known;
      const name = this.#name(id) || (entities.classOf(id)?.name ?? "");
      return { name, inherited: false, properties: listed ? this.#members(id, 0) : this.#predefined(id) };
    });
  }

  #members(id: number, depth: number): Property[] {
    const members = this.entities.mentioned(id, membersAttribute(this.entities, id)).map((member) => {
      const known = this.#properties.get(member) ?? this.#properties.get(this.entities.twinOf(member));
      if (known) return known;
      const read = this.#read(member, depth);
      return this.#properties.set(member, read.length === 1 ? (read[0] as Property) : read);
    });
    // Nearly every member is one property, and flattening would cost more than all the rest.
    return members.some(Array.isArray) ? members.flat() : (members as Property[]);
  }

  /** Door linings and the like hold their values as attributes. */
  #predefined(id: number): Property[] {
    const properties: Property[] = [];
    for (const { name, type, position } of this.entities.classOf(id)?.attributes.values() ?? []) {
      const stored = position < ROOT_ATTRIBUTES || type.base === "ENTITY" ? null : this.entities.value(id, name);
      const property = stored === null ? undefined : this.#property(name, stored, type.name, undefined, SHAPES);
      if (property && property.value !== null) properties.push(property);
    }
    return properties;
  }

  #read(id: number, depth: number): Property[] {
    const { entities } = this;
    const ifcClass = entities.classOf(id);
    if (!ifcClass) return [];
    const name = this.#name(id);
    const unit = ownUnit(entities, id);
    const attribute = ifcClass.attributes.get(VALUE_ATTRIBUTES[ifcClass.name] ?? "");
    if (attribute) {
      const stored = entities.value(id, attribute.name);
      const declared = attribute.type.base === "SELECT" ? undefined : attribute.type.name;
      if (!attribute.list) return [this.#property(name, stored, declared, unit)];
      if (attribute.name === "ListValues") return [{ ...this.#property(name, stored, declared, unit), list: true }];
      const allowed = this.#property(
        name,
        entities.value(entities.ref(id, "EnumerationReference"), "EnumerationValues"),
        declared,
        unit,
      );
      const chosen = Array.isArray(stored) && stored.length === 1 ? stored[0] : stored;
      return [
        {
          ...this.#property(name, chosen, allowed.dataType, unit),
          options: (allowed.value as Value[] | null) ?? undefined,
        },
      ];
    }
    const readOnly = `it is an ${ifcClass.name}`;
    if (ifcClass.attributes.has(membersAttribute(entities, id))) {
      const members = depth < MAX_NESTING ? this.#members(id, depth + 1) : [];
      return members.map((member) => ({
        ...member,
        name: `${name}.${member.name}`,
        readOnly: `it is part of an ${ifcClass.name}`,
      }));
    }
    if (ifcClass.name === "IfcPropertyBoundedValue") {
      const bounds = ["LowerBoundValue", "UpperBoundValue", "SetPointValue"].map((one) => entities.value(id, one));
      return [this.#property(name, bounds[2] ? bounds : bounds.slice(0, 2), undefined, unit, readOnly)];
    }
    if (ifcClass.name === "IfcPropertyTableValue") {
      const columns = [
        ["DefiningValues", "DefiningUnit"],
        ["DefinedValues", "DefinedUnit"],
      ] as const;
      return columns.map(([values, itsUnit]) =>
        this.#property(`${name}.${values}`, entities.value(id, values), undefined, entities.ref(id, itsUnit), readOnly),
      );
    }
    return [{ name, value: entities.text(entities.ref(id, "PropertyReference"), "Name") ?? null, readOnly }];
  }

  #property(name: string, stored: StepValue, declared: string | undefined, own: Maybe, readOnly?: string): Property {
    const typed = (Array.isArray(stored) ? stored.find(Boolean) : stored) as Typed | null | undefined;
    const typeName = typed?.type ?? declared;
    const type = typeName === undefined ? undefined : this.entities.schema.type(typeName);
    const kind = type && kindOf(type);
    const unit = type && (kind === "number" || kind === "integer") ? this.units.of(type.name, own) : undefined;
    return { name, value: plain(stored, unit?.factor ?? 1), unit: unit?.label, kind, dataType: type?.name, readOnly };
  }
}
