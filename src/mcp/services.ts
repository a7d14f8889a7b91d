import type { Answer } from "../core/documents/model.ts";
import type { DocsRequest, ReadRequest } from "../core/engine.ts";
import { hasLists, Policy, type ToolName } from "../core/policy/policy.ts";
import type { Operation } from "../core/registry/operation.ts";
import type { Call } from "../core/runtime/call.ts";
import { Jobs } from "../core/runtime/jobs.ts";
import { type Settings, type SettingsSources, watchSettings } from "../core/settings/settings.ts";
import type { Workspace } from "../core/workspace.ts";
import type { ApplyRequest, PlanRequest } from "../core/write/path.ts";
import type { Extensions } from "../product.ts";
import type { ScriptRequest } from "../script/run.ts";
import type { EngineThread } from "./engine/thread.ts";
import type { Tool } from "./tool.ts";
import { DEFAULT_TOOLS } from "./tools.ts";
import { TOOLSETS, type Toolset } from "./toolsets/index.ts";

export interface ServiceOptions extends Omit<SettingsSources, "toolsets">, Extensions {
  readonly toolsets?: Readonly<Record<string, Toolset>>;
}

const engine = (): Promise<typeof import("../core/engine.ts")> => import("../core/engine.ts");

const toolName = ({ name, uses = [], standsFor = [] }: Tool): ToolName => ({ name, uses, standsFor });

/** What one process serves, to every connection and to the command line. Listing tools loads none of the product. */
export class Services {
  readonly settings: () => Settings;
  readonly jobs = new Jobs();
  /** Where the tools run. With none, they run on this thread. */
  engine: EngineThread | undefined;
  readonly #toolsets: Readonly<Record<string, Toolset>>;
  #workspace: Promise<Workspace> | undefined;
  #allTools: Promise<void> | undefined;

  constructor(private readonly options: ServiceOptions = {}) {
    this.#toolsets = options.toolsets ?? TOOLSETS;
    this.settings = watchSettings({ ...options, toolsets: this.#toolsets });
  }

  async workspace(): Promise<Workspace> {
    const workspace = await this.#created();
    // Only allow and deny lists name the tools of other toolsets, which take a while to load.
    if (hasLists(this.settings().limits)) {
      this.#allTools ??= Promise.all(Object.values(this.#toolsets).map((toolset) => toolset.tools())).then((others) =>
        workspace.addTools(others.flat().map(toolName)),
      );
      await this.#allTools;
    }
    return workspace;
  }

  #created(): Promise<Workspace> {
    this.#workspace ??= import("../product.ts").then(({ createWorkspace }) =>
      createWorkspace({ settings: this.settings, tools: DEFAULT_TOOLS.map(toolName) }, this.options),
    );
    return this.#workspace;
  }

  /** Work that is chained onto the workspace, so that no call can come before it. */
  prepare(work: (workspace: Workspace) => Promise<void>): void {
    this.#workspace = this.#created().then(async (workspace) => {
      await work(workspace);
      return workspace;
    });
  }

  async policy(): Promise<Policy> {
    const { limits } = this.settings();
    return hasLists(limits) ? (await this.workspace()).policy() : new Policy(limits);
  }

  /** The operations that policy allows. */
  async offered(): Promise<Operation[]> {
    const workspace = await this.workspace();
    return workspace.registry.load(workspace.offered());
  }

  /** The toolset's tools, whether or not policy offers them. */
  async tools(): Promise<readonly Tool[]> {
    const toolset = this.#toolsets[this.settings().toolset ?? ""];
    return toolset ? toolset.tools() : DEFAULT_TOOLS;
  }

  async status(call: Call): Promise<Answer> {
    return (await engine()).status(await this.workspace(), call);
  }

  async docs(request: DocsRequest, call: Call): Promise<Answer> {
    if (request.name === "script")
      return (await import("../script/declarations.ts")).scriptDocs(
        await (await engine()).usable(await this.workspace(), request.document, call),
        request.search,
        call.budget,
      );
    return (await engine()).docs(await this.workspace(), request, call);
  }

  async read(request: ReadRequest, call: Call): Promise<Answer> {
    return (await engine()).read(await this.workspace(), request, call);
  }

  async plan(request: PlanRequest, call: Call): Promise<Answer> {
    return (await engine()).plan(await this.workspace(), request, call);
  }

  async apply(request: ApplyRequest, call: Call): Promise<Answer> {
    return (await engine()).apply(await this.workspace(), request, call);
  }

  async script(request: ScriptRequest, call: Call): Promise<Answer> {
    const { runScript } = await import("../script/run.ts");
    return runScript(await this.workspace(), request, call);
  }
}
