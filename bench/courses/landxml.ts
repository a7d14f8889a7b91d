import type { Course } from "../course.ts";
import { buildSite } from "../site.ts";

export const course: Course = ({ scale, file, on }) =>
  on(file("site.xml"), async (runner) => {
    await runner.run("document.create");
    await buildSite({
      ...runner,
      scale,
      file,
      points: { surface: 20_000, cogo: 20_000 },
      parts: { network: {}, structure: { size: "1 m" }, pipe: { size: "300 mm" } },
    });
    await runner.run("document.undo");
    await runner.run("document.save", { path: file("copy.xml") });
  });
