// What tests use from outside the repository. Without it they skip and say why; in CI they fail instead.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";

const SHARED = resolve("../shared");
const PYTHON = process.env.PLUMBLINE_PYTHON ?? resolve(".peers/bin/python");

function need(context, path, hint) {
  if (existsSync(path)) return;
  if (process.env.CI) throw new Error(`${path} is missing, and CI skips nothing.`);
  context.skip(hint);
}

export const hasShared = existsSync(SHARED);
export const shared = (...parts) => join(SHARED, ...parts);
export const corpus = (name) => shared("corpus/ifc", name);
export const needShared = (context) => need(context, SHARED, "needs the corpus in ../shared");
export const needPython = (context) => need(context, PYTHON, "needs IfcOpenShell: run npm run peers");

/** Runs a script in test/peers with the independent tools, and parses the JSON that it prints last. */
export function python(script, ...args) {
  const output = execFileSync(PYTHON, [join("test/peers", script), ...args], {
    encoding: "utf8",
    maxBuffer: 1e9,
    stdio: "pipe",
  });
  return JSON.parse(output.trim().split("\n").at(-1));
}
