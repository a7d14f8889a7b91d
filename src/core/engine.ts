// What the tools, the command line and scripts call. Each function is one tool's work, with policy and audit.

import { about } from "./audit/log.ts";
import { unique } from "./collections.ts";
import type { Document } from "./documents/document.ts";
import type { Answer, Model } from "./documents/model.ts";
import { FileDocument } from "./files/file-document.ts";
import { asRefusal, Refusal } from "./refusal.ts";
import { describeOperation, indexOfOperations } from "./registry/docs.ts";
import { runRead } from "./registry/handlers.ts";
import { isRead, type Operation } from "./registry/operation.ts";
import { searchOperations } from "./registry/search.ts";
import type { Call } from "./runtime/call.ts";
import type { Workspace } from "./workspace.ts";
import type { Change } from "./write/change.ts";

export { apply, plan } from "./write/path.ts";

export interface ReadRequest {
  readonly document?: string | undefined;
  readonly operation: string;
  readonly args?: unknown;
  /** To read in the place of the document as it is. */
  readonly rehearsed?: { readonly document: Document; readonly model: Model } | undefined;
}

/** The document of the plan that a read names by its `token`. It may be a file that the plan has yet to create. */
function previewed(workspace: Workspace, { document, args }: ReadRequest, call: Call): Document | undefined {
  const token = (args as { token?: unknown } | undefined)?.token;
  if (typeof token !== "string") return undefined;
  const planned = workspace.tokens.peek(token).document;
  const same =
    document === undefined || document === planned.id || workspace.paths(call).resolve(document) === planned.path;
  return same ? planned : undefined;
}

export async function read(workspace: Workspace, request: ReadRequest, call: Call): Promise<Answer> {
  const { operation: name, rehearsed } = request;
  return workspace.audited(name, call, async (entry) => {
    const named = workspace.admit(name);
    if (!named.some(isRead))
      throw new Refusal("invalid_input", `${name} changes something. Pass it as a step to plan.`);
    const document =
      rehearsed?.document ??
      previewed(workspace, request, call) ??
      (await workspace.documentFor(request.document, named, call));
    Object.assign(entry, about(document));
    const planned = (token: string): readonly Change[] => {
      const pending = workspace.tokens.peek(token);
      if (pending.document.identity === document.identity) return pending.writes;
      throw new Refusal("invalid_input", `That token is for ${pending.document.title}.`);
    };
    return workspace.inTurn(document, call, async (current) => {
      const model = rehearsed?.model ?? current;
      const operation = await workspace.registry.find(name, model, request.args);
      if (!isRead(operation)) throw new Refusal("invalid_input", `${name} changes this document. Pass it to plan.`);
      const context = { ...workspace.context(document, model, call), planned };
      context.permit(operation);
      const answer = await runRead(operation, request.args, context);
      if (name !== "document.summary") return answer;
      const forDocument = workspace.offered(model).filter(({ port }) => port !== "none");
      return { ...answer, operation_groups: unique(forDocument.map((one) => one.name.split(".")[0])) };
    });
  });
}

export async function status(workspace: Workspace, call: Call): Promise<Answer> {
  const { paused } = workspace.policy();
  const { documents, programs } = paused ? { documents: [], programs: [] } : await workspace.documents.list(call);
  return {
    documents: documents.map((document) => ({
      id: document.id,
      host: document.host,
      title: document.title,
      ...document.status(),
    })),
    programs,
    ...posture(workspace),
  };
}

/** The part of `status` that says what is allowed. */
export function posture(workspace: Workspace): Answer {
  const settings = workspace.settings();
  const policy = workspace.policy();
  const { paused } = policy;
  const problems = [...settings.problems, ...policy.problems];
  return {
    profile: policy.profile,
    security: {
      read_only: policy.profile === "read",
      paused,
      confirm: settings.confirm,
      code_execution: policy.profile === "full" && !policy.limits.some(({ forbidsCode }) => forbidsCode),
      withheld_operations: workspace.registry.all.length - workspace.offered().length,
      machine_policy: settings.policySources,
      roots: settings.paths.roots,
      redact_paths: settings.redactPaths,
      audit_log: settings.logDir,
      ...(problems.length > 0 && { problems }),
    },
  };
}

const SECTION_CHARACTERS = 9000;

export interface DocsRequest {
  readonly search?: string | undefined;
  readonly name?: string | undefined;
  readonly document?: string | undefined;
}

interface Meant {
  readonly document?: Document;
  readonly model?: Model;
}

/** The document that is named, or else the only one that is open. */
async function meant(workspace: Workspace, reference: string | undefined, call: Call): Promise<Meant> {
  if (reference !== undefined) workspace.admit("document.summary");
  const finding = workspace.documents.find(reference, workspace.paths(call), call);
  const document = await (reference === undefined ? finding.catch(() => undefined) : finding);
  return document ? { document, model: await workspace.inTurn(document, call, async (current) => current) } : {};
}

const usableOn = async (workspace: Workspace, { document, model }: Meant): Promise<Operation[]> =>
  (await workspace.registry.load(workspace.offered(model))).filter(
    ({ needsProgram }) => !needsProgram || !(document instanceof FileDocument),
  );

/** The operations that work on that document. */
export async function usable(workspace: Workspace, reference: string | undefined, call: Call): Promise<Operation[]> {
  return usableOn(workspace, await meant(workspace, reference, call));
}

/** What the caller may use: operations and, through the operations marked `documents`, fields and host commands. */
export async function docs(
  workspace: Workspace,
  { search, name, document: reference }: DocsRequest,
  call: Call,
): Promise<Answer> {
  const subject = reference === undefined && search === undefined ? {} : await meant(workspace, reference, call);
  const { document, model } = subject;
  const { registry } = workspace;
  const offered = workspace.offered(model);
  const named = await registry.load(offered.filter((operation) => operation.name === name));
  if (named.length > 0)
    return named.length === 1 ? describeOperation(named[0] as Operation) : { operations: named.map(describeOperation) };
  if (registry.all.some((operation) => operation.name === name)) workspace.admit(name as string);

  const operations = await registry.load(offered);
  const text = search ?? name;
  const answer: Answer =
    text === undefined
      ? indexOfOperations(operations, call.budget - SECTION_CHARACTERS)
      : searchOperations(await usableOn(workspace, subject), await registry.load(registry.all), text);
  for (const operation of operations) {
    if (!isRead(operation) || !operation.documents || (!model && operation.port !== "none")) continue;
    const args = operation.documents({ search, name, host: document?.host });
    if (!args) continue;
    const request = { document: reference, operation: operation.name, args };
    answer[operation.name] = await read(workspace, request, { ...call, budget: SECTION_CHARACTERS }).catch((error) => {
      if (asRefusal(error).code !== "too_large") throw error;
      return { note: asRefusal(error).message };
    });
  }
  return answer;
}
