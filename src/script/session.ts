import type { Call } from "../core/call.ts";
import { read } from "../core/engine.ts";
import { MAX_STEPS } from "../core/limits.ts";
import type { Answer } from "../core/model.ts";
import { isRead, type Operation } from "../core/operation.ts";
import { CREATE_DOCUMENT } from "../core/operations/document.ts";
import { redactedJson } from "../core/redact.ts";
import { Refusal } from "../core/refusal.ts";
import { parseArguments } from "../core/signature.ts";
import type { Workspace } from "../core/workspace.ts";
import type { Calling } from "./messages.ts";

interface Collected {
  readonly operation: string;
  readonly args: unknown;
  readonly line: number | undefined;
}

/** What one script asks of the server. Reads are answered, and writes are collected as the steps of one plan. */
export class ScriptSession {
  readonly steps: Collected[] = [];
  /** What the reads said about their own limits, which the script may well not pass on. */
  readonly notes = new Set<string>();
  /** The document that the steps are for. */
  target: string | undefined;
  #stale = false;

  constructor(
    private readonly workspace: Workspace,
    private readonly document: string | undefined,
    private readonly call: Call,
  ) {}

  async answer({ request, line }: Calling, signal: AbortSignal): Promise<string> {
    const [given, args, reference] = JSON.parse(request) as [string, unknown, string | null];
    const name = given === "query" ? "elements.query" : given;
    const call = { ...this.call, signal, budget: Number.POSITIVE_INFINITY };
    const named = this.workspace.admit(name);
    const document = named.every(({ port }) => port === "none")
      ? undefined
      : await this.#identify(name, reference ?? this.document, call);
    if (!named.some(isRead)) return JSON.stringify(this.#collect(named, { operation: name, args, line }, document));
    if (this.#stale && document !== undefined && document === this.target) {
      throw new Refusal(
        "invalid_input",
        "This document has a planned write, so a read would be stale. Read first, then write.",
      );
    }
    const { png: _, ...answer } = await read(this.workspace, { document, operation: name, args }, call);
    for (const note of (answer.notes as string[] | undefined) ?? []) this.notes.add(note);
    const { redactPaths } = this.workspace.settings();
    const value = given === "query" ? asObjects(answer) : answer;
    return redactPaths ? redactedJson(value, true) : JSON.stringify(value);
  }

  /** One name for a document, however the script refers to it. */
  async #identify(operation: string, reference: string | undefined, call: Call): Promise<string> {
    const paths = this.workspace.paths(call);
    if (reference !== undefined && (operation === CREATE_DOCUMENT || this.steps[0]?.operation === CREATE_DOCUMENT)) {
      const path = paths.resolve(reference);
      if (operation === CREATE_DOCUMENT || path === this.target) return path;
    }
    return (await this.workspace.documents.find(reference, paths, call)).id;
  }

  #collect(named: readonly Operation[], step: Collected, document: string | undefined): string {
    const [operation, another] = named as [Operation, ...Operation[]];
    if (!another) parseArguments(operation.name, operation.input, step.args);
    if (this.steps.length >= MAX_STEPS)
      throw new Refusal("too_large", `A plan has at most ${MAX_STEPS} steps. Pass many ids to one.`);
    if (document !== undefined && (this.target ?? document) !== document) {
      throw new Refusal("invalid_input", "A script can plan writes to one document only.");
    }
    this.target ??= document;
    this.#stale ||= document !== undefined && !("perform" in operation);
    return `$${this.steps.push(step)}`;
  }
}

function asObjects(answer: Answer): Answer[] {
  const { columns, rows } = answer as { columns: string[]; rows: unknown[][] };
  return rows.map((row) => Object.fromEntries(columns.map((column, place) => [column, row[place]])));
}
