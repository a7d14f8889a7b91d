import { once } from "node:events";
import { availableParallelism, totalmem } from "node:os";
import { asRefusal } from "../core/refusal.ts";
import type { Context } from "../core/registry/operation.ts";
import { onEveryCore } from "../core/runtime/v8.ts";
import { POOL_SIZE, retireWorkers, withWorker } from "../core/runtime/workers.ts";
import { isRevitModel, type Model } from "./folder.ts";
import type { Done, Order, Task } from "./task.ts";

type Caller = Pick<Context, "workspace" | "call">;

/** What a worker may come to hold: this much, and this many times its file. */
const WORKER_BYTES = 300e6;
const BYTES_PER_BYTE = 12;

/** As many as there are cores, if the largest models fit into half the memory side by side. */
function usualWorkers(largestFirst: readonly Model[]): number {
  let room = totalmem() / 2;
  const fitting = largestFirst.slice(0, POOL_SIZE).filter(({ bytes }) => {
    room -= WORKER_BYTES + bytes * BYTES_PER_BYTE;
    return room > 0;
  });
  return Math.max(1, fitting.length);
}

/** One model's outcome, from a thread of the pool. It is `skipped` if the call is cancelled before it begins. */
export async function runOne(task: Task, { workspace, call }: Caller): Promise<Done> {
  const { client, confined, signal } = call;
  const { name } = task;
  try {
    return await withWorker("batch", signal, async (worker) => {
      // A worker is asked, not killed, so that a write under way ends whole and is reported.
      const cancel = (): void => worker.postMessage("cancel");
      signal.addEventListener("abort", cancel);
      const { settings, tools } = workspace;
      worker.postMessage({ task, settings: settings(), tools, client, confined } satisfies Order);
      const [done] = await once(worker, "message").finally(() => signal.removeEventListener("abort", cancel));
      return JSON.parse(done);
    });
  } catch (error) {
    const { code, message } = asRefusal(error);
    if (code === "cancelled") return { name, status: "skipped", files: [] };
    return { name, status: "error", error: { code, message: `Its worker stopped: ${message}` }, files: [] };
  }
}

/** Gives each model's outcome, in the order of the models. Those not begun when the call is cancelled are `skipped`. */
export async function runAll(
  models: readonly Model[],
  run: (model: Model) => Promise<Done>,
  workers: number | undefined,
  { call }: Caller,
): Promise<Done[]> {
  const finished = new Map<Model, Done>();
  const lane = async (waiting: Model[]): Promise<void> => {
    for (let model = waiting.shift(); model && !call.signal.aborted; model = waiting.shift()) {
      call.progress(
        `${finished.size} of ${models.length} models done; now ${model.name}`,
        finished.size / models.length,
      );
      finished.set(model, await run(model));
    }
  };
  // The largest first, so that the lanes end together.
  const files = models.filter((model) => !isRevitModel(model)).sort((a, b) => b.bytes - a.bytes);
  const width = Math.min(files.length, workers ?? usualWorkers(files));
  // Revit does one thing at a time, so its models have one lane.
  const lanes = [...Array.from({ length: width }, () => files), models.filter(isRevitModel)];
  const work = (): Promise<unknown> => Promise.all(lanes.map(lane));
  await (Math.min(width, POOL_SIZE) < availableParallelism() ? work() : onEveryCore(work)).finally(() =>
    retireWorkers("batch"),
  );
  return models.map((model) => finished.get(model) ?? { name: model.name, status: "skipped", files: [] });
}
