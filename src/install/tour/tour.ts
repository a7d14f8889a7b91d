import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Answer } from "../../core/documents/model.ts";
import { Refusal } from "../../core/refusal.ts";
import { OPERATIONS } from "../../product/operations.ts";
import { change, furnish, on, type Port, type Tools } from "../scratch.ts";
import { BUILDING_TOUR, IDS, OTHER_DATUMS, SHARED_PARAMETERS, TERRAIN, WALL_LINES } from "./building.ts";
import { CIVIL_TOUR, DRAFTING_TOUR } from "./drawing.ts";
import type { Surroundings, Visit } from "./visit.ts";

const TOURS: Readonly<Record<Port, readonly Visit[]>> = {
  building: BUILDING_TOUR,
  drafting: DRAFTING_TOUR,
  civil: CIVIL_TOUR,
};
const FILES = {
  "rooms.ids": IDS,
  "shared.txt": Buffer.from(`\uFEFF${SHARED_PARAMETERS}`, "utf16le"),
  "walls.dxf": WALL_LINES,
  "terrain.xml": TERRAIN,
  "survey.csv": "1,10,10,90,TREE\n2,20,20,90,TREE\n",
};

/** Runs one piece of the self-test, and notes how it ended. */
export type Attempt = (name: string, work: () => Promise<unknown>) => Promise<void>;

/** The operations that documents of a host with these ports offer. */
export const operationsOf = (host: string, ports: readonly Port[]): typeof OPERATIONS =>
  OPERATIONS.filter(({ port }) => ["any", host, `${host}_program`, ...ports].includes(port));

/** A visit that fails does not end the tour, though those that need what it would have made fail too. */
export async function tour(call: Tools, port: Port, offered: typeof OPERATIONS, attempt: Attempt): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), "plumbline-selftest-"));
  const kept = new Map<string, string>();
  const around: Surroundings = {
    file: (name) => join(folder, name),
    made(name) {
      const id = kept.get(name);
      if (id === undefined) throw new Refusal("unsupported", `It needs the ${name} that an earlier step did not make.`);
      return id;
    },
    async fieldOf(name, field) {
      const { rows } = await call("query", { ids: [around.made(name)], fields: [field] });
      const value = (rows as unknown[][])[0]?.[0] ?? null;
      if (value === null) throw new Refusal("unsupported", `It needs the ${field} of a ${name}, which has none here.`);
      return value;
    },
  };
  await attempt("setting up the tour", async () => {
    for (const [name, text] of Object.entries(FILES)) await writeFile(around.file(name), text);
    if (port !== "building") return;
    await furnish(call);
    await change(on(call, around.file("empty.ifc")), ["document.create", {}]);
    await change(on(call, around.file("datums.ifc")), ["document.create", {}], ...OTHER_DATUMS);
  });
  for (const { operation, args, keep, doubt } of TOURS[port]) {
    const named = offered.filter(({ name }) => name === operation);
    const found = named.find((one) => one.port === port) ?? named[0];
    if (!found) continue;
    await attempt(doubt ? `${operation}: ${doubt}` : operation, async () => {
      const given = (typeof args === "function" ? await args(around) : (args ?? found.example)) as Answer;
      if (["read", "show"].includes(found.effect)) return call("read", { operation, args: given });
      const { created = {} } = await change(call, [operation, given]);
      const [first] = Object.values(created as Answer);
      return keep && first && kept.set(keep, String(first));
    });
  }
  await rm(folder, { recursive: true, force: true });
}
