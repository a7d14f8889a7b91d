import { writeFileSync } from "node:fs";
import { type Course, many } from "../course.ts";

export const course: Course = ({ scale, file, on }) => {
  const document = file("drawing.dxf");
  const records = many(20_000 * scale, (at) => {
    const [x, y] = [(at % 200) * 10, Math.floor(at / 200) * 10];
    const own = [
      ["LINE", 11, x + 5, 21, y + 5],
      ["CIRCLE", 40, 2],
      ["ARC", 40, 3, 50, 0, 51, 120],
      ["TEXT", 40, 1, 1, `No. ${at}`],
    ][at % 4] as unknown[];
    return [0, own[0], 8, `Layer${at % (21 * scale)}`, 10, x, 20, y, ...own.slice(1)].join("\n");
  });
  writeFileSync(document, `0\nSECTION\n2\nENTITIES\n${records.join("\n")}\n0\nENDSEC\n0\nEOF\n`);
  const circles = { filter: { category: "CIRCLE" } };
  return on(document, async ({ run }) => {
    await run("document.summary");
    await run("elements.query", { group_by: ["layer"], sum: ["length"] });
    await run("entities.query", { window: [0, 0, 500, 500] });
    await run("layers.list");
    await run("cleanup.drawing_report");
    await run("document.view");
    await run("layers.create", { new_name: "Trees" });
    await run("entities.set_properties", { ...circles, layer: "Trees" });
    await run("entities.transform", { ...circles, operation: "copy", displacement: [1, 1] });
    await run("layers.set", { name: "Trees", new_name: "Planting" });
    await run("entities.erase", { filter: { where: [{ field: "layer", op: "starts_with", value: "Layer1" }] } });
    await run("cleanup.purge");
  });
};
