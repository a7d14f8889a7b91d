import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { bundledFile } from "../../../core/bundled.ts";
import type { Delivery, Order } from "./messages.ts";

export const MAX_WORKERS = Math.min(4, availableParallelism());
/** One element may take this long. */
const PATIENCE_SECONDS = 30;
/** An idle worker is stopped after this long, which gives the engine's memory back. */
const IDLE_MS = 120_000;

/** The engine crashed or hung. `place` is that of the record it was at, or -1 if it was still reading the text. */
export interface Breakdown {
  readonly place: number;
  readonly reason: string;
}

const idle = new Map<Worker, NodeJS.Timeout>();

function take(): Worker {
  for (const [worker, timer] of idle) {
    clearTimeout(timer);
    idle.delete(worker);
    return worker;
  }
  const worker = new Worker(bundledFile("mesh.worker.js"), { execArgv: [], resourceLimits: { stackSizeMb: 8 } });
  return worker.on("error", () => idle.delete(worker));
}

function putBack(worker: Worker): void {
  const retire = (): void => {
    if (idle.delete(worker)) void worker.terminate();
  };
  idle.set(worker, setTimeout(retire, IDLE_MS).unref());
  worker.unref();
}

/** Has a worker load the engine while the caller is still preparing its order. */
export function warmUp(): void {
  if (idle.size === 0) putBack(take());
}

/** Runs one order on a worker of its own. A worker that is cancelled, crashes or hangs is stopped and not used again. */
export async function runOrder(
  { text, records }: Omit<Order, "reached">,
  signal: AbortSignal,
): Promise<Delivery | Breakdown> {
  signal.throwIfAborted();
  const worker = take();
  const reached = new Int32Array(new SharedArrayBuffer(4)).fill(-1);
  let end = (_: Delivery | Breakdown): void => {};
  const fail = (reason: string): void => end({ place: Atomics.load(reached, 0), reason });
  const crashed = (error: unknown): void => fail(`the geometry engine crashed on it (${(error as Error)?.message})`);
  const cancelled = (): void => fail("cancelled");
  let last = Number.NaN;
  // This timer is also what keeps the process alive while the worker is busy.
  const watch = setInterval(() => {
    if (last === Atomics.load(reached, 0)) fail(`meshing it took over ${PATIENCE_SECONDS} s`);
    last = Atomics.load(reached, 0);
  }, PATIENCE_SECONDS * 1000);
  const result = await new Promise<Delivery | Breakdown>((resolve) => {
    end = resolve;
    signal.addEventListener("abort", cancelled);
    worker.once("message", resolve).once("error", crashed);
    worker.postMessage({ text, records, reached } satisfies Order, [text.buffer as ArrayBuffer]);
  });
  clearInterval(watch);
  signal.removeEventListener("abort", cancelled);
  worker.off("error", crashed);
  if ("reason" in result) void worker.terminate();
  else putBack(worker);
  signal.throwIfAborted();
  return result;
}
