import { once } from "node:events";
import { chmodSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { encode } from "../../src/bridge/frames.ts";
import { callFrame } from "../../src/bridge/messages.ts";
import { reach } from "../../src/bridge/reach.ts";
import { storedToken } from "../../src/mcp/http/token.ts";
import { scratch } from "../support/folders.ts";
import { CLI, plumbline, startRelay } from "./cli.ts";
import { onRuntimes, patiently, refusal } from "./dotnet.ts";

const HEAD = { client: "test", timeoutMs: 100_000 };

/** Puts a script in the place of ssh. */
function fakeSsh(script) {
  const folder = scratch();
  writeFileSync(join(folder, "ssh"), `#!/bin/sh\n${script}\n`, { mode: 0o700 });
  vi.stubEnv("PATH", folder + delimiter + process.env.PATH);
  onTestFinished(vi.unstubAllEnvs);
}

async function httpRelay(home) {
  const [said] = await once(startRelay(home, "--http", "--port", "0").stderr, "data");
  return `http://127.0.0.1:${/port (\d+)/.exec(said)[1]}`;
}

const WAYS = {
  ssh(home) {
    fakeSsh(`PLUMBLINE_HOME='${home}' exec '${process.execPath}' '${CLI}' relay --stdio`);
    return reach(scratch(), "ssh://ana@workstation.invalid");
  },
  http: async (home) => reach(scratch(), await httpRelay(home), storedToken(home)),
  async folder(home) {
    const folder = scratch();
    startRelay(home, "--folder", folder);
    const programs = reach(scratch(), `folder:${folder}`);
    await expect.poll(() => programs.list(), patiently).toHaveLength(1);
    return programs;
  },
};

test("the relay needs exactly one way in, and takes no flag that it would ignore", async () => {
  expect(await plumbline(scratch(), "relay")).toMatchObject({ code: "invalid_input" });
  expect((await plumbline(scratch(), "relay", "--stdio", "--read-only")).message).toMatch(/takes no settings/);
});

test("a failed login says why, and that nothing ran", async () => {
  fakeSsh('echo "Permission denied: $*" >&2; exit 255');
  const ending = await refusal(reach(scratch(), "ssh://ana@workstation.invalid:2222").list());
  expect(ending).toMatchObject({ code: "not_found", started: false });
  expect(ending.message).toMatch(/Permission denied.*-p 2222 -- ana@workstation.invalid plumbline relay --stdio/);
});

test("over HTTP, health tells nothing and calls need the token", async () => {
  const url = await httpRelay(scratch());
  expect(await (await fetch(`${url}/health`)).json()).toEqual({ ok: true });
  expect((await fetch(`${url}/health`, { headers: { origin: "http://page.invalid" } })).status).toBe(403);
  for (const path of ["call", "cancel"]) expect((await fetch(`${url}/${path}`, { method: "POST" })).status).toBe(401);
  expect(await refusal(reach(scratch(), url, "wrong").list())).toMatchObject({ code: "permission_denied" });
});

test.for([200, 307])("a server that answers %i without the proof is not sent the token", async (status) => {
  const seen = [];
  const server = createServer((request, response) => {
    seen.push(request.headers.authorization);
    response.writeHead(status, { location: "/elsewhere", "content-length": 32 }).end(Buffer.alloc(32));
  });
  onTestFinished(() => void server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const programs = reach(scratch(), `http://127.0.0.1:${server.address().port}`, "secret");
  expect(await refusal(programs.list())).toMatchObject({ code: "permission_denied", started: false });
  expect(seen).toEqual([undefined]);
});

test("both ends refuse a folder that others can write", async () => {
  const folder = scratch();
  chmodSync(folder, 0o770);
  expect(await plumbline(scratch(), "relay", "--folder", folder)).toMatchObject({ code: "permission_denied" });
  expect(await plumbline(scratch(), "addins", "--via", `folder:${folder}`)).toMatchObject({
    code: "permission_denied",
  });
});

test("a call that no relay takes is withdrawn", async () => {
  const folder = scratch();
  const call = reach(scratch(), `folder:${folder}`).call("a:1", { ...HEAD, method: "write", timeoutMs: 50 });
  expect(await refusal(call)).toMatchObject({ code: "not_found", started: false });
  expect(readdirSync(folder)).toEqual([]);
});

onRuntimes(
  ({ shared }) => {
    test.for(Object.keys(WAYS))("calls, arrays, refusals and cancelling pass through a relay over %s", async (way) => {
      const { id, home, call, user } = shared();
      const remote = await WAYS[way](home);
      onTestFinished(remote.close);
      expect(await remote.list()).toEqual([{ id, program: "standin", version: "2026" }]);
      const arrays = [new Float64Array(100_000).fill(0.5)];
      expect(await remote.call(id, { ...HEAD, method: "echo", args: "é", arrays })).toEqual({ value: "é", arrays });
      expect(await refusal(remote.call(id, { ...HEAD, method: "empty" }))).toMatchObject({ code: "permission_denied" });

      const held = call("probe", { code: "model.Hold()" });
      await expect.poll(() => user("look"), patiently).toMatchObject({ holding: true });
      const abort = new AbortController();
      const queued = refusal(remote.call(id, { ...HEAD, method: "write", args: { name: "cancelled" } }, abort.signal));
      await expect.poll(() => call("bridge.status"), patiently).toMatchObject({ waiting: 1 });
      abort.abort();
      expect(await queued).toMatchObject({ code: "cancelled", started: false });
      await user("release");
      await held;
      expect(await call("history")).toEqual([]);
    });

    test("an expired file is removed and not run", async () => {
      const folder = scratch();
      const file = join(folder, `${"a".repeat(32)}.call`);
      const call = { ...HEAD, relay: 1, program: shared().id, method: "write", args: { name: "old" } };
      writeFileSync(file, Buffer.concat(encode(callFrame(1, call))));
      utimesSync(file, new Date(Date.now() - 60_000), new Date(Date.now() - 60_000));
      startRelay(shared().home, "--folder", folder);
      await expect.poll(() => readdirSync(folder), patiently).toEqual([]);
      expect(await shared().call("history")).toEqual([]);
    });
  },
  ["net8.0"],
);
