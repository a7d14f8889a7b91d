import { Refusal } from "./refusal.ts";

/** Runs work one piece at a time, first come first served. */
export class Queue {
  readonly #waiting = new Set<() => void>();
  #running = false;

  /** `capacity` is how many may wait. */
  constructor(private readonly capacity = 16) {}

  get busy(): boolean {
    return this.#running;
  }

  /** Cancelling takes waiting work out of the queue. Work that has begun watches the signal itself. */
  async run<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    if (this.#running) await this.#turn(signal);
    this.#running = true;
    try {
      return await work();
    } finally {
      const [next] = this.#waiting;
      if (next) next();
      else this.#running = false;
    }
  }

  #turn(signal: AbortSignal): Promise<void> {
    if (this.#waiting.size >= this.capacity) {
      throw new Refusal(
        "queue_full",
        `${this.capacity} requests are already waiting for this document. Try again shortly.`,
      );
    }
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.#waiting.delete(start);
        reject(signal.reason);
      };
      const start = (): void => {
        this.#waiting.delete(start);
        signal.removeEventListener("abort", leave);
        resolve();
      };
      this.#waiting.add(start);
      signal.addEventListener("abort", leave, { once: true });
    });
  }
}
