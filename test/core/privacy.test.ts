import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { redact } from "../../src/core/audit/redact.ts";
import { isRead } from "../../src/core/registry/operation.ts";
import { OPERATIONS } from "../../src/product/operations.ts";
import { scratch } from "../support/folders.ts";
import { LONG } from "../support/quick.ts";
import { open } from "../support/server.ts";
import { gid, ifcText, setting, smallIfc } from "../support/small-ifc.ts";

const logText = ({ home }) =>
  readdirSync(join(home, "audit"))
    .map((name) => readFileSync(join(home, "audit", name), "utf8"))
    .join("");
const logOf = (session) =>
  logText(session)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test("the audit log has a line for every call, and one more before a write", async () => {
  const document = smallIfc();
  const model = await open(document, { args: ["--profile", "edit"] });
  await model.call("query");
  const plan = await model.plan(setting(["wall"], { name: "A" }));
  await model.apply(plan);
  await model.plan(["elements.delete", { ids: [gid("wall")] }]).catch(() => {});
  await model.call("script", { code: 'const apiKey = "hunter2"; return 1;' });
  const line = { format: 1, time: expect.stringMatching(/^\d{4}-.*Z$/), client: "test" };
  expect(logOf(model)).toMatchObject([
    { ...line, operation: "elements.query", document, host: "ifc", outcome: "ok" },
    { ...line, operation: "plan", document, outcome: "ok", steps: ["elements.set_properties"] },
    { ...line, operation: "apply", document, outcome: "started", summary: plan.summary },
    { ...line, operation: "apply", document, outcome: "applied" },
    { ...line, operation: "plan", outcome: "permission_denied", reason: expect.stringContaining("elements.delete") },
    { ...line, operation: "script", outcome: "ok", code: 'const apiKey = "…"; return 1;' },
  ]);
  expect(logText(model)).not.toContain(plan.token);
  expect(statSync(join(model.home, "audit")).mode & 0o077).toBe(0);
});

test("a full log gives way to a new file, and old ones are deleted", async () => {
  const home = scratch();
  const named = (daysAgo, part = "") =>
    `audit-${new Date(Date.now() - daysAgo * 86_400_000).toISOString().slice(0, 10)}${part}.jsonl`;
  mkdirSync(join(home, "audit"));
  for (const name of [named(8), named(6), "notes.txt"]) writeFileSync(join(home, "audit", name), "");
  writeFileSync(join(home, "audit", named(0)), Buffer.alloc(10e6, "\n"));
  await (await open(smallIfc(), { home, env: { PLUMBLINE_LOG_RETENTION_DAYS: "7" } })).call("summary");
  expect(readdirSync(join(home, "audit")).sort()).toEqual([named(6), named(0, ".1"), named(0), "notes.txt"]);
});

test("a write that cannot be logged is not made", async () => {
  const [path, home] = [smallIfc(), scratch()];
  writeFileSync(join(home, "audit"), "a file where the folder should be");
  await expect((await open(path, { home })).change(setting(["wall"], { name: "A" }))).rejects.toMatchObject({
    message: expect.stringContaining("audit log"),
  });
  expect(readFileSync(path, "utf8")).toBe(ifcText());
});

test("with redaction, no answer, script or log shows a folder, and plans still apply", async () => {
  const path = smallIfc();
  const copy = join(dirname(path), "Client Name, Ltd", "copy.ifc");
  const model = await open(path, { args: ["--redact-paths"] });
  const plan = await model.plan(["document.save", { path: copy }]);
  const answers = [
    plan,
    await model.apply(plan),
    await model.call("status"),
    await model.plan(["document.save", { path: copy }]).catch(({ message }) => message),
  ];
  const code = `try { ops.files.read({ path: "../x.txt" }) } catch ({ message }) { return [...message].join(" ") }`;
  answers.push((await model.call("script", { code })).result.replaceAll(" ", ""));
  expect(plan.summary).toBe("small.ifc: save as …/copy.ifc");
  expect(JSON.stringify(answers) + logText(model)).not.toMatch(/plumbline-\w{6}|Client Name|\/tmp/);
  expect(existsSync(copy)).toBe(true);
});

test.for([
  ["Cannot read C:\\Users\\a b\\x.ifc: locked. See D:/logs/y.txt", "Cannot read …/x.ifc: locked. See …/y.txt"],
  ["\\\\office\\jobs\\42\\x.ifc or /home/a/St. Mary/x.ifc", "…/x.ifc or …/x.ifc"],
  ["teamwork://anna:s3cr3t@bim.example/Tower", "teamwork://bim.example/Tower"],
  ["1/2 in, W/(m²·K), and/or, // PROJECT/NUMBER //", "1/2 in, W/(m²·K), and/or, // PROJECT/NUMBER //"],
])("%s is redacted to %s", ([text, redacted]) => {
  expect(redact(text, true)).toBe(redacted);
});

test(
  "no operation reaches for the network, or starts any program but the one that lists who may open a file",
  LONG,
  async () => {
    const node = ["--import", pathToFileURL(resolve("test/support/tripwire.mjs")).href];
    const env = { TRIPWIRE: join(scratch(), "attempts") };
    const path = smallIfc();
    const model = await open(path, { node, env, cwd: dirname(path), args: ["--profile", "full"] });
    await Promise.all([
      model.client.listTools(),
      model.call("status"),
      model.call("docs", { search: "door" }),
      model.call("script", { code: "query({})" }),
    ]);
    let done = 0;
    for (const operation of OPERATIONS) {
      const { name, example } = operation;
      await (isRead(operation) ? model.read(name, example) : model.change([name, example])).then(
        () => done++,
        () => {},
      );
    }
    await model.client.close();
    expect(done).toBeGreaterThan(10);
    expect(new Set(readFileSync(env.TRIPWIRE, "utf8").trim().split("\n"))).toEqual(new Set(["execFile /bin/ls"]));
    rmSync(env.TRIPWIRE);

    // The tripwire itself works: it stops this before any connection is made.
    spawnSync(
      process.execPath,
      [...node, "-e", "new (require('net').Socket)().connect(process.env.TRIPWIRE + '.sock')"],
      { env },
    );
    expect(readFileSync(env.TRIPWIRE, "utf8")).toBe("connect\n");
  },
);
