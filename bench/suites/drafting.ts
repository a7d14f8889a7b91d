import { rmSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { newDrawing } from "../../src/formats/dxf/new-drawing.ts";
import type { Drawable, Styling } from "../../src/geometry/drawn/shape.ts";
import {
  against,
  medianRun,
  peer,
  type Result,
  type Served,
  type Suite,
  timed,
  WORK,
  within,
  withServer,
} from "../harness.ts";

const ENTITIES = 200_000;
const RUNS = 5;
/** Each side saves a new file. Over an old one, Plumbline alone would also make a backup. */
const [OURS, THEIRS] = [join(WORK, "ours.dxf"), join(WORK, "theirs.dxf")];

/** Lines, polylines, circles and text on 40 layers. */
function* survey(): Iterable<Drawable & Styling> {
  for (let at = 0; at < ENTITIES; at++) {
    const [x, y, layer] = [452_000.123 + (at % 500) * 4, 4_539_000.456 + Math.floor(at / 500) * 4, `L${at % 40}`];
    const points = Array.from({ length: 8 }, (_, step) => [x + step / 2, y + Math.sin(at + step)] as const);
    if (at % 4 === 0) yield { type: "line", from: [x, y, 0], to: [x + 3, y + Math.sin(at), 1], layer };
    else if (at % 4 === 1) yield { type: "polyline", points, layer };
    else if (at % 4 === 2) yield { type: "circle", center: [x, y, 0], radius: 1, layer };
    else yield { type: "text", position: [x, y, 0], text: `P${at}`, height: 0.5, layer };
  }
}

/** Makes a change and saves the result as a copy. Gives how many entities were read back. */
async function edit({ call }: Served, document: string, operation: string, args: object): Promise<number> {
  const save = { operation: "document.save", args: { path: OURS } };
  const { token, summary } = await call("plan", { document, steps: [{ operation, args }, save] });
  return ((await call("apply", { token, summary })).verified as { elements: number }).elements;
}

async function recolour(server: Served, document: string): Promise<number> {
  const { rows } = await server.call("query", { document, category: "circle", fields: ["id"], limit: 1000 });
  return edit(server, document, "entities.set_properties", { handles: (rows as string[][]).flat(), color: 1 });
}

const onAll = (category: string, operation: string, args: object) => (server: Served, document: string) =>
  edit(server, document, operation, { filter: { category }, ...args });

const JOBS: Record<string, [string, (server: Served, document: string) => Promise<number>]> = {
  count: [
    "open and count by layer",
    async ({ call }, document) => Number((await call("query", { document, group_by: ["layer"] })).total),
  ],
  length: [
    "open and sum the lines' lengths",
    async ({ call }, document) =>
      Number(((await call("query", { document, category: "line", sum: ["length"] })).rows as number[][])[0]?.[1]),
  ],
  edit: ["open, recolour 1,000 circles, save and verify", recolour],
  relayer: [
    "open, put 50,000 circles on one layer, save and verify",
    onAll("circle", "entities.set_properties", { layer: "L1" }),
  ],
  copy: [
    "open, copy 50,000 circles, save and verify",
    onAll("circle", "entities.transform", { operation: "copy", displacement: [1, 1] }),
  ],
  move: [
    "open, move 50,000 polylines, save and verify",
    onAll("polyline", "entities.transform", { operation: "move", displacement: [1, 1] }),
  ],
  erase: ["open, erase 50,000 texts, save and verify", onAll("text", "entities.erase", {})],
};

const READS = ["count", "length"];

async function compared(size: string, job: string, document: string): Promise<Result> {
  const [name, work] = JOBS[job] as (typeof JOBS)[string];
  const runs: { ms: number; value: number }[] = [];
  for (let run = 0; run < RUNS; run++) {
    for (const path of [OURS, THEIRS]) rmSync(path, { force: true });
    runs.push(await withServer((server) => timed(1, () => work(server, document)), { PLUMBLINE_ROOTS: WORK }));
  }
  const ours = medianRun(runs);
  const theirs = peer("drawing_work.py", job, document, THEIRS) as { ms: number; result: number };
  if (!(Math.abs(ours.value - theirs.result) < 1e-3))
    throw new Error(`${name}: ${ours.value}, but ezdxf has ${theirs.result}.`);
  return against(`${size}: ${name}, in a new server`, ours.ms, "ezdxf", theirs.ms, READS.includes(job) ? 2 : 8);
}

/** `only` may name jobs, as in `drafting:move`. */
export const suite: Suite = async function* (only) {
  const document = join(WORK, "survey.dxf");
  writeFileSync(document, newDrawing({ units: "m", items: survey() }));
  const size = `${Math.round(statSync(document).size / 1e6)} MB, 200,000 entities`;
  for (const job of only) yield await compared(size, job, document);
  if (only.length > 0) return;
  yield await compared("2.6 MB, from AutoCAD", "count", resolve("../shared/corpus/dwg/sample_2018.dxf"));
  for (const job of Object.keys(JOBS)) yield await compared(size, job, document);
  const drawn = await withServer(({ call }) => timed(1, () => call("view", { document })));
  if (drawn.value.drawn !== ENTITIES) throw new Error(`Too little drawn: ${drawn.value.drawn}`);
  yield within(`${size}: open and draw it, in a new server`, drawn.ms, 5000);
};
