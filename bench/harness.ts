import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, parse, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { unzipSync } from "fflate";
import type { Answer } from "../src/core/documents/model.ts";

export const CLI = resolve(process.env.PLUMBLINE_DIST ?? "dist", "cli.js");
export const corpus = (name: string): string => resolve("../shared/corpus/ifc", name);
/** For this run's outputs. It is removed at the end. */
export const WORK = mkdtempSync(join(tmpdir(), "plumbline-bench-"));

const MS_PER_TICK = 10;

/** One line of the results. */
export interface Result {
  readonly work: string;
  readonly measured: string;
  readonly target: string;
  /** Undefined for a figure that has no target. */
  readonly met?: boolean;
}

/** `only` holds the words after the suite's name, as in `growth:site:MCP`. */
export type Suite = (only: readonly string[]) => AsyncIterable<Result>;

/** The path of a corpus model as plain text. */
function unpacked(source: string): string {
  if (!source.endsWith(".ifczip")) return corpus(source);
  const path = join(WORK, "unpacked.ifc");
  writeFileSync(path, Object.values(unzipSync(readFileSync(corpus(source))))[0] as Uint8Array);
  return path;
}

/** A corpus model replicated to at least this size. It is kept between runs. */
export function scaled(megabytes: number, source = "revit2011-office.ifc"): string {
  const folder = join(tmpdir(), "plumbline-bench-inputs");
  const path = join(folder, `${megabytes}-${parse(source).name}.ifc`);
  mkdirSync(folder, { recursive: true });
  if (!existsSync(path))
    execFileSync(process.execPath, ["../shared/tools/scale-ifc.mjs", unpacked(source), path, String(megabytes)]);
  return path;
}

export interface Served {
  call(tool: string, args?: Answer): Promise<Answer>;
  readonly client: Client;
  /** The most memory that the server has held, in MB. Linux only. */
  peakMegabytes(): number;
  /** The processor time that it has used. Linux only. */
  cpuMs(): number;
}

export const environment = (env: Record<string, string>): Record<string, string> => ({
  PLUMBLINE_HOME: join(WORK, "home"),
  PLUMBLINE_JOB_SECONDS: "3600",
  PLUMBLINE_ARCHICAD_PORTS: "none",
  ...env,
});

/** Runs work against a fresh server process, through a real MCP client. */
export async function withServer<T>(
  work: (server: Served) => Promise<T>,
  env: Record<string, string> = {},
): Promise<T> {
  const transport = new StdioClientTransport({ command: process.execPath, args: [CLI], env: environment(env) });
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport);
  const call = async (name: string, args: Answer = {}): Promise<Answer> => {
    const { content, isError } = await client.callTool({ name, arguments: args }, { timeout: 3_600_000 });
    const text = content[0]?.type === "text" ? content[0].text : "";
    if (isError) throw new Error(text);
    return JSON.parse(text);
  };
  const peakMegabytes = (): number =>
    (Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${transport.pid}/status`, "utf8"))?.[1]) * 1024) / 1e6;
  const cpuMs = (): number => {
    const [user = 0, system = 0] = readFileSync(`/proc/${transport.pid}/stat`, "utf8")
      .split(" ")
      .slice(13, 15)
      .map(Number);
    return (user + system) * MS_PER_TICK;
  };
  try {
    return await work({ call, client, peakMegabytes, cpuMs });
  } finally {
    await client.close();
  }
}

function runPeer(script: string, args: readonly string[], timeout?: number): string {
  const program = script.endsWith(".py") ? (process.env.PLUMBLINE_PYTHON ?? ".peers/bin/python") : process.execPath;
  const options = { encoding: "utf8", stdio: "pipe", maxBuffer: 1e9, timeout } as const;
  return execFileSync(program, [join("bench/peers", script), ...args], options);
}

/** Runs a script in bench/peers as a process of its own, and parses the JSON that it prints last. */
export function peer(script: string, ...args: string[]): unknown {
  return JSON.parse(runPeer(script, args).trim().split("\n").at(-1) as string);
}

/** Runs one for at most this long, and says whether it finished. */
export function peerFinishes(ms: number, script: string, ...args: string[]): boolean {
  try {
    runPeer(script, args, Math.round(ms));
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ETIMEDOUT") return false;
    throw error;
  }
}

export interface Timed<T> {
  readonly ms: number;
  readonly value: T;
}

export const medianRun = <T extends { readonly ms: number }>(runs: readonly T[]): T =>
  runs.toSorted((a, b) => a.ms - b.ms)[runs.length >> 1] as T;

/** The run with the median time. */
export async function timed<T>(runs: number, work: () => T | Promise<T>): Promise<Timed<T>> {
  const all: Timed<T>[] = [];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    const value = await work();
    all.push({ ms: performance.now() - start, value });
  }
  return medianRun(all);
}

export const duration = (ms: number): string =>
  ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(2)} s`;

export const within = (work: string, ms: number, limit: number): Result => ({
  work,
  measured: duration(ms),
  target: duration(limit),
  met: ms <= limit,
});

export function against(work: string, ours: number, name: string, theirs: number, times: number): Result {
  const measured = `${duration(ours)} against ${duration(theirs)}: ${(theirs / ours).toPrecision(3)}×`;
  return { work, measured, target: `${times}× ${name}`, met: theirs / ours >= times };
}

export const median = (times: readonly number[]): number =>
  times.toSorted((a, b) => a - b)[times.length >> 1] as number;
