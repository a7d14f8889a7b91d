// Nothing here can write a DWG, so the two sizes are two real drawings, of 0.25 MB and 2.5 MB.
import { copyFileSync } from "node:fs";
import type { Course } from "../course.ts";

export const course: Course = ({ scale, file, on }) => {
  const document = file("site.dwg");
  copyFileSync(`../shared/corpus/dwg/${scale > 1 ? "c3d_bc003_alignments" : "mdt_alignment"}.dwg`, document);
  return on(document, async ({ run, ids }) => {
    await run("document.summary");
    await run("elements.query", { group_by: ["layer"], sum: ["length"] });
    await run("entities.query", { window: [0, 0, 1e6, 1e7], crossing: true });
    await run("entities.get", { handles: await ids({ limit: 50 }) });
    for (const operation of [
      "entities.fields",
      "layers.list",
      "blocks.list",
      "cleanup.drawing_report",
      "document.view",
    ])
      await run(operation);
  });
};
