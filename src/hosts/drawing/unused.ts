// What in a DXF file nothing uses: all that cannot be reached from the records that stay.
import { append, cached } from "../../core/collections.ts";
import { idOf, type Kind, type Reference } from "../../drafting/port.ts";
import type { DxfFile, DxfRecord } from "../../formats/dxf/file.ts";
import { isOwning, ownedBy } from "../../formats/dxf/objects.ts";
import { handleOf, isPointer, type Tag, type Tags } from "../../formats/dxf/tags.ts";
import { keyOf } from "../../geometry/drawn/shape.ts";
import { recordsOf } from "./named.ts";

/** What a name under each group code can be. A name that merely looks like one only keeps something needlessly. */
const NAMING: Record<number, readonly Kind[]> = {
  1: ["block"],
  2: ["block", "dim_style"],
  3: ["dim_style"],
  5: ["block"],
  6: ["linetype", "block"],
  7: ["text_style", "block"],
  8: ["layer"],
  1000: ["block"],
  1001: ["regapp"],
  1003: ["layer"],
};

const keyFor = (kind: Kind, name: string): string => idOf(kind, keyOf(name));

/** The records that go when this goes, but for what they own. */
export function recordsFor(file: DxfFile, references: readonly Reference[]): DxfRecord[][] {
  const byKey = new Map<string, DxfRecord[]>();
  for (const kind of new Set(references.map((one) => one.kind)))
    for (const [name, record] of recordsOf(file, kind)) append(byKey, keyFor(kind, name), record);
  return references.map(({ kind, name }) => {
    const block = kind === "block" ? file.blocks.get(keyOf(name)) : undefined;
    return [...(byKey.get(keyFor(kind, name)) ?? []), ...(block ? [block.head, ...block.entries, block.end] : [])];
  });
}

/** The keys of names, and the handles, that a record mentions. The names in `seen` are left out, and the others added. */
function mentions(type: string, tags: Tags, seen: Map<number, Set<Tag[1]>>): string[] {
  const found: string[] = [];
  for (const { 0: code, 1: value } of tags) {
    // A dictionary lists a style, and a block lists its inserts, without using them.
    const lists = isOwning(code) ? type.includes("DICTIONARY") : type === "BLOCK_RECORD" && code === 331;
    if (isPointer(code) && !lists) found.push(handleOf(value));
    const kinds = (code === 1 ? type === "SECTION" : code !== 5 || type === "DIMSTYLE") && NAMING[code];
    if (!kinds || seen.get(code)?.has(value)) continue;
    cached(seen, code, () => new Set()).add(value);
    for (const kind of kinds) found.push(keyFor(kind, String(value)));
    // An arrow is named without the underscore of its block.
    if (kinds.includes("block")) found.push(keyFor("block", `_${value}`));
  }
  return found;
}

export function unusedIn(file: DxfFile, candidates: readonly Reference[]): Reference[] {
  const members = recordsFor(file, candidates).map((records) => [...records, ...ownedBy(file, records)]);
  const places = new Map(candidates.map(({ kind, name }, place) => [keyFor(kind, name), place]));
  for (const [place, records] of members.entries())
    for (const { handle } of records) if (handle) places.set(handle, place);
  // A saved layer state lists every layer without using it.
  const doubtful = new Set([...members.flat(), ...recordsOf(file, "layer_state").map(([, record]) => record)]);
  const everything = [...file.sections.values(), ...file.tables.values(), ...file.blocks.values()];
  const reached = everything.flatMap(({ head, entries }) => [head].concat(entries)).filter((one) => !doubtful.has(one));
  const used = new Set<number>();
  const seen = new Map<number, Set<Tag[1]>>();
  for (const record of reached) {
    const tags = file.cursor(record).some((code) => code in NAMING || isPointer(code));
    for (const mention of mentions(record.type, tags, seen)) {
      const place = places.get(mention);
      if (place === undefined || used.has(place)) continue;
      used.add(place);
      for (const member of members[place] ?? []) reached.push(member);
    }
  }
  return candidates.filter((_, place) => !used.has(place) && members[place]?.length);
}
