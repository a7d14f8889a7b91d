import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LocalPrograms } from "../../src/bridge/programs.ts";
import { scratch } from "../support/folders.ts";
import { logOf, onRuntimes, patiently, refusal } from "./dotnet.ts";

onRuntimes(({ shared, own }) => {
  const call = (...args) => shared().call(...args);
  const probe = (code, head) => refusal(call("probe.write", { code }, head));
  const waiting = (count) => expect.poll(async () => (await call("bridge.status")).waiting, patiently).toBe(count);

  /** Does something while the main thread is in a call that cannot be interrupted. */
  async function whileHeld(work) {
    const held = probe("model.Hold()");
    await expect.poll(async () => (await shared().user("look")).holding, patiently).toBe(true);
    await work().finally(() => shared().user("release"));
    await held;
  }

  /** A call can run out of time before it starts, on a slow machine. This gives it more until it does start. */
  async function timedOut(code) {
    for (let timeoutMs = 300; ; timeoutMs *= 2) {
      const ending = await probe(code, { timeoutMs });
      if (ending.started !== false) return ending;
    }
  }

  test("sixteen calls wait and run in order on the main thread; the next is refused; status answers meanwhile", async () => {
    const names = Array.from({ length: 16 }, (_, at) => `write ${at}`);
    let writes: unknown;
    await whileHeld(async () => {
      writes = Promise.all(names.map((name) => call("write", { name })));
      await waiting(16);
      expect(await refusal(call("write", { name: "more" }))).toMatchObject({
        code: "queue_full",
        started: false,
        retryable: true,
      });
      expect(await call("bridge.status")).toMatchObject({ running: "probe.write" });
    });
    await writes;
    expect(await call("history")).toEqual(names.flatMap((name) => [name, "commit"]));
  });

  test("a waiting call never runs once it is cancelled, out of time, or left by its client", async () => {
    await whileHeld(async () => {
      const abort = new AbortController();
      const cancelled = refusal(shared().send({ method: "write", args: { name: "cancelled" } }, abort.signal));
      const leaver = new LocalPrograms(shared().home);
      const left = refusal(
        leaver.call(shared().id, { method: "write", args: { name: "left" }, client: "", timeoutMs: 1e5 }),
      );
      await waiting(2);
      abort.abort();
      await leaver.close();
      expect(await cancelled).toMatchObject({ code: "cancelled", started: false });
      expect(await left).toMatchObject({ outcome: "unknown" });
      expect(await refusal(call("write", { name: "late" }, { timeoutMs: 50 }))).toMatchObject({
        code: "timeout",
        started: false,
      });
      await waiting(0);
    });
    expect(await call("history")).toEqual([]);
  });

  test("behind a modal dialog a call is busy, with the title, and does not run later", async () => {
    await shared().user("dialog", "Save reminder");
    const ending = await refusal(call("write", { name: "blocked" }));
    expect(await call("bridge.status")).toMatchObject({ dialog: "Save reminder" });
    await shared().user("dialog");
    expect(ending).toMatchObject({ code: "busy", dialog: "Save reminder", started: false, retryable: true });
    expect(await call("history")).toEqual([]);
  });

  test("a program that closes takes its record with it, and runs nothing that waited", async () => {
    const closing = await own();
    await closing.user("edit", "on");
    const other = new LocalPrograms(closing.home);
    const queued = refusal(other.call(closing.id, { method: "write", client: "", timeoutMs: 1e5 }));
    await expect.poll(() => closing.call("bridge.status"), patiently).toMatchObject({ waiting: 1 });
    await closing.stop();
    await queued;
    expect(logOf(closing).filter(({ operation }) => operation === "write")).toMatchObject([{ outcome: "cancelled" }]);
    expect(readdirSync(join(closing.home, "programs")).filter((name) => name.endsWith(".json"))).toEqual([]);
  });

  test("a damaged bundle shows on the panel", async () => {
    const script = join(scratch(), "addin.js");
    writeFileSync(script, "var addin = {");
    await expect(own({ script })).rejects.toThrow(/Not running: Could not prepare script/);
  });

  test("async code that runs out of time is stopped too, and none of it runs in a later call", async () => {
    const later = `(async () => { await 1; await 1; await 1; model.Note("late"); })();`;
    const code = `return (async () => { await 1; type("Transaction").new(model); ${later} try { for (;;); } catch {} })()`;
    expect(await timedOut(code)).toMatchObject({ code: "timeout", started: true, closed: ["Transaction"] });
    await probe("return (async () => await 1)()");
    expect(await call("history")).toEqual(["rollback"]);
  });

  test("a script that times out in a transaction has it rolled back and its lock released", async () => {
    const ending = await timedOut(`model.Lock(); type("Transaction").new(model); for (;;) try { for (;;); } catch {}`);
    expect(ending).toMatchObject({ code: "timeout", started: true });
    expect(await call("history")).toEqual(["rollback", "unlock"]);
  });

  test("a call that cannot be interrupted is unknown at its timeout, and its end is logged", async () => {
    const ending = await timedOut(`const open = type("Transaction").new(model); open.Commit(); model.Hold()`);
    expect(ending).toMatchObject({ code: "timeout", started: true, outcome: "unknown" });
    const lines = logOf(shared()).length;
    await shared().user("release");
    expect(await call("history")).toEqual(["commit"]);
    expect(logOf(shared())).toHaveLength(lines + 1);
  });

  test("an exception closes what was open, even past something that will not close", async () => {
    expect(
      await probe(`model.Lock(); type("Transaction").new(model).Stuck = true; type("Shapes").Fail()`),
    ).toMatchObject({
      code: "internal_error",
      clrType: "StandIn.HostError",
      closed: ["Transaction", "DocumentLock"],
      unclosed: ["Transaction: It will not close."],
      outcome: "unknown",
    });
    expect(await probe(`clr.keep(model.Lock()); type("Transaction").new(model).Stuck = true`)).toMatchObject({
      outcome: "unknown",
    });
    expect(await call("history")).toEqual(["unlock"]);
  });

  test("a failing callback does not reach the program, and only subscriptions made at the start last", async () => {
    const failing = await probe(`model.add_Changed(() => { throw new Error("Deaf."); }); model.Raise("first")`);
    expect(failing).toMatchObject({ message: "Deaf." });
    expect(await probe(`model.Raise("lasting")`)).toEqual({ answered: null });
    expect(await call("history")).toEqual(["raised", "heard", "raised"]);
  });

  test("refusals keep their code and details, and bad calls are named", async () => {
    expect(await refusal(call("refuse"))).toMatchObject({ code: "ambiguous", candidates: ["a", "b"] });
    expect(await refusal(call("toString"))).toMatchObject({ code: "unsupported", started: false });
    expect(await refusal(call("echo", 1, { timeoutMs: 0 }))).toMatchObject({ code: "invalid_input" });
    const deep = JSON.parse(`${"[".repeat(500)}${"]".repeat(500)}`);
    expect(await refusal(call("echo", deep))).toMatchObject({ code: "invalid_input", started: false });
  });

  test("a pause also stops what was already waiting", async () => {
    let queued: unknown;
    await whileHeld(async () => {
      queued = refusal(call("write", { name: "paused" }));
      await waiting(1);
      expect(await shared().user("switch", "Pause", "on", "no")).toMatchObject({ status: "Paused", asked: 0 });
    });
    expect(await queued).toMatchObject({ code: "permission_denied", started: false });
    expect(await call("bridge.status")).toMatchObject({ paused: true });
    await shared().user("switch", "Pause", "off", "no");
    expect(await call("history")).toEqual([]);
  });
});

onRuntimes(
  ({ shared }) => {
    test("a program that takes no work and shows no dialog is busy too", async () => {
      await shared().user("edit", "on");
      expect(await refusal(shared().call("write", { name: "blocked" }))).toMatchObject({
        code: "busy",
        started: false,
      });
      await shared().user("edit", "off");
      expect(await shared().call("history")).toEqual([]);
    });
  },
  ["net8.0"],
);
