// Removes entities with what they own, and leaves nothing pointing at them.
import type { Draft } from "./draft.ts";
import type { DxfRecord } from "./file.ts";
import { isOwning, ownedBy, ownerOf } from "./objects.ts";
import {
  allAt,
  from,
  handleOf,
  hasParts,
  indexOf,
  isPointer,
  numberAt,
  type Tag,
  type Tags,
  withTags,
} from "./tags.ts";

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

/** What erasing did to a record that stays, or that went because nothing was left of it. */
export interface KnockOn {
  readonly effect: "detached" | "left_group" | "emptied_group" | "unlinked";
  readonly record: DxfRecord;
}

/** Records that merely list others, so that one that is gone is left out. */
const LISTS = new Set(["GROUP", "BLOCK_RECORD", "IDBUFFER", "FIELDLIST", "SORTENTSTABLE"]);

/** Without the pointers to what is gone. One that has a place of its own among the tags points at nothing instead. */
function forgetting(type: string, tags: Tags, isGone: (tag: Tag) => boolean): { kept: Tags; unlinked: boolean } {
  const kept: Tag[] = [];
  let inBraces = false;
  let unlinked = false;
  for (let at = 0; at < tags.length; at++) {
    const tag = tags[at] as Tag;
    const [code, value] = tag;
    const previous = kept.at(-1);
    if (code === 102) inBraces = value !== "}";
    if (code === 102 && !inBraces && previous?.[0] === 102 && previous[1] !== "}") kept.pop();
    else if (!isGone(tag)) kept.push(tag);
    // A dictionary's entry has its name before it, and a draw order has its rank after it.
    else if (isOwning(code) && previous?.[0] === 3) kept.pop();
    else if (type === "SORTENTSTABLE" && tags[at + 1]?.[0] === 5) at++;
    else if (!inBraces && !(LISTS.has(type) && code !== 1005)) {
      kept.push([code, "0"]);
      unlinked = true;
    }
  }
  const dropped = allAt(tags, 330).length - allAt(kept, 330).length;
  return { kept: type === "FIELDLIST" ? withTags(kept, [[90, numberAt(kept, 90) - dropped]]) : kept, unlinked };
}

/** Mends one record. Undefined if it is to go too. */
function mended(record: DxfRecord, old: Tags, gone: ReadonlySet<string>, effects: KnockOn[]): Tags | undefined {
  const { type, owner } = record;
  const isGone = ([code, value]: Tag): boolean => isPointer(code) && gone.has(handleOf(value));
  if (!owner && gone.has(ownerOf(old))) return undefined;
  const follows = type === "HATCH" && from(old, 91).some((tag) => tag[0] === 330 && isGone(tag));
  const { kept, unlinked } = forgetting(type, follows ? detached(old) : old, isGone);
  const isEmptied = type === "GROUP" && indexOf(kept, 340) < 0;
  if (follows) effects.push({ effect: "detached", record });
  if (type === "GROUP") effects.push({ effect: isEmptied ? "emptied_group" : "left_group", record });
  if (unlinked) effects.push({ effect: "unlinked", record });
  return isEmptied ? undefined : kept;
}

/** Removes records with what they own. Gives their handles, and those of their vertices and attributes. */
function remove(draft: Draft, records: readonly DxfRecord[]): Set<string> {
  const gone = new Set<string>();
  for (const record of [...records, ...ownedBy(draft.file, records)]) {
    for (const [, handle] of hasParts(record.type) ? draft.some(record, (code) => code === 5) : [])
      gone.add(handleOf(handle));
    if (record.handle) gone.add(record.handle);
    draft.remove(record);
  }
  return gone;
}

/** Any record may point at any other, so all are looked at. Records that go in turn take a further round. */
export function erase(draft: Draft, records: readonly DxfRecord[]): KnockOn[] {
  const { file } = draft;
  const effects: KnockOn[] = [];
  for (let doomed = records; doomed.length > 0; ) {
    const gone = remove(draft, doomed);
    const entries = [...file.tables.values()].flatMap((table) => table.entries);
    const holders = draft.pointingAt(gone, [...entries, ...draft.entities, ...file.objects]);
    doomed = holders.filter((holder) => {
      const tags = mended(holder, draft.tags(holder), gone, effects);
      if (tags) draft.replace(holder, tags);
      return !tags;
    });
  }
  return effects;
}
