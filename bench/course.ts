// A course is a series of operations on one document, which can be made at any scale and driven by any route.
import { type ChildProcess, execFile, fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Answer } from "../src/core/documents/model.ts";
import { isRead } from "../src/core/registry/operation.ts";
import { OPERATIONS } from "../src/product/operations.ts";
import { CLI, environment, type Served, timed, WORK, withServer } from "./harness.ts";

export interface Runner {
  /** Times an operation. A write is planned, applied and read back. */
  run(operation: string, args?: Answer, document?: string): Promise<void>;
  /** The same, untimed and always through MCP: to set something up, or to learn what a later job needs. */
  ask(operation: string, args?: Answer, document?: string): Promise<Answer>;
  /** The ids of what a query selects, as many as fit one answer. */
  ids(query: Answer): Promise<string[]>;
}

export interface Stage {
  /** 1 for a document of a usual size, and 10 for one ten times as large. */
  readonly scale: number;
  /** Plumbline's own folder. */
  readonly home: string;
  /** A path in a folder that is this run's alone. */
  file(name: string): string;
  /**
   * Starts a script in `bench/peers` with Plumbline's own folder, the scale and this run's folder as arguments, and gives its first message.
   * An `env` in that is passed on to Plumbline.
   */
  standIn<T = Answer>(script: string): Promise<T>;
  on(document: string, jobs: (runner: Runner) => Promise<void>): Promise<void>;
}

export type Course = (stage: Stage) => Promise<void>;

interface Job {
  readonly document: string;
  readonly operation: string;
  readonly args: Answer;
}

interface Rig extends Served {
  readonly folder: string;
  readonly env: Record<string, string>;
}

const applied = ({ call }: Served, { token, summary }: Answer): Promise<Answer> => call("apply", { token, summary });

export const ROUTES = {
  async MCP(rig: Rig, { document, operation, args }: Job): Promise<Answer> {
    if (OPERATIONS.some((one) => one.name === operation && isRead(one)))
      return rig.call("read", { document, operation, args });
    return applied(rig, await rig.call("plan", { document, steps: [{ operation, args }] }));
  },
  /** A whole process for each job, which opens the document again. */
  async CLI({ folder, env }: Rig, { document, operation, args }: Job): Promise<unknown> {
    writeFileSync(join(folder, "args.json"), JSON.stringify(args));
    const words = [CLI, "run", operation, document, "--args=@args.json", "--out=picture.png", "--overwrite", "--yes"];
    return promisify(execFile)(process.execPath, words, { cwd: folder, env: environment(env), maxBuffer: 1e9 });
  },
  async script(rig: Rig, { document, operation, args }: Job): Promise<Answer> {
    const answer = await rig.call("script", { document, code: `ops.${operation}(${JSON.stringify(args)});` });
    return answer.token ? applied(rig, answer) : answer;
  },
};

export type Route = keyof typeof ROUTES;

export interface Lap {
  readonly operation: string;
  readonly ms: number;
}

export async function runCourse(course: Course, route: Route, scale: number): Promise<Lap[]> {
  const [folder, home] = ["course-", "home-"].map((name) => mkdtempSync(join(WORK, name))) as [string, string];
  const env = {
    PLUMBLINE_HOME: home,
    PLUMBLINE_ROOTS: folder,
    PLUMBLINE_PROFILE: "full",
    PLUMBLINE_ALLOW_CODE_EXEC: "1",
  };
  const laps: Lap[] = [];
  const standIns: ChildProcess[] = [];

  function runnerOf(rig: Rig, usual: string): Runner {
    const ask: Runner["ask"] = (operation, args = {}, document = usual) =>
      ROUTES.MCP(rig, { document, operation, args });
    return {
      ask,
      async run(operation, args = {}, document = usual) {
        const { ms } = await timed(1, () => ROUTES[route](rig, { document, operation, args })).catch((cause) => {
          throw new Error(`${operation} failed through ${route} at scale ${scale}.`, { cause });
        });
        laps.push({ operation, ms });
      },
      ids: async (query) => ((await ask("elements.query", { ...query, fields: ["id"] })).rows as string[][]).flat(),
    };
  }

  try {
    await course({
      scale,
      home,
      file: (name) => join(folder, name),
      async standIn(script) {
        const child = fork(join("bench/peers", script), [home, String(scale), folder], {
          execArgv: ["--import", "tsx"],
        });
        standIns.push(child);
        const [message] = await once(child, "message");
        Object.assign(env, message.env);
        return message;
      },
      on: (document, jobs) => withServer((server) => jobs(runnerOf({ ...server, folder, env }, document)), env),
    });
  } finally {
    for (const child of standIns) child.kill();
  }
  return laps;
}

export const many = <T>(length: number, make: (at: number) => T): T[] => Array.from({ length }, (_, at) => make(at));
