import { batchesOf } from "../../../core/collections.ts";
import type { Document } from "../../../core/documents/document.ts";
import type { Answer } from "../../../core/documents/model.ts";
import { asRefusal, Refusal } from "../../../core/refusal.ts";
import type { Call } from "../../../core/runtime/call.ts";
import { type Change, isNewId } from "../../../core/write/change.ts";
import type { StepRequest } from "../../../core/write/plan.ts";
import type { Reader } from "../read/reader.ts";
import { BATCH } from "../wire/client.ts";
import { type ErrorBody, explain } from "../wire/errors.ts";
import { type Guid, idOf } from "../wire/shapes.ts";

interface Entry {
  readonly error?: ErrorBody;
  readonly elementId?: Guid;
}

/** A change to one element. */
export type Edit<Args> = Change<Args> & { readonly id: string };

/** How Archicad makes one kind of change. Both methods take a run of such changes, so that they share requests. */
export interface Handler<One extends Change = Change> {
  /** The Tapir that it needs. Left out: the built-in commands do. */
  readonly tapir?: string;
  /** Refuses what cannot be done, and returns warnings. `plan` is every change, of whatever kind. */
  review?(changes: readonly One[], reader: Reader, plan: readonly Change[]): Promise<readonly string[]>;
  run(changes: readonly One[], context: WriteContext): Promise<void>;
  /** The step that takes the change back, where one can. */
  reverse?(change: One, id: string): StepRequest | undefined;
}

export const unsupported = (message: string): Refusal => new Refusal("unsupported", message);

/** A write under way. */
export class WriteContext {
  readonly created: Record<string, string> = {};
  /** What Archicad said of the changes that it refused. */
  readonly refused = new Map<Change, string>();
  /** What a handler's own reading found wrong with a change. Null means that its element is as it was. */
  readonly differs = new Map<Change, string | null>();
  /** Added to the answer. */
  readonly details: Answer = {};
  /** Set by a handler once it has changed something that no read-back of elements shows. */
  touched = false;
  /** How many requests to edit elements Archicad has not turned away as busy. */
  accepted = 0;

  /** `reader` is replaced after each run of changes. Its requests go on even when `call` is cancelled. */
  constructor(
    readonly document: Document,
    public reader: Reader,
    readonly call: Call,
  ) {}

  /** The project as it is now. */
  async look(): Promise<Reader> {
    return (await this.document.model(this.reader.client.call)).ports.archicad as Reader;
  }

  real(id: string): string {
    return isNewId(id) ? (this.created[id] ?? id) : id;
  }

  /** Adds to a list in the answer. */
  report(key: string, items: readonly unknown[]): void {
    this.details[key] = [...((this.details[key] as unknown[] | undefined) ?? []), ...items];
  }

  /** Sends a request that edits. Its "success" proves nothing. */
  async edit<T>(name: string, parameters: object): Promise<T> {
    this.accepted++;
    return this.reader.client.send<T>(name, parameters).catch((error) => {
      if (asRefusal(error).code === "busy") this.accepted--;
      throw error;
    });
  }

  /** Sends one item for each change, notes those that Archicad refuses, and notes the id of each new element. */
  async editEach(
    name: string,
    listKey: string,
    items: readonly (readonly [Change, object])[],
    size = BATCH,
  ): Promise<void> {
    for (const batch of batchesOf(items, size)) {
      const answer = await this.edit<Record<string, Entry[] | undefined>>(name, {
        [listKey]: batch.map(([, item]) => item),
      });
      const entries = answer.executionResults ?? answer.elements ?? [];
      for (const [row, [change]] of batch.entries()) {
        const { error, elementId } = entries[row] ?? {};
        if (error) this.refused.set(change, explain(error));
        if (elementId && change.id) this.created[change.id] = idOf(elementId);
      }
    }
  }
}

/** Neighbours with the same key, in order. */
export function runsOf<T>(items: readonly T[], keyOf: (item: T) => string | undefined): [T, ...T[]][] {
  const runs: [T, ...T[]][] = [];
  let current: string | undefined;
  for (const item of items) {
    const key = keyOf(item) ?? current;
    if (runs.length > 0 && key === current) runs.at(-1)?.push(item);
    else runs.push([item]);
    current = key;
  }
  return runs;
}
