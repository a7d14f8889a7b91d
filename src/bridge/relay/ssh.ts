// The relay on standard input and output, which SSH carries and authenticates.
import { spawn } from "node:child_process";
import type { Readable, Writable } from "node:stream";
import { Refusal } from "../../core/refusal.ts";
import { decode, KIND } from "../frames.ts";
import { Link, send } from "../link.ts";
import { unsent } from "../messages.ts";
import type { Programs } from "../programs.ts";
import { answer, type Channel } from "./relayed.ts";

/** Returns when the input ends. What is still waiting then is cancelled. */
export async function serveStream(programs: Programs, input: Readable, output: Writable): Promise<void> {
  const open = new Map<number, AbortController>();
  output.on("error", () => {});
  send(output, { kind: KIND.hello, id: 0, parts: [] });
  try {
    for await (const frame of decode(input)) {
      if (frame.kind === KIND.cancel) open.get(frame.id)?.abort();
      if (frame.kind !== KIND.call || open.has(frame.id)) continue;
      const abort = new AbortController();
      open.set(frame.id, abort);
      void answer(programs, frame, abort.signal).then((reply) => {
        open.delete(frame.id);
        send(output, reply);
      });
    }
  } finally {
    await programs.close();
  }
}

/** Waits for the relay's greeting, so that a failed login is known to have run nothing. */
async function logIn({ username, hostname, port }: URL): Promise<Link> {
  const host = (username && `${decodeURIComponent(username)}@`) + hostname.replace(/[[\]]/g, "");
  const options = ["-T", "-o", "BatchMode=yes", "-o", "ConnectTimeout=15", ...(port ? ["-p", port] : [])];
  const ssh = spawn("ssh", [...options, "--", host, "plumbline", "relay", "--stdio"], { windowsHide: true });
  let said = "";
  const hear = (text: unknown): void => {
    said = `${said}${text}`.slice(-500);
  };
  ssh.on("error", hear).stderr.on("data", hear);
  const closed = new Promise((resolve) => ssh.on("close", resolve));
  const frames = decode(ssh.stdout);
  const timer = setTimeout(() => ssh.kill(), 30_000);
  const greeting = await frames.next().catch(() => hear("The login prints text of its own."));
  clearTimeout(timer);
  if (greeting?.value?.kind === KIND.hello) return new Link(ssh.stdin, frames);
  ssh.stdin.destroy();
  ssh.kill();
  await closed;
  throw unsent("not_found", `No relay answered on ${host}. ${said.trim()}`);
}

export function overSsh(url: URL): Channel {
  if (!url.hostname || url.password)
    throw new Refusal("invalid_input", "Write ssh://user@host:port, and log in with a key.");
  let link: Promise<Link | undefined> = Promise.resolve(undefined);
  return {
    async call(call, signal) {
      const ready = link.then((last) => (last?.open ? last : logIn(url)));
      link = ready.catch(() => undefined);
      return (await ready).call(call, signal);
    },
    close: () => void link.then((last) => last?.close()),
  };
}
