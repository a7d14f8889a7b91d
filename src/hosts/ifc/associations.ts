import type { Classification, MaterialPart } from "../../building/port.ts";
import { clean } from "../../core/units.ts";
import type { Entities, Maybe } from "./entities.ts";
import { CLASSIFICATION, follow, MATERIAL } from "./links.ts";
import { typeOf } from "./relations.ts";

export const MATERIAL_MEMBERS = [
  "ForLayerSet",
  "ForProfileSet",
  "MaterialLayers",
  "MaterialProfiles",
  "MaterialConstituents",
  "Materials",
];
const MAX_DEPTH = 16;

/** The object's own material, or else its type's. */
export function materialsOf(entities: Entities, id: number, metres: number): MaterialPart[] {
  const partsOf = (definition: Maybe, depth: number): MaterialPart[] => {
    if (definition === undefined || depth > MAX_DEPTH) return [];
    const members = MATERIAL_MEMBERS.find((attribute) => entities.classOf(definition)?.attributes.has(attribute));
    if (members) return entities.refs(definition, members).flatMap((member) => partsOf(member, depth + 1));
    const thickness = entities.number(definition, "LayerThickness");
    const name =
      entities.text(entities.ref(definition, "Material"), "Name") ??
      entities.text(definition, "Name") ??
      "(no material)";
    return [
      { name, thickness: thickness && clean(thickness * metres), fraction: entities.number(definition, "Fraction") },
    ];
  };
  return partsOf(follow(entities, id, MATERIAL)[0] ?? follow(entities, typeOf(entities, id), MATERIAL)[0], 0);
}

/** The attribute of a classification reference that holds its code. */
export const codeAttribute = ({ schema }: Entities): string =>
  schema.name === "IFC2X3" ? "ItemReference" : "Identification";

/** The name of the system at the top of a reference's chain. */
export function systemOf(entities: Entities, reference: number): string {
  let source = entities.ref(reference, "ReferencedSource");
  for (let depth = 0; entities.is(source, "IfcClassificationReference") && depth < MAX_DEPTH; depth++) {
    source = entities.ref(source, "ReferencedSource");
  }
  return entities.text(source, "Name") ?? "";
}

/** The object's own codes, and its type's in the other systems. */
export function classificationsOf(entities: Entities, id: number): Classification[] {
  const codesOn = (holder: Maybe): Classification[] =>
    follow(entities, holder, CLASSIFICATION)
      .filter((reference) => entities.is(reference, "IfcClassificationReference"))
      .map((reference) => {
        const name = entities.text(reference, "Name");
        return {
          system: systemOf(entities, reference),
          code: entities.text(reference, codeAttribute(entities)) ?? name ?? "",
          name,
        };
      });
  const own = codesOn(id);
  const inherited = codesOn(typeOf(entities, id)).filter(({ system }) => !own.some((one) => one.system === system));
  return [...own, ...inherited.map((one) => ({ ...one, inherited: true }))];
}
