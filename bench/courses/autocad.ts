// The drafting operations on a live drawing. The times include the stand-in's own, which says nothing of Civil 3D's.
import { copyFileSync } from "node:fs";
import { type Course, many, type Runner } from "../course.ts";
import { dimensions, itemAt, reads, spotAt, writes } from "../drawings.ts";

const PLOTTER = "DWG To PDF.pc3";

async function fill({ ask, ids }: Runner, scale: number, layers: number): Promise<void> {
  for (let at = 0; at < layers; at++) await ask("layers.create", { new_name: `L${at}` });
  for (let lot = 0; lot < scale; lot++)
    await ask("entities.draw", { items: many(400, (at) => itemAt(400 * lot + at, layers)) });
  const handles = await ids({ category: "arc", limit: 3 });
  await ask("blocks.define", { new_name: "Tree", base_point: spotAt(0), handles, attributes: [{ tag: "SPECIES" }] });
  await ask("blocks.insert", { name: "Tree", position: spotAt(0) });
  for (let trees = 1; trees < 50 * scale; trees *= 2) {
    const handles = await ids({ category: "insert", limit: 50 * scale - trees });
    await ask("entities.transform", { handles, operation: "copy", displacement: [trees, 0] });
  }
}

async function annotate({ run, ids }: Runner, scale: number): Promise<void> {
  const [p1, p2] = [spotAt(0), spotAt(501)];
  await run("cad_styles.dim_set", { name: "Site", properties: { dimdec: 2 } });
  await run("cad_styles.mleader_create", { new_name: "Callout", text_height: 2.5 });
  await run("cad_styles.scale_add", { new_name: "1:250", paper_units: 1, drawing_units: 0.25 });
  await run("dimensions.set_text", { handles: await ids({ category: "dimension" }), text: "<> typ." });
  await run("dimensions.mleader", { arrow_point: p1, landing_point: p2, text: "Existing manhole" });
  await run("tables.create", { position: p1, rows: many(50 * scale, (at) => [`MH${at}`, at, 2 * at, "Concrete"]) });
  const [handle] = await ids({ category: "table" });
  await run("tables.set_cells", { handle, cells: many(50 * scale, (row) => ({ row, col: 3, value: "Brick" })) });
}

async function sheets({ run }: Runner, output: string): Promise<void> {
  const view = { center: [210, 148], width: 380, height: 260, view_center: spotAt(0).slice(0, 2), scale: 2 };
  await run("layouts.devices", { device: PLOTTER });
  await run("layouts.page_setup", { layout: "Layout1", device: PLOTTER, media: "ISO_A3_(420.00_x_297.00_MM)" });
  await run("layouts.viewport", { layout: "Layout1", ...view });
  await run("layouts.create", { new_name: "Sheet", copy_from: "Layout1" });
  await run("layouts.rename", { name: "Sheet", new_name: "Site plan" });
  await run("layouts.plot_pdf", { layouts: ["Layout1", "Site plan"], output });
  await run("layouts.delete", { name: "Site plan" });
}

export const course: Course = async ({ scale, file, standIn, on }) => {
  const { document } = await standIn<{ document: string }>("civil3d-stand-in.mjs");
  const [layers, symbols] = [21 * scale, file("symbols.dwg")];
  copyFileSync("../shared/corpus/dwg/mdt_alignment.dwg", symbols);
  await on(document, async (runner) => {
    const { run, ask } = runner;
    await fill(runner, scale, layers);
    await dimensions(runner, scale);
    await annotate(runner, scale);
    await reads(runner, scale, layers);
    await sheets(runner, file("sheets.pdf"));
    await run("layers.state_save", { state_name: "Plot" });
    await ask("layers.set", { name: "L3", color: 3 });
    await run("layers.state_restore", { state_name: "Plot" });
    await run("blocks.import", { source_dwg: symbols, names: ["TE"] });
    const { created } = await ask("blocks.insert", { name: "Gate", position: spotAt(0) });
    await run("blocks.set_dynamic", { handle: Object.values(created as object)[0], properties: { Width: 2 } });
    await run("cleanup.xref_reload", { names: ["Survey"] });
    await writes(runner, scale);
  });
};
