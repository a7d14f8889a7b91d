import type { Coded, IfcView, Named, NamedSet, NameTest } from "../../building/checks/ids/view.ts";
import { cached } from "../../core/collections.ts";
import type { PartOfRelation } from "../../formats/ids/ids.ts";
import { codeAttribute, MATERIAL_MEMBERS, systemOf } from "./associations.ts";
import { occurrenceClass } from "./categories.ts";
import type { Entities, Maybe } from "./entities.ts";
import { IdsProperties } from "./ids-properties.ts";
import type { IfcFile } from "./ifc-file.ts";
import * as links from "./links.ts";
import { follow, type Link } from "./links.ts";
import { typeOf } from "./relations.ts";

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
/** The IFC2X3 classes whose type says what IFC4 would call them. */
const GENERAL = /^Ifc(FurnishingElement|DistributionControlElement|EnergyConversionDevice|Flow\w+|ElementComponent)$/;
const MAX_DEPTH = 16;

/** An IFC file as IDS sees it. */
export class IdsView implements IfcView {
  readonly schema: string;
  readonly #entities: Entities;
  readonly #upper = new Map<string, readonly string[]>();
  readonly #properties: IdsProperties;
  readonly #materials = new Map<number, string[]>();
  readonly #codes = new Map<number, Coded>();

  constructor(private readonly file: IfcFile) {
    this.#entities = file.entities;
    this.#properties = new IdsProperties(file);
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
    return this.#properties.attributes(thing, wanted);
  }

  propertySets(thing: number, wantedSet: NameTest, wanted: NameTest): NamedSet[] {
    return this.#properties.sets(thing, wantedSet, wanted);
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
