import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Answer } from "../../src/core/documents/model.ts";
import {
  against,
  CLI,
  corpus,
  duration,
  median,
  peer,
  type Result,
  type Suite,
  scaled,
  timed,
  WORK,
  withServer,
} from "../harness.ts";

const IDS = resolve("samples/delivery.ids");
const BATCH_SOURCES = [
  "revit2011-office",
  "revit2011-duplex",
  "archicad20-fzk-haus",
  "revit2021-building",
  "revit2015-sample-house",
];

/** One call in a new server, so that it has the file to open and its own code to load. */
const cold = (tool: string, args: Answer) => withServer(({ call }) => timed(1, () => call(tool, args)));
const check = (document: string, operation: string, args: Answer = {}) => cold("read", { document, operation, args });

async function ids(): Promise<Result> {
  const document = scaled(100);
  const [opens, checks]: [number[], number[]] = [[], []];
  for (let run = 0; run < 5; run++) {
    opens.push((await cold("summary", { document })).ms);
    const { ms, value } = await check(document, "check.ids", { file: IDS });
    assert(Number(value.total) > 1000);
    checks.push(ms);
  }
  const [open, checked] = [median(opens), median(checks)];
  const measured = `${duration(checked)} against ${duration(open)}: ${(checked / open).toFixed(1)}× as long`;
  return {
    work: "100 MB: open and check against an IDS",
    measured,
    target: "under 3× opening it",
    met: checked < 3 * open,
  };
}

async function clash(): Promise<Result> {
  const document = corpus("revit2011-office.ifc");
  const [ours, theirs]: [number[], number[]] = [[], []];
  for (let run = 0; run < 3; run++) {
    const { ms, value } = await check(document, "check.clash");
    assert(Number(value.tested) > 800 && Number(value.total) > 10);
    ours.push(ms);
    theirs.push((peer("mesh.py", document) as { ms: number }).ms);
  }
  return against(
    "4 MB: open, mesh and clash against itself",
    median(ours),
    "IfcOpenShell meshing it",
    median(theirs),
    1,
  );
}

async function batch(): Promise<Result> {
  const folder = join(WORK, "fifty");
  mkdirSync(folder);
  for (let copy = 0; copy < 50; copy++)
    copyFileSync(corpus(`${BATCH_SOURCES[copy % BATCH_SOURCES.length]}.ifc`), join(folder, `${copy}.ifc`));
  const onCores = async (cores: string): Promise<number> => {
    const args = ["-c", cores, process.execPath, CLI, "batch", folder, "--ids", IDS, "--health", "--clash", "--json"];
    const env = { ...process.env, PLUMBLINE_HOME: join(WORK, "home"), PLUMBLINE_ARCHICAD_PORTS: "none" };
    const { ms, value } = await timed(1, () => spawnSync("taskset", args, { encoding: "utf8", env }));
    assert.deepEqual(JSON.parse(value.stdout).models, { total: 50, failed: 50 });
    return ms;
  };
  const [two, one]: [number[], number[]] = [[], []];
  for (let run = 0; run < 7; run++) {
    two.push(await onCores("0,1"));
    one.push(await onCores("0"));
  }
  return against("A batch of 50 models (IDS, health, clash) on two cores", median(two), "one core", median(one), 1.7);
}

/** `checks:batch` runs the batch alone. */
export const suite: Suite = async function* (only) {
  if (only.includes("batch")) return yield await batch();
  yield await ids();
  yield await clash();
  if (process.platform === "linux") yield await batch();
  const large = scaled(100);
  for (const operation of ["check.clash", "check.health"])
    yield {
      work: `100 MB: open, mesh and ${operation}`,
      measured: duration((await check(large, operation)).ms),
      target: "",
    };
};
