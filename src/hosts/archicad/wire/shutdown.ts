import { Refusal } from "../../../core/refusal.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

let underWay = 0;
let deferred: NodeJS.Signals | undefined;

/** A signal that something else handles would not have ended the process. This listener runs first, so it can tell. */
function defer(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) === 1) deferred = signal;
}

/** Keeps a signal from ending the process until the request is answered: one that is dropped can crash Archicad. */
export async function undroppable<T>(request: () => Promise<T>): Promise<T> {
  if (deferred) throw new Refusal("cancelled", "The server is stopping.");
  if (underWay++ === 0) for (const signal of SIGNALS) process.prependListener(signal, defer);
  try {
    return await request();
  } finally {
    if (--underWay === 0) {
      for (const signal of SIGNALS) process.off(signal, defer);
      if (deferred) process.kill(process.pid, deferred);
    }
  }
}
