import type { Draft } from "./draft.ts";

/** Records that stay in the file even when nothing refers to them: objects, and what serves as a library. */
const KEPT = [
  "IfcObjectDefinition",
  "IfcRepresentationContext",
  "IfcOwnerHistory",
  "IfcNamedUnit",
  "IfcDerivedUnit",
  "IfcMaterial",
  "IfcMaterialLayerSet",
  "IfcClassification",
  "IfcPresentationStyle",
];

/** References that decorate their target. They do not keep it alive, and go when it does. */
const DECORATING = new Set([
  "Item",
  "AssignedItems",
  "PartOfProductDefinitionShape",
  "MappedTo",
  "RelatedPropertySets",
]);

const attributesOf = (draft: Draft, id: number): string[] => [...(draft.classOf(id)?.attributes.keys() ?? [])];

const uses = (draft: Draft, id: number): number[] =>
  attributesOf(draft, id).flatMap((attribute) => (DECORATING.has(attribute) ? [] : draft.mentioned(id, attribute)));

/** These records and all below them that could be left with no use. */
function collectable(draft: Draft, loosened: ReadonlySet<number>): Set<number> {
  const mayGo = (id: number): boolean => !!draft.classOf(id) && !KEPT.some((className) => draft.is(id, className));
  const found = new Set([...loosened].filter(mayGo));
  for (const id of found) for (const next of uses(draft, id)) if (mayGo(next)) found.add(next);
  return found;
}

function removeUnused(draft: Draft, candidates: ReadonlySet<number>, referrers: readonly number[]): void {
  const counts = new Map([...candidates].map((id) => [id, 0]));
  const adjust = (source: number, by: number): number[] =>
    uses(draft, source).filter((id) => counts.has(id) && counts.set(id, (counts.get(id) as number) + by).get(id) === 0);
  for (const source of referrers) adjust(source, 1);
  const unused = [...candidates].filter((id) => counts.get(id) === 0);
  for (const id of unused) {
    for (const freed of adjust(id, -1)) unused.push(freed);
    draft.remove(id);
  }
}

/** Takes the removed records out of one that refers to them. If it means nothing without them, it goes too. */
function repair(draft: Draft, id: number, removed: ReadonlySet<number>): void {
  for (const { name, list, optional } of draft.classOf(id)?.attributes.values() ?? []) {
    for (const target of draft.mentioned(id, name)) {
      if (!removed.has(target) || !draft.classOf(id)) continue;
      if (list) draft.unlink(id, name, target);
      else if (optional && !name.startsWith("Relat") && !DECORATING.has(name)) draft.set(id, { [name]: null });
      else draft.remove(id);
    }
  }
}

/** Leaves no reference to a removed record, and no record that only removed ones used. A round is one pass over the file. */
export function sweep(draft: Draft): void {
  for (;;) {
    const { removed, loosened } = draft.takeUnswept();
    const candidates = collectable(draft, loosened);
    if (removed.size + candidates.size === 0) return;
    const referrers = draft.referrers(new Set([...removed, ...candidates]));
    removeUnused(draft, candidates, referrers);
    for (const id of draft.takeUnswept().removed) removed.add(id);
    for (const id of referrers) repair(draft, id, removed);
  }
}
