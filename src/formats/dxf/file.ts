// A DXF file as its bytes, with where each record is. A record's tags are decoded when they are asked for.
import iconv from "iconv-lite";
import { Refusal } from "../../core/refusal.ts";
import { keyOf, MODEL_SPACE } from "../../geometry/drawn/shape.ts";
import { Cursor, type Dialect, decodeText, dialectOf } from "./codec.ts";
import { ByHandle, isUsualHandle } from "./handles.ts";
import { Repeats } from "./repeats.ts";
import { handleOf, hasParts, splitAt, type Tag, type Tags, textAt } from "./tags.ts";

export const PAPER_SPACE = "*Paper_Space";

/** From one tag of code 0 to the next. An entity's vertices or attributes, and their end mark, are part of it. */
export interface DxfRecord {
  readonly type: string;
  readonly start: number;
  end: number;
  handle: string;
  /** Of an entity. */
  layer: string;
  /** The name of the block that an entity is in. Empty for what is no entity. */
  owner: string;
  /** Its handle is not in the file. */
  unnumbered: boolean;
  /** Where it ends if it has just the bytes that it had in the file which this one is an edit of. Otherwise -1. */
  unchangedTo: number;
}

export const recordAt = (type: string, start: number, handle = "", layer = "", owner = ""): DxfRecord => ({
  type,
  start,
  end: start,
  handle,
  layer,
  owner,
  unnumbered: false,
  unchangedTo: -1,
});

export interface Table {
  readonly head: DxfRecord;
  readonly entries: DxfRecord[];
  end: DxfRecord;
}

export interface BlockRecords extends Table {
  readonly name: string;
}

const PARTS = new Set(["VERTEX", "ATTRIB", "SEQEND"]);

/** The codes of a record's type, handle, layer and space. */
const INDEXED = Uint8Array.from({ length: 106 }, (_, code) => Number([0, 5, 105, 8, 67].includes(code)));

const opened = (head: DxfRecord): Table => ({ head, entries: [], end: head });

/** R12 spells the two spaces otherwise. */
export function blockName(name: string): string {
  if (/^[*$]model_space$/i.test(name)) return MODEL_SPACE;
  return name.replace(/^[*$]paper_space(?=\d*$)/i, PAPER_SPACE);
}

export class DxfFile {
  dialect: Dialect;
  /** Such as AC1032. A file that does not say is R12. */
  version = "AC1009";
  header: ReadonlyMap<string, Tags> = new Map();
  readonly sections = new Map<string, Table>();
  readonly tables = new Map<string, Table>();
  /** By the key of their name. The entities of the two spaces are in the ENTITIES section instead. */
  readonly blocks = new Map<string, BlockRecords>();
  readonly entities: DxfRecord[] = [];
  /** The names of the entities' layers, as the entities spell them. */
  readonly layers = new Set(["0"]);
  /** Entities that the file gives no handle of their own. They are numbered here, in order, from `seed`. */
  readonly unnumbered: DxfRecord[] = [];
  readonly byHandle = new ByHandle<DxfRecord>();
  /** No record has this handle or a higher one. */
  seed = 1n;
  #highest = "0";
  #section: Table | undefined;
  #sectionName = "";
  #group: (Table & { name?: string }) | undefined;
  readonly #names = new Map<string, string>();

  /** `earlier` is the file that this one is an edit of. Entities that have the same bytes there are not read again. */
  constructor(
    readonly bytes: Buffer,
    earlier?: DxfFile,
  ) {
    if (/^AC\d{4}/.test(bytes.toString("latin1", 0, 6)))
      throw new Refusal("invalid_file", "It is a DWG file. Give it the extension .dwg.");
    this.dialect = dialectOf(bytes);
    const end = this.#scan(earlier && new Repeats(bytes, earlier));
    if (this.#section || this.sections.size === 0) throw end.fault("it is cut short");
    const stated = textAt(this.variable("$HANDSEED"), 5).trim();
    this.seed = BigInt(`0x${this.#highest}`) + 1n;
    if (/^[0-9a-f]+$/i.test(stated) && BigInt(`0x${stated}`) > this.seed) this.seed = BigInt(`0x${stated}`);
    for (const record of this.unnumbered) {
      record.handle = (this.seed++).toString(16).toUpperCase();
      this.byHandle.add(record);
    }
  }

  variable(name: string): Tags {
    return this.header.get(name) ?? [];
  }

  get objects(): readonly DxfRecord[] {
    return this.sections.get("OBJECTS")?.entries ?? [];
  }

  cursor({ start, end }: DxfRecord): Cursor {
    return new Cursor(this.bytes, this.dialect, start, end);
  }

  tags(record: DxfRecord): Tag[] {
    return this.cursor(record).tags();
  }

  /** Where a record's own handle stands, or else where it would: after its type. */
  handlePlace(record: DxfRecord): { from: number; to: number } {
    const cursor = this.cursor(record);
    cursor.next();
    const { position } = cursor;
    while (cursor.next() && cursor.code !== 0)
      if (cursor.code === 5) return { from: cursor.begin, to: cursor.position };
    return { from: position, to: position };
  }

  #scan(repeats: Repeats | undefined): Cursor {
    const cursor = new Cursor(this.bytes, this.dialect, this.dialect.start);
    let record: DxfRecord | undefined;
    let [inPart, onPaper] = [false, false];
    while (record ? cursor.nextMarked(INDEXED) : cursor.next()) {
      const { code, begin } = cursor;
      if (code === 0) {
        const type = this.#name(cursor.raw().trim());
        inPart = !!record && hasParts(record.type) && PARTS.has(type);
        if (inPart) continue;
        if (record) this.#file(record, begin, onPaper);
        if (type === "EOF") return cursor;
        const same = record && this.#sectionName === "ENTITIES" ? repeats?.after(record, this.dialect) : undefined;
        record = recordAt(type, begin, same && this.#seen(same.handle), same?.layer);
        onPaper = same?.owner === PAPER_SPACE;
        if (!same) continue;
        record.unchangedTo = begin + same.end - same.start;
        cursor.position = record.unchangedTo;
      } else if (!record) {
        if (code !== 999) throw cursor.fault("a section was due");
      } else if (code === 5 || code === 105) {
        // In a dimension style, group 5 names an arrow instead.
        if (record.type === "SECTION" || (code === 5 && record.type === "DIMSTYLE")) continue;
        const handle = this.#seen(cursor.raw());
        if (!inPart) record.handle ||= handle;
      } else if (code === 8) record.layer ||= this.#name(cursor.raw());
      else if (code === 67 && !inPart && cursor.value() === 1) onPaper = true;
    }
    if (record) this.#file(record, this.bytes.length, onPaper);
    return cursor;
  }

  #name(raw: string): string {
    let name = this.#names.get(raw);
    if (name === undefined) {
      name = decodeText(raw, this.dialect.encoding);
      this.#names.set(raw, name);
    }
    return name;
  }

  /** The handle, or nothing if it is none. */
  #seen(handle: string): string {
    if (!isUsualHandle(handle)) return handleOf(handle) === handle ? "" : this.#seen(handleOf(handle));
    const longer = handle.length - this.#highest.length;
    if (longer > 0 || (longer === 0 && handle > this.#highest)) this.#highest = handle;
    return handle;
  }

  /** Puts a finished record where it belongs. */
  #file(record: DxfRecord, end: number, onPaper: boolean): void {
    record.end = end;
    const { type, handle } = record;
    const numbered = handle !== "" && this.byHandle.add(record);
    if (type === "SECTION") {
      const tags = this.tags(record);
      this.#sectionName = textAt(tags, 2).trim();
      this.#section = opened(record);
      this.sections.set(this.#sectionName, this.#section);
      if (this.#sectionName === "HEADER") this.#readHeader(record, tags);
    } else if (type === "ENDSEC" || type === "ENDTAB" || type === "ENDBLK") {
      const closed = type === "ENDSEC" ? this.#section : this.#group;
      if (closed) closed.end = record;
      this.#group = undefined;
      if (type === "ENDSEC") this.#section = undefined;
    } else if (type === "TABLE" && this.#sectionName === "TABLES") {
      this.#group = opened(record);
      this.tables.set(textAt(this.tags(record), 2).trim(), this.#group);
    } else if (type === "BLOCK") {
      const name = blockName(textAt(this.tags(record), 2));
      this.#group = { ...opened(record), name };
      this.blocks.set(keyOf(name), this.#group as BlockRecords);
    } else {
      (this.#group ?? this.#section)?.entries.push(record);
      if (PARTS.has(type) || (this.#sectionName !== "ENTITIES" && this.#group?.name === undefined)) return;
      record.owner = this.#group?.name ?? (onPaper ? PAPER_SPACE : MODEL_SPACE);
      record.layer ||= "0";
      this.layers.add(record.layer);
      this.entities.push(record);
      record.unnumbered = !numbered;
      if (!numbered) this.unnumbered.push(record);
    }
  }

  #readHeader(record: DxfRecord, undecoded: Tags): void {
    const variables = (tags: Tags): Map<string, Tags> =>
      new Map(splitAt(tags, 9).map((run) => [textAt(run, 9).trim(), run.slice(1)]));
    this.header = variables(undecoded);
    this.version = textAt(this.variable("$ACADVER"), 1, this.version).trim();
    const page = `cp${/\d{3,4}/.exec(textAt(this.variable("$DWGCODEPAGE"), 3))?.[0]}`;
    const encoding = this.version >= "AC1021" ? "utf8" : iconv.encodingExists(page) ? page : "cp1252";
    this.dialect = { ...this.dialect, encoding };
    this.#names.clear();
    this.header = variables(this.tags(record));
  }
}
