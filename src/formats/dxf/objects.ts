// The OBJECTS section: dictionaries, and what they own.
import type { DxfFile, DxfRecord } from "./file.ts";
import { handleOf, type Tags, textAt, withoutGroups } from "./tags.ts";

export const isOwning = (code: number): boolean => code >= 350 && code < 370;

/** A dictionary's entries by name. */
export function entriesOf(file: DxfFile, dictionary: DxfRecord | undefined): Map<string, DxfRecord> {
  const tags = dictionary ? file.tags(dictionary) : [];
  return new Map(
    tags.flatMap(([code, value], at) => {
      const record = isOwning(code) && tags[at - 1]?.[0] === 3 && file.byHandle.get(handleOf(value));
      return record ? [[String(tags[at - 1]?.[1]), record]] : [];
    }),
  );
}

export const rootEntry = (file: DxfFile, name: string): DxfRecord | undefined =>
  entriesOf(file, file.objects[0]).get(name);

export const ownerOf = (tags: Tags): string => handleOf(textAt(withoutGroups(tags), 330));

/** These records' extension dictionaries and all that is in them, however deep. */
export function ownedBy(file: DxfFile, owners: readonly DxfRecord[]): DxfRecord[] {
  const all = new Set(owners);
  for (const owner of all) {
    const tags = owner.start < 0 ? [] : file.cursor(owner).some((code) => code === 5 || isOwning(code));
    if (tags.every((tag) => tag[0] === 5)) continue;
    // An entity's vertices and attributes own things too.
    const handles = new Set([owner.handle, ...tags.filter(([code]) => code === 5).map(([, value]) => handleOf(value))]);
    for (const [code, value] of tags) {
      const record = isOwning(code) && file.byHandle.get(handleOf(value));
      if (record && handles.has(ownerOf(file.tags(record)))) all.add(record);
    }
  }
  return [...all].slice(new Set(owners).size);
}
