import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { RESTRICTING } from "../../src/core/settings/environment.ts";
import { OPERATIONS } from "../../src/product/operations.ts";
import { scratch } from "../support/folders.ts";
import { CLI, isolated } from "../support/server.ts";

const skills = readdirSync("plugin/skills");

test.for(skills)("the skill %s has its name and description, and names only operations that exist", (name) => {
  const text = readFileSync(`plugin/skills/${name}/SKILL.md`, "utf8");
  expect(text).toMatch(new RegExp(`^---\\nname: ${name}\\ndescription: .{50,1000}\\n---\\n`));
  const named = [...text.matchAll(/`([a-z]+\.[a-z_]+)`/g)].map(([, operation]) => operation);
  expect(named.filter((operation) => !OPERATIONS.some((one) => one.name === operation))).toEqual([]);
});

test("Claude Code's plugin starts the server of the repository, from any folder and with nothing installed", async () => {
  const [{ source }] = JSON.parse(readFileSync(".claude-plugin/marketplace.json", "utf8")).plugins;
  const manifest = JSON.parse(readFileSync(resolve(source, ".claude-plugin/plugin.json"), "utf8"));
  const args = manifest.mcpServers.plumbline.args.map((arg) =>
    arg.replace(/\$\{CLAUDE_PLUGIN_ROOT\}/, resolve(source)),
  );
  const env = { ...isolated(scratch()), PATH: "", PLUMBLINE_DIST: dirname(CLI) };
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env, cwd: scratch() }));
  onTestFinished(() => client.close());
  expect((await client.listTools()).tools).toHaveLength(10);
  expect(readdirSync(resolve(source, manifest.skills))).toEqual(skills);
});

test("the plugin has Codex pass on every variable that restricts the server", () => {
  expect(JSON.parse(readFileSync("plugin/.mcp.json", "utf8")).mcpServers.plumbline.env_vars).toEqual(RESTRICTING);
});

test("the links in llms.txt lead somewhere", () => {
  const links = [...readFileSync("llms.txt", "utf8").matchAll(/\]\((.*?)\)/g)].map(([, path]) => path);
  expect([links.length > 5, links.filter((path) => !existsSync(path))]).toEqual([true, []]);
});
