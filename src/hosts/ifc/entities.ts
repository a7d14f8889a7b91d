import { cached } from "../../core/collections.ts";
import type { StepFile } from "../../formats/step/file.ts";
import { Referrers } from "../../formats/step/referrers.ts";
import { ReverseIndex } from "../../formats/step/reverse-index.ts";
import { digitsAt, HASH } from "../../formats/step/syntax.ts";
import { Twins } from "../../formats/step/twins.ts";
import {
  addPlainReferences,
  addTriple,
  type Enumeration,
  itemOffset,
  parseValue,
  type Reference,
  referencesBetween,
  type StepValue,
  type Typed,
} from "../../formats/step/values.ts";
import type { IfcClass, IfcSchema } from "./schema/schema.ts";

/** A record's number. Undefined is accepted and gives nothing, so that references can be followed without checks. */
export type Maybe = number | undefined;

export interface ReferenceLists {
  readonly ids: number[];
  readonly ends: number[];
}

const NONE: readonly number[] = [];

const LONG_RECORD_BYTES = 400;
const MAX_ATTRIBUTES = 64;

/** What describes things, as opposed to shaping them. */
export const DESCRIBING = ["IfcRoot", "IfcProperty", "IfcPhysicalQuantity"];
/** These make up most of a file, and in no schema can they refer to one of those. */
export const NEVER_DESCRIBED = [
  "IfcRepresentationItem",
  "IfcRepresentation",
  "IfcProfileDef",
  "IfcObjectPlacement",
  "IfcConnectionGeometry",
  "IfcPropertySingleValue",
  "IfcPhysicalSimpleQuantity",
];

const unwrap = (value: StepValue): StepValue => (value as Typed | null)?.value ?? value;

/** The records of an IFC file, by class and attribute name. Nothing is parsed until it is asked for. */
export class Entities {
  readonly #ofClass = new Map<string, readonly number[]>();
  readonly #inverses = new Map<string, Map<string, ReverseIndex>>();
  /** Where attributes lie that come after a long list, which would otherwise be walked for each of its members. */
  readonly #farOffsets = new Map<number, number>();
  /** The attribute that was last found. Those of a record are mostly read in order, so the next is looked for from there. */
  readonly #last = { row: -1, position: 0, offset: 0 };
  readonly #earlierInverses: Map<string, Map<string, ReverseIndex>> | undefined;
  #twins: Twins | undefined;
  readonly #referrers: Referrers;
  readonly #describedReferrers: Referrers;

  constructor(
    readonly file: StepFile,
    readonly schema: IfcSchema,
    /** By the file's type codes. */
    readonly classes: readonly IfcClass[],
    /** What the file is an edit of. */
    earlier?: Entities,
  ) {
    this.#earlierInverses = earlier?.schema === schema ? earlier.#inverses : undefined;
    this.#referrers = new Referrers(file);
    this.#describedReferrers = new Referrers(
      file,
      (code) => !NEVER_DESCRIBED.some((name) => classes[code]?.lineage.has(name)),
    );
  }

  /** Undefined when there is no such record. */
  classOf(id: Maybe): IfcClass | undefined {
    const row = id === undefined ? -1 : this.file.rowOf(id);
    return row < 0 ? undefined : this.classes[this.file.index.types[row] as number];
  }

  /** Subtypes count. */
  is(id: Maybe, className: string): boolean {
    return this.classOf(id)?.lineage.has(className) ?? false;
  }

  /** The records of a class and its subtypes. */
  all(className: string): readonly number[] {
    return cached(this.#ofClass, className, () =>
      this.file.idsOfTypes((code) => !!this.classes[code]?.lineage.has(className)),
    );
  }

  /** A record that says just what this one does, past its `ignored` first attributes, and may have been read already. Otherwise this one. */
  twinOf(id: number, ignored = 0): number {
    this.#twins ??= new Twins(this.file);
    return this.#twins.of(id, ignored);
  }

  #offset(id: Maybe, attribute: string): number {
    const { file } = this;
    const row = id === undefined ? -1 : file.rowOf(id);
    const position =
      row < 0 ? undefined : this.classes[file.index.types[row] as number]?.attributes.get(attribute)?.position;
    if (position === undefined) return -1;
    if (position === 0) return itemOffset(file.bytes, file.open(row), 0);
    const key = row * MAX_ATTRIBUTES + position;
    const long = row + 1 === file.records || file.start(row + 1) - file.start(row) > LONG_RECORD_BYTES;
    const offset = (long && this.#farOffsets.get(key)) || this.#walkTo(row, position);
    if (offset - file.start(row) > LONG_RECORD_BYTES) this.#farOffsets.set(key, offset);
    return offset;
  }

  #walkTo(row: number, position: number): number {
    const { file } = this;
    const last = this.#last;
    const goesOn = last.row === row && last.position <= position && last.offset >= 0;
    last.offset = goesOn
      ? itemOffset(file.bytes, last.offset - 1, position - last.position)
      : itemOffset(file.bytes, file.open(row), position);
    last.row = row;
    last.position = position;
    return last.offset;
  }

  /** Null also when the class has no such attribute, which lets one reader serve every schema. */
  value(id: Maybe, attribute: string): StepValue {
    const offset = this.#offset(id, attribute);
    return offset < 0 ? null : parseValue(this.file.bytes, offset);
  }

  /** Every record that an attribute names, whether or not it exists. */
  mentioned(id: Maybe, attribute: string): readonly number[] {
    const offset = this.#offset(id, attribute);
    return offset < 0 ? NONE : referencesBetween(this.file.bytes, offset);
  }

  /** The one record that an attribute names in the stored file, whether or not it exists. */
  stored(id: Maybe, attribute: string): Maybe {
    const offset = this.#offset(id, attribute);
    const { bytes } = this.file;
    return bytes[offset] === HASH ? digitsAt(bytes, offset + 1) : undefined;
  }

  /**
   * What these stored records refer to, end to end, and where the references of each end. One that is of neither
   * class, or holds anything else but `.T.`, has none.
   */
  plainReferences(ids: readonly number[], className: string, otherName?: string): ReferenceLists {
    const { file, classes } = this;
    const { types } = file.index;
    const lists: ReferenceLists = { ids: [], ends: [] };
    file.prefetch(ids);
    for (let at = 0; at < ids.length; at++) {
      const row = file.rowOf(ids[at] as number);
      const name = row < 0 ? "" : classes[types[row] as number]?.name;
      if (name === className || name === otherName) addPlainReferences(file.bytes, file.open(row), lists.ids);
      lists.ends.push(lists.ids.length);
    }
    return lists;
  }

  /** Adds the coordinates of a stored point in space, each times a factor. False if it is not plainly that. */
  addPlainPoint(id: number, factor: number, positions: number[]): boolean {
    const { file } = this;
    const row = file.rowOf(id);
    if (row < 0 || this.classes[file.index.types[row] as number]?.name !== "IfcCartesianPoint") return false;
    return addTriple(file.bytes, file.open(row) + 1, factor, positions);
  }

  refs(id: Maybe, attribute: string): number[] {
    return this.mentioned(id, attribute).filter((other) => this.classOf(other));
  }

  ref(id: Maybe, attribute: string): Maybe {
    const other = (this.value(id, attribute) as Reference | null)?.ref;
    return this.classOf(other) && other;
  }

  text(id: Maybe, attribute: string): string | undefined {
    const value = unwrap(this.value(id, attribute));
    return typeof value === "string" ? value : undefined;
  }

  number(id: Maybe, attribute: string): number | undefined {
    const value = unwrap(this.value(id, attribute));
    return typeof value === "number" ? value : undefined;
  }

  numbers(id: Maybe, attribute: string): number[] {
    const value = unwrap(this.value(id, attribute));
    return (Array.isArray(value) ? value : [value]).filter((item) => typeof item === "number");
  }

  enumeration(id: Maybe, attribute: string): string | undefined {
    return (this.value(id, attribute) as Enumeration | null)?.enum;
  }

  /** The records of a class whose attribute names this one. The first call indexes that attribute. */
  inverse(id: Maybe, className: string, attribute: string): readonly number[] {
    if (id === undefined) return NONE;
    return (this.#inverses.get(className)?.get(attribute) ?? this.#indexed(className, attribute)).sourcesOf(id);
  }

  /** The records that refer to any of these, by any attribute. It is one pass over the file, so ask for many at once. */
  referrers(targets: ReadonlySet<number>): number[] {
    const areDescribing = [...targets].every((id) => DESCRIBING.some((name) => this.is(id, name)));
    return (areDescribing ? this.#describedReferrers : this.#referrers).of(targets);
  }

  #indexed(className: string, attribute: string): ReverseIndex {
    const positions = this.classes.map(({ lineage, attributes }) =>
      lineage.has(className) ? (attributes.get(attribute)?.position ?? -1) : -1,
    );
    const index = new ReverseIndex(this.file, positions, this.#earlierInverses?.get(className)?.get(attribute));
    cached(this.#inverses, className, () => new Map()).set(attribute, index);
    return index;
  }
}
