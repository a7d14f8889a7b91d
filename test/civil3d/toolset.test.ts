import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ACTIONS, SINGLES } from "../../src/mcp/toolsets/civil3d-actions.ts";
import { needShared, shared } from "../support/outside.ts";
import { start } from "../support/server.ts";
import { Line } from "./stand-in/entities.ts";
import { playCivil3d, withCivil3d } from "./support.ts";

const args = ["--toolset", "civil3d"];
const FULL = { PLUMBLINE_PROFILE: "unsafe_code", PLUMBLINE_ALLOW_CODE_EXEC: "1" };
const PROFILE = { R: "read", S: "edit", F: "standard", U: "full" };
const DRAW = {
  action: "draw",
  target_document: "site",
  items: [{ type: "line", from: { x: 0, y: 0 }, to: { x: 3, y: 4 } }],
};

/** Each row of the scope's tables: its name, effect, and the parameters that are plain names. */
const scope = () =>
  [...readFileSync(shared("scope/civil3d.md"), "utf8").matchAll(/^\| ([\w.]+) \| ([RSFUH]) \| (.*?) \|/gm)].map(
    ([, name, effect, parameters]) => ({
      name,
      effect,
      parameters: parameters
        .replace(/\(.*?\)|\w*\{.*?\}|:.*/g, "")
        .split(/[,;/]/)
        .map((one) => one.trim().replace("?", ""))
        .filter((one) => /^\w+$/.test(one) && !/^(none|sel|indices)$/.test(one)),
    }),
  );

test("the table is the scope's list: 28 tools and 163 actions", (context) => {
  needShared(context);
  const actions = Object.entries(ACTIONS).flatMap(([tool, [, names]]) =>
    names.split(" ").map((action) => `${tool}.${action}`),
  );
  expect([actions.length, Object.keys(ACTIONS).length + 6]).toEqual([163, 28]);
  expect([...actions, ...SINGLES, "health", "target", "capabilities"].sort()).toEqual(
    scope()
      .map(({ name }) => name)
      .sort(),
  );
});

test("each action that is offered needs the profile, and takes the parameters, that the scope gives it", async (context) => {
  needShared(context);
  const server = await start({ args, env: FULL });
  const { rows } = await server.call("c3d_capabilities");
  const listed = (await server.client.listTools()).tools;
  const wrong = rows.flatMap(([tool, action, profile, , parameters]) => {
    const row = scope().find(({ name }) => name === [tool.slice(4), action ?? []].flat().join("."));
    const taken = parameters.replaceAll("?", "").split(" ");
    const { properties } = listed.find(({ name }) => name === tool).inputSchema;
    const lacking = row.parameters.filter((name) => !taken.includes(name) || !(name in properties));
    return profile !== PROFILE[row.effect] || lacking.length > 0 ? [`${row.name}: ${profile} ${lacking}`] : [];
  });
  expect(wrong).toEqual([]);
  expect(rows.filter(([, action]) => action)).toHaveLength(163);
});

test("a write is a dry run until it is called again with dry_run false and its own token", async () => {
  const { server, database } = await withCivil3d({ args, path: "C:\\jobs\\Site.dwg" });
  const { confirmation_token, dry_run } = await server.call("c3d_entities", { ...DRAW, layer: null });
  expect((await server.call("c3d_entities", { ...DRAW, confirmation_token })).dry_run).toBe(true);
  expect((await server.call("c3d_entities", { ...DRAW, dry_run: false })).dry_run).toBe(true);
  const apply = (more = {}) => server.call("c3d_entities", { ...DRAW, dry_run: false, confirmation_token, ...more });
  await expect(apply({ layer: "0" })).rejects.toMatchObject({ code: "invalid_input" });
  expect([dry_run, database.all(Line)]).toEqual([true, []]);
  expect(await apply()).toMatchObject({ outcome: "applied", units: { length: "m", area: "m²", volume: "m³" } });
  await expect(apply()).rejects.toMatchObject({ code: "token_used" });
  expect(
    (await server.call("c3d_entities", { action: "query", target_document: "c:/jobs/site.dwg" })).rows,
  ).toMatchObject([{ length: 5 }]);
  await expect(server.call("c3d_entities", { ...DRAW, target_document: undefined })).rejects.toMatchObject({
    message: expect.stringMatching(/target_document/),
  });
  await expect(server.call("c3d_document", { action: "undo_last", target_document: "Site.dwg" })).rejects.toMatchObject(
    { code: "unsupported" },
  );
  expect((await server.call("c3d_audit")).passed).toBe(true);
});

test("its default profile is edit, and capabilities says what that allows", async () => {
  const { server } = await withCivil3d({ args, path: "site.dwg" });
  const { profile, rows } = await server.call("c3d_capabilities", { tool: "c3d_entities", include_schema: true });
  expect([profile, rows.filter(([, , , allowed]) => !allowed).map(([, action]) => action)]).toEqual([
    "edit",
    ["erase"],
  ]);
  expect(rows[0][4]).toMatch(/^query\(\{types\?/);
  await expect(
    server.call("c3d_entities", { action: "erase", target_document: "site", handles: ["1"] }),
  ).rejects.toMatchObject({ code: "permission_denied" });
  expect((await server.call("c3d_capabilities", { effect: "unsafe_code" })).rows).toMatchObject([
    ["c3d_execute_csharp", null, "full", false, expect.any(String)],
  ]);
  expect((await server.client.listTools()).tools.map(({ name }) => name)).not.toContain("c3d_execute_csharp");
});

test("with several instances, c3d_target chooses one", async () => {
  const { server, home } = await withCivil3d({ args });
  const other = await playCivil3d(home, { pid: process.ppid, year: 2027, path: "other.dwg" });
  await expect(server.call("c3d_document", { action: "info" })).rejects.toMatchObject({ code: "ambiguous" });
  await expect(server.call("c3d_target", { year: 2024 })).rejects.toMatchObject({ code: "not_found" });
  expect((await server.call("c3d_target", { year: 2027 })).target).toBe(other.program.id);
  expect((await server.call("c3d_document", { action: "info" })).title).toBe("other.dwg");
  expect(await server.call("c3d_health")).toMatchObject({
    profile: "edit",
    target: other.program.id,
    programs: [{ busy: false }, { busy: false }],
  });
});
