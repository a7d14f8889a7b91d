import type { PropertySet } from "../../../building/port.ts";
import { unique } from "../../../core/collections.ts";
import type { Mismatch } from "../../../core/write/change.ts";
import type { StepPatch } from "../../../formats/step/patch.ts";
import { classificationsOf, materialsOf } from "../associations.ts";
import type { Entities } from "../entities.ts";
import type { IfcFile } from "../ifc-file.ts";
import { follow, PROPERTY_SETS, reverse } from "../links.ts";
import { worldFrame } from "../placement.ts";
import { related, typeOf } from "../relations.ts";

const isSameSet = (one: PropertySet, other: PropertySet | undefined): boolean =>
  one.name === other?.name &&
  one.properties.length === other.properties.length &&
  one.properties.every(
    ({ name, value }, at) => name === other.properties[at]?.name && value === other.properties[at].value,
  );

/** Whether two states of an object have the same values, in whatever sets and order. */
function haveSameValues(was: readonly PropertySet[], is: readonly PropertySet[]): boolean {
  const spelt = (sets: readonly PropertySet[], others: readonly PropertySet[]): string =>
    JSON.stringify(
      sets
        .filter((set, at) => !isSameSet(set, others[at]))
        .flatMap(({ name, properties }) => properties.map((one) => `${name}.${one.name}=${one.value}`))
        .sort(),
    );
  return spelt(was, is) === spelt(is, was);
}

/** All else that an object says of itself. */
function fingerprint(file: IfcFile, id: number): string {
  const { entities, units } = file;
  const attributes = [...(entities.classOf(id)?.attributes.keys() ?? [])].filter((name) => name !== "ObjectPlacement");
  const frame = worldFrame(entities, entities.ref(id, "ObjectPlacement"));
  return JSON.stringify([
    attributes.map((name) => entities.value(id, name)),
    frame && [frame.origin, frame.x, frame.z].flat().map((part) => Math.round(part * 1e4)),
    [typeOf(entities, id), file.storeyOf(id)],
    materialsOf(entities, id, units.metres),
    classificationsOf(entities, id),
  ]);
}

const differs = (before: IfcFile, after: IfcFile, id: number): boolean =>
  !after.entities.classOf(id) ||
  !haveSameValues(before.propertySets.of(id), after.propertySets.of(id)) ||
  fingerprint(before, id) !== fingerprint(after, id);

/** The objects that a relationship reaches differently after the edit than before it. */
function rewired(before: Entities, after: Entities, id: number): number[] {
  const ends = [...((after.classOf(id) ?? before.classOf(id))?.attributes.values() ?? [])].filter(({ name }) =>
    name.startsWith("Relat"),
  );
  const states = ends.map(
    ({ name }) => [new Set(before.mentioned(id, name)), new Set(after.mentioned(id, name))] as const,
  );
  const differences = states.map(([was, is]) => [...was, ...is].filter((other) => was.has(other) !== is.has(other)));
  // When one of many joins or leaves, the others are as they were. When the single end changes, all are affected.
  const singleChanged = ends.some(({ list }, place) => !list && differences[place]?.length);
  return singleChanged ? states.flatMap(([was, is]) => [...was, ...is]) : differences.flat();
}

/** The objects that depend on these records, and those among them whose shape or resources were edited in place. */
function dependents(entities: Entities, records: readonly number[]): { seen: number[]; reshaped: number[] } {
  const seen: number[] = [];
  const reshaped: number[] = [];
  const ownersOf = (id: number): readonly number[] => {
    if (entities.is(id, "IfcObjectDefinition")) return [id];
    if (entities.is(id, "IfcRelationship")) return entities.refs(id, "RelatedObjects");
    return [
      ...follow(entities, id, reverse(PROPERTY_SETS)),
      ...entities.inverse(id, "IfcTypeObject", "HasPropertySets"),
    ];
  };
  // Layers and styles point at shapes, and nothing points at them.
  const leadsUp = (id: number): boolean =>
    !entities.is(id, "IfcPresentationLayerAssignment") && !entities.is(id, "IfcStyledItem");
  const visited = new Set(records);
  let shapes = new Set<number>();
  for (let frontier = records, above = false; frontier.length > 0; above = true) {
    const resources = new Set(frontier.filter((id) => !entities.is(id, "IfcRoot") && leadsUp(id)));
    for (const id of frontier.filter((one) => entities.is(one, "IfcRoot"))) {
      if (above || !entities.is(id, "IfcRelationship")) for (const owner of ownersOf(id)) seen.push(owner);
      if (shapes.has(entities.ref(id, "Representation") as number)) reshaped.push(id);
    }
    shapes = resources;
    frontier = entities.referrers(resources).filter((id) => !visited.has(id));
    for (const id of frontier) visited.add(id);
  }
  return { seen, reshaped };
}

/** Works out from the two files, not from what the handlers meant to do, which objects changed and whether any harm was done. */
export function inspect(
  before: IfcFile,
  after: IfcFile,
  { edited, added, removed }: StepPatch,
): { changed: string[]; damage: Mismatch[] } {
  const [was, is] = [before.entities, after.entities];
  const touched = [...edited.keys(), ...added.keys(), ...removed];
  const relinked = touched
    .filter((id) => was.is(id, "IfcRelationship") || is.is(id, "IfcRelationship"))
    .flatMap((id) => rewired(was, is, id));
  const { seen, reshaped } = dependents(is, [...edited.keys()]);
  const objects = unique([...seen, ...relinked, ...removed]).filter((id) => was.is(id, "IfcObjectDefinition"));
  const suspects = new Set([
    ...objects,
    ...objects.filter((id) => was.is(id, "IfcTypeObject")).flatMap((id) => related(was, id, "instances")),
  ]);
  // What an object holds goes to another storey with it, although none of its own records is touched.
  for (const id of suspects) {
    if (!is.classOf(id) || before.storeyOf(id) === after.storeyOf(id)) continue;
    for (const relation of ["parts", "contents", "openings"] as const)
      for (const held of related(was, id, relation)) suspects.add(held);
  }
  const changed = [...suspects].filter((id) => differs(before, after, id));

  const dangles = (id: number): boolean =>
    is.file
      .references(is.file.rowOf(id))
      .some((target) => !is.classOf(target) && (added.has(id) || was.classOf(target)));
  // A record that refers to a removed one either did so before, or is not as it was.
  const fresh = is.file.index.fresh && is.file.idsAt(is.file.index.fresh);
  const referrers = fresh ? [...was.referrers(removed), ...fresh] : is.referrers(removed);
  const dangling = unique([...referrers.filter((id) => is.classOf(id)), ...added.keys()]).filter(
    (id) => !is.classOf(id) || dangles(id),
  );
  const damage: Mismatch[] = dangling.map((id) => ({
    id: `#${id}`,
    field: "references",
    expected: "whole",
    found: "dangling",
  }));
  const records = was.file.records + added.size - removed.size;
  if (is.file.records !== records)
    damage.push({ id: "file", field: "records", expected: records, found: is.file.records });
  return {
    changed: unique([...changed, ...reshaped.filter((id) => was.classOf(id))]).map((id) => before.identities.idOf(id)),
    damage,
  };
}
