import { Refusal } from "../../core/refusal.ts";
import { readXmlTree, type XmlElement } from "../xml/read.ts";
import {
  type Bound,
  type Cardinality,
  type Constraint,
  type Facet,
  type Facets,
  type Ids,
  PART_OF_RELATIONS,
  type Requirement,
  type Specification,
} from "./ids.ts";
import { compilePattern } from "./pattern.ts";

export const MAX_IDS_BYTES = 50e6;

const CARDINALITIES: readonly Cardinality[] = ["required", "optional", "prohibited"];
const LIMITS = "minInclusive minExclusive maxInclusive maxExclusive length minLength maxLength";

const invalid = (message: string): Refusal => new Refusal("invalid_file", message);
const older = (what: string): Refusal =>
  invalid(`${what}, as drafts before IDS 1.0 had it. Save the file as IDS 1.0 in its editor.`);

/** What is not understood is refused: to skip it would pass a model against less than was asked. */
function childrenOf(element: XmlElement, allowed: string): (name: string) => XmlElement | undefined {
  const stray = element.children.find(({ name }) => !allowed.split(" ").includes(name));
  if (stray) throw invalid(`<${element.name}> holds <${stray.name}>. IDS 1.0 allows there: ${allowed}.`);
  return (name) => {
    const [child, another] = element.children.filter((one) => one.name === name);
    if (another) throw invalid(`<${element.name}> holds <${name}> twice.`);
    return child;
  };
}

function oneOf<T extends string>(value: string | undefined, allowed: readonly T[], what: string): T | undefined {
  if (value === undefined || allowed.includes(value as T)) return value as T | undefined;
  throw invalid(`${what} is "${value}", which is none of ${allowed.join(", ")}.`);
}

function restrictionOf(element: XmlElement): Constraint {
  const child = childrenOf(element, `enumeration pattern annotation ${LIMITS}`);
  const valueOfPart = ({ name, attributes: { value } }: XmlElement): string => {
    if (value === undefined) throw invalid(`<${name}> has no value.`);
    return value;
  };
  const all = (name: string): string[] | undefined => {
    const values = element.children.filter((one) => one.name === name).map(valueOfPart);
    return values.length > 0 ? values : undefined;
  };
  const bound = (side: "min" | "max"): Bound | undefined => {
    const [inclusive, exclusive] = [child(`${side}Inclusive`), child(`${side}Exclusive`)];
    if (inclusive && exclusive) throw invalid(`A restriction has both ${inclusive.name} and ${exclusive.name}.`);
    const given = inclusive ?? exclusive;
    return given && { value: valueOfPart(given), inclusive: given === inclusive };
  };
  const length = (name: string): number | undefined => {
    const given = child("length") ?? child(name);
    if (given && !/^\s*\d+\s*$/.test(valueOfPart(given))) throw invalid(`<${given.name}> must be a whole number.`);
    return given && Number(valueOfPart(given));
  };
  return {
    options: all("enumeration"),
    patterns: all("pattern")?.map((source) => ({ source, expression: compilePattern(source) })),
    min: bound("min"),
    max: bound("max"),
    minLength: length("minLength"),
    maxLength: length("maxLength"),
  };
}

function constraintOf(element: XmlElement | undefined): Constraint | undefined {
  if (!element) return undefined;
  const child = childrenOf(element, "simpleValue restriction");
  const [simple, restriction] = [child("simpleValue"), child("restriction")];
  if (!simple === !restriction) throw invalid(`<${element.name}> must hold one <simpleValue> or one <xs:restriction>.`);
  return simple ? { options: [simple.text] } : restrictionOf(restriction as XmlElement);
}

/** Readers of a facet's parameters. */
function parametersOf(element: XmlElement, allowed: string) {
  const child = childrenOf(element, allowed);
  const present = (name: string): XmlElement => {
    const found = child(name);
    if (!found) throw invalid(`<${element.name}> lacks <${name}>.`);
    return found;
  };
  return {
    present,
    optional: (name: string): Constraint | undefined => constraintOf(child(name)),
    needed: (name: string): Constraint => constraintOf(present(name)) as Constraint,
  };
}

const FACETS: { readonly [Kind in keyof Facets]: (element: XmlElement) => Facets[Kind] } = {
  entity(element) {
    const { needed, optional } = parametersOf(element, "name predefinedType");
    return { name: needed("name"), predefinedType: optional("predefinedType") };
  },
  partOf: (element) => ({
    entity: FACETS.entity(parametersOf(element, "entity").present("entity")),
    relation: oneOf(element.attributes.relation, PART_OF_RELATIONS, "relation"),
  }),
  classification(element) {
    const { optional } = parametersOf(element, "value system");
    return { system: optional("system"), value: optional("value") };
  },
  attribute(element) {
    const { needed, optional } = parametersOf(element, "name value");
    return { name: needed("name"), value: optional("value") };
  },
  property(element) {
    if (element.children.some(({ name }) => name === "name")) throw older("A property has <name> for <baseName>");
    const { needed, optional } = parametersOf(element, "propertySet baseName value");
    const dataType = element.attributes.dataType?.toUpperCase() || undefined;
    return { set: needed("propertySet"), name: needed("baseName"), value: optional("value"), dataType };
  },
  material: (element) => ({ value: parametersOf(element, "value").optional("value") }),
};

function facetsIn(element: XmlElement | undefined): Requirement[] {
  if (element) childrenOf(element, Object.keys(FACETS).join(" "));
  return (element?.children ?? []).map((child) => {
    const { cardinality, instructions, minOccurs, maxOccurs } = child.attributes;
    if (minOccurs ?? maxOccurs) throw older(`<${child.name}> has minOccurs or maxOccurs for cardinality`);
    const kind = child.name as keyof Facets;
    const facet = { kind, ...FACETS[kind](child) } as Facet;
    return { ...facet, cardinality: oneOf(cardinality, CARDINALITIES, "cardinality") ?? "required", instructions };
  });
}

function specificationOf(element: XmlElement, name: string): Specification {
  const { attributes } = element;
  if (attributes.minOccurs ?? attributes.maxOccurs) throw older("minOccurs and maxOccurs are on <specification>");
  const child = childrenOf(element, "applicability requirements");
  const applicability = child("applicability");
  if (!applicability?.children.length) throw invalid("Its <applicability> is missing or empty.");
  const { minOccurs = "1", maxOccurs = "unbounded" } = applicability.attributes;
  return {
    name,
    description: attributes.description || undefined,
    schemas: attributes.ifcVersion?.match(/\S+/g) ?? [],
    cardinality: maxOccurs === "0" ? "prohibited" : minOccurs === "0" ? "optional" : "required",
    applicability: facetsIn(applicability),
    requirements: facetsIn(child("requirements")),
  };
}

function anchoredPatterns({ name, attributes: { value = "" }, children }: XmlElement): string[] {
  return name === "pattern" && /^\^|[^\\]\$$/.test(value) ? [value] : children.flatMap(anchoredPatterns);
}

export function readIds(bytes: Buffer): Ids {
  const root = readXmlTree(bytes);
  if (root.name !== "ids") throw invalid(`It is no IDS file: its root is <${root.name}>, not <ids>.`);
  const child = childrenOf(root, "info specifications");
  const list = child("specifications");
  if (!list?.children.length) throw invalid("It holds no <specification>.");
  childrenOf(list, "specification");
  const taken = new Set<string>();
  const specifications = list.children.map((element, place) => {
    const given = element.attributes.name?.trim() || "Unnamed";
    const name = taken.has(given) ? `${given} (${place + 1})` : given;
    taken.add(name);
    try {
      return specificationOf(element, name);
    } catch (error) {
      throw error instanceof Refusal ? error.within(`Specification "${name}"`) : error;
    }
  });
  const [anchored] = anchoredPatterns(list);
  return {
    title:
      child("info")
        ?.children.find(({ name }) => name === "title")
        ?.text.trim() ?? "",
    specifications,
    notes: anchored ? [`In an IDS pattern ^ and $ are ordinary characters, so /${anchored}/ asks for them.`] : [],
  };
}
