import assert from "node:assert/strict";
import { copyFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import {
  against,
  duration,
  median,
  medianRun,
  peer,
  type Result,
  type Served,
  type Suite,
  scaled,
  type Timed,
  timed,
  WORK,
  within,
  withServer,
} from "../harness.ts";

const RUNS = 5;

/** Reading properties has not been tuned to the revision, nor editing to the institute. */
const EXPORTS = {
  house: "archicad20-fzk-haus.ifc",
  institute: "archicad11-institute.ifczip",
  revision: "archicad-diff-rev2.ifc",
};

/** Against IfcOpenShell, then web-ifc. */
type Targets = readonly [number?, number?];

interface Job {
  readonly name: "count" | "properties" | "edit";
  readonly title: string;
  readonly targets: Targets;
  /** The job is also run on each of the other exports that is named here. */
  readonly elsewhere: Partial<Record<keyof typeof EXPORTS, Targets>>;
  run(server: Served, document: string): Promise<unknown>;
}

interface Run {
  readonly ms: number;
  readonly value: unknown;
  readonly megabytes: number;
}

const JOBS: readonly Job[] = [
  {
    name: "count",
    title: "Open and count walls per level",
    targets: [10, 2],
    elsewhere: { house: [] },
    run: async ({ call }, document) =>
      Object.fromEntries((await call("query", { document, category: "Wall", group_by: ["level"] })).rows as []),
  },
  {
    name: "properties",
    title: "Open and read every property of every element",
    targets: [15, 3],
    elsewhere: { house: [15, 4], institute: [15, 4], revision: [15, 4] },
    run: async ({ call }, document) => (await call("read", { document, operation: "elements.fields" })).values,
  },
  {
    name: "edit",
    title: "Open, set one property on all doors, write, verify",
    targets: [20, 2],
    elsewhere: { institute: [20, 2] },
    async run({ call }, document) {
      const args = { filter: { category: "Door" }, values: { FireRating: "EI30" } };
      const { token, summary } = await call("plan", {
        document,
        steps: [{ operation: "elements.set_properties", args }],
      });
      return ((await call("apply", { token, summary })).verified as { values: number }).values;
    },
  },
];

/** The median time and the highest peak of several whole processes. An edit is in place, backup included, on a copy. */
async function ours(job: Job, source: string, runs: number): Promise<Run> {
  const all: Run[] = [];
  const document = job.name === "edit" ? join(WORK, "edited.ifc") : source;
  for (let run = 0; run < runs; run++) {
    if (document !== source) copyFileSync(source, document);
    const { ms, value } = await timed(1, () =>
      withServer(async (server) => [await job.run(server, document), server.peakMegabytes()] as const),
    );
    all.push({ ms, value: value[0], megabytes: value[1] });
    rmSync(join(WORK, "home"), { recursive: true, force: true });
  }
  return {
    ...medianRun(all),
    megabytes: Math.max(...all.map(({ megabytes }) => megabytes)),
  };
}

/** Each with the turns in which it runs. */
const PEERS = [
  ["IfcOpenShell", "ifc_work.py", (turn: number) => turn === RUNS >> 1],
  ["web-ifc", "ifc-work.mjs", () => true],
] as const;

async function* sideBySide(job: Job, path: string, title: string, targets: Targets): AsyncIterable<Result> {
  const ownRuns: Run[] = [];
  const peerRuns = PEERS.map((): Timed<unknown>[] => []);
  // In turns, so that a slow minute of the machine's falls on all alike.
  for (let turn = 0; turn < RUNS; turn++) {
    ownRuns.push(await ours(job, path, 1));
    for (const [place, [, script, runsIn]] of PEERS.entries())
      if (runsIn(turn))
        peerRuns[place]?.push(await timed(1, () => peer(script, job.name, path, join(WORK, "peer.ifc"))));
  }
  const own = medianRun(ownRuns);
  for (const [place, [name]] of PEERS.entries()) {
    const theirs = medianRun(peerRuns[place] ?? []);
    const target = targets[place];
    // The three differ in how they count inherited, repeated and predefined properties.
    if (job.name === "properties")
      assert.ok(
        Math.abs(Number(theirs.value) / Number(own.value) - 1) < 0.1,
        `${name} read ${theirs.value}, we ${own.value}`,
      );
    else assert.deepEqual(own.value, theirs.value);
    const result = against(title, own.ms, name, theirs.ms, target ?? 0);
    yield target ? result : { work: title, measured: `${result.measured} ${name}`, target: "none" };
  }
}

async function* growth(job: Job): AsyncIterable<Result> {
  const points: (Run & { size: number; limit: number })[] = [];
  for (const path of [10, 100, 1000].map((megabytes) => scaled(megabytes))) {
    const size = statSync(path).size / 1e6;
    points.push({ size, limit: 100 + 2.5 * size, ...(await ours(job, path, size > 500 ? 1 : 3)) });
  }
  const each = (show: (point: (typeof points)[0]) => string): string => points.map(show).join(", ");
  const [, middle = 0, large = 0] = points.map(({ ms, size }) => ms / size);
  const work = `${job.title}, on ${each(({ size }) => size.toFixed(0))} MB`;
  yield {
    work: `${work}: time`,
    measured: each(({ ms }) => duration(ms)),
    target: "linear",
    met: large <= middle * 1.25,
  };
  const met = points.every(({ megabytes, limit }) => megabytes <= limit);
  yield {
    work: `${work}: peak memory`,
    measured: `${each(({ megabytes }) => megabytes.toFixed(0))} MB`,
    target: `${each(({ limit }) => limit.toFixed(0))} MB`,
    met,
  };
}

const FURTHER = [
  ["A further grouped query: doors by type and level", { category: "Door", group_by: ["type", "level"] }, true],
  ["The first to read the doors' properties: by fire rating", { category: "Door", group_by: ["FireRating"] }, false],
  ["A further one: by another property", { category: "Door", group_by: ["IsExternal"] }, true],
] as const;

/** Each is asked once of a server that has counted the walls. The figure is the median of several servers. */
async function furtherQueries(document: string): Promise<Result[]> {
  const times = FURTHER.map((): number[] => []);
  for (let run = 0; run < RUNS; run++) {
    await withServer(async ({ call }) => {
      await call("query", { document, category: "Wall", group_by: ["level"] });
      for (const [place, [, query]] of FURTHER.entries())
        times[place]?.push((await timed(1, () => call("query", { document, ...query }))).ms);
    });
  }
  return FURTHER.map(([work, , held], place) => {
    const ms = median(times[place] ?? []);
    return held ? within(work, ms, 50) : { work, measured: duration(ms), target: "none" };
  });
}

/** `only` may name jobs, as in `ifc:edit`. They are then only run beside their peers. */
export const suite: Suite = async function* (only) {
  const jobs = JOBS.filter(({ name }) => only.length === 0 || only.includes(name));
  for (const job of jobs) yield* sideBySide(job, scaled(100), job.title, job.targets);
  if (only.length === 0) {
    yield* await furtherQueries(scaled(100));
    for (const job of JOBS) yield* growth(job);
  }
  for (const [name, file] of Object.entries(EXPORTS))
    for (const job of jobs) {
      const targets = job.elsewhere[name as keyof typeof EXPORTS];
      if (targets) yield* sideBySide(job, scaled(100, file), `${job.title}, Archicad ${name}`, targets);
    }
};
