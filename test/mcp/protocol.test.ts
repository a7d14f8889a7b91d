import { expect, test } from "vitest";
import { open, start } from "../support/server.ts";
import { gid, ifcText, RECORDS, setting, smallIfc } from "../support/small-ifc.ts";
import { CONNECTIONS } from "../support/transports.ts";

const ways = Object.keys(CONNECTIONS);
const rename = setting(["wall"], { name: "A" });
const PERSON = { PLUMBLINE_CONFIRM: "person" };

/** Long enough to be indexed in several slices. */
const largeIfc = () => smallIfc(ifcText(`${RECORDS}/*${" ".repeat(17e6)}*/#100=IFCCARTESIANPOINT((0.,0.));\n`));

test.for(ways)("%s: lists the tools, makes a change, and reports progress", async (way) => {
  const model = (await CONNECTIONS[way]()).on(largeIfc());
  const { tools } = await model.client.listTools();
  expect(tools.map(({ name }) => name).filter((name) => name !== "view")).toEqual([
    "status",
    "summary",
    "query",
    "docs",
    "read",
    "plan",
    "apply",
    "script",
    "job",
  ]);
  expect(tools.filter(({ annotations }) => !annotations.readOnlyHint)).toMatchObject([
    { name: "apply", annotations: { destructiveHint: true } },
  ]);
  const notices = [];
  await model.call("summary", {}, { onprogress: (notice) => notices.push(notice) });
  expect(notices[0]).toMatchObject({ progress: 1, message: expect.stringContaining("Reading small.ifc") });
  expect((await model.change(rename)).outcome).toBe("applied");
});

test.for(ways)("%s: cancelling stops the work", async (way) => {
  const session = await CONNECTIONS[way]();
  // Only two scripts run at once, so the last gets its turn only if these really stop.
  const spinning = [1, 2].map(() =>
    session.call("script", { code: "for (;;) {}" }, { signal: AbortSignal.timeout(1000) }).catch(() => "cancelled"),
  );
  expect(await Promise.all(spinning)).toEqual(["cancelled", "cancelled"]);
  expect((await session.call("script", { code: "return 1" }, { timeout: 30_000 })).result).toBe(1);
});

test.for(ways)("%s: a plan waits for the person, and only a clear yes applies it", async (way) => {
  const asked = [];
  const replies = [
    { action: "decline" },
    { action: "accept", content: { decision: "cancel" } },
    { action: "accept", content: { decision: "apply" } },
  ];
  const model = (await CONNECTIONS[way](PERSON, ({ message }) => replies[asked.push(message) - 1])).on(smallIfc());
  const plan = await model.plan(["elements.delete", { ids: [gid("wall")] }]);
  for (const _ of replies.slice(1))
    await expect(model.apply(plan)).rejects.toMatchObject({ code: "permission_denied" });
  expect(await model.value(gid("wall"), "name")).toBe("Wall");
  expect((await model.apply(plan)).outcome).toBe("applied");
  expect(asked[0]).toContain(plan.summary);
  expect(asked[0]).toContain(plan.warnings[0]);
});

test.for(["new stdio", "old stdio"])("%s: a client that cannot ask a person cannot apply", async (way) => {
  const model = (await CONNECTIONS[way](PERSON)).on(smallIfc());
  const plan = await model.plan(rename);
  await expect(model.apply(plan)).rejects.toMatchObject({ code: "confirmation_required" });
  await expect(
    model.call("apply", { token: plan.token, summary: plan.summary, approvedByPerson: true }),
  ).rejects.toMatchObject({ code: "invalid_input" });
});

test("a slow call becomes a job, which can be waited for or cancelled", async () => {
  const session = await start({ env: { PLUMBLINE_JOB_SECONDS: "0.001" } });
  const finish = async (args) => {
    const answer = await session.call("job", args);
    return answer.job ? finish(args) : answer;
  };
  const slow = await session.call("script", { code: "return 7" });
  expect(slow).toMatchObject({ job: expect.any(String), state: "running" });
  expect(await finish({ id: slow.job })).toEqual({ result: 7 });
  const endless = await session.call("script", { code: "for (;;) {}" });
  await expect(finish({ id: endless.job, cancel: true })).rejects.toMatchObject({ code: "cancelled" });
  await expect(finish({ id: "none" })).rejects.toMatchObject({ code: "not_found" });
});

test("document may be left out for a read when exactly one is open", async () => {
  await expect((await start()).call("summary")).rejects.toMatchObject({ code: "not_found" });
  const session = await start({ args: [smallIfc()] });
  const { documents } = await session.call("status");
  expect(documents).toMatchObject([{ host: "ifc", title: "small.ifc", units: { length: "m" }, busy: false }]);
  expect((await session.call("query")).total).toBe(6);
  await expect(session.plan(rename)).rejects.toMatchObject({ code: "invalid_input" });
  await session.on(smallIfc()).call("summary");
  await expect(session.call("query")).rejects.toMatchObject({ code: "ambiguous" });
  expect((await session.on(documents[0].id).call("query")).total).toBe(6);
});

test("bad arguments come back with the signature, and JSON sent as text is understood", async () => {
  const model = await open(smallIfc());
  await expect(model.call("query", { categry: "Door" })).rejects.toMatchObject({
    code: "invalid_input",
    retryable: false,
    signature: expect.stringContaining("category?:"),
  });
  await expect(model.plan(["elements.set_properties", { ids: [] }])).rejects.toMatchObject({
    signature: expect.stringContaining("values: Record"),
  });
  await expect(model.read("elements.gt")).rejects.toMatchObject({
    code: "not_found",
    candidates: expect.arrayContaining(["elements.get"]),
  });
  expect(
    (await model.call("query", { where: '[{"field":"name","op":"=","value":"D1"}]', fields: '["width"]' })).rows,
  ).toEqual([[0.9]]);
});

test("docs finds operations and a document's properties through typos", async () => {
  const session = await start();
  expect((await session.call("docs", { search: "set proprty" })).operations[0]).toMatchObject({
    name: "elements.set_properties",
    tool: "plan",
    example: {},
  });
  expect((await session.call("docs", { search: "export doors to excel" })).operations[0].name).toBe("schedule.export");
  const { "elements.fields": fields } = await session.on(smallIfc()).call("docs", { search: "fire ratng" });
  expect(fields.rows[0]).toEqual(["Pset_DoorCommon.FireRating", null, 2, 2, 0, ["EI30"]]);
});

test("the reference is a resource, and the common jobs are prompts", async () => {
  const { client } = await start({ args: ["--profile", "edit"] });
  const [{ uri }] = (await client.listResources()).resources;
  const [{ text }] = (await client.readResource({ uri })).contents;
  expect(text).toContain("## elements.set_properties");
  expect(text).not.toContain("## elements.delete");
  expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual([
    "room-schedule",
    "model-check",
    "earthworks",
  ]);
  expect(
    (await client.getPrompt({ name: "room-schedule", arguments: { document: "a.ifc" } })).messages[0].content.text,
  ).toContain('"a.ifc"');
});

test("every schema is one that real clients take", async () => {
  for (const { description, inputSchema } of (await (await start()).client.listTools()).tools) {
    expect(Object.keys(inputSchema).filter((key) => key.endsWith("Of"))).toEqual([]);
    expect(JSON.stringify(inputSchema)).not.toContain("$ref");
    expect(JSON.stringify(inputSchema).length).toBeLessThan(4000);
    expect(description.length).toBeLessThan(2000);
  }
});
