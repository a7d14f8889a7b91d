import { expect, test } from "vitest";
import { embed } from "../support/server.ts";
import { gid, smallIfc } from "../support/small-ifc.ts";
import { trialToolsets } from "../support/trial-toolset.ts";

const trial = async (flags = {}) =>
  (await embed({ toolsets: trialToolsets(), flags: { toolset: "trial", ...flags } })).on(smallIfc());
const listed = async ({ client }) => (await client.listTools()).tools.map(({ name }) => name);
const doors = async (session) => (await session.call("list_doors")).doors.map(({ name }) => name);
const rename = { ids: [gid("door1")], values: { name: "Front" } };

test("a toolset replaces the list, under its own default profile", async () => {
  const session = await trial();
  expect(await listed(session)).toEqual(["list_doors", "modify"]);
  expect((await session.call("list_doors")).doors[0].feet).toBeCloseTo(2.95276);
  await expect(session.call("remove", { ids: [gid("door1")] })).rejects.toMatchObject({ code: "permission_denied" });
  await expect(session.raw("query")).rejects.toThrow("no tool query");
});

test("a direct tool applies in one call, unless it is a dry run", async () => {
  const session = await trial();
  expect(await session.call("modify", { ...rename, dry_run: true })).toMatchObject({
    dry_run: true,
    changes: { total: 1 },
  });
  expect(await doors(session)).toContain("D1");
  expect(await session.call("modify", rename)).toMatchObject({ outcome: "applied" });
  expect(await doors(session)).toContain("Front");
});

test("a confirmed tool needs its token, with the same arguments, once", async () => {
  const session = await trial({ profile: "standard" });
  const args = { ids: [gid("door2")] };
  const { confirm_token } = await session.call("remove", args);
  await expect(session.call("remove", { ids: [gid("door3")], confirm_token })).rejects.toMatchObject({
    code: "invalid_input",
  });
  expect(await doors(session)).toHaveLength(3);
  await session.call("remove", { ...args, confirm_token });
  expect(await doors(session)).toEqual(["D1", "D10"]);
  await expect(session.call("remove", { ...args, confirm_token })).rejects.toMatchObject({ code: "token_used" });
});

test("when a person must confirm, not even a direct tool applies by itself", async () => {
  const session = await trial({ confirm: "person" });
  const { confirm_token } = await session.call("modify", rename);
  await expect(session.call("modify", { ...rename, confirm_token })).rejects.toMatchObject({
    code: "confirmation_required",
  });
  expect(await doors(session)).toContain("D1");
});

test("lists take a toolset's tool names, and a denied tool's write is denied by every way", async () => {
  expect(await listed(await trial({ allow: "list_doors" }))).toEqual(["list_doors"]);
  expect(await listed(await trial({ deny: "elements.set_properties" }))).toEqual(["list_doors"]);
  const plain = await trial({ toolset: undefined, deny: "remove,list_doors" });
  await expect(plain.plan(["elements.delete", { ids: [gid("door1")] }])).rejects.toMatchObject({
    code: "permission_denied",
  });
  expect(await plain.rows({ category: "Door" })).toHaveLength(3);
});

test("an unknown toolset fails closed and says so", async () => {
  expect(await (await trial({ toolset: "rivet" })).call("status")).toMatchObject({
    profile: "read",
    security: { problems: [expect.stringContaining('"rivet"')] },
  });
});
