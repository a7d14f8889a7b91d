import { once } from "node:events";
import { availableParallelism, totalmem } from "node:os";
import { Worker } from "node:worker_threads";
import { bundledFile } from "../core/bundled.ts";
import type { Context } from "../core/operation.ts";
import { asRefusal } from "../core/refusal.ts";
import { isRevitModel, type Model } from "./folder.ts";
import type { Done, Order, Task } from "./task.ts";

const MAX_WORKERS = 8;
/** What a worker may come to hold: this much, and this many times its file. */
const [WORKER_BYTES, BYTES_PER_BYTE] = [300e6, 12];

/** As many as there are cores, if the largest models fit into half the memory side by side. */
function usualWorkers(largestFirst: readonly Model[]): number {
  let room = totalmem() / 2;
  const fitting = largestFirst.slice(0, Math.min(MAX_WORKERS, availableParallelism())).filter(({ bytes }) => {
    room -= WORKER_BYTES + bytes * BYTES_PER_BYTE;
    return room > 0;
  });
  return Math.max(1, fitting.length);
}

/** Gives each model's outcome, in the order of the models. Those not begun when the call is cancelled are `skipped`. */
export async function runAll(
  models: readonly Model[],
  taskOf: (model: Model) => Task,
  workers: number | undefined,
  { workspace, call }: Pick<Context, "workspace" | "call">,
): Promise<Done[]> {
  const { client, confined, signal } = call;
  const finished = new Map<Model, Done>();
  const lane = async (waiting: Model[]): Promise<void> => {
    let worker: Worker | undefined;
    // A worker is asked, not killed, so that a write under way ends whole and is reported.
    const cancel = (): void => worker?.postMessage("cancel");
    signal.addEventListener("abort", cancel);
    for (let model = waiting.shift(); model && !signal.aborted; model = waiting.shift()) {
      call.progress(
        `${finished.size} of ${models.length} models done; now ${model.name}`,
        finished.size / models.length,
      );
      worker ??= new Worker(bundledFile("batch.worker.js"), { execArgv: [], resourceLimits: { stackSizeMb: 8 } });
      worker.postMessage({
        task: taskOf(model),
        settings: workspace.settings(),
        tools: workspace.tools,
        client,
        confined,
      } satisfies Order);
      try {
        finished.set(model, JSON.parse((await once(worker, "message"))[0]));
      } catch (error) {
        const { code, message } = asRefusal(error);
        finished.set(model, {
          name: model.name,
          status: "error",
          error: { code, message: `Its worker stopped: ${message}` },
          files: [],
        });
        worker = undefined;
      }
    }
    signal.removeEventListener("abort", cancel);
    await worker?.terminate();
  };
  // The largest first, so that the lanes end together.
  const files = models.filter((model) => !isRevitModel(model)).sort((a, b) => b.bytes - a.bytes);
  const lanes = Array.from({ length: Math.min(files.length, workers ?? usualWorkers(files)) }, () => lane(files));
  // Revit does one thing at a time, so its models have one lane.
  await Promise.all([...lanes, lane(models.filter(isRevitModel))]);
  return models.map((model) => finished.get(model) ?? { name: model.name, status: "skipped", files: [] });
}
