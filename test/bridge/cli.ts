import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { onTestFinished } from "vitest";

export const CLI = resolve(process.env.PLUMBLINE_DIST ?? "dist", "cli.js");

/** Runs a command to its end, and parses what it prints. */
export function plumbline(home, ...args) {
  const options = { env: { ...process.env, PLUMBLINE_HOME: home } };
  return new Promise((done) =>
    execFile(process.execPath, [CLI, ...args, "--json"], options, (_, out) => done(JSON.parse(out))),
  );
}

export function startRelay(home, ...args) {
  const child = spawn(process.execPath, [CLI, "relay", ...args], { env: { ...process.env, PLUMBLINE_HOME: home } });
  const closed = once(child, "close");
  onTestFinished(async () => {
    child.kill();
    await closed;
  });
  return child;
}
