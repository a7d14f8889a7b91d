import { createHash } from "node:crypto";
import { basename } from "node:path";
import type { Call } from "../call.ts";
import type { Document, Transaction, Writer, Written } from "../document.ts";
import type { Answer, Model } from "../model.ts";
import type { Context } from "../operation.ts";
import { Queue } from "../queue.ts";
import { Refusal } from "../refusal.ts";

import type { Change } from "../write/change.ts";
import { Backups, contentDigest } from "./backups.ts";
import { readWhole, type Stamp, stampOf } from "./disk.ts";
import type { FileFormat, FileHost, FileModel } from "./format.ts";
import type { Output } from "./output.ts";
import { changedMeanwhile, Replacement } from "./replacement.ts";

interface Loaded {
  readonly model: FileModel;
  readonly bytes: Buffer;
  /** Null for a new file that has not been written yet. */
  readonly stamp: Stamp | null;
}

/** Changes that are about the file, not its content. */
const FILE_KINDS = new Set(["save", "undo", "create_document"]);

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
  /** Those who wait here all get the one model that the first of them loads. */
  readonly #loading = new Queue(Number.POSITIVE_INFINITY);
  /** A write goes ahead from the state that its plan was confirmed against, whatever a reader has loaded since. */
  readonly #states = new WeakMap<Model, Loaded>();
  #loaded: Loaded | undefined;
  #units: Answer | undefined;

  constructor(
    readonly path: string,
    readonly kind: FileHost,
    private readonly format: FileFormat,
    private readonly home: string,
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

  /** How much of the file is held in memory. */
  get heldBytes(): number {
    return this.#loaded?.bytes.length ?? 0;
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
    this.#states.set(state.model, state);
    return state.model;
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

    return this.format.load({ name, bytes, revision, earlier }, call).catch((error) => {
      throw error instanceof Refusal ? error.within(name) : error;
    });
  }

  async review(changes: readonly Change[], { paths, model }: Context): Promise<string[]> {
    if (changes.length > 0 && this.format.readOnly) throw new Refusal("unsupported", this.format.readOnly);
    if (changes.length > 0 && !saveAs(changes)) paths.output(this.path);
    if (changes.filter(({ kind }) => kind === "save").length > 1) {
      throw new Refusal("invalid_input", "A plan saves once. Make a second plan for a second copy.");
    }
    if (changes.length > 1 && changes.some(({ kind }) => kind === "undo")) {
      throw new Refusal("invalid_input", "document.undo must be the only change in its plan.");
    }
    return (model as FileModel).review(edits(changes));
  }

  async planUndo(): Promise<{ summary: string; change: Change }> {
    const backups = await new Backups(this.home, this.path).list();
    if (backups.length === 0) throw new Refusal("not_found", `Plumbline has no write to ${this.title} to take back.`);
    const digest = contentDigest((this.#loaded ?? (await readWhole(this.path, this.format.maxBytes))).bytes);
    const backup = backups.find(({ successor }) => successor === digest);
    if (!backup) {
      const kept = `The version before Plumbline's last write is ${backups[0]?.copy}.`;
      throw new Refusal("stale_plan", `${this.title} has been changed from outside, and undo would lose that. ${kept}`);
    }
    const change = {
      kind: "undo",
      args: { copy: backup.copy, digest },
      before: { last_write: backup.label },
      expected: {},
    };
    return { summary: `undo "${backup.label}"`, change };
  }

  async rehearse(changes: readonly Change[], call: Call): Promise<FileModel> {
    const model = await this.model(call);
    const edit = await model.edit(edits(changes.filter(({ mode }) => mode !== "external")), call);
    return this.#parse(this.path, Buffer.concat(await edit.encode(this.title)), `${model.revision}+plan`, call, model);
  }

  async lock(changes: readonly Change[], call: Call): Promise<Writer> {
    const replacement = await Replacement.lock(saveAs(changes)?.path ?? this.path, call.signal);
    return {
      write: (transaction) => {
        const [first] = transaction.changes;
        return first?.kind === "undo"
          ? this.#undo(first, replacement, call)
          : this.#write(transaction, replacement, call);
      },
      release: () => replacement.release(),
    };
  }

  async #write({ changes, label, verify, basis }: Transaction, replacement: Replacement, call: Call): Promise<Written> {
    const source = this.#states.get(basis) as Loaded;
    const { path, replaces } = saveAs(changes) ?? { path: this.path, replaces: source.stamp };
    const edit = await source.model.edit(edits(changes), call);
    const backups = new Backups(this.home, path);
    const predecessor = replaces && (path === this.path ? source : await readWhole(path, this.format.maxBytes));
    call.progress(`Writing ${basename(path)}`, 0);
    const bytes = await replacement.write(await edit.encode(basename(path)));
    // The backup is written by another thread while this one verifies.
    const storing = predecessor ? backups.store(predecessor.bytes) : undefined;
    storing?.catch(() => {});
    let kept = false;
    try {
      const digest = contentDigest(bytes);
      const after = await this.#parse(path, bytes, digest, call, source.model);
      const { changed, damage } = edit.inspect(after);
      const effects = { created: edit.created, changed };
      const mismatches = [...damage, ...(await verify(after, effects))];
      if (mismatches.length > 0) return { ...effects, outcome: "rolled_back", mismatches };
      if (storing) await backups.describe(await storing, label, digest);
      // Pruned under the lock, since another writer's copy has no description at first.
      if (storing) await backups.prune().catch(() => {});
      call.signal.throwIfAborted();
      const stamp = await replacement.commit(replaces);
      kept = true;
      if (path === this.path) this.#loaded = stamp ? { model: after, bytes, stamp } : undefined;
      return { ...effects, outcome: "applied", mismatches, after, details: { file: path } };
    } finally {
      if (!kept)
        await storing?.then(
          (copy) => backups.drop(copy),
          () => {},
        );
    }
  }

  async #undo({ args }: Change, replacement: Replacement, call: Call): Promise<Written> {
    const { copy, digest } = args as { copy: string; digest: string };
    const current = await this.#current(call);
    if (contentDigest(current.bytes) !== digest) throw changedMeanwhile(this.path);
    const bytes = await replacement.write([(await readWhole(copy, this.format.maxBytes)).bytes]);
    const after = await this.#parse(this.path, bytes, contentDigest(bytes), call, current.model);
    const stamp = await replacement.commit(current.stamp);
    this.#loaded = stamp ? { model: after, bytes, stamp } : undefined;
    await new Backups(this.home, this.path).drop(copy);
    return { outcome: "applied", created: {}, mismatches: [], after, details: { file: this.path, restored: true } };
  }
}
