import type { Comparable } from "../../../formats/ids/constraint.ts";
import type { Facet, PartOfRelation } from "../../../formats/ids/ids.ts";

/** Stands for a value that is there but that IDS cannot compare: an object or a list. */
export const OPAQUE = Symbol("opaque");

/** One value of an attribute or property. Figures are in SI units. */
export interface Stated {
  readonly value: Comparable | typeof OPAQUE;
  /** In upper case, such as IFCLABEL. Left out by a host that has no IFC types. */
  readonly dataType?: string | undefined;
}

export interface Named {
  readonly name: string;
  /** None when it is null. Several for a list, a range or a table. */
  readonly values: readonly Stated[];
  /** The field by which a plan can set it, where that is not its IFC name. */
  readonly field?: string | undefined;
}

export interface NamedSet {
  readonly name: string;
  readonly properties: readonly Named[];
}

export interface Coded {
  readonly system: string;
  /** Its own code, then those of the classes above it. */
  readonly codes: readonly string[];
}

export type NameTest = (name: string) => boolean;

/** A model in the terms of IFC, which is what an IDS speaks. Its things go by number, and class names are upper case. */
export interface IfcView {
  /** Undefined for a model that is not IFC, and is seen as it might be exported. */
  readonly schema: string | undefined;
  /** What a reader of the results should know, once the checks have run. */
  notes(): string[];
  /** Fetches what the facet asks about these. Says why, if the host cannot tell. */
  prepare?(facet: Facet, things: readonly number[]): Promise<string | undefined>;
  ofClass(wanted: NameTest): readonly number[];
  /** What an applicability without an entity starts from. */
  objects(): readonly number[];
  /** The id by which queries know it. */
  idOf(thing: number): string;
  /** Usually one. In IFC2X3, also the IFC4 class that its type implies. */
  classesOf(thing: number): readonly string[];
  predefinedTypes(thing: number): readonly string[];
  attributes(thing: number, wanted: NameTest): readonly Named[];
  /** The type's values are merged in. Of each wanted set, only the wanted properties. */
  propertySets(thing: number, wantedSet: NameTest, wanted: NameTest): readonly NamedSet[];
  classifications(thing: number): readonly Coded[];
  /** Every name and category among its materials. Undefined when it has no material. */
  materials(thing: number): readonly string[] | undefined;
  /** What it is directly a part of. */
  wholes(thing: number, relation: PartOfRelation): readonly number[];
}
