// Edits to a DXF file, as records replaced, removed and added. Every other byte stays as it is.

import { keyOf, MODEL_SPACE } from "../../geometry/drawn/shape.ts";
import { joined, type Stretch } from "../byte-writer.ts";
import { Cursor } from "./codec.ts";
import { type DxfFile, type DxfRecord, recordAt } from "./file.ts";
import { ByHandle } from "./handles.ts";
import { encodeTags, TagWriter } from "./tag-writer.ts";
import { handleOf, indexOf, isPointer, type Tags, tagsOf, textAt, withTags } from "./tags.ts";

const SECTIONS = ["HEADER", "CLASSES", "TABLES", "BLOCKS", "ENTITIES", "OBJECTS"];
const TABLES = ["VPORT", "LTYPE", "LAYER", "STYLE", "VIEW", "UCS", "APPID", "DIMSTYLE", "BLOCK_RECORD"];
const ENTRY_CLASSES: Record<string, string> = {
  VPORT: "AcDbViewportTableRecord",
  LTYPE: "AcDbLinetypeTableRecord",
  LAYER: "AcDbLayerTableRecord",
  STYLE: "AcDbTextStyleTableRecord",
  APPID: "AcDbRegAppTableRecord",
  DIMSTYLE: "AcDbDimStyleTableRecord",
  BLOCK_RECORD: "AcDbBlockTableRecord",
};

const REMOVED: Stretch = { bytes: Buffer.alloc(0), start: 0, end: 0 };

export class Draft {
  /** As they will be written, which takes a fraction of the memory that tags do. */
  readonly #changed = new Map<DxfRecord, Stretch>();
  readonly #writer: TagWriter;
  /** The new records that go before each record. */
  readonly #added = new Map<DxfRecord, DxfRecord[]>();
  readonly #new = new ByHandle<DxfRecord>();
  readonly #entries = new Map<string, Map<string, DxfRecord>>();
  /** The first and last record of each section and table that had to be made. */
  readonly #made = new Map<string, { head: DxfRecord; end: DxfRecord }>();
  readonly #variables = new Map<string, Tags>();
  #seed: bigint;

  constructor(readonly file: DxfFile) {
    this.#seed = file.seed;
    this.#writer = new TagWriter(file.dialect);
  }

  /** R12 has no subclass marks and no owners. */
  get modern(): boolean {
    return this.file.version > "AC1009";
  }

  newHandle(): string {
    return handleOf((this.#seed++).toString(16));
  }

  find(handle: string): DxfRecord | undefined {
    const record = this.#new.get(handle) ?? this.file.byHandle.get(handle);
    return record && this.#changed.get(record) !== REMOVED ? record : undefined;
  }

  /** Those of the file and the new ones, but for those removed. */
  get entities(): DxfRecord[] {
    const all = this.file.entities.concat(this.#new.values().filter(({ owner }) => owner));
    return all.filter((record) => this.#changed.get(record) !== REMOVED);
  }

  /** An entity without a handle is known by its place, which an edit would shift, so it is given one. */
  #stretch(record: DxfRecord): Stretch {
    const { bytes, dialect } = this.file;
    const { start, end } = record;
    const changed = this.#changed.get(record);
    if (changed || !record.unnumbered) return changed ?? { bytes, start, end };
    const { from, to } = this.file.handlePlace(record);
    const handle = encodeTags([[5, record.handle]], dialect);
    const numbered = Buffer.concat([bytes.subarray(start, from), handle, bytes.subarray(to, end)]);
    return { bytes: numbered, start: 0, end: numbered.length };
  }

  #cursor(record: DxfRecord): Cursor {
    const { bytes, start, end } = this.#stretch(record);
    return new Cursor(bytes, this.file.dialect, start, end);
  }

  tags(record: DxfRecord): Tags {
    return this.#cursor(record).tags(true);
  }

  /** Quicker than all its tags, and fit only for looking. */
  some(record: DxfRecord, wanted: (code: number) => boolean): Tags {
    return this.#cursor(record).some(wanted);
  }

  /** Those of the records that hold a pointer to any of these handles. */
  pointingAt(handles: ReadonlySet<string>, records: readonly DxfRecord[]): DxfRecord[] {
    return records.filter((record) => {
      const cursor = this.#cursor(record);
      while (cursor.next()) if (isPointer(cursor.code) && handles.has(handleOf(cursor.raw()))) return true;
      return false;
    });
  }

  replace(record: DxfRecord, tags: Tags): void {
    const kept = this.modern ? tags : tags.filter((tag) => tag[0] !== 100 && tag[0] !== 330);
    this.#changed.set(record, this.#writer.write(kept));
  }

  update(record: DxfRecord, change: (tags: Tags) => Tags): void {
    this.replace(record, change(this.tags(record)));
  }

  remove(record: DxfRecord): void {
    this.#changed.set(record, REMOVED);
  }

  addBefore(next: DxfRecord, tags: Tags, owner = ""): DxfRecord {
    const [type, handle, layer] = [textAt(tags, 0), textAt(tags, 5), owner && textAt(tags, 8)];
    const record = recordAt(type, -1, handle, layer, owner);
    this.replace(record, tags);
    const waiting = this.#added.get(next);
    if (waiting) waiting.push(record);
    else this.#added.set(next, [record]);
    if (handle) this.#new.add(record);
    return record;
  }

  /** A section, which is made if the file has none: a DXF may hold nothing but entities. */
  section(name: string): { head: DxfRecord; end: DxfRecord } {
    const known = this.file.sections.get(name) ?? this.#made.get(name);
    if (known) return known;
    const later = SECTIONS.slice(SECTIONS.indexOf(name) + 1);
    const next = later.map((one) => this.file.sections.get(one) ?? this.#made.get(one)).find(Boolean);
    return this.#make(name, next?.head ?? this.#last(), tagsOf(0, "SECTION", 2, name), "ENDSEC");
  }

  /** A mark for the place after the last section. */
  #last(): DxfRecord {
    const end = Math.max(...[...this.file.sections.values()].map((section) => section.end.end));
    const mark = recordAt("", end);
    this.#changed.set(mark, REMOVED);
    return mark;
  }

  #table(name: string): { head: DxfRecord; end: DxfRecord } {
    const known = this.file.tables.get(name) ?? this.#made.get(name);
    if (known) return known;
    const later = TABLES.slice(TABLES.indexOf(name) + 1);
    const next = later.map((one) => this.file.tables.get(one) ?? this.#made.get(one)).find(Boolean);
    const handle = this.modern ? this.newHandle() : undefined;
    const head = tagsOf(0, "TABLE", 2, name, 5, handle, 330, "0", 100, "AcDbSymbolTable", 70, 0);
    return this.#make(name, next?.head ?? this.section("TABLES").end, head, "ENDTAB");
  }

  #make(name: string, next: DxfRecord, head: Tags, end: string): { head: DxfRecord; end: DxfRecord } {
    const made = { head: this.addBefore(next, head), end: this.addBefore(next, [[0, end]]) };
    this.#made.set(name, made);
    return made;
  }

  /** A table's entries, by the key of their name. */
  entries(table: string): Map<string, DxfRecord> {
    const named =
      this.#entries.get(table) ??
      new Map(this.file.tables.get(table)?.entries.map((entry) => [keyOf(textAt(this.tags(entry), 2)), entry]));
    this.#entries.set(table, named);
    return named;
  }

  entry(table: string, name: string): DxfRecord | undefined {
    return this.entries(table).get(keyOf(name));
  }

  addEntry(table: string, name: string, tags: Tags): DxfRecord {
    const [{ head, end }, entries] = [this.#table(table), this.entries(table)];
    const identity = tagsOf(0, table, table === "DIMSTYLE" ? 105 : 5, this.modern ? this.newHandle() : undefined);
    const classes = tagsOf(330, head.handle || "0", 100, "AcDbSymbolTableRecord", 100, ENTRY_CLASSES[table], 2, name);
    const record = this.addBefore(end, [...identity, ...classes, ...tags]);
    entries.set(keyOf(name), record);
    this.update(head, (old) => withTags(old, [[70, Math.min(entries.size, 32767)]]));
    return record;
  }

  /** `tags` are of a whole entity, and `owner` is the name of a block that the file has. */
  addEntity(tags: Tags, owner = MODEL_SPACE): DxfRecord {
    const block = /^\*(Model|Paper)_Space$/.test(owner) ? undefined : this.file.blocks.get(keyOf(owner));
    return this.addBefore((block ?? this.section("ENTITIES")).end, tags, owner);
  }

  setVariable(name: string, tags: Tags): void {
    this.#variables.set(name, tags);
  }

  variable(name: string): Tags {
    return this.#variables.get(name) ?? this.file.variable(name);
  }

  #writeHeader(): void {
    if (this.#seed > this.file.seed || this.file.unnumbered.length > 0) {
      this.setVariable("$HANDSEED", [[5, handleOf(this.#seed.toString(16))]]);
      if (!this.modern) this.setVariable("$HANDLING", [[70, 1]]);
    }
    for (const [name, tags] of this.#variables) {
      this.update(this.section("HEADER").head, (old) => {
        const at = indexOf(old, 9, name);
        return at < 0 ? [...old, [9, name], ...tags] : old.toSpliced(at + 1, this.file.variable(name).length, ...tags);
      });
    }
    this.#variables.clear();
  }

  /** The edited file. Call it last. */
  encoded(): Buffer {
    const { bytes, unnumbered } = this.file;
    if (this.#changed.size === 0 && this.#variables.size === 0) return bytes;
    this.#writeHeader();
    const followed = [...this.#added.keys()].filter((record) => !this.#changed.has(record));
    const touched = [...this.#changed.keys(), ...followed]
      .filter((record) => record.start >= 0 && !record.unnumbered)
      .concat(unnumbered)
      .sort((a, b) => a.start - b.start || a.end - b.end);
    const stretches: Stretch[] = [];
    const put = (record: DxfRecord): void => {
      for (const added of this.#added.get(record) ?? []) put(added);
      stretches.push(this.#stretch(record));
    };
    let done = 0;
    for (const record of touched) {
      if (record.start > done) stretches.push({ bytes, start: done, end: record.start });
      put(record);
      done = record.end;
    }
    stretches.push({ bytes, start: done, end: bytes.length });
    return joined(stretches);
  }
}
