// Runs every tool of a server, so that the thread which talks to clients is never held up.
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { asRefusal, Refusal } from "../../core/refusal.ts";
import { joinShutdown } from "../../core/runtime/shutdown.ts";
import { cacheCompiledCode, holdNursery } from "../../core/runtime/v8.ts";
import { runTool, toResult } from "../calls.ts";
import { Services } from "../services.ts";
import { BEAT_MS, type Ended, type Progress, PULSE, type Request, type Start, type ToEngine } from "./messages.ts";

const front = parentPort as MessagePort;
const { flags, files, handover, pulse, shutdown } = workerData as Start;
const services = new Services({ flags });
const running = new Map<number, AbortController>();
let heart: NodeJS.Timeout | undefined;

joinShutdown(shutdown);
holdNursery(true);
cacheCompiledCode(services.settings().home);
services.prepare(async (workspace) => {
  holdNursery(false);
  await workspace.documents.remember(handover?.files ?? []);
  for (const [token, outcome] of handover?.outcomes ?? []) workspace.tokens.end(token, outcome);
  const call = { client: "cli", signal: new AbortController().signal, budget: 0, progress: () => {} };
  workspace.documents.preload(files, workspace.paths({}), call, (error) => console.error(asRefusal(error).message));
});

async function answer({ id, tool: name, args, ...caller }: Request, signal: AbortSignal): Promise<Ended> {
  let quietUntil = 0;
  const progress = (stage: string, fraction: number): void => {
    if (performance.now() < quietUntil) return;
    quietUntil = performance.now() + BEAT_MS;
    front.postMessage({ id, stage, fraction } satisfies Progress);
  };
  const tool = (await services.tools()).find((one) => one.name === name);
  let ending: Pick<Ended, "result" | "refusal">;
  try {
    if (!tool) throw new Refusal("not_found", `There is no tool ${name}.`);
    ending = { result: toResult(await runTool(tool, args, services, { ...caller, signal, progress }), services) };
  } catch (error) {
    const { code, message, details } = asRefusal(error);
    ending = { refusal: JSON.stringify({ code, message, details }) };
  }
  const { documents, tokens } = await services.workspace();
  const outcomes = tool?.changes && { outcomes: tokens.outcomes };
  return { id, ...ending, files: documents.openFiles, plansUntil: tokens.waitingUntil, ...outcomes };
}

front.on("message", async (message: ToEngine) => {
  if ("cancel" in message) return running.get(message.cancel)?.abort();
  const controller = new AbortController();
  Atomics.store(pulse, PULSE.lastBegun, message.id);
  if (running.size === 0) heart = setInterval(() => Atomics.add(pulse, PULSE.beats, 1), BEAT_MS);
  running.set(message.id, controller);
  front.postMessage(await answer(message, controller.signal));
  running.delete(message.id);
  if (running.size === 0) clearInterval(heart);
});
