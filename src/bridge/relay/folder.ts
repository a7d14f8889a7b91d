// The relay through files, for a server that may open neither a pipe nor a socket.
import { randomBytes } from "node:crypto";
import {
  createReadStream,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join, resolve, sep } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Refusal } from "../../core/refusal.ts";
import { encode, type Frame, onlyFrame } from "../frames.ts";
import { callFrame, lost, PATIENCE_MS, refusalFrame, refuseIfAborted, replyOf, unsent } from "../messages.ts";
import type { Programs } from "../programs.ts";
import { requirePrivate } from "../records.ts";
import { answer, type Channel } from "./relayed.ts";

const POLL_MS = 25;
/** A file that nobody has taken in this time is removed, so that no call runs long after it was meant to. */
const EXPIRY_MS = 30_000;
const FILE = /^([\da-f]{32})\.(new|call|taken|cancel|reply)$/;

/** Node cannot read a folder's permissions on Windows, so there it must be one that the user's profile protects. */
function prepare(folder: string, home: string): void {
  if (
    process.platform === "win32" &&
    !resolve(folder)
      .toLowerCase()
      .startsWith(home.toLowerCase() + sep)
  ) {
    throw new Refusal("permission_denied", `On Windows the relay's folder must be inside ${home}.`);
  }
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  requirePrivate(folder);
}

function put(stem: string, ending: string, frame: Frame): void {
  writeFileSync(`${stem}.new`, Buffer.concat(encode(frame)), { mode: 0o600 });
  renameSync(`${stem}.new`, `${stem}.${ending}`);
}

/** Only one rename can succeed, so a call is either run once or withdrawn. */
function take(stem: string): boolean {
  try {
    renameSync(`${stem}.call`, `${stem}.taken`);
    return true;
  } catch {
    return false;
  }
}

const remove = (stem: string, ending: string): void => rmSync(`${stem}.${ending}`, { force: true });

/** Serves until stopped, or until the folder is found open to others. */
export async function serveFolder(programs: Programs, folder: string, home: string, stop?: AbortSignal): Promise<void> {
  const open = new Map<string, AbortController>();
  async function serve(stem: string): Promise<void> {
    const abort = new AbortController();
    open.set(stem, abort);
    const reply = await onlyFrame(createReadStream(`${stem}.taken`)).then(
      (frame) => answer(programs, frame, abort.signal),
      (error) => refusalFrame(1, error),
    );
    open.delete(stem);
    remove(stem, "taken");
    put(stem, "reply", reply);
  }
  for (; !stop?.aborted; await setTimeout(POLL_MS)) {
    prepare(folder, home);
    for (const file of readdirSync(folder)) {
      const [, name, ending] = FILE.exec(file) ?? [];
      const stats = lstatSync(join(folder, file), { throwIfNoEntry: false });
      if (!name || !ending || !stats?.isFile()) continue;
      const stem = join(folder, name);
      if (Math.abs(Date.now() - stats.mtimeMs) > EXPIRY_MS) remove(stem, ending);
      else if (ending === "cancel") open.get(stem)?.abort();
      else if (ending === "call" && take(stem)) serve(stem).catch((error) => console.error(error.message));
    }
  }
}

export function overFolder(folder: string, home: string): Channel {
  return {
    async call(call, signal) {
      refuseIfAborted(signal);
      prepare(folder, home);
      const stem = join(folder, randomBytes(16).toString("hex"));
      const start = Date.now();
      put(stem, "call", callFrame(1, call));
      try {
        for (; !existsSync(`${stem}.reply`); await setTimeout(POLL_MS)) {
          const waited = Date.now() - start;
          if ((signal?.aborted || waited > Math.min(call.timeoutMs, PATIENCE_MS)) && take(stem)) {
            refuseIfAborted(signal);
            throw unsent("not_found", `No relay is serving ${folder}.`);
          }
          if (signal?.aborted) writeFileSync(`${stem}.cancel`, "");
          if (waited > call.timeoutMs + 2 * PATIENCE_MS) throw lost(call.method, "the relay has stopped answering");
        }
        const reply = await onlyFrame(createReadStream(`${stem}.reply`)).catch((error) =>
          Promise.reject(lost(call.method, error.message)),
        );
        return replyOf(reply);
      } finally {
        for (const ending of ["taken", "cancel", "reply"]) remove(stem, ending);
      }
    },
  };
}
