// The largest single jobs, each through MCP in a server that has the document open.
import assert from "node:assert/strict";
import { closeSync, copyFileSync, fsyncSync, mkdirSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Answer } from "../../src/core/documents/model.ts";
import {
  duration,
  medianRun,
  type Result,
  type Served,
  type Suite,
  scaled,
  timed,
  WORK,
  within,
  withServer,
} from "../harness.ts";
import { survey } from "../site.ts";

const POINTS = 200_000;
/** Each of another door. */
const EDITS = 9;
const RUNS = 3;

/** A result whose time tells the middle one of several runs. */
type Run = Result & { readonly ms: number };

const limited = (work: string, ms: number, limit: number): Run => ({ ...within(work, ms, limit), ms });

const FOLDER = join(WORK, "bulk");
const file = (name: string): string => join(FOLDER, name);

async function write({ call }: Served, document: string, operation: string, args: Answer = {}): Promise<Answer> {
  const { token, summary } = await call("plan", { document, steps: [{ operation, args }] });
  return call("apply", { token, summary });
}

async function diff({ call }: Served): Promise<Run[]> {
  const document = scaled(80);
  const args = { base: scaled(75) };
  await call("query", { document, category: "Wall", limit: 1 });
  const { ms, value } = await timed(1, () => call("read", { document, operation: "check.diff", args }));
  assert.ok(Number(value.unchanged) > 10_000 && Number(value.added) > 1000, "Too little was compared.");
  return [limited("Open a base of 75 MB and compare 80 MB with it", ms, 3000)];
}

async function furtherEdit(server: Served): Promise<Run[]> {
  const document = file("edited.ifc");
  copyFileSync(scaled(100), document);
  const { rows } = await server.call("query", { document, category: "Door", fields: ["id"], limit: EDITS + 1 });
  let round = 0;
  const edit = (): Promise<Answer> =>
    write(server, document, "elements.set_properties", {
      ids: (rows as string[][])[round++],
      values: { FireRating: "EI30" },
    });
  await edit();
  const ours = await timed(EDITS, edit);
  const copy = await timed(EDITS, () => {
    const path = file(`copy-${++round}.ifc`);
    copyFileSync(document, path);
    const handle = openSync(path, "r+");
    fsyncSync(handle);
    closeSync(handle);
  });
  return [
    {
      work: "100 MB: a further edit of one element",
      measured: `${duration(ours.ms)}, ${(ours.ms / copy.ms).toFixed(1)}× the ${duration(copy.ms)} of copying and flushing the file`,
      target: "at most 2×",
      met: ours.ms <= 2 * copy.ms,
      ms: ours.ms,
    },
  ];
}

async function report(server: Served): Promise<Run[]> {
  const document = scaled(80);
  const checked = await timed(1, () => server.call("read", { document, operation: "check.health" }));
  const args = { path: file("issues.bcf"), checks: { health: {} } };
  const { ms, value } = await timed(1, () => write(server, document, "check.report", args));
  const [{ topics }] = value.outputs as [Answer];
  assert.ok(Number(topics) > 250, "Too few topics were drawn.");
  return [
    limited(`80 MB: open, check its health, and write a BCF report with ${topics} snapshots`, checked.ms + ms, 5000),
    { work: "Of that, the report", measured: duration(ms), target: "none", ms },
  ];
}

async function points(server: Served): Promise<Run[]> {
  const document = file("site.xml");
  const sheet = file("points.csv");
  const filed = survey({ scale: 10, file }, "topo.csv", POINTS / 10);
  await write(server, document, "document.create");
  const imported = await timed(1, () => write(server, document, "points.import", { ...filed, group: "Topo" }));
  await write(server, document, "points.export_editable_csv", { output: sheet });
  writeFileSync(sheet, readFileSync(sheet, "utf8").replaceAll("TREE", "OAK"));
  const applied = await timed(1, () => write(server, document, "points.apply_csv", { file: sheet }));
  assert.equal((applied.value.verified as Answer).elements, POINTS / 10);
  return [
    limited("Import 200,000 points into a group", imported.ms, 1400),
    limited("Apply a sheet of them, with a tenth edited", applied.ms, 2200),
  ];
}

/** `only` may name jobs, as in `bulk:points`. */
export const suite: Suite = async function* (only) {
  for (const [name, job] of Object.entries({ diff, edit: furtherEdit, report, points })) {
    if (only.length > 0 && !only.includes(name)) continue;
    const runs: Run[][] = [];
    // The further edit is itself the middle one of several.
    for (let run = 0; run < (job === furtherEdit ? 1 : RUNS); run++) {
      rmSync(FOLDER, { recursive: true, force: true });
      mkdirSync(FOLDER);
      runs.push(await withServer(job, { PLUMBLINE_ROOTS: WORK }));
    }
    for (const row of runs[0]?.keys() ?? []) yield medianRun(runs.map((results) => results[row] as Run));
  }
};
