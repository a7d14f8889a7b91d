// What the tests have seen succeed, taken from the audit logs of their servers. `npm run evidence` makes a table of it.
import { appendFileSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

export const EVIDENCE = "out/evidence";

function succeeded(line) {
  if (!line.endsWith("}")) return [];
  const { host = "none", operation, outcome, steps } = JSON.parse(line);
  const names = outcome === "applied" ? steps : outcome === "ok" && !steps ? [operation] : [];
  return (names ?? []).map((name) => `${name} ${host}\n`);
}

/** Notes each operation and host in the log of a server whose home this was. */
export function keepEvidence(home) {
  const folder = join(home, "audit");
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return;
  const logs = readdirSync(folder).filter((name) => name.endsWith(".jsonl"));
  const lines = logs.flatMap((name) => readFileSync(join(folder, name), "utf8").split("\n"));
  mkdirSync(EVIDENCE, { recursive: true });
  appendFileSync(join(EVIDENCE, `${process.pid}.txt`), [...new Set(lines.flatMap(succeeded))].join(""));
}
