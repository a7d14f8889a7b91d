import { writeFileSync } from "node:fs";
import type { Answer } from "../../src/core/model.ts";
import { type Course, many } from "../course.ts";

/** A corridor of ground 500 m wide and 500 m long for each unit of scale, with a road and a sewer along it. */
export const course: Course = ({ scale, file, on }) => {
  const document = file("site.xml");
  const length = 500 * scale;
  const survey = (name: string, phase: number): Answer => {
    const lines = many(20_000 * scale, (at) => {
      const [x, y] = [((at * 0.7548776662 + phase) % 1) * length, ((at * 0.569840291) % 1) * 500];
      return `${at + 1},${y.toFixed(3)},${x.toFixed(3)},${(100 + 3 * Math.sin(x / 40 + phase) * Math.cos(y / 55)).toFixed(3)},GND`;
    });
    writeFileSync(`${document}.${name}.csv`, lines.join("\n"));
    return { file: `${document}.${name}.csv`, format: "PNEZD" };
  };
  const [ground, design] = [survey("EG", 0), survey("FG", 0.3)];
  const [pis, holes] = [5 * scale, 50 * scale];
  const [road, across] = [{ alignment: "Road" }, { left_width: 20, right_width: 20, interval: 5 }];
  const pad = [60, 60, 160, 60, 160, 120, 60, 120];
  return on(document, async ({ run }) => {
    await run("document.create");
    await run("surface.create_tin", { new_name: "EG" });
    await run("surface.add_data", { name: "EG", ...ground });
    await run("surface.create_tin", { new_name: "FG" });
    await run("surface.add_data", { name: "FG", ...design });
    await run("surface.volumes_report", { base: "EG", comparison: "FG" });
    await run("surface.compare_design", { design: "FG", built: "EG", tolerance: 0.05 });
    await run("surface.bands", { name: "EG", by: "slope" });
    await run("surface.contours", { name: "EG", interval: 0.25 });
    await run("document.view", { kind: "cut_fill", surfaces: ["EG", "FG"] });
    await run("grading.create_geometric", {
      name: "Pad",
      surface: "EG",
      source: many(4, (at) => [...pad.slice(2 * at, 2 * at + 2), 101]),
      outer: [{ type: "grade_to_surface", cut_slope: 2, fill_slope: 2 }],
    });
    await run("surface.paste", { name: "FG", sources: ["Pad"] });
    await run("alignment.create_by_pis", {
      new_name: "Road",
      pis: many(pis, (at) => [50 + at * 100, 250 + (at % 2) * 20]),
      radii: many(pis - 2, () => 80),
    });
    await run("alignment.create_offset", { name: "Road", offset: 3.5, new_name: "Edge" });
    await run("profile.create_from_surface", { ...road, surface: "EG", new_name: "Ground" });
    await run("profile.long_section", { ...road, ground: "EG", design: "FG", interval: 1 });
    await run("sections.create_sample_lines", { ...road, group: "Sections", ...across });
    await run("sections.quantities", { ...road, base: "EG", comparison: "FG", ...across });
    await run("pipes.create_network", { new_name: "Storm", surface: "EG" });
    await run("pipes.add_structures", {
      network: "Storm",
      structures: many(holes, (at) => ({ name: `M${at}`, position: [20 + at * 4, 300], size: "1 m" })),
    });
    await run("pipes.add_pipes", {
      network: "Storm",
      pipes: many(holes - 1, (at) => ({
        from: `M${at}`,
        to: `M${at + 1}`,
        size: "300 mm",
        start_invert: 95 - at * 0.02,
        slope_pct: 0.5,
      })),
    });
    await run("pipes.validate", { network: "Storm", min_cover: 1 });
    await run("exchange.export_dxf", { output: `${document}.dxf`, surfaces: ["EG"], interval: 0.5 });
    await run("exchange.export_revit", { output: `${document}.zip`, surface: "EG" });
    await run("points.import", { ...ground, group: "Topo" });
    await run("points.export_editable_csv", { output: `${document}.csv` });
    await run("points.apply_csv", { file: `${document}.csv` });
    await run("points.erase", { numbers: `1-${10_000 * scale}` });
  });
};
