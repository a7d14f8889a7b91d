import { count } from "../answers/names.ts";
import { cached, unique } from "../collections.ts";
import type { Effects, Transaction, Writer, Written } from "../documents/document.ts";
import type { Answer } from "../documents/model.ts";
import { Predecessors } from "../files/predecessors.ts";
import { asRefusal, Refusal } from "../refusal.ts";
import { type Context, portOf } from "../registry/operation.ts";
import { type Change, outputsOf } from "./change.ts";
import type { Plan } from "./plan.ts";
import { type Expected, expectedOf, readBack } from "./read-back.ts";

const SHOWN_MISMATCHES = 10;
/** From a file, where another read costs nothing and holding all the values would. */
const READ_AT_ONCE = 2000;
/** With its name and quotes, no new id is shorter. */
const LEAST_ID_CHARACTERS = 10;
const SHOWN_IDS = 100;

/** The ids of what is new. Where they are far too many for an answer, only the first are worth its tokens. */
function createdPart(created: Effects["created"], budget: number): Answer {
  const names = Object.keys(created);
  if (names.length * LEAST_ID_CHARACTERS <= budget || names.length <= SHOWN_IDS)
    return names.length > 0 ? { created } : {};
  return {
    created: Object.fromEntries(names.slice(0, SHOWN_IDS).map((name) => [name, created[name]])),
    cut: { created: `${SHOWN_IDS} of ${names.length} shown` },
  };
}

/** Makes a confirmed plan's changes: first the document's, then exports. Any end but `applied` is a refusal. */
export async function carryOut(
  plan: Plan,
  writer: Writer | undefined,
  context: Context,
  question: string | undefined,
): Promise<Answer> {
  const { call } = context;
  const changes = plan.writes;
  const label = `MCP (${call.client}): ${plan.summary}`;
  const predecessors = new Predecessors(context.workspace.settings(), label);
  const claims = new WeakMap<object, Expected[]>();
  const expectedWith = (created: Effects["created"]): Expected[] =>
    cached(claims, created, () => expectedOf(changes, created));
  const transaction: Transaction = {
    changes,
    basis: context.model,
    memory: plan.memory,
    label,
    question,
    // Once a live program has been written to, the read-back must finish whether or not the caller still waits.
    verify: (after, effects) =>
      readBack(
        changes,
        effects,
        after.elements,
        { ...call, signal: new AbortController().signal },
        { expected: expectedWith(effects.created), ...(context.document.snapshots && { atOnce: READ_AT_ONCE }) },
      ),
  };
  const byProgram = context.document.keepsPredecessors ? [] : outputsOf(changes);
  const written = await predecessors.around(byProgram, async () => writer?.write(transaction));
  if (written && written.outcome !== "applied") throw failure(written);

  const expected = expectedWith(written?.created ?? {});
  const opaque = changes.filter(({ mode }) => mode === "opaque").length;
  const answer: Answer = {
    outcome: "applied",
    verified: {
      elements: expected.length,
      values: expected.reduce((sum, { fields }) => sum + Math.max(fields.length, 1), 0),
      ...(written?.changed && { nothing_else_changed: true }),
    },
    ...(opaque > 0 && { unverified: `${count(opaque, "change")} cannot be read back.` }),
    ...createdPart(written?.created ?? {}, call.budget),
    ...written?.details,
    ...(context.model.ownUnits && { units: context.model.units }),
  };

  const model = written?.after ?? context.model;
  const measured: unknown[] = [];
  for (const [change, operation] of plan.measurers) {
    const id = written?.created[change.id ?? ""] ?? "";
    const measuring = operation.measure?.(change, id, { ...context, model, port: portOf(operation, model) });
    // The write stands, whatever becomes of this.
    measured.push(await measuring?.catch((error) => ({ id, reason: asRefusal(error).message })));
  }
  if (measured.length > 0) answer.measured = measured;
  const outputs: Answer[] = [];
  for (const [change, operation] of plan.performers) {
    try {
      const perform = async (): Promise<Answer> =>
        (await operation.perform?.(change, {
          ...context,
          model,
          memory: plan.memory,
          port: portOf(operation, model),
        })) as Answer;
      outputs.push(await predecessors.around(change.outputs ?? [], perform));
    } catch (error) {
      if (!written && outputs.length === 0) throw error;
      const notDone = [...plan.performers.keys()]
        .slice(outputs.length)
        .map(({ kind, expected }) => ({ kind, ...expected }));
      const done = [...changes, ...[...plan.performers.keys()].slice(0, outputs.length)];
      throw asRefusal(error).within(operation.name, {
        ...answer,
        outcome: "partial",
        outputs,
        not_done: notDone,
        ...(await reversal(done, written, predecessors, { ...context, model })),
      });
    }
  }
  return outputs.length > 0 ? { ...answer, outputs } : answer;
}

/** The steps that take back what an apply has done, and the kinds of change that no step does. */
async function reversal(
  done: readonly Change[],
  written: Written | undefined,
  predecessors: Predecessors,
  context: Context,
): Promise<Answer> {
  const isEdit = ({ mode }: Change): boolean => mode !== "external";
  const asksProgram = !written?.reverse && done.some(isEdit);
  const canUndo = asksProgram && (await context.document.planUndo(context).catch(() => undefined));
  const ofDocument = written?.reverse ?? (canUndo ? [{ operation: "document.undo" }] : []);
  const lasting = done.filter((change) => (isEdit(change) ? ofDocument.length === 0 : !change.outputs));
  return {
    // A plan changes its document first, and other files last.
    reverse: [...ofDocument, ...(await predecessors.reverse())],
    ...(lasting.length > 0 && { no_step_reverses: unique(lasting.map(({ kind }) => kind)).map((kind) => ({ kind })) }),
  };
}

const ENDINGS = {
  rolled_back: "The result did not match the plan, so nothing was kept.",
  partial: "Only part of the plan was made, and the rest could not be taken back.",
  unknown: "The answer was lost, so the write may or may not have been made. Read the model before planning again.",
};

function failure({ outcome, mismatches, created, details }: Written): Refusal {
  return new Refusal(
    mismatches.length > 0 ? "verification_failed" : "write_failed",
    ENDINGS[outcome as keyof typeof ENDINGS],
    {
      outcome,
      ...(mismatches.length > 0 && {
        mismatched: mismatches.length,
        mismatches: mismatches.slice(0, SHOWN_MISMATCHES),
      }),
      ...(outcome === "partial" && { created }),
      ...details,
    },
  );
}
