import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { countTokens } from "gpt-tokenizer";
import { CLI, duration, median, type Suite, scaled, timed, WORK, within, withServer } from "../harness.ts";

const RUNS = 31;

/** Speaks the protocol directly, so that no client's own start-up is counted. */
async function spawnToToolList(env: NodeJS.ProcessEnv): Promise<number> {
  const start = performance.now();
  const child = spawn(process.execPath, [CLI], { env });
  const lines = createInterface(child.stdout);
  const send = (message: object): unknown => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  send({
    id: 1,
    method: "initialize",
    params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "bench", version: "1" } },
  });
  await once(lines, "line");
  send({ method: "notifications/initialized" });
  send({ id: 2, method: "tools/list" });
  await once(lines, "line");
  const ms = performance.now() - start;
  child.stdin.end();
  await once(child, "close");
  return ms;
}

const GROUPING = `const groups = {};
for (const { category, level } of query({ fields: ["id", "name", "category", "level"] })) groups[category + level] = (groups[category + level] ?? 0) + 1;
return Object.values(groups).reduce((sum, count) => sum + count);`;

async function startUp(inherited: NodeJS.ProcessEnv): Promise<{ measured: string; ratio: number }> {
  const env = { ...inherited, PLUMBLINE_HOME: join(WORK, "home") };
  const [bare, ours]: [number[], number[]] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    bare.push((await timed(1, () => execFileSync(process.execPath, ["-e", "0"], { env }))).ms);
    ours.push(await spawnToToolList(env));
  }
  const ratio = median(ours) / median(bare);
  return { measured: `${duration(median(ours))} against ${duration(median(bare))}: ${ratio.toFixed(2)}×`, ratio };
}

export const suite: Suite = async function* () {
  const { measured, ratio } = await startUp(process.env);
  yield { work: "Spawn to `tools/list`", measured, target: "at most 2.5× `node -e 0`", met: ratio <= 2.5 };
  // Variables such as NODE_EXTRA_CA_CERTS slow Node's own start, and so flatter that ratio.
  yield { work: "The same, with an empty environment", measured: (await startUp({})).measured, target: "none" };

  yield* await withServer(async ({ client, call }) => {
    const { tools } = await client.listTools();
    const tokens = countTokens(JSON.stringify(tools));
    const trivial = async (): Promise<number> => (await timed(1, () => call("script", { code: "return 1" }))).ms;
    await call("status");
    const first = await trivial();
    await setTimeout(500);
    const next = await trivial();
    const document = scaled(500);
    await call("summary", { document });
    const grouping = await timed(3, () => call("script", { document, code: GROUPING }));
    return [
      {
        work: `\`tools/list\`, ${tools.length} tools`,
        measured: `${tokens} tokens`,
        target: "2500 tokens",
        met: tokens <= 2500,
      },
      within("A server's first script, start to answer", first, 150),
      within("Its next script", next, 150),
      within(`A script that fetches and groups ${grouping.value.result} rows`, grouping.ms, 1500),
    ];
  });
};
