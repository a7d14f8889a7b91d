import type { Document } from "../core/documents/document.ts";
import type { Answer } from "../core/documents/model.ts";
import { NO_DOCUMENT } from "../core/documents/no-document.ts";
import { Refusal } from "../core/refusal.ts";
import { runRead } from "../core/registry/handlers.ts";
import { type Context, isRead } from "../core/registry/operation.ts";
import { parseArguments } from "../core/registry/signature.ts";
import type { Call } from "../core/runtime/call.ts";
import type { Workspace } from "../core/workspace.ts";
import type { Calling } from "./messages.ts";
import { evaluate, type Source } from "./run.ts";
import { mixedWrites, parseCall } from "./session.ts";

interface Approved {
  readonly document: Document;
  readonly args: unknown;
  readonly call: Call;
  /** The operation whose calls go to `send`, which may now change the document. */
  readonly operation: string;
  send(args: unknown, context: Context): Promise<Answer>;
}

function noPlans(): never {
  throw new Refusal("invalid_input", "A script that is being applied cannot look at other plans.");
}

/** Runs a script as the change of a plan. Apply holds the document's turn, so its reads do not queue for one. */
export function runApproved(workspace: Workspace, approved: Approved): Promise<Answer> {
  const notes = new Set<string>();
  async function answer(calling: Calling, signal: AbortSignal): Promise<string> {
    const { name, args, reference, reply } = parseCall(calling, workspace, notes);
    const call = { ...approved.call, signal, budget: Number.POSITIVE_INFINITY, confined: true };
    const needsNone = workspace.admit(name).every(({ port }) => port === "none");
    if (reference && reference !== approved.document.id) {
      throw new Refusal("invalid_input", `This script was approved for ${approved.document.id}, and reaches no other.`);
    }
    const document = needsNone ? NO_DOCUMENT : approved.document;
    const model = await document.model(call);
    const operation = await workspace.registry.find(name, model);
    if (!isRead(operation)) throw mixedWrites();
    const context = workspace.context(document, model, call);
    context.permit(operation);
    if (name !== approved.operation) return reply(await runRead(operation, args, { ...context, planned: noPlans }));
    return reply(await approved.send(parseArguments(name, operation.input, args), context));
  }
  return evaluate(workspace, approved.args as Source, { signal: approved.call.signal, answer, urgent: true }, notes);
}
