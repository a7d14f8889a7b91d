import type { Call } from "../core/call.ts";
import { unique } from "../core/collections.ts";
import type { Answer } from "../core/model.ts";
import { asRefusal, Refusal, type RefusalCode } from "../core/refusal.ts";
import type { Workspace } from "../core/workspace.ts";
import { plan } from "../core/write/path.ts";
import type { Ended } from "./messages.ts";
import { runInSandbox } from "./sandbox.ts";
import { ScriptSession } from "./session.ts";

export interface ScriptRequest {
  readonly document?: string | undefined;
  readonly code: string;
}

const MAX_NOTES = 20;

function atLine(refusal: Refusal, line: number | undefined, code: string, logs: string): Refusal {
  const output = logs ? { logs } : {};
  if (line === undefined) return new Refusal(refusal.code, refusal.message, { ...refusal.details, ...output });
  return refusal.within(`Line ${line}`, { line, source: code.split("\n")[line - 1]?.trim().slice(0, 200), ...output });
}

/** A refusal that the script did not catch keeps its code and candidates. */
function refusalOf({ message, refusal }: NonNullable<Ended["failure"]>): Refusal {
  const { code = "script_failed", message: _, retryable: __, ...details } = refusal ?? {};
  return new Refusal(code as RefusalCode, message, details);
}

/** Runs a script and plans whatever it asked to write. */
export function runScript(workspace: Workspace, { document, code }: ScriptRequest, outer: Call): Promise<Answer> {
  return workspace.audited("script", outer, async (entry) => {
    Object.assign(entry, { document, code });
    // The document named in the call is opened like any other. Paths inside the code are held to narrower rules.
    if (document !== undefined) {
      await workspace.documents.find(document, workspace.paths(outer), outer).catch((error) => {
        if (asRefusal(error).code !== "not_found") throw error;
      });
    }
    const call = { ...outer, confined: true };
    const session = new ScriptSession(workspace, document, call);
    const { scriptSeconds: seconds, scriptMegabytes: megabytes } = workspace.settings();
    const operations = unique(workspace.registry.all.map(({ name }) => name));
    const answer = session.answer.bind(session);
    const {
      logs,
      result = "null",
      failure,
    } = await runInSandbox({ code, operations, seconds, megabytes, signal: call.signal, answer });
    if (failure) throw atLine(refusalOf(failure), failure.line, code, logs);

    const { steps, target, notes } = session;
    const request = { document: target, steps: steps.map(({ operation, args }) => ({ operation, args })) };
    const planned =
      steps.length === 0
        ? {}
        : await plan(workspace, request, call).catch((error) => {
            const refusal = asRefusal(error);
            throw atLine(refusal, steps[Number(refusal.details.step) - 1]?.line, code, logs);
          });
    return {
      result: JSON.parse(result),
      ...(logs && { logs }),
      ...(notes.size > 0 && { notes: [...notes].slice(0, MAX_NOTES) }),
      ...planned,
    };
  });
}
