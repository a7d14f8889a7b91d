// Against the stand-in, so these are Plumbline's own times. A real Archicad adds its own, which is far more.
import { fork } from "node:child_process";
import { once } from "node:events";
import type { Answer } from "../../src/core/documents/model.ts";
import { BATCH } from "../../src/hosts/archicad/wire/client.ts";
import { duration, medianRun, type Result, type Served, type Suite, timed, within, withServer } from "../harness.ts";

const ELEMENTS = 60_000;
const RUNS = 5;

/** What the stand-in was asked since it was last asked this, and how long it took to answer. */
interface Traffic {
  readonly requests: number;
  readonly properties: number;
  readonly ms: number;
  readonly faults: readonly string[];
}

interface Rig extends Served {
  readonly document: string;
  traffic(): Promise<Traffic>;
}

async function withStandIns<T>(elements: number, work: (rig: Rig) => Promise<T>): Promise<T> {
  const child = fork("bench/peers/archicad-stand-in.mjs", [String(elements)], { execArgv: ["--import", "tsx"] });
  const traffic = async (): Promise<Traffic> => {
    child.send("traffic");
    const [seen] = (await once(child, "message")) as [Traffic];
    if (seen.faults.length > 0) throw new Error(seen.faults.join("\n"));
    return seen;
  };
  try {
    const [{ ports }] = (await once(child, "message")) as [{ ports: number[] }];
    const env = { PLUMBLINE_ARCHICAD_PORTS: ports.join(",") };
    return await withServer((server) => work({ ...server, document: `archicad:${ports[0]}`, traffic }), env);
  } finally {
    child.disconnect();
  }
}

/** The run with the median time of our own: the whole call, less what the stand-in spent. */
async function measure({ call, document, traffic }: Rig, query: Answer, elements: number): Promise<Traffic> {
  const runs: Traffic[] = [];
  for (let run = 0; run < RUNS; run++) {
    await traffic();
    const { ms, value } = await timed(1, () => call("query", { document, ...query }));
    if (value.elements !== elements) throw new Error(`The query covered ${value.elements} elements.`);
    const seen = await traffic();
    runs.push({ ...seen, ms: ms - seen.ms });
  }
  return medianRun(runs);
}

const BY_PROPERTY = { group_by: ["Fire Resistance"] };

async function queries(rig: Rig, small: Traffic): Promise<Result[]> {
  const large = await measure(rig, BY_PROPERTY, ELEMENTS);
  const byLevel = await measure(rig, { group_by: ["level", "Fire Resistance"] }, ELEMENTS);
  const areas = await measure(rig, { group_by: ["level"], sum: ["area"] }, ELEMENTS);
  const due = small.requests + ELEMENTS / BATCH - 1;
  return [
    within("Query of 60,000 elements by one property, own time", large.ms, 500),
    within("The same by level too", byLevel.ms, 500),
    { work: "Their areas by level, which reads six quantities of each", measured: duration(areas.ms), target: "" },
    {
      work: "Requests for 60,000 elements",
      measured: `${large.requests}, against ${small.requests} for 100`,
      target: `${due}: one more for each further ${BATCH}`,
      met: large.requests === due,
    },
    {
      work: "Properties fetched",
      measured: String(large.properties),
      target: "2: the one asked for, and the renovation status, since a total leaves out what is demolished",
      met: large.properties === 2,
    },
  ];
}

async function lookUps({ call, document }: Rig): Promise<Result[]> {
  const first = await timed(1, () => call("status"));
  const discovery = await timed(21, () => call("status"));
  if ((discovery.value.programs as unknown[]).length !== 3) throw new Error("Discovery missed an instance.");
  const search = (on?: string) => () =>
    call("read", { document: on, operation: "archicad.commands", args: { search: "proprty" } });
  const [bundled, live] = [await timed(41, search()), await timed(41, search(document))];
  const docs = await timed(41, () => call("docs", { search: "proprty" }));
  return [
    { work: "First status, which loads the product", measured: duration(first.ms), target: "" },
    within("Discovery of 3 instances on 22 ports", discovery.ms, 100),
    within("Search of the 309 bundled commands", bundled.ms, 10),
    within("The docs tool, beyond the discovery that tells it what is open", docs.ms - discovery.ms, 10),
    { work: "Search of 909 live commands, with discovery", measured: duration(live.ms), target: "" },
  ];
}

export const suite: Suite = async function* () {
  const small = await withStandIns(100, async (rig) => ({
    looks: await lookUps(rig),
    ...(await measure(rig, BY_PROPERTY, 100)),
  }));
  yield* small.looks;
  yield* await withStandIns(ELEMENTS, (rig) => queries(rig, small));
};
