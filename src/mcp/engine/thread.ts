// The server's side of the engine's thread. Whatever a call does there, this side goes on answering.

import { setTimeout } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import type { CallToolResult } from "@modelcontextprotocol/server";
import type { OpenFile } from "../../core/documents/open-documents.ts";
import { Refusal } from "../../core/refusal.ts";
import { bundledFile } from "../../core/runtime/bundled.ts";
import {
  forgetRequests,
  guardRequests,
  hasRequestUnderWay,
  requestsAnswered,
  shutdownMemory,
} from "../../core/runtime/shutdown.ts";
import type { Tool, ToolCall } from "../tool.ts";
import { BEAT_MS, type Ended, type Handover, type Progress, PULSE, type Request, type Start } from "./messages.ts";

/** The engine is held up when it misses over half of its beats for this long. */
const WATCH_MS = 300;
const LEAST_BEATS = WATCH_MS / BEAT_MS / 2;

interface Flight {
  readonly request: Request;
  readonly tool: Tool;
  readonly call: ToolCall;
  resolve(result: CallToolResult): void;
  reject(error: unknown): void;
}

/** Nobody waits for it. A write is never given up, since its outcome must be known. */
const isAbandoned = ({ tool, call }: Flight): boolean => call.signal.aborted && !tool.changes;

function crashRefusal({ tool }: Flight, error: NodeJS.ErrnoException): Refusal {
  const isMemory = error.code === "ERR_WORKER_OUT_OF_MEMORY";
  const cause = isMemory ? "The server ran out of memory" : `The server's work stopped (${error.message})`;
  if (!tool.changes)
    return new Refusal(isMemory ? "too_large" : "internal_error", `${cause}. Plans must be made again.`);
  const message = `${cause}, so the write may or may not have been made. Read the model before planning again.`;
  return new Refusal("write_failed", message, { outcome: "unknown" });
}

export class EngineThread {
  readonly #flights = new Map<number, Flight>();
  readonly #pulse = new Int32Array(new SharedArrayBuffer(8));
  #worker: Worker | undefined;
  #handover: Handover | undefined;
  #plansUntil = 0;
  #lastId = 0;

  constructor(
    private readonly start: Pick<Start, "flags" | "files">,
    /** Whether its tools keep choices of their own, which a new engine would not have. */
    private readonly keepsState: () => boolean,
  ) {
    guardRequests();
  }

  /** As of the last call that ended. */
  get openFiles(): readonly OpenFile[] {
    return this.#handover?.files ?? [];
  }

  /** Whether it has begun some call besides `status`. */
  get isWorking(): boolean {
    return this.#begun().some(({ tool }) => !tool.essential);
  }

  /** Starts the thread, if it is not running. */
  wake(): Worker {
    if (this.#worker) return this.#worker;
    const handover = this.#handover;
    const workerData: Start = {
      ...this.start,
      ...(handover && { files: [] }),
      handover,
      pulse: this.#pulse,
      shutdown: shutdownMemory(),
    };
    const worker = new Worker(bundledFile("engine.worker.js"), { workerData });
    worker.on("message", (message: Progress | Ended) => {
      if (worker !== this.#worker) return;
      if ("stage" in message) this.#flights.get(message.id)?.call.progress(message.stage, message.fraction);
      else this.#land(message);
    });
    worker.on("error", (error) => worker === this.#worker && this.#crashed(error));
    worker.unref();
    this.#worker = worker;
    return worker;
  }

  run(tool: Tool, args: unknown, call: ToolCall): Promise<CallToolResult> {
    const { client, budget, approved, signal } = call;
    signal.throwIfAborted();
    const request = { id: ++this.#lastId, tool: tool.name, args, client, budget, approved };
    const cancel = (): void => void this.#cancel(request.id);
    signal.addEventListener("abort", cancel);
    return new Promise<CallToolResult>((resolve, reject) =>
      this.#send({ request, tool, call, resolve, reject }),
    ).finally(() => signal.removeEventListener("abort", cancel));
  }

  /** Whether, over the next moment, some call besides `status` keeps the engine from answering. */
  async isHeldUp(): Promise<boolean> {
    const before = Atomics.load(this.#pulse, PULSE.beats);
    await setTimeout(WATCH_MS, undefined, { ref: false });
    const isSilent = Atomics.load(this.#pulse, PULSE.beats) - before < LEAST_BEATS;
    return isSilent && this.isWorking;
  }

  #begun(): Flight[] {
    const lastBegun = Atomics.load(this.#pulse, PULSE.lastBegun);
    return [...this.#flights.values()].filter(({ request }) => request.id <= lastBegun);
  }

  #send(flight: Flight): void {
    const worker = this.wake();
    worker.postMessage(flight.request);
    worker.ref();
    this.#flights.set(flight.request.id, flight);
  }

  #land(message: Ended): void {
    const flight = this.#flights.get(message.id);
    const { id, result, refusal = "{}", files, outcomes = this.#handover?.outcomes ?? [], plansUntil } = message;
    this.#handover = { files, outcomes };
    this.#plansUntil = plansUntil;
    this.#flights.delete(id);
    if (this.#flights.size === 0) {
      this.#worker?.unref();
      // A request to a program can outlast the call that made it.
      void requestsAnswered();
    }
    const { code, message: text, details } = JSON.parse(refusal);
    if (result) flight?.resolve(result);
    else flight?.reject(new Refusal(code, text, details));
  }

  /** Work that does not heed a cancellation is ended with its thread, unless that would cost someone a call or a plan. */
  async #cancel(id: number): Promise<void> {
    const flight = this.#flights.get(id);
    this.#worker?.postMessage({ cancel: id });
    if (!flight || !isAbandoned(flight)) return;
    flight.reject(flight.call.signal.reason);
    while (this.#flights.has(id)) {
      const isHeldUp = await this.isHeldUp();
      const isSpare = !hasRequestUnderWay() && this.#begun().every((one) => isAbandoned(one) || one.tool.essential);
      if (isHeldUp && isSpare && this.#plansUntil < Date.now() && !this.keepsState()) this.#restart();
    }
  }

  #crashed(error: Error): void {
    console.error(error);
    const begun = this.#begun();
    // An engine that cannot even start fails every call, rather than being started again for ever.
    for (const flight of begun.length > 0 ? begun : [...this.#flights.values()]) {
      this.#flights.delete(flight.request.id);
      flight.reject(crashRefusal(flight, error));
    }
    this.#restart();
  }

  /** A new engine gets the calls that are still wanted. */
  #restart(): void {
    void this.#worker?.terminate();
    this.#worker = undefined;
    this.#plansUntil = 0;
    Atomics.store(this.#pulse, PULSE.lastBegun, 0);
    forgetRequests();
    const flights = [...this.#flights.values()];
    this.#flights.clear();
    for (const flight of flights) {
      if (flight.call.signal.aborted) flight.reject(flight.call.signal.reason);
      else this.#send(flight);
    }
  }
}
