// A second file's records after the first's, under new numbers, in the first's units and coordinates.
import { applyPatch } from "../../../formats/step/patch.ts";
import { renumbered } from "../../../formats/step/subset.ts";
import { encodeReal } from "../../../formats/step/values.ts";
import { compose, type Frame, gap, relativeTo, WORLD } from "../../../geometry/transform.ts";
import { axis, stored } from "../authoring/shapes.ts";
import { Editor } from "../edit/editor.ts";
import { newGlobalId } from "../identity.ts";
import type { IfcFile } from "../ifc-file.ts";
import { GROUP, relationships, reverse, TYPE } from "../links.ts";
import { ownSets } from "../property-sets.ts";
import type { IfcAttribute } from "../schema/schema.ts";
import { convertUnits } from "./convert-units.ts";
import { counterpartsIn, frameIn } from "./counterparts.ts";
import { Excerpt } from "./excerpt.ts";

export interface Merged {
  readonly bytes: Buffer;
  /** The ids that the other file's elements have in the result, without those that the first had already. */
  readonly added: readonly string[];
  /** How many elements both had in the same place, and how many others needed a new id. */
  readonly shared: number;
  readonly renamed: number;
  readonly sharedLevels: number;
}

const coincide = (a: Frame, b: Frame): boolean =>
  (["origin", "x", "z"] as const).every((part) => gap(a[part], b[part]) < 1e-9);

class Merger {
  readonly #editor: Editor;
  readonly #excerpt: Excerpt;
  /** From the other's records to the base's. Numbers past the other's last stand for records that are made here. */
  readonly #twins: Map<number, number>;
  /** Lists of the base's that take records of the other's, once those have their numbers. */
  readonly #joins: [record: number, attribute: string, member: number][] = [];
  #lastStandIn: number;
  #lastOwn: number;

  constructor(
    private readonly base: IfcFile,
    private readonly other: IfcFile,
    private readonly shift: Frame,
  ) {
    this.#editor = new Editor(base);
    this.#twins = counterpartsIn(base, other, shift);
    this.#excerpt = new Excerpt(other.entities, (id) => this.#twins.has(id));
    this.#lastStandIn = other.entities.file.index.maxId;
    this.#lastOwn = base.entities.file.index.maxId;
  }

  #standIn(own: number): number {
    this.#twins.set(++this.#lastStandIn, own);
    this.#lastOwn = Math.max(this.#lastOwn, own);
    return this.#lastStandIn;
  }

  /** What hung on nothing is shifted, and what hung on something that both files have is hung on the base's. */
  #place(): void {
    const { base, other, shift } = this;
    const { entities } = other;
    const placements = new Map<number, number | undefined>();
    for (const [id, twin] of this.#twins) {
      const own = entities.ref(id, "ObjectPlacement");
      if (own !== undefined) placements.set(own, base.entities.ref(twin, "ObjectPlacement"));
    }
    const used = new Set(
      entities
        .all("IfcProduct")
        .map((id) => (this.#twins.has(id) ? undefined : entities.stored(id, "ObjectPlacement"))),
    );
    for (const id of used) {
      const parent = entities.stored(id, "PlacementRelTo");
      if (parent !== undefined && !placements.has(parent)) used.add(parent);
    }
    for (const id of used) {
      const parent = entities.ref(id, "PlacementRelTo");
      const isOnTwin = parent !== undefined && placements.has(parent);
      const there = entities.is(id, "IfcLocalPlacement") && (isOnTwin || parent === undefined) && frameIn(other, id);
      if (id === undefined || !there) continue;
      const holder = isOnTwin ? placements.get(parent) : undefined;
      const within = frameIn(base, holder);
      const replaced = new Map([["PlacementRelTo", holder === undefined || !within ? [] : [this.#standIn(holder)]]]);
      const wanted = relativeTo(within ?? WORLD, compose(shift, there));
      if (!coincide(wanted, relativeTo(frameIn(other, parent) ?? WORLD, there)))
        replaced.set("RelativePlacement", [this.#standIn(axis(this.#editor, wanted))]);
      this.#excerpt.keep(id, replaced);
    }
  }

  /** What a relationship says only of objects that both files have, the base says already. */
  #relate(id: number): void {
    const { entities } = this.other;
    const twins = this.#twins;
    const ends = this.#excerpt.endsOf(id);
    const members = ends
      .flatMap(({ name }) => entities.mentioned(id, name))
      .filter((one) => entities.is(one, "IfcObjectDefinition"));
    const setName = entities.text(entities.stored(id, "RelatingPropertyDefinition"), "Name");
    const lacksSet = (twin: number): boolean =>
      !ownSets(this.base.entities, twin).some((set) => this.base.entities.text(set, "Name") === setName);
    const isNew = (one: number): boolean =>
      !twins.has(one) || (setName !== undefined && lacksSet(twins.get(one) as number));
    if (!members.some(isNew)) return;
    // A type or a group has only one such relationship.
    for (const link of [TYPE, GROUP]) {
      const twin = entities.is(id, link[0]) ? twins.get(entities.stored(id, link[2]) ?? -1) : undefined;
      const [existing] = twin === undefined ? [] : relationships(this.base.entities, twin, reverse(link));
      if (existing === undefined) continue;
      for (const member of entities.refs(id, link[1]).filter(isNew)) this.#joins.push([existing, link[1], member]);
      return;
    }
    this.#excerpt.keepBetween(
      id,
      ends,
      (one: number, { list }: IfcAttribute) => !!entities.classOf(one) && (!list || isNew(one)),
    );
  }

  #takeContexts(): void {
    const { entities } = this.other;
    const [project] = this.base.entities.all("IfcProject");
    for (const id of entities.all("IfcProject").flatMap((one) => entities.refs(one, "RepresentationContexts")))
      if (project !== undefined && this.#excerpt.has(id)) this.#joins.push([project, "RepresentationContexts", id]);
  }

  /** A level's stated elevation counts from its building, which may now be the base's. */
  #restateLevels(): void {
    const [datum] = this.base.levels().values();
    const zero = datum ? (datum.z ?? datum.elevation) - datum.elevation : 0;
    for (const [id, { elevation, z = elevation }] of this.other.levels()) {
      if (id !== undefined && this.#excerpt.has(id) && this.other.entities.number(id, "Elevation") !== undefined)
        this.#excerpt.edit(id, "Elevation", encodeReal(stored(this.#editor, z + this.shift.origin[2] - zero)));
    }
  }

  merge(): Merged {
    const { base, other } = this;
    const { entities } = other;
    const excerpt = this.#excerpt;
    const twins = this.#twins;
    const isElement = (id: number): boolean => entities.is(id, "IfcElement") && !entities.is(id, "IfcFeatureElement");
    this.#place();
    const objects = entities.all("IfcObjectDefinition");
    for (const id of objects) excerpt.keep(id);
    for (const id of entities.all("IfcRelationship")) this.#relate(id);
    this.#takeContexts();
    // The base says where the whole is on the map.
    excerpt.describe("IfcCoordinateOperation");
    convertUnits(excerpt, other.units, base.units);
    this.#restateLevels();

    const globalIdOf = (id: number): string => entities.text(id, "GlobalId") ?? "";
    const taken = new Set(objects.filter((id) => base.identities.records(globalIdOf(id)).length > 0));
    // Files with an object in common may have property sets and relationships in common too.
    const lesser =
      taken.size > 0 ? entities.all("IfcRoot").filter((id) => !entities.is(id, "IfcObjectDefinition")) : [];
    const fresh = new Map([...taken, ...lesser].filter(excerpt.has).map((id) => [id, newGlobalId()]));
    for (const [id, globalId] of fresh) excerpt.edit(id, "GlobalId", `'${globalId}'`);

    const numberOf = (id: number): number => twins.get(id) ?? id + this.#lastOwn;
    const { draft } = this.#editor;
    for (const [record, attribute, member] of this.#joins) draft.link(record, attribute, numberOf(member));
    const { file } = base.entities;
    const bytes = applyPatch(file, draft.toPatch(), renumbered(excerpt.text(), numberOf));
    const elements = objects.filter(isElement);
    return {
      bytes,
      added: elements
        .filter(excerpt.has)
        .map((id) => fresh.get(id) ?? other.identities.idOf(id).replace(/^#.*/, `#${numberOf(id)}`)),
      shared: elements.filter((id) => twins.has(id)).length,
      renamed: elements.filter((id) => fresh.has(id)).length,
      sharedLevels: entities.all("IfcBuildingStorey").filter((id) => twins.has(id)).length,
    };
  }
}

/** `shift` takes the other's coordinates to the base's, in m. Both are of one schema. */
export const merge = (base: IfcFile, other: IfcFile, shift: Frame): Merged => new Merger(base, other, shift).merge();
