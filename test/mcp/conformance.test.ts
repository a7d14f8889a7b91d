import { execFile } from "node:child_process";
import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { scratch } from "../support/folders.ts";
import { CLI, isolated } from "../support/server.ts";
import { listen } from "../support/transports.ts";

function run(args) {
  const home = scratch();
  return new Promise((done) => {
    execFile(process.execPath, args, { cwd: home, env: { ...process.env, HOME: home } }, (error, stdout, stderr) =>
      done({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
}

/** Those that suit any server. The others need fixture tools. */
const SCENARIOS = [
  "server-initialize",
  "server-session-lifecycle",
  "ping",
  "tools-list",
  "resources-list",
  "prompts-list",
  "caching",
  "server-sse-multiple-streams",
  "dns-rebinding-protection",
  "http-header-validation",
  "sep-2164-resource-not-found",
];

test.for(SCENARIOS)("conformance: %s", async (scenario) => {
  // The suite cannot send a token.
  const { base } = await listen({ args: ["--streamable-http", "--no-auth"] });
  const shim = pathToFileURL(resolve("test/support/glob-sync.mjs")).href;
  const { status, stdout, stderr } = await run([
    "--import",
    shim,
    realpathSync("node_modules/.bin/conformance"),
    "server",
    "--url",
    `${base}/mcp`,
    "--scenario",
    scenario,
  ]);
  expect(stdout, stderr).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed/);
  expect(status).toBe(0);
});

test.for(["legacy", "modern"])("the inspector's strict lint finds nothing in the %s protocol", async (era) => {
  const variables = Object.entries(isolated(scratch())).flatMap(([name, value]) => ["-e", `${name}=${value}`]);
  const args = [
    "--cli",
    process.execPath,
    CLI,
    ...variables,
    "--method",
    "tools/list",
    "--strict",
    "--protocol-era",
    era,
  ];
  const { status, stdout, stderr } = await run([realpathSync("node_modules/.bin/mcp-inspector"), ...args]);
  expect(JSON.parse(stdout).tools.length).toBeGreaterThan(8);
  expect(stderr).not.toMatch(/warning|error/i);
  expect(status).toBe(0);
});
