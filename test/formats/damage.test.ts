// A damaged file gives an answer or a clear refusal, from a server that has little memory and a client that will not wait long.
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { answers, damagedCopies } from "../support/damage.ts";
import { scratch } from "../support/folders.ts";
import { needShared, shared } from "../support/outside.ts";
import { start } from "../support/server.ts";
import { gid, ifcText, setting } from "../support/small-ifc.ts";

const XML = ["<", ">", '"', "&", "</", "/>", " ", "&#0;", "<![CDATA["];

/** Each kind of call must answer for some copies, or the damage would be hiding what lies behind the first refusal. */
async function fuzz({ name, ...sample }, callsOn) {
  const cwd = scratch();
  const session = await start({ cwd, node: ["--max-old-space-size=400"], env: { PLUMBLINE_JOB_SECONDS: "3600" } });
  const answered = [];
  let made = 0;
  for (const copy of damagedCopies(sample)) {
    const path = join(cwd, `${made++}-${name}`);
    writeFileSync(path, copy.bytes);
    for (const [at, call] of callsOn(session.on(path), path).entries()) {
      answered[at] = (answered[at] ?? 0) + Number(await answers(call, copy.harms));
    }
  }
  expect(answered).not.toContain(0);
}

function fromCorpus(context, path) {
  needShared(context);
  return { name: basename(path), bytes: readFileSync(shared("corpus", path)) };
}

test("IFC", async () => {
  const junk = ["'", "(", ")", ";", "#", "#1", "#20", "#10", "$", ",", "/*", "\\S\\", ".", "=", "(((("];
  await fuzz({ name: "a.ifc", bytes: Buffer.from(ifcText()), junk, runs: 150 }, (model) => [
    () => model.call("summary"),
    () => model.call("query", { fields: ["id", "name", "type", "level", "width", "area", "material", "FireRating"] }),
    () => model.read("elements.fields"),
    () => model.read("ifc.problems"),
    () => model.change(setting(["door2"], { FireRating: "x" }), ["elements.delete", { ids: [gid("wall")] }]),
  ]);
});

test("IFC shapes", async () => {
  await fuzz({ name: "a.ifc", bytes: readFileSync("samples/house.ifc"), junk: ["#", "$", "("], runs: 12 }, (model) => [
    () => model.call("query", { fields: ["id", "bounds", "volume"] }),
    () => model.call("view", { width: 800 }),
    () => model.read("check.health"),
  ]);
});

test.for(["dwg/quadri_railway.dxf", "dwg/table_blocks.dxf"])("DXF: %s", async (file, context) => {
  await fuzz({ ...fromCorpus(context, file), junk: ["\n", "\n0\n", "\\U+", "{"], runs: 25 }, (drawing) => [
    () => drawing.call("summary"),
    () => drawing.call("query", { fields: ["id", "type", "length", "area", "bounds", "text"] }),
    () => drawing.read("cleanup.drawing_report"),
    () => drawing.read("tables.list"),
    () => drawing.call("view", { width: 800 }),
    () => drawing.change(["layers.create", { new_name: "New" }]),
  ]);
});

test.for(["dwg/sample_2000_binary.dxf", "dwg/mdt_alignment.dwg"])("binary drawings: %s", async (file, context) => {
  await fuzz({ ...fromCorpus(context, file), junk: ["\x7f\xff\xff\xff"], runs: 8, binary: true }, (drawing) => [
    () => drawing.call("summary"),
    () => drawing.call("query", { fields: ["id", "type", "length", "area", "bounds", "text"] }),
  ]);
});

test.for(["c3d2023_three_surfaces_m.xml", "rail_station_equation_m.xml", "novapoint_drainage_m.xml"])(
  "LandXML: %s",
  async (file, context) => {
    await fuzz({ ...fromCorpus(context, `landxml/${file}`), junk: XML, runs: 25 }, (site) => [
      () => site.call("summary"),
      ...["surface", "alignment", "profile", "pipe"].map((category) => () => site.call("query", { category })),
      () => site.call("view", { width: 800 }),
      () => site.change(["surface.create_tin", { new_name: "New" }]),
    ]);
  },
);

test("point files", async (context) => {
  const file = fromCorpus(context, "points/local_grid_total_station.csv");
  await fuzz({ ...file, junk: [",", ";", '"', "\t", " ", "\r", "."], runs: 60 }, (session, path) => [
    () =>
      session
        .on(`${path}.xml`)
        .change(
          ["document.create", { units: "m" }],
          ["surface.create_tin", { new_name: "Ground" }],
          ["surface.add_data", { name: "Ground", file: path, format: "PNEZD" }],
        ),
    () => session.on(`${path}.xml`).change(["points.import", { file: path, format: "PNEZD" }]),
  ]);
});

test("IDS", async () => {
  await fuzz({ name: "a.ids", bytes: readFileSync("samples/delivery.ids"), junk: XML, runs: 60 }, (session, file) => [
    () => session.on(join(process.cwd(), "samples/house.ifc")).read("check.ids", { file }),
  ]);
});
