import type { Writable } from "node:stream";
import { encode, type Frame, KIND } from "./frames.ts";
import {
  type BridgeCall,
  callFrame,
  lost,
  PATIENCE_MS,
  type Reply,
  refusalOf,
  refuseIfAborted,
  replyOf,
  unsent,
} from "./messages.ts";

export function send(stream: Writable, frame: Frame): void {
  const pieces = encode(frame);
  stream.cork();
  for (const piece of pieces) stream.write(piece);
  stream.uncork();
}

/** Calls over one stream of frames. Each has its own id and its own answer, and none is ever sent twice. */
export class Link {
  readonly #waiting = new Map<number, (reply: Frame | string) => void>();
  #lastId = 0;
  #ended: string | undefined;

  constructor(
    private readonly output: Writable,
    frames: AsyncIterable<Frame>,
  ) {
    output.on("error", () => {});
    void this.#listen(frames);
  }

  get open(): boolean {
    return this.#ended === undefined;
  }

  /** Cancelling takes a call out of the program's queue. One that has started runs on, and its answer is returned. */
  async call(call: BridgeCall, signal?: AbortSignal): Promise<Reply> {
    refuseIfAborted(signal);
    if (!this.open) throw unsent("not_found", `There is no connection: ${this.#ended}.`);
    const id = ++this.#lastId;
    send(this.output, callFrame(id, call));
    const cancel = (): void => send(this.output, { kind: KIND.cancel, id, parts: [] });
    const giveUp = (): void => {
      cancel();
      this.#waiting.get(id)?.("the program has stopped answering");
    };
    const timer = setTimeout(giveUp, call.timeoutMs + PATIENCE_MS);
    signal?.addEventListener("abort", cancel);
    const reply = await new Promise<Frame | string>((resolve) => this.#waiting.set(id, resolve));
    clearTimeout(timer);
    signal?.removeEventListener("abort", cancel);
    this.#waiting.delete(id);
    if (typeof reply === "string") throw lost(call.method, reply);
    return replyOf(reply);
  }

  close(): void {
    this.output.destroy();
  }

  async #listen(frames: AsyncIterable<Frame>): Promise<void> {
    let cause = "the other end has closed";
    try {
      for await (const frame of frames) {
        if (frame.id === 0) throw refusalOf(frame);
        this.#waiting.get(frame.id)?.(frame);
      }
    } catch (error) {
      cause = (error as Error).message.replace(/\.$/, "");
    }
    this.#ended = cause;
    this.close();
    for (const settle of this.#waiting.values()) settle(cause);
  }
}
