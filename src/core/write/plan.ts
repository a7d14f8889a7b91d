import { createHash } from "node:crypto";
import { unique } from "../collections.ts";
import type { Value } from "../documents/model.ts";
import { stampOf } from "../files/disk.ts";
import { asRefusal, Refusal } from "../refusal.ts";
import { planStep } from "../registry/handlers.ts";
import { type Context, isRead, type Step, type WriteOperation } from "../registry/operation.ts";
import type { Registry } from "../registry/registry.ts";
import { type Change, isNewId, sameValue } from "./change.ts";
import { type PlanMemory, PlannedModel } from "./plan-state.ts";
import { summarise, type ToldStep } from "./summary.ts";

export interface StepRequest {
  readonly operation: string;
  readonly args?: unknown;
}

interface PlannedStep extends ToldStep {
  readonly isRepeatable: boolean;
}

export interface Plan {
  readonly summary: string;
  /** In the order of the steps. */
  readonly changes: readonly Change[];
  /** Those that the document's host makes. */
  readonly writes: readonly Change[];
  /** The operation that carries out each change that the host does not. */
  readonly performers: ReadonlyMap<Change, WriteOperation>;
  /** The operation that measures each new element of which more is reported than its read-back. */
  readonly measurers: ReadonlyMap<Change, WriteOperation>;
  readonly warnings: readonly string[];
  /** Changes left out because the model already is as they ask. */
  readonly alreadySo: number;
  /** The same changes, step by step. Those of a repeatable step follow from a file's content alone. */
  readonly steps: readonly PlannedStep[];
  readonly memory: PlanMemory;
}

/**
 * What each step of a plan would do: a digest of its changes, since they may share values with a model that goes on
 * changing, or for a repeatable step the changes themselves.
 */
export type Fingerprint = readonly (string | readonly Change[])[];

/** The other file that a step reads, with its stamp. */
async function alsoRead({ alsoReads }: WriteOperation, args: unknown, { paths }: Context): Promise<unknown> {
  const given = alsoReads && (args as Record<string, unknown> | undefined)?.[alsoReads];
  const path = typeof given === "string" && paths.input(given);
  return path && [path, await stampOf(path)];
}

/** Reduces steps to changes against the model as it is. */
export async function makePlan(
  steps: readonly StepRequest[],
  context: Context,
  registry: Registry,
  memory: PlanMemory,
): Promise<Plan> {
  const ledger = new Ledger();
  const soFar = new PlannedModel(ledger.changes);
  const performers = new Map<Change, WriteOperation>();
  const measurers = new Map<Change, WriteOperation>();
  const told: PlannedStep[] = [];
  const warnings: string[] = [];
  for (const [place, { operation: name, args }] of steps.entries()) {
    try {
      context.call.signal.throwIfAborted();
      const operation = await registry.find(name, context.model);
      context.permit(operation);
      if (isRead(operation)) throw new Refusal("invalid_input", "It changes nothing. Call it with read.");
      const planIt = (): Promise<Step> =>
        planStep(operation, args, {
          ...context,
          newId: `$${place + 1}`,
          earlier: ledger.changes,
          soFar,
          memory,
          creationOf: (id) => ledger.creationOf(id),
        });
      // Earlier steps are no part of the key: if they come out otherwise, the plan is stale whatever this one does.
      const isRepeatable = !!operation.readsOnlyItsDocument && context.document.snapshots;
      const key = isRepeatable && ["step", place, context.model.revision, await alsoRead(operation, args, context)];
      const step = await (key ? memory.recall(key, planIt) : planIt());
      const { length: earlier } = ledger.changes;
      for (const change of step.changes) {
        if (ledger.enter(change) && operation.perform && change.mode === "external") performers.set(change, operation);
        if (change.creates && operation.measure) measurers.set(change, operation);
      }
      told.push({ ...step, operation, isRepeatable, changes: ledger.changes.slice(earlier) });
      warnings.push(...(step.warnings ?? []));
    } catch (error) {
      throw asRefusal(error).within(steps.length > 1 ? `Step ${place + 1}, ${name}` : name, { step: place + 1 });
    }
  }
  const { changes, alreadySo } = ledger;
  const writes = changes.filter((change) => !performers.has(change));
  const fromHost = await context.document.review(writes, context, memory);
  const summary = summarise(context.document.title, told);
  return {
    summary,
    changes,
    writes,
    performers,
    measurers,
    alreadySo,
    steps: told,
    memory,
    warnings: unique([...fromHost, ...warnings]),
  };
}

function digestOf(changes: readonly unknown[]): string {
  const hash = createHash("sha256");
  for (const change of changes) hash.update(JSON.stringify(change));
  return hash.digest("base64");
}

export const fingerprintOf = ({ steps }: Plan): Fingerprint =>
  steps.map(({ changes, isRepeatable }) => (isRepeatable ? changes : digestOf(changes)));

/** As text, for comparing with a plan that another thread or process makes. */
export const printed = (fingerprint: Fingerprint): string =>
  digestOf(fingerprint.map((step) => (typeof step === "string" ? step : digestOf(step))));

/** Whether the same steps, planned again, would do exactly what they would have. */
export const matches = ({ steps }: Plan, fingerprint: Fingerprint): boolean =>
  steps.every(({ changes }, place) => {
    const earlier = fingerprint[place] ?? "";
    if (typeof earlier === "string") return digestOf(changes) === earlier;
    const isRecalled = changes.length === earlier.length && changes.every((change, at) => change === earlier[at]);
    return isRecalled || digestOf(changes) === digestOf(earlier);
  });

/** The changes so far, and what they mean for those that follow. */
class Ledger {
  readonly changes: Change[] = [];
  alreadySo = 0;
  readonly #creations = new Map<string, Change>();
  readonly #touched = new Set<string>();
  readonly #deleted = new Set<string>();
  #external = false;

  creationOf(id: string): Change | undefined {
    if (!isNewId(id)) return undefined;
    const creation = this.#creations.get(id);
    if (creation) return creation;
    throw new Refusal("not_found", `No earlier step creates ${id}.`, {
      candidates: [...this.#creations.keys()].slice(-12),
    });
  }

  /** Whether the change is needed. */
  enter(change: Change): boolean {
    const { id, mode, expected, affects = [] } = change;
    if (this.#external && mode !== "external") {
      throw new Refusal("invalid_input", "Saving and exporting run last, so put this step before them.");
    }
    if (id !== undefined && this.#deleted.has(id)) {
      if (expected.exists === false) return false;
      throw new Refusal("invalid_input", `An earlier step deletes ${id}.`);
    }
    if (this.#isAlreadySo(change)) {
      this.alreadySo++;
      return false;
    }
    this.#external ||= mode === "external";
    for (const remade of change.remakes ?? []) this.#deleted.delete(remade);
    if (id !== undefined) {
      if (change.creates) this.#creations.set(id, change);
      if (expected.exists === false) this.#deleted.add(id);
      this.#touched.add(id);
      for (const other of affects) this.#touched.add(other);
    }
    this.changes.push(change);
    return true;
  }

  /** `before` describes the model as it is, so it says nothing of an element that an earlier change touches. */
  #isAlreadySo({ id, before, expected }: Change): boolean {
    if (id === undefined || this.#touched.has(id)) return false;
    let hasFields = false;
    for (const field in expected) {
      if (!(field in before && sameValue(expected[field] as Value, before[field] ?? null))) return false;
      hasFields = true;
    }
    return hasFields;
  }
}
