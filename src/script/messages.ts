import type { MessagePort } from "node:worker_threads";

/** What the server sends a fresh worker, once. */
export interface Start {
  readonly code: string;
  readonly operations: readonly string[];
  /** Variables that the script can read. */
  readonly globals: Readonly<Record<string, unknown>>;
  readonly megabytes: number;
  /** Replies to calls arrive here, and `bell` is rung when one has. */
  readonly replies: MessagePort;
  readonly bell: Int32Array;
}

/** The script waits until the server has answered. `request` is JSON: `[operation, args, document]`. */
export interface Calling {
  readonly request: string;
  readonly line: number | undefined;
}

export interface Ended {
  readonly logs: string;
  /** JSON. */
  readonly result?: string | undefined;
  readonly failure?: {
    readonly message: string;
    readonly line?: number | undefined;
    readonly refusal?: Record<string, unknown>;
  };
}
