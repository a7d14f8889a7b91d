import { copyFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Course } from "../course.ts";
import { scaled } from "../harness.ts";

export const course: Course = ({ scale, file, on }) => {
  const document = file("office.ifc");
  copyFileSync(scaled(8 * scale), document);
  const [walls, doors] = [{ filter: { category: "Wall" } }, { filter: { category: "Door" } }];
  const sheet = `${document}.xlsx`;
  return on(document, async ({ run }) => {
    await run("document.summary");
    await run("elements.query", { category: "Room", group_by: ["level"], sum: ["area"] });
    await run("elements.query", { category: "Door", fields: ["from_room", "to_room", "host.type"] });
    await run("elements.fields");
    await run("types.list");
    await run("ifc.spatial_tree");
    await run("ifc.problems");
    await run("quantities.take_off", { by: ["material"] });
    await run("document.view");
    await run("check.ids", { file: resolve("samples/delivery.ids") });
    await run("check.health");
    await run("check.diff", { base: scaled(8 * scale) });
    await run("viewer.export", { path: `${document}.html` });
    await run("schedule.export", { path: sheet, category: "Door", fields: ["number", "width", "FireRating"] });
    await run("schedule.import", { path: sheet });
    await run("elements.set_properties", { ...walls, values: { FireRating: "EI30" } });
    await run("elements.classify", { ...doors, system: "Uniclass 2015", code: "Pr_30_59_24" });
    await run("elements.move", { filter: { category: "Furniture" }, by: [0.1, 0] });
    await run("elements.copy", { filter: { category: "Furniture" }, by: [0, 0.1] });
    await run("elements.delete", doors);
    await run("document.undo");
  });
};
