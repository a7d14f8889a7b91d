import { dirname } from "node:path";
import { type AuditEntry, AuditLog } from "./audit/log.ts";
import { unique } from "./collections.ts";
import type { Document } from "./documents/document.ts";
import type { Model } from "./documents/model.ts";
import { NO_DOCUMENT } from "./documents/no-document.ts";
import { Documents, type Hosts } from "./documents/open-documents.ts";
import { clearLeftovers } from "./files/temporaries.ts";
import { PathGuard } from "./paths/guard.ts";
import { thisMachine } from "./paths/machine.ts";
import type { Machine } from "./paths/places.ts";
import { Policy, type ToolName } from "./policy/policy.ts";
import { asRefusal } from "./refusal.ts";
import { type Context, suits } from "./registry/operation.ts";
import type { Listing, Registry } from "./registry/registry.ts";
import type { Call } from "./runtime/call.ts";
import { framesOf } from "./runtime/stack.ts";
import type { Settings } from "./settings/settings.ts";
import { Tokens } from "./write/tokens.ts";

export interface Parts {
  readonly settings: () => Settings;
  readonly registry: Registry;
  readonly hosts: Hosts;
  /** Tools, whose names allow and deny lists may use. */
  readonly tools: readonly ToolName[];
  /** What relative paths start from, if not the process's own. */
  readonly workingFolder?: string | undefined;
}

type Entry = { -readonly [Key in keyof AuditEntry]?: AuditEntry[Key] };

/** What one server process keeps between calls, and the steps that every call shares. */
export class Workspace {
  readonly settings: () => Settings;
  readonly registry: Registry;
  readonly documents: Documents;
  readonly audit: AuditLog;
  readonly tools: ToolName[];
  readonly tokens = new Tokens();
  #policies = new WeakMap<Settings, Policy>();
  readonly #machine: Machine;

  constructor(parts: Parts) {
    this.tools = [...parts.tools];
    this.settings = parts.settings;
    this.#machine = thisMachine(parts.workingFolder);
    this.registry = parts.registry;
    this.documents = new Documents(parts.hosts, parts.settings);
    this.audit = new AuditLog(parts.settings);
    clearLeftovers(parts.settings().home).catch(() => {});
  }

  /** Until a tool is known, a list that names it allows only reading. */
  addTools(tools: readonly ToolName[]): void {
    this.tools.push(...tools);
    this.#policies = new WeakMap();
  }

  policy(): Policy {
    const settings = this.settings();
    const operations = this.registry.all.map(({ name }) => name);
    const policy = this.#policies.get(settings) ?? new Policy(settings.limits, { operations, tools: this.tools });
    this.#policies.set(settings, policy);
    return policy;
  }

  /** The operations that policy allows, and that suit the model if one is given. */
  offered(model?: Model): Listing[] {
    const policy = this.policy();
    const offered = this.registry.all.filter(
      (operation) => policy.offers(operation) && (!model || suits(operation, model)),
    );
    const isShadowed = ({ name, port }: Listing): boolean =>
      port === model?.guest?.port && offered.some((other) => other.name === name && other.port !== port);
    return offered.filter((operation) => !isShadowed(operation));
  }

  /** `document` is the one that the call is about. With none, it is about the only folder in use, if there is one. */
  paths({ confined }: Pick<Call, "confined">, document?: Document): PathGuard {
    const files = (): string[] => this.documents.paths;
    const folders = (): string[] => unique(files().map((path) => dirname(path)));
    const [only, another] = document?.path ? [dirname(document.path)] : folders();
    const beside = another === undefined ? only : undefined;
    return new PathGuard(this.#machine, { ...this.settings().paths, confined }, folders, { files, beside });
  }

  /** Refuses a name that policy forbids on every port, before any document is opened for it. */
  admit(name: string): readonly Listing[] {
    const [named, policy] = [this.registry.named(name), this.policy()];
    policy.check(named.find((operation) => policy.offers(operation)) ?? named[0]);
    return named;
  }

  /** The document to run these operations on. Those that need none get none, unless one is named. */
  async documentFor(reference: string | undefined, operations: readonly Listing[], call: Call): Promise<Document> {
    if (reference === undefined && operations.every(({ port }) => port === "none")) return NO_DOCUMENT;
    return this.documents.find(reference, this.paths(call), call);
  }

  /** Runs work on a model when its program is free. */
  async inTurn<T>(document: Document, call: Call, work: (model: Model) => Promise<T>): Promise<T> {
    const run = async (): Promise<T> => work(await document.model(call));
    return document.snapshots ? run() : document.queue.run(call.signal, run);
  }

  /** `opened` collects the identity of each other document that the operation reads. */
  context(document: Document, model: Model, call: Call, opened: string[] = []): Context {
    const paths = this.paths(call, document);
    const policy = this.policy();
    const open = async (reference: string): Promise<Model> => {
      const other = await this.documents.find(reference, paths, call);
      opened.push(other.identity);
      return other.model(call);
    };
    return {
      port: undefined,
      model,
      document,
      call,
      paths,
      workspace: this,
      open,
      permit: (subject) => policy.check(subject),
    };
  }

  /** Runs work and logs how it ended. The work adds to the entry as it learns more. */
  async audited<T>(operation: string, call: Call, work: (entry: Entry) => Promise<T>): Promise<T> {
    const entry: Entry = {};
    try {
      const result = await work(entry);
      this.audit.record({ client: call.client, operation, outcome: "ok", ...entry });
      return result;
    } catch (error) {
      const refusal = asRefusal(error);
      const { code, message, details } = refusal;
      const outcome = code === "token_used" ? code : String(details.outcome ?? code);
      this.audit.record({
        client: call.client,
        operation,
        ...entry,
        outcome,
        ...(code === "permission_denied" && { reason: message }),
        stack: framesOf(refusal.trace),
      });
      throw refusal;
    }
  }
}
