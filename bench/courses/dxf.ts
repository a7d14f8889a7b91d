import { writeFileSync } from "node:fs";
import type { Course } from "../course.ts";
import { barePlan, sitePlan } from "../drawing-file.ts";
import { dimensions, reads, writes } from "../drawings.ts";

export const course: Course = ({ scale, file, on }) => {
  const [document, bare, entities, layers] = [file("site.dxf"), file("bare.dxf"), 20_000 * scale, 21 * scale];
  writeFileSync(document, sitePlan(entities, layers));
  writeFileSync(bare, barePlan(entities, layers));
  return on(document, async (runner) => {
    await reads(runner, scale, layers);
    await dimensions(runner, scale);
    await writes(runner, scale);
    await runner.run("document.undo");
    await runner.run("document.save", { path: file("copy.dxf") });
    await runner.run("document.create", { units: "m" }, file("new.dxf"));
    // The first write to it gives every entity a handle.
    await runner.run("layers.create", { new_name: "Trees" }, bare);
  });
};
