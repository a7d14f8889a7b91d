import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { expect, test } from "vitest";
import { gid, smallIfcWith } from "../support/small-ifc.ts";
import { listen, OVER_HTTP } from "../support/transports.ts";

const CLIENTS = 32;
const CALLS = 10_000;
const ROUNDS = 4;

async function megabytesInUse({ child }) {
  child.kill("SIGUSR2");
  for (;;) {
    const [, bytes] = /in use: (\d+)/.exec(String(await once(child.stderr, "data"))) ?? [];
    if (bytes) return Number(bytes) / 1e6;
  }
}

/** A client with a wall of its own in the shared file. Every answer must be about that wall, in the state that it last left it. */
function actor(model, number, tally) {
  const id = gid(`w${number}`);
  let name = `${number}:0`;
  const counted = (call) => {
    tally.calls++;
    return call;
  };
  const actions = {
    query: async () => expect(await counted(model.value(id, "name"))).toBe(name),
    get: async () => expect(await counted(model.read("elements.get", { id }))).toMatchObject({ id, name }),
    refusal: () => expect(counted(model.call("query", { level: name }))).rejects.toThrow(`"${name}"`),
    status: async () => expect((await counted(model.call("status"))).profile).toBe("standard"),
    script: async () =>
      expect((await counted(model.call("script", { code: `return query({ ids: ["${id}"] })[0].name` }))).result).toBe(
        name,
      ),
    async write() {
      const next = `${number}:${tally.calls}`;
      const plan = await counted(model.plan(["elements.set_properties", { ids: [id], values: { name: next } }]));
      await counted(model.apply(plan));
      name = next;
      tally.applied.push(plan.summary);
      await expect(counted(model.apply(plan))).rejects.toMatchObject({ code: "token_used" });
    },
  };
  return (action) => actions[action]().catch((error) => expect(error).toMatchObject({ code: "queue_full" }));
}

test("32 clients making 10,000 mixed calls get only their own answers, each write happens once, and memory stays flat", {
  timeout: 900_000,
}, async () => {
  const numbers = [...Array(CLIENTS).keys()];
  const path = smallIfcWith(
    numbers.map((n) => `#${100 + n}=IFCWALL('${gid(`w${n}`)}',$,'${n}:0',$,$,$,$,$,$);`).join("\n"),
  );
  const server = await listen({
    node: ["--expose-gc", "--import", pathToFileURL(resolve("test/support/heap-report.mjs")).href],
  });
  const tally = { calls: 0, applied: [] };
  const ways = Object.values(OVER_HTTP);
  const actors = await Promise.all(
    numbers.map(async (n) => actor((await ways[n % ways.length](server)).on(path), n, tally)),
  );
  const weights = { query: 40, get: 20, refusal: 15, status: 14, write: 10, script: 1 };
  const mix = fc.oneof(
    ...Object.entries(weights).map(([action, weight]) => ({ arbitrary: fc.constant(action), weight })),
  );
  const actions = fc.sample(mix, { seed: 32, numRuns: CALLS, unbiased: true });

  const memory = [];
  for (let round = 1; round <= ROUNDS; round++) {
    await Promise.all(
      actors.map(async (act) => {
        while (tally.calls < (CALLS * round) / ROUNDS) await act(actions.pop());
      }),
    );
    memory.push(await megabytesInUse(server));
  }
  for (const act of actors) await act("query");

  const folder = join(server.home, "audit");
  const log = readdirSync(folder).flatMap((name) =>
    readFileSync(join(folder, name), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  );
  expect(tally.applied.length).toBeGreaterThan(CLIENTS);
  expect(
    log
      .filter(({ outcome }) => outcome === "started")
      .map(({ summary }) => summary)
      .sort(),
  ).toEqual(tally.applied.sort());
  expect(memory.at(-1) - memory[0], `MB in use after each round: ${memory}`).toBeLessThan(5);
});
