// Generated from the registry, so that a new operation is covered without anyone having to think of it.

import { execFile } from "node:child_process";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { defineRead, defineWrite, isRead } from "../../src/core/registry/operation.ts";
import { defineRow, toolsOf } from "../../src/mcp/toolsets/toolset.ts";
import { OPERATIONS } from "../../src/product/operations.ts";
import { scratch } from "../support/folders.ts";
import { isQuick, LONG } from "../support/quick.ts";
import { CLI, embed, isolated, open } from "../support/server.ts";
import { smallIfc } from "../support/small-ifc.ts";

const READ = ["read", "show"];
const STANDARD = [...READ, "edit", "delete", "output", "program"];
const PROFILES = [
  { profile: "read", code: "1", effects: READ },
  { profile: "edit", code: "1", effects: [...READ, "edit"] },
  { profile: "standard", code: "1", effects: STANDARD },
  { profile: "full", code: "0", effects: [...STANDARD, "unbounded"] },
  { profile: "full", code: "1", effects: [...STANDARD, "unbounded", "code"] },
];

/** One operation of each effect, so that every effect is tried even while the product has none of it. */
const TRIALS = PROFILES.at(-1).effects.map((effect) => {
  const declared = { name: `trial.${effect}`, port: "any", effect, description: "", input: z.object({}), example: {} };
  return READ.includes(effect)
    ? defineRead({ ...declared, run: async () => ({}) })
    : defineWrite({ ...declared, plan: async () => ({ summary: "", changes: [] }) });
});

/** A script or a command takes a process of its own, so those ways try only some: one of each effect, or of each on each port. */
const SAMPLE = [
  ...new Map(OPERATIONS.map((operation) => [`${operation.port} ${operation.effect}`, operation])).values(),
];
const triedBy = (way) => (way === "tool" ? OPERATIONS : SAMPLE);

const request = (operation, document) => {
  const call = { operation: operation.name, args: operation.example };
  return isRead(operation) ? { read: { document, ...call } } : { plan: { document, steps: [call] } };
};

/** Each way to reach an operation through a connected client. None of them applies. */
const WAYS = {
  tool: (session, operation) => session.call(...Object.entries(request(operation, session.document))[0]),
  script: (session, { name, example }) => session.call("script", { code: `ops.${name}(${JSON.stringify(example)})` }),
};

/** Whether policy let it through. It may still fail for its own reasons, since an example's ids are not in the model. */
const admitted = (attempt) =>
  attempt.then(
    () => true,
    ({ code }) => code !== "permission_denied",
  );

async function verdicts(operations, attempt) {
  const all = {};
  for (const operation of operations) all[operation.name] = await admitted(attempt(operation));
  return all;
}

/** A sandbox for each operation takes ten seconds. */
const TRIED_WAYS = Object.keys(WAYS).filter((way) => !isQuick || way !== "script");

const expected = (operations, effects) =>
  Object.fromEntries(operations.map(({ name, effect }) => [name, effects.includes(effect)]));

/** A toolset whose every tool claims only to read, so that nothing but the operation's own check can stop it. */
function mirror(operations, document) {
  const row = (operation) => ({
    name: operation.name.replace(".", "_"),
    description: "",
    shape: {},
    effect: "read",
    operations: [],
    request: () => request(operation, document),
  });
  const tools = toolsOf(
    operations.map((operation) => defineRow(row(operation))),
    "token",
  );
  return { mirror: { tools: async () => tools } };
}

for (const { profile, code, effects } of PROFILES) {
  const env = { PLUMBLINE_PROFILE: profile, PLUMBLINE_ALLOW_CODE_EXEC: code };
  const title = `${profile}, code execution ${code}`;

  test.for(TRIED_WAYS)(`${title}: through a %s`, async (way) => {
    const path = smallIfc();
    const session = await open(path, { env, cwd: dirname(path) });
    expect(await verdicts(triedBy(way), (operation) => WAYS[way](session, operation))).toEqual(
      expected(triedBy(way), effects),
    );
  });

  test(`${title}: through a toolset`, async () => {
    const [path, operations] = [smallIfc(), [...OPERATIONS, ...TRIALS]];
    const session = await embed({
      env,
      operations: TRIALS,
      toolsets: mirror(operations, path),
      flags: { toolset: "mirror", roots: [process.cwd()] },
    });
    expect(await verdicts(operations, ({ name }) => session.call(name.replace(".", "_")))).toEqual(
      expected(operations, effects),
    );
  });

  test(`${title}: through the command line`, LONG, async () => {
    const path = smallIfc();
    const options = { cwd: dirname(path), env: { ...isolated(scratch()), ...env } };
    const run = ({ name, example }) =>
      new Promise((resolve, reject) => {
        const args = [CLI, "run", name, path, JSON.stringify(example), "--json", "--dry-run"];
        execFile(process.execPath, args, options, (error, output) =>
          error ? reject(JSON.parse(output)) : resolve(output),
        );
      });
    const some = [...new Map(SAMPLE.map((operation) => [operation.effect, operation])).values()];
    expect(await verdicts(some, run)).toEqual(expected(some, effects));
  });

  test(`${title}: docs offers exactly what is allowed`, async () => {
    const { read = {}, plan = {} } = await (await embed({ env })).call("docs");
    const names = [read, plan].flatMap((some) => (Array.isArray(some) ? some : Object.keys(some)));
    expect([...new Set(names)].sort()).toEqual(
      [...new Set(OPERATIONS.filter(({ effect }) => effects.includes(effect)).map(({ name }) => name))].sort(),
    );
  });
}

test.for(TRIED_WAYS)("a deny list stops every operation through a %s, even one that is also allowed", async (way) => {
  const names = OPERATIONS.map(({ name }) => name).join();
  const session = await open(smallIfc(), { args: ["--profile", "full", "--allow", names, "--deny", names] });
  expect(await verdicts(triedBy(way), (operation) => WAYS[way](session, operation))).toEqual(
    expected(triedBy(way), []),
  );
});

test("a write cannot be passed to read, and a read is no step", async () => {
  const session = (await embed({ flags: { profile: "full" }, env: { PLUMBLINE_ALLOW_CODE_EXEC: "1" } })).on(smallIfc());
  for (const operation of OPERATIONS.filter(({ port }) => ["any", "none", "building", "ifc"].includes(port))) {
    const { name, example } = operation;
    await expect(
      isRead(operation) ? session.plan([name, example]) : session.read(name, example),
      name,
    ).rejects.toMatchObject({ code: "invalid_input" });
  }
});
