import {
  type Coded,
  type IfcView,
  type Named,
  type NamedSet,
  type NameTest,
  OPAQUE,
  type Stated,
} from "../../building/checks/ids/view.ts";
import { cached, groupBy } from "../../core/collections.ts";
import type { PartOfRelation } from "../../formats/ids/ids.ts";
import type { StepValue } from "../../formats/step/values.ts";
import { codeAttribute, MATERIAL_MEMBERS, systemOf } from "./associations.ts";
import { storedAs } from "./attributes.ts";
import { occurrenceClass } from "./categories.ts";
import type { Entities, Maybe } from "./entities.ts";
import type { IfcFile } from "./ifc-file.ts";
import * as links from "./links.ts";
import { follow, type Link } from "./links.ts";
import { membersAttribute, ownSets, ownUnit, VALUE_ATTRIBUTES } from "./property-sets.ts";
import { typeOf } from "./relations.ts";
import type { IfcAttribute, IfcClass } from "./schema/schema.ts";

const PART_OF: Record<PartOfRelation, readonly Link[]> = {
  IFCRELAGGREGATES: [links.WHOLE],
  IFCRELASSIGNSTOGROUP: [links.GROUP],
  IFCRELCONTAINEDINSPATIALSTRUCTURE: [links.CONTAINER],
  IFCRELNESTS: [links.NEST],
  "IFCRELVOIDSELEMENT IFCRELFILLSELEMENT": [links.VOIDED, links.FILLED],
};
const RESOURCE_CODES: readonly Link[] = [
  ["IfcExternalReferenceRelationship", "RelatedResourceObjects", "RelatingReference"],
  ["IfcMaterialClassificationRelationship", "ClassifiedMaterial", "MaterialClassifications"],
];
/** Complex and reference properties have no entry: IDS does not support them. */
const HOLDERS: Readonly<Record<string, readonly string[]>> = {
  ...Object.fromEntries(Object.entries(VALUE_ATTRIBUTES).map(([name, attribute]) => [name, [attribute]])),
  IfcPropertyBoundedValue: ["LowerBoundValue", "UpperBoundValue", "SetPointValue"],
  IfcPropertyTableValue: ["DefiningValues", "DefinedValues"],
};
/** The IFC2X3 classes whose type says what IFC4 would call them. */
const GENERAL = /^Ifc(FurnishingElement|DistributionControlElement|EnergyConversionDevice|Flow\w+|ElementComponent)$/;
const MAX_DEPTH = 16;

/** An IFC file as IDS sees it. Only the sets and properties that are asked for are parsed. */
export class IdsView implements IfcView {
  readonly schema: string;
  readonly #entities: Entities;
  readonly #upper = new Map<string, readonly string[]>();
  readonly #wantedAttributes = new WeakMap<NameTest, Map<IfcClass, IfcAttribute[]>>();
  readonly #wantedSets = new WeakMap<NameTest, Map<number, NamedSet>>();
  readonly #setsOf = new Map<number, readonly (readonly [record: number, name: string])[]>();
  readonly #materials = new Map<number, string[]>();
  readonly #codes = new Map<number, Coded>();

  constructor(private readonly file: IfcFile) {
    this.#entities = file.entities;
    this.schema = file.entities.schema.name;
  }

  notes(): string[] {
    return [];
  }

  ofClass(wanted: NameTest): number[] {
    const { file, classes } = this.#entities;
    const names = classes.map(({ name }) => name.toUpperCase());
    const implied = this.schema === "IFC2X3" && names.some((name) => /TYPE$/.test(name) && wanted(name.slice(0, -4)));
    const found = file.idsOfTypes(
      (code) => wanted(names[code] as string) || (implied && GENERAL.test(classes[code]?.name ?? "")),
    );
    return implied ? found.filter((thing) => this.classesOf(thing).some(wanted)) : found;
  }

  objects(): readonly number[] {
    return this.#entities.all("IfcObjectDefinition");
  }

  idOf(thing: number): string {
    return this.file.identities.idOf(thing);
  }

  classesOf(thing: number): readonly string[] {
    const entities = this.#entities;
    const name = entities.classOf(thing)?.name ?? "";
    const own = cached(this.#upper, name, () => [name.toUpperCase()]);
    const type = this.schema === "IFC2X3" && GENERAL.test(name) && entities.classOf(typeOf(entities, thing));
    return type ? [...own, occurrenceClass(type.name).toUpperCase()] : own;
  }

  predefinedTypes(thing: number): string[] {
    const entities = this.#entities;
    const statedOn = (holder: Maybe, ...custom: string[]): string[] => {
      const word = entities.enumeration(holder, "PredefinedType");
      if (word && word !== "USERDEFINED") return [word];
      const text = custom.map((attribute) => entities.text(holder, attribute)).find(Boolean);
      return [text, word].filter((one) => one !== undefined);
    };
    const ofTypes = ["ElementType", "ProcessType", "ResourceType"];
    const inherited = statedOn(typeOf(entities, thing), ...ofTypes);
    if (inherited.length > 0 && inherited[0] !== "NOTDEFINED") return inherited;
    const own = statedOn(thing, "ObjectType", ...ofTypes);
    return own.length > 0 ? own : inherited;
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

  propertySets(thing: number, wantedSet: NameTest, wanted: NameTest): NamedSet[] {
    const known = cacheFor(this.#wantedSets, wanted);
    const sets: NamedSet[] = [];
    for (const holder of [thing, typeOf(this.#entities, thing)]) {
      for (const [set, name] of holder === undefined ? [] : this.#ownSets(holder)) {
        if (wantedSet(name)) sets.push(cached(known, set, () => ({ name, properties: this.#properties(set, wanted) })));
      }
    }
    if (sets.length < 2) return sets;
    // The object's own come first, and so override its type's.
    return [...groupBy(sets, ({ name }) => name)].map(([name, same]) => {
      const all = same.flatMap(({ properties }) => properties);
      return { name, properties: [...groupBy(all, (one) => one.name).values()].map(([first]) => first as Named) };
    });
  }

  #ownSets(holder: number): readonly (readonly [record: number, name: string])[] {
    const entities = this.#entities;
    return cached(this.#setsOf, holder, () => {
      const sets = entities.is(holder, "IfcObjectDefinition")
        ? ownSets(entities, holder)
        : [
            ...entities.inverse(holder, "IfcMaterialProperties", "Material"),
            ...entities.inverse(holder, "IfcProfileProperties", "ProfileDefinition"),
          ];
      return sets.map((set) => [set, entities.text(set, "Name") ?? ""]);
    });
  }

  #properties(set: number, wanted: NameTest): Named[] {
    const entities = this.#entities;
    const { attributes } = entities.classOf(set) as IfcClass;
    const list = [membersAttribute(entities, set), "Properties", "ExtendedProperties"].find((one) =>
      attributes.has(one),
    );
    if (!list) {
      const own = this.attributes(set, wanted).filter(({ name }) => (attributes.get(name)?.position ?? 0) > 3);
      return own.map(({ name, values }) => ({ name, values }));
    }
    const properties: Named[] = [];
    for (const member of entities.mentioned(set, list)) {
      const name = entities.text(member, "Name");
      if (name === undefined || !wanted(name)) continue;
      const of = entities.classOf(member) as IfcClass;
      const values = (HOLDERS[of.name] ?? []).flatMap((holder) => {
        const unit =
          entities.ref(member, holder.replace(/^(Defin\w+)Values$|.*/, "$1Unit")) ?? ownUnit(entities, member);
        return this.#stated(entities.value(member, holder), of.attributes.get(holder)?.type.name ?? "", unit);
      });
      properties.push({ name, values });
    }
    return properties;
  }

  classifications(thing: number): Coded[] {
    const entities = this.#entities;
    const ways = entities.is(thing, "IfcRoot") ? [links.CLASSIFICATION] : RESOURCE_CODES;
    const codesOn = (holder: Maybe): Coded[] =>
      ways
        .flatMap((link) => follow(entities, holder, link))
        .filter((one) => entities.is(one, "IfcClassification") || entities.is(one, "IfcClassificationReference"))
        .map((one) => cached(this.#codes, one, () => this.#coded(one)));
    const own = codesOn(thing);
    return [
      ...own,
      ...codesOn(typeOf(entities, thing)).filter(({ system }) => !own.some((one) => one.system === system)),
    ];
  }

  #coded(reference: number): Coded {
    const entities = this.#entities;
    if (entities.is(reference, "IfcClassification"))
      return { system: entities.text(reference, "Name") ?? "", codes: [] };
    const codes: string[] = [];
    let at: Maybe = reference;
    for (
      ;
      entities.is(at, "IfcClassificationReference") && codes.length < MAX_DEPTH;
      at = entities.ref(at, "ReferencedSource")
    )
      codes.push(entities.text(at, codeAttribute(entities)) ?? "");
    return { system: systemOf(entities, reference), codes: codes.filter(Boolean) };
  }

  materials(thing: number): string[] | undefined {
    const entities = this.#entities;
    const namesOf = (definition: number, depth: number): string[] => [
      ...["Name", "LayerSetName", "Category"].flatMap((attribute) => entities.text(definition, attribute) || []),
      ...(depth < MAX_DEPTH ? [...MATERIAL_MEMBERS, "Material"] : [])
        .flatMap((attribute) => entities.refs(definition, attribute))
        .flatMap((member) => namesOf(member, depth + 1)),
    ];
    const definition =
      follow(entities, thing, links.MATERIAL)[0] ?? follow(entities, typeOf(entities, thing), links.MATERIAL)[0];
    return definition === undefined ? undefined : cached(this.#materials, definition, () => namesOf(definition, 0));
  }

  wholes(thing: number, relation: PartOfRelation): number[] {
    return PART_OF[relation].flatMap((link) => follow(this.#entities, thing, link));
  }
}

function cacheFor<K, V>(caches: WeakMap<NameTest, Map<K, V>>, test: NameTest): Map<K, V> {
  return caches.get(test) ?? (caches.set(test, new Map()).get(test) as Map<K, V>);
}
