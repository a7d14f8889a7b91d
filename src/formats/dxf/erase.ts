// Removes entities with what they own, and leaves nothing pointing at them that a reader would stumble over.
import type { Draft } from "./draft.ts";
import type { DxfRecord } from "./file.ts";
import { isOwning, ownedBy, ownerOf } from "./objects.ts";
import { allAt, from, handleOf, indexOf, isPointer, type Tag, type Tags, upTo, withTags } from "./tags.ts";

/** A hatch that no longer follows the entities that it was drawn from. */
export function detached(hatch: Tags): Tags {
  const [first, end] = [indexOf(hatch, 91), indexOf(hatch, 75)];
  // A spline edge uses group 97 too, for its fit points.
  const paths = hatch
    .slice(first, end)
    .map((tag, at, all): Tag => (tag[0] === 97 && all[at + 1]?.[0] === 330 ? [97, 0] : tag));
  return [
    ...withTags(hatch.slice(0, first), [[71, 0]]),
    ...paths.filter(([code]) => code !== 330),
    ...hatch.slice(end),
  ];
}

export function removeEntry(draft: Draft, record: DxfRecord): void {
  const dictionary = draft.find(ownerOf(draft.tags(record)));
  if (!dictionary) return;
  draft.update(dictionary, (tags) => {
    const at = tags.findIndex(([code, value]) => isOwning(code) && handleOf(value) === record.handle);
    return at < 1 ? tags : tags.toSpliced(at - 1, 2);
  });
}

const reactorsOf = (tags: Tags): string[] =>
  allAt(upTo(from(tags, 102, "{ACAD_REACTORS").slice(1), 102), 330).map(handleOf);

/** Without the pointers to what is gone. A list in braces that is left empty goes too. */
function forgetting(tags: Tags, gone: ReadonlySet<string>): Tags {
  const kept = tags.filter(([code, value]) => !(isPointer(code) && gone.has(handleOf(value))));
  const empty = (at: number): boolean => kept[at]?.[0] === 102 && kept[at]?.[1] !== "}" && kept[at + 1]?.[1] === "}";
  return kept.filter((_, at) => !empty(at) && !empty(at - 1));
}

export function erase(draft: Draft, records: readonly DxfRecord[]): void {
  if (records.length === 0) return;
  const { file } = draft;
  const all = [...records, ...ownedBy(file, records)];
  const watchers = new Set(
    records.flatMap((record) => reactorsOf(draft.some(record, (code) => code === 102 || code === 330))),
  );
  const boundaries = records.flatMap((record) =>
    record.type === "HATCH" ? allAt(from(draft.tags(record), 91), 330) : [],
  );
  const gone = new Set(all.map(({ handle }) => handle));
  for (const record of all) draft.remove(record);
  for (const hatch of [...watchers].map((handle) => draft.find(handle)))
    if (hatch?.type === "HATCH") draft.update(hatch, detached);

  const holders = [
    ...file.objects.filter(({ type }) => type === "GROUP"),
    ...(file.tables.get("BLOCK_RECORD")?.entries ?? []),
    ...boundaries.flatMap((handle) => draft.find(handleOf(handle)) ?? []),
  ];
  for (const holder of holders) {
    const [old, tags] = [draft.tags(holder), forgetting(draft.tags(holder), gone)];
    if (tags.length === old.length) continue;
    const emptied = holder.type === "GROUP" && indexOf(tags, 340) < 0;
    if (emptied) removeEntry(draft, holder);
    draft.replace(holder, emptied ? [] : tags);
  }
}
