import { redact, redactedJson } from "../core/audit/redact.ts";
import type { Answer } from "../core/documents/model.ts";
import { read } from "../core/engine.ts";
import { CREATE_DOCUMENT } from "../core/operations/document.ts";
import { asRefusal, Refusal } from "../core/refusal.ts";
import { isRead, type Operation } from "../core/registry/operation.ts";
import { parseArguments } from "../core/registry/signature.ts";
import type { Call } from "../core/runtime/call.ts";
import type { Workspace } from "../core/workspace.ts";
import { MAX_STEPS } from "../core/write/limits.ts";
import { rehearse } from "../core/write/path.ts";
import type { Calling } from "./messages.ts";
import { withPlanNames } from "./rehearsal.ts";

interface Collected {
  readonly operation: string;
  readonly args: unknown;
  readonly line: number | undefined;
}

/** What a step takes until it is applied: its text, several times over, and a record for each list and object in it. */
const BYTES_PER_CHARACTER = 4;
const BYTES_PER_RECORD = 100;

function bytesToPlan(request: string): number {
  let records = 0;
  for (const bracket of "[{") {
    for (let at = request.indexOf(bracket); at >= 0; at = request.indexOf(bracket, at + 1)) records++;
  }
  return request.length * BYTES_PER_CHARACTER + records * BYTES_PER_RECORD;
}

/** What one script asks of the server. Reads are answered, and writes are collected as the steps of one plan. */
export class ScriptSession {
  readonly steps: Collected[] = [];
  /** What the reads said about their own limits, which the script may well not pass on. */
  readonly notes = new Set<string>();
  /** The document that the steps are for. */
  target: string | undefined;
  /** The operation that must plan the whole script, once that has asked for a change whose answer it needs. */
  plannedBy: string | undefined;
  readonly #stop = new AbortController();
  /** Fires when there is no use in running the script any further. */
  readonly stopped = this.#stop.signal;
  readonly #ids = new Map<string | undefined, string>();
  #stale = false;
  /** Of the steps so far. */
  #rehearsed: Awaited<ReturnType<typeof rehearse>>;
  #heldBytes = 0;

  constructor(
    private readonly workspace: Workspace,
    private readonly document: string | undefined,
    private readonly call: Call,
  ) {}

  async answer(calling: Calling, signal: AbortSignal): Promise<string> {
    const { name, args, reference, reply } = parseCall(calling, this.workspace, this.notes);
    const { line } = calling;
    const call = { ...this.call, signal, budget: Number.POSITIVE_INFINITY };
    const named = this.workspace.admit(name);
    const document = named.every(({ port }) => port === "none")
      ? undefined
      : await this.#identify(name, reference ?? this.document, call);
    if (!named.some(isRead)) {
      this.#hold(calling.request);
      return JSON.stringify(
        this.#collect(await this.workspace.registry.load(named), { operation: name, args, line }, document),
      );
    }
    if (this.#stale && document !== undefined && document === this.target) {
      return reply(await this.#readPlanned(name, args, call));
    }
    return read(this.workspace, { document, operation: name, args }, call).then(reply, (error) => {
      const { plan_as: operation } = asRefusal(error).details;
      if (typeof operation !== "string") throw error;
      if (this.steps.length > 0) throw mixedWrites();
      [this.plannedBy, this.target] = [operation, document];
      this.#stop.abort();
      throw error;
    });
  }

  /** Reads the document as the writes so far would leave it. */
  async #readPlanned(operation: string, args: unknown, call: Call): Promise<Answer> {
    this.#rehearsed ??= await rehearse(this.workspace, { document: this.target, steps: this.steps }, call);
    const rehearsed = this.#rehearsed;
    if (!rehearsed) {
      const message = "This program's document has a planned write, so a read would be stale. Read first, then write.";
      throw new Refusal("invalid_input", message);
    }
    const reading = (real: unknown): Promise<Answer> =>
      read(this.workspace, { operation, args: real, rehearsed }, call);
    return withPlanNames(rehearsed.model.created, args, reading);
  }

  /** One name for a document, however the script refers to it. */
  async #identify(operation: string, reference: string | undefined, call: Call): Promise<string> {
    const paths = this.workspace.paths(call);
    if (reference !== undefined && (operation === CREATE_DOCUMENT || this.steps[0]?.operation === CREATE_DOCUMENT)) {
      const path = paths.resolve(reference);
      if (operation === CREATE_DOCUMENT || path === this.target) return path;
    }
    const id = this.#ids.get(reference) ?? (await this.workspace.documents.find(reference, paths, call)).id;
    this.#ids.set(reference, id);
    return id;
  }

  /** The steps wait outside the sandbox, and count against its memory all the same. */
  #hold(request: string): void {
    const { scriptMegabytes } = this.workspace.settings();
    const bytes = this.#heldBytes + bytesToPlan(request);
    if (bytes > scriptMegabytes * 1e6) {
      const message = `The script's writes need more than its ${scriptMegabytes} MB of memory. Write less in one plan.`;
      throw new Refusal("too_large", message);
    }
    this.#heldBytes = bytes;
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
    this.#rehearsed = undefined;
    this.#stale ||= document !== undefined && !("perform" in operation);
    return `$${this.steps.push(step)}`;
  }
}

export const mixedWrites = (): Refusal =>
  new Refusal(
    "invalid_input",
    "A script that calls a program's changing commands cannot also use operations that write. Make it two scripts.",
  );

interface ScriptCall {
  readonly name: string;
  readonly args: unknown;
  readonly reference: string | null;
  /** The answer of a read as the script is to see it. */
  reply(answer: Answer): string;
}

/** `notes` collects what the reads say about their own limits. */
export function parseCall({ request }: Calling, { settings }: Workspace, notes: Set<string>): ScriptCall {
  const [given, args, reference] = JSON.parse(request) as [string, unknown, string | null];
  const reply = ({ png: _, ...answer }: Answer): string => {
    for (const note of (answer.notes as string[] | undefined) ?? []) notes.add(note);
    const value = given === "query" ? asObjects(answer) : answer;
    if (settings().redactPaths) return redactedJson(value, true);
    // Redacting each text is slow on a large answer, and most hold nothing that could be a credential.
    const json = JSON.stringify(value);
    return redact(json, false) === json ? json : redactedJson(value, false);
  };
  return { name: given === "query" ? "elements.query" : given, args, reference, reply };
}

function asObjects(answer: Answer): Answer[] {
  const { columns, rows } = answer as { columns: string[]; rows: unknown[][] };
  return rows.map((row) => Object.fromEntries(columns.map((column, place) => [column, row[place]])));
}
