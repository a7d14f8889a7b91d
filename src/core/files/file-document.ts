import { createHash } from "node:crypto";
import { basename } from "node:path";
import type { Document, Effects, Rehearsed, Transaction, Writer, Written } from "../documents/document.ts";
import type { Answer, Model } from "../documents/model.ts";
import { Refusal } from "../refusal.ts";
import type { Context } from "../registry/operation.ts";
import type { Call } from "../runtime/call.ts";
import { Queue } from "../runtime/queue.ts";

import type { Change, Mismatch } from "../write/change.ts";
import type { StepRequest } from "../write/plan.ts";
import { PlanMemory } from "../write/plan-state.ts";
import { checkReplaceable } from "./access.ts";
import { dropCopy, type StoredCopy } from "./backup-folder.ts";
import { type BackupSettings, Backups, contentDigest, type Replacing } from "./backups.ts";
import { readWhole, type Stamp, stampOf } from "./disk.ts";
import type { Edit, FileFormat, FileHost, FileModel } from "./format.ts";
import { type Direction, planMove, type Restoring } from "./history.ts";
import type { Output } from "./output.ts";
import { reverseOf } from "./predecessors.ts";
import { changedMeanwhile, Replacement } from "./replacement.ts";

interface Loaded {
  readonly model: FileModel;
  readonly bytes: Buffer;
  /** Null for a new file that has not been written yet. */
  readonly stamp: Stamp | null;
}

/** New content for the file that a replacement has locked. */
interface Rewrite extends Pick<Replacing, "label" | "undone"> {
  readonly replaces: Stamp | null;
  /** Asked for once the backup is under way. */
  content(): Promise<Buffer>;
  /** The model that the content was made from. */
  readonly earlier: FileModel;
  /** Sees a model read afresh from the bytes that the disk must give back. Anything that it finds stops the write. */
  check(after: FileModel): Promise<Mismatch[]>;
}

/** Changes that are about the file, not its content. */
const FILE_KINDS = new Set(["save", "undo", "redo", "create_document"]);

const isMove = ({ kind }: Change): boolean => kind === "undo" || kind === "redo";
const edits = (changes: readonly Change[]): Change[] => changes.filter(({ kind }) => !FILE_KINDS.has(kind));
const saveAs = (changes: readonly Change[]): Output | undefined =>
  (changes.find(({ kind }) => kind === "save")?.args as Output | null) ?? undefined;

/** A document that is a file. Applying writes it, so there is never unsaved state. */
export class FileDocument implements Document {
  readonly id: string;
  readonly host: string;
  readonly title: string;
  readonly identity: string;
  readonly queue = new Queue();
  readonly snapshots = true;
  readonly keepsPredecessors = true;
  /** Those who wait here all get the one model that the first of them loads. */
  readonly #loading = new Queue(Number.POSITIVE_INFINITY);
  /** A write goes ahead from the state that its plan was confirmed against, whatever a reader has loaded since. */
  readonly #states = new WeakMap<Model, Loaded>();
  #loaded: Loaded | undefined;
  #units: Answer | undefined;

  constructor(
    readonly path: string,
    readonly kind: FileHost,
    readonly format: FileFormat,
    private readonly settings: () => BackupSettings,
    /** The content to start from, when the file does not exist yet. */
    private readonly blank?: Buffer,
  ) {
    this.host = kind.name;
    this.id = `${kind.name}:${createHash("sha256").update(path).digest("hex").slice(0, 8)}`;
    this.title = basename(path);
    this.identity = path;
  }

  /** Whether it has ever been read as a model. */
  get opened(): boolean {
    return this.#units !== undefined;
  }

  get units(): Answer | undefined {
    return this.#units;
  }

  /** Counts it as open without reading it, since an earlier engine has. */
  markOpened(units: Answer): void {
    this.#units = units;
  }

  /** How much of the file is held in memory, with what was unzipped or converted from it. */
  get heldBytes(): number {
    return this.#loaded ? this.#loaded.bytes.length + (this.#loaded.model.unpackedBytes ?? 0) : 0;
  }

  /** Frees the memory. The file is read again on next use. */
  unload(): void {
    if (!this.queue.busy) this.#loaded = undefined;
  }

  status(): Answer {
    return { path: this.path, units: this.#units, busy: this.queue.busy || this.#loading.busy };
  }

  async model(call: Call): Promise<FileModel> {
    const state = await this.#current(call);
    const model = (await state.model.current?.(call)) ?? state.model;
    this.#states.set(model, state);
    return model;
  }

  async #current(call: Call): Promise<Loaded> {
    const fresh = async (): Promise<Loaded | undefined> => {
      const stamp = await stampOf(this.path);
      return this.#loaded?.stamp === stamp ? this.#loaded : undefined;
    };
    return (await fresh()) ?? this.#loading.run(call.signal, async () => (await fresh()) ?? this.#load(call));
  }

  async #load(call: Call): Promise<Loaded> {
    this.#loaded = undefined;
    const isNew = this.blank && !(await stampOf(this.path));
    const { bytes, stamp } = isNew
      ? { bytes: this.blank, stamp: null }
      : await readWhole(this.path, this.format.maxBytes);
    const model = await this.#parse(this.path, bytes, stamp ?? "new", call);
    this.#units = model.units;
    this.#loaded = { model, bytes, stamp };
    return this.#loaded;
  }

  async #parse(path: string, bytes: Buffer, revision: string, call: Call, earlier?: FileModel): Promise<FileModel> {
    const name = basename(path);

    return this.format.load({ path, name, bytes, revision, earlier }, call).catch((error) => {
      throw error instanceof Refusal ? error.within(name) : error;
    });
  }

  async review(changes: readonly Change[], { paths, model }: Context, memory: PlanMemory): Promise<string[]> {
    const isCopy = changes.length === 1 && saveAs(changes) !== undefined;
    if (changes.length > 0 && !isCopy && this.format.readOnly) throw new Refusal("unsupported", this.format.readOnly);
    if (changes.length > 0 && !saveAs(changes)) await checkReplaceable(paths.output(this.path));
    if (changes.filter(({ kind }) => kind === "save").length > 1) {
      throw new Refusal("invalid_input", "A plan saves once. Make a second plan for a second copy.");
    }
    if (changes.length > 1 && changes.some(isMove)) {
      throw new Refusal("invalid_input", "document.undo or document.redo must be the only change in its plan.");
    }
    const file = model as FileModel;
    return isCopy && file.lostInSaving ? file.lostInSaving(memory) : file.review(edits(changes), memory);
  }

  planUndo({ model }: Context): ReturnType<Document["planUndo"]> {
    return this.#planMove("undo", model);
  }

  planRedo({ model }: Context): ReturnType<Document["planUndo"]> {
    return this.#planMove("redo", model);
  }

  #planMove(direction: Direction, model: Model): ReturnType<Document["planUndo"]> {
    const { bytes } = this.#states.get(model) as Loaded;
    return planMove(direction, new Backups(this.settings(), this.path), contentDigest(bytes));
  }

  async rehearse(changes: readonly Change[], call: Call): Promise<Rehearsed> {
    const model = await this.model(call);
    if (this.format.readOnly) return Object.assign(model, { created: {} });
    const move = changes.find(isMove)?.args as Restoring | undefined;
    const edit = await model.edit(edits(changes.filter(({ mode }) => mode !== "external")), new PlanMemory(), call);
    const bytes = move
      ? (await readWhole(move.version.copy, this.format.maxBytes)).bytes
      : await edit.encode(this.title);
    return Object.assign(await this.#parse(this.path, bytes, `${model.revision}+plan`, call, model), {
      created: edit.created,
    });
  }

  async lock(changes: readonly Change[], call: Call): Promise<Writer> {
    const replacement = await Replacement.lock(saveAs(changes)?.path ?? this.path, call.signal, this.path);
    return {
      write: (transaction) => {
        const [first] = transaction.changes;
        return first && isMove(first)
          ? this.#move(first, replacement, call)
          : this.#write(transaction, replacement, call);
      },
      release: () => replacement.release(),
    };
  }

  async #write(
    { changes, label, verify, basis, memory }: Transaction,
    replacement: Replacement,
    call: Call,
  ): Promise<Written> {
    const { model: earlier, stamp } = this.#states.get(basis) as Loaded;
    const { replaces } = saveAs(changes) ?? { replaces: stamp };
    let edit: Edit;
    let effects: Effects = { created: {} };
    const content = async (): Promise<Buffer> => {
      edit = await earlier.edit(edits(changes), memory, call);
      return edit.encode(basename(replacement.path));
    };
    const check = async (after: FileModel): Promise<Mismatch[]> => {
      const { changed, damage } = edit.inspect(after);
      effects = { created: edit.created, changed };
      return [...damage, ...(await verify(after, effects))];
    };
    const written = await this.#rewrite(replacement, { replaces, content, earlier, label, check }, call);
    return { ...written, ...effects };
  }

  async #move({ kind, args }: Change, replacement: Replacement, call: Call): Promise<Written> {
    const { version, digest } = args as Restoring;
    const { model: earlier, bytes, stamp: replaces } = await this.#current(call);
    if (contentDigest(bytes) !== digest) throw changedMeanwhile(this.path);
    const content = async (): Promise<Buffer> => (await readWhole(version.copy, this.format.maxBytes)).bytes;
    const undone = kind === "undo" || undefined;
    const rewrite = { replaces, content, earlier, label: version.label, undone, check: async () => [] };
    const written = await this.#rewrite(replacement, rewrite, call);
    // That version is now the file itself. An original stays among the backups, whatever is written next.
    if (!version.original) await dropCopy(version);
    return { ...written, details: { ...written.details, restored: true } };
  }

  /** Writes, reads back and checks the content, keeps the file that is there, and puts the one in the other's place. */
  async #rewrite(replacement: Replacement, rewrite: Rewrite, call: Call): Promise<Written> {
    const { path } = replacement;
    const { replaces, label, undone } = rewrite;
    const backups = new Backups(this.settings(), path);
    call.progress(`Writing ${basename(path)}`, 0);
    // The backup is written by another thread while this one writes and verifies.
    const storing = replaces ? (await backups.beginStoring(replaces)).stored : undefined;
    let committed = false;
    try {
      const bytes = await rewrite.content();
      const { successor, after, mismatches } = await replacement.write(bytes, async () => {
        const successor = contentDigest(bytes);
        const after = await this.#parse(path, bytes, successor, call, rewrite.earlier);
        return { successor, after, mismatches: await rewrite.check(after) };
      });
      if (mismatches.length > 0) return { outcome: "rolled_back", created: {}, mismatches };
      const kept = await storing;
      if (kept) await backups.describe(kept, { label, successor, undone, stamp: await replacement.stamp() });
      call.signal.throwIfAborted();
      const stamp = await replacement.commit(replaces);
      committed = true;
      if (path === this.path) this.#loaded = stamp ? { model: after, bytes, stamp } : undefined;
      if (kept) await backups.makeRoom(kept);
      const reverse = [this.#reverse(path, kept, successor, undone)];
      return { outcome: "applied", created: {}, mismatches, after, reverse, details: { file: path } };
    } finally {
      if (!committed) await storing?.then(dropCopy, () => {});
    }
  }

  #reverse(path: string, kept: StoredCopy | undefined, successor: string, undone = false): StepRequest {
    if (!kept || path !== this.path) return reverseOf(path, kept, successor);
    return undone ? { operation: "document.redo" } : { operation: "document.undo", args: { version: kept.version } };
  }
}
