// The commands of docs/recipes.md, exactly as they stand there.
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "./support/folders.ts";
import { CLI, isolated } from "./support/server.ts";

const recipes = readFileSync("docs/recipes.md", "utf8")
  .split(/^## /m)
  .slice(1)
  .map((section) => ({
    title: section.split("\n")[0],
    commands: [...section.matchAll(/```sh\n(.*?)```/gs)].map(([, block]) => block).join(""),
    printed: [...section.matchAll(/```text\n(.*?)\n```/gs)].flatMap(([, block]) => block.split("\n")),
  }));

test.skipIf(process.platform === "win32").for(recipes)("$title", ({ commands, printed }) => {
  const cwd = scratch();
  cpSync("samples", join(cwd, "samples"), { recursive: true });
  const script = `plumbline() { "$NODE" "$CLI" "$@"; }\n${commands}`;
  const env = { ...isolated(scratch()), PATH: process.env.PATH, NODE: process.execPath, CLI };
  const { status, stdout, stderr } = spawnSync("sh", ["-ec", script], { cwd, env, encoding: "utf8" });
  expect(status, stderr).toBe(0);
  expect(printed).not.toEqual([]);
  for (const line of printed) expect(stdout).toContain(line);
});
