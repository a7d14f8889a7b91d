// Changes to entities that are already there, each touching as few tags as it can.
import { Refusal } from "../../core/refusal.ts";
import { type Attribute, keyOf, type Styling } from "../../geometry/drawn/shape.ts";
import { literalMText } from "../../geometry/drawn/words.ts";
import type { Frame, Vector } from "../../geometry/transform.ts";
import type { Draft } from "./draft.ts";
import { detached } from "./erase.ts";
import { type DxfRecord, PAPER_SPACE } from "./file.ts";
import { movedEntity } from "./move-entity.ts";
import { entriesOf } from "./objects.ts";
import {
  eachRecord,
  from,
  handleOf,
  hasParts,
  indexOf,
  ownEnd,
  type Tag,
  type Tags,
  tagsOf,
  textAt,
  withoutGroups,
  withTags,
} from "./tags.ts";
import { attributeBody, commonEnd, entityTags, mtextPieces, restyled } from "./write-entity.ts";

/** A polyline's vertices follow it. An insert's attributes keep their own look, as they do in AutoCAD. */
export function restyledWhole(draft: Draft, whole: Tags, styling: Styling): Tags {
  return eachRecord(whole, (record) => (textAt(record, 0) === "ATTRIB" ? record : restyled(draft, record, styling)));
}

/** The names in a record's extension dictionary. */
const extensionsOf = ({ file }: Draft, record: Tags): Map<string, DxfRecord> =>
  entriesOf(file, file.byHandle.get(handleOf(textAt(from(record, 102, "{ACAD_XDICTIONARY"), 360))));

/** A dimension's lines and text are a block of their own, in world coordinates. Returns whether it has other scales. */
export function moveWhole(draft: Draft, record: DxfRecord, map: Frame): boolean {
  const tags = draft.tags(record);
  const drawn = record.type === "DIMENSION" ? draft.file.blocks.get(keyOf(textAt(tags, 2)))?.entries : undefined;
  draft.replace(record, movedEntity(tags, map));
  for (const one of drawn ?? []) draft.update(one, (old) => movedEntity(old, map));
  return indexOf(tags, 102) >= 0 && extensionsOf(draft, tags).has("AcDbContextDataManager");
}

function requireNoField(draft: Draft, record: Tags, what: string): void {
  if (extensionsOf(draft, record).has("ACAD_FIELD"))
    throw new Refusal(
      "unsupported",
      `${what} holds a field, which would put its own value back. Change it in the program.`,
    );
}

export function withText(draft: Draft, record: Tags, text: string): Tags {
  requireNoField(draft, record, `The text ${textAt(record, 5)}`);
  if (textAt(record, 0) !== "MTEXT") return withTags(record, [[1, text]]);
  const end = ownEnd(record);
  return record.flatMap(
    (tag, at): Tags => (at >= end ? [tag] : tag[0] === 1 ? mtextPieces(text) : tag[0] === 3 ? [] : [tag]),
  );
}

export function withAttributeValues(draft: Draft, insert: Tags, values: Readonly<Record<string, string>>): Tags {
  return eachRecord(insert, (record) => {
    const text =
      textAt(record, 0) === "ATTRIB" && Object.hasOwn(values, textAt(record, 2))
        ? values[textAt(record, 2)]
        : undefined;
    if (text === undefined) return record;
    requireNoField(draft, record, `The attribute ${textAt(record, 2)}`);
    const tags = withTags(record, [[1, text]]);
    const embedded = indexOf(tags, 101);
    if (embedded < 0) return tags;
    const pieces = mtextPieces(literalMText(text));
    return tags.flatMap((tag, at): Tags => (at < embedded ? [tag] : tag[0] === 1 ? pieces : tag[0] === 3 ? [] : [tag]));
  });
}

/** These hold the handles of things that are theirs alone, which a copy would have to have too. */
const UNCOPYABLE = /DIMENSION$|^(ACAD_TABLE|IMAGE|MULTILEADER|MLEADER)$/;

/** An entity with new handles, for the block `owner`. What was tied to the original is not tied to the copy. */
export function copyTags(draft: Draft, record: DxfRecord, owner: string): Tags {
  if (UNCOPYABLE.test(record.type))
    throw new Refusal("unsupported", `Copying a ${record.type} needs the drawing open in Civil 3D, which redraws it.`);
  const handle = draft.newHandle();
  const loose = withoutGroups(record.type === "HATCH" ? detached(draft.tags(record)) : draft.tags(record));
  return eachRecord(record.type === "LEADER" ? loose.filter(([code]) => code !== 340) : loose, (part, place) => {
    const end = commonEnd(part);
    const tags = part.filter(({ 0: code }, at) => at >= end || (code !== 5 && code !== 330 && code !== 67));
    const parent = place === 0 ? draft.entry("BLOCK_RECORD", owner)?.handle : handle;
    tags.splice(1, 0, ...tagsOf(5, place === 0 ? handle : draft.newHandle(), 330, parent));
    return owner === PAPER_SPACE ? withTags(tags, [[67, 1]], commonEnd(tags)) : tags;
  });
}

interface NewBlock {
  readonly name: string;
  readonly base_point: Vector;
  readonly description: string;
}

/** Its entities are made once the block has a record that they can point to. */
export function addBlock(
  draft: Draft,
  { name, base_point, description }: NewBlock,
  flags: number,
  entities: () => Tags[],
): void {
  const owner = draft.modern ? draft.addEntry("BLOCK_RECORD", name, []).handle : undefined;
  const mark = (type: string, kind: string): Tags =>
    tagsOf(0, type, 5, draft.newHandle(), 330, owner, 100, "AcDbEntity", 8, "0", 100, kind);
  const { end } = draft.section("BLOCKS");
  draft.addBefore(end, [
    ...mark("BLOCK", "AcDbBlockBegin"),
    ...tagsOf(2, name, 70, flags, 10, base_point, 3, name, 1, "", 4, description || undefined),
  ]);
  for (const tags of entities()) draft.addBefore(end, tags, name);
  draft.addBefore(end, mark("ENDBLK", "AcDbBlockEnd"));
}

export function defineBlock(
  draft: Draft,
  block: NewBlock & { readonly attributes: readonly Attribute[] },
  sources: readonly DxfRecord[],
): void {
  const { name, attributes } = block;
  addBlock(draft, block, attributes.length > 0 ? 2 : 0, () => [
    ...sources.map((source) => copyTags(draft, source, name)),
    ...attributes.map((attribute) => entityTags(draft, attributeBody("ATTDEF", attribute), {}, name)),
  ]);
}

const namesLayer = (tag: Tag, name: string): boolean => keyOf(String(tag[1])) === keyOf(name);

/** Puts one layer's name in the place of another's, under these group codes. */
function respell(
  draft: Draft,
  records: readonly DxfRecord[],
  codes: readonly number[],
  name: string,
  to: string,
): void {
  const names = (tag: Tag): boolean => codes.includes(tag[0]) && namesLayer(tag, name);
  for (const record of records) {
    if (draft.some(record, (code) => codes.includes(code)).some(names))
      draft.update(record, (tags) => tags.map((tag) => (names(tag) ? [tag[0], to] : tag)));
  }
}

const blockMarks = ({ file }: Draft): DxfRecord[] => [...file.blocks.values()].flatMap(({ head, end }) => [head, end]);

/** Moves what is left on a layer once its entities have gone: attributes, vertices, and the marks around blocks. */
export function vacateLayer(draft: Draft, name: string, to: string): void {
  const withParts = draft.entities.filter(({ type }) => hasParts(type));
  const elsewhere = withParts.filter(
    (record) =>
      !draft
        .some(record, (code) => code === 8)
        .slice(0, 1)
        .some((tag) => namesLayer(tag, name)),
  );
  respell(draft, [...elsewhere, ...blockMarks(draft)], [8], name, to);
}

export function renameLayer(draft: Draft, name: string, renamed: string): void {
  respell(draft, [...draft.entities, ...blockMarks(draft), ...draft.file.objects], [8, 1003], name, renamed);
  if (draft.variable("$CLAYER").some((tag) => namesLayer(tag, name))) draft.setVariable("$CLAYER", [[8, renamed]]);
  const [entries, record] = [draft.entries("LAYER"), draft.entry("LAYER", name) as DxfRecord];
  draft.update(record, (tags) => withTags(tags, [[2, renamed]]));
  entries.delete(keyOf(name));
  entries.set(keyOf(renamed), record);
}
