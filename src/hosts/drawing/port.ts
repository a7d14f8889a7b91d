import { cached, groupBy } from "../../core/collections.ts";
import type { Value } from "../../core/documents/model.ts";
import { Refusal } from "../../core/refusal.ts";
import type { Traits } from "../../core/registry/operation.ts";
import { type DraftingPort, isCivilObject, type Kind, type Named, type Reference } from "../../drafting/port.ts";
import type { DxfFile, DxfRecord } from "../../formats/dxf/file.ts";
import { readEntity } from "../../formats/dxf/read-entity.ts";
import { readPatternLines } from "../../formats/dxf/read-hatch.ts";
import { RELEASES } from "../../formats/dxf/symbols.ts";
import { numberAt } from "../../formats/dxf/tags.ts";
import type { PatternLine } from "../../geometry/drawn/pattern.ts";
import { type Entity, type Head, keyOf, type Shape } from "../../geometry/drawn/shape.ts";
import { readNamed } from "./named.ts";
import { unusedIn } from "./unused.ts";

export const liveOnly = (reason: string): Refusal =>
  new Refusal("unsupported", `This needs the drawing open in Civil 3D, because ${reason}.`);

export const READ_ONLY =
  "A DWG file is only read, since writing it would lose data. Copy it with document.save {path} ending in .dxf and change that, or open it in Civil 3D.";

export class DrawingPort implements DraftingPort {
  readonly movesAttributes = true;
  readonly #named = new Map<Kind, readonly Named[Kind][]>();
  readonly #spellings = new Map<Kind, Map<string, string>>();
  /** Each layout's own viewport. */
  readonly #papers = new Map<string, DxfRecord | undefined>();
  #sources: Map<string, string | null> | undefined;
  #blocks: Map<string, DxfRecord[]> | undefined;

  /** `dwg` is the version of the DWG file that this was read from, if it was. */
  constructor(
    readonly file: DxfFile,
    readonly dwg?: string,
  ) {
    // An entity may spell its layer in another case than the table does.
    if ([...file.layers].some((name) => this.#spelt("layer", name) !== name))
      for (const record of file.entities) record.layer = this.#spelt("layer", record.layer);
  }

  require({ needsProgram }: Traits, writes: boolean): void {
    if (needsProgram) throw liveOnly(needsProgram);
    if (writes && this.dwg) throw new Refusal("unsupported", READ_ONLY);
  }

  patternOf(handle: string): PatternLine[] {
    const record = this.#record(handle);
    return record ? readPatternLines(this.file.tags(record)) : [];
  }

  async linetypeScale(): Promise<number> {
    return numberAt(this.file.variable("$LTSCALE"), 40, 1);
  }

  async describe(): Promise<Record<string, Value>> {
    const { dialect } = this.file;
    const version = this.dwg ?? this.file.version;
    return {
      format: this.dwg ? "DWG" : dialect.codeBytes ? "binary DXF" : "DXF",
      version,
      release: RELEASES[version] ?? null,
      insunits: this.file.variable("$INSUNITS")[0]?.[1] ?? null,
      ...(this.dwg && { read_only: true }),
    };
  }

  list<K extends Kind>(kind: K): readonly Named[K][] {
    return cached(this.#named, kind, () => readNamed(this.file, kind)) as Named[K][];
  }

  async named<K extends Kind>(kind: K): Promise<readonly Named[K][]> {
    return this.list(kind);
  }

  #spelt(kind: Kind, name: string): string {
    const names = cached(
      this.#spellings,
      kind,
      () => new Map(this.list(kind).flatMap(({ name }) => [name, keyOf(name)].map((key) => [key, name]))),
    );
    return names.get(name) ?? names.get(keyOf(name)) ?? name;
  }

  recordsIn(block: string): readonly DxfRecord[] {
    this.#blocks ??= groupBy(this.file.entities, ({ owner }) => owner);
    return this.#blocks.get(this.#spelt("block", block)) ?? [];
  }

  async contents(block: string): Promise<readonly Head[]> {
    return this.recordsIn(block);
  }

  contentsOf(blocks: readonly string[]): Promise<(readonly Head[])[]> {
    return Promise.all(blocks.map((block) => this.contents(block)));
  }

  /** What takes other records to know. */
  #completion(shape: Shape, record: DxfRecord): Partial<Shape> | undefined {
    if (shape.type === "viewport") {
      const own = cached(this.#papers, record.owner, (space) => {
        const all = this.recordsIn(space).filter(({ type }) => type === "VIEWPORT");
        return all.find((viewport) => numberAt(this.file.tags(viewport), 69) === 1) ?? all[0];
      });
      return { paper: own === record };
    }
    if (shape.type === "dimension") return { style: this.#spelt("dim_style", shape.style) };
    if (shape.type === "text" || shape.type === "mtext") return { style: this.#spelt("text_style", shape.style ?? "") };
    if (shape.type !== "insert") return undefined;
    this.#sources ??= new Map(this.list("block").map(({ name, source }) => [name, source]));
    const block = this.#spelt("block", shape.block);
    return { block, source: this.#sources.get(block) ?? undefined };
  }

  #record(handle: string): DxfRecord | undefined {
    const record = this.file.byHandle.get(handle);
    return record?.owner ? record : undefined;
  }

  entity(handle: string): Entity | undefined {
    const record = this.#record(handle);
    const entity = record && readEntity(this.file, record);
    const rest = record && entity?.shape && this.#completion(entity.shape, record);
    if (rest) Object.assign(entity?.shape as Shape, rest);
    return entity;
  }

  async entities(handles: readonly string[]): Promise<(Entity | undefined)[]> {
    return handles.map((handle) => this.entity(handle));
  }

  async heads(handles: readonly string[]): Promise<(Head | undefined)[]> {
    return handles.map((handle) => this.#record(handle));
  }

  async unused(candidates: readonly Reference[]): Promise<Reference[]> {
    if ([...this.file.entities, ...this.file.objects].some(({ type }) => isCivilObject(type)))
      throw liveOnly("its Civil 3D objects use layers, blocks and styles in ways that a file does not show");
    return unusedIn(this.file, candidates);
  }
}
