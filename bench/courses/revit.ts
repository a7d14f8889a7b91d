import { writeFileSync } from "node:fs";
import { buildingJobs } from "../building.ts";
import { type Course, many } from "../course.ts";

export const course: Course = async (stage) => {
  const { scale, file, standIn, on } = stage;
  await standIn("revit-stand-in.mjs");
  const [doors, view] = [{ category: "Door" }, "Level 1"];
  await on("revit:active", async (runner) => {
    const { run } = runner;
    await buildingJobs(runner, stage, {
      property: "Rating",
      classification: { system: "Uniclass 2015", code: "Pr_30_59_24" },
      furniture: "1525 x 762mm",
    });
    for (const list of ["views", "view", "warnings", "families", "categories", "links", "commands", "installations"])
      await run(`revit.${list}`);
    await run("revit.parameters", doors);
    await run("revit.view_elements", { view, group_by: ["category"] });
    await run("revit.select", doors);
    await run("revit.selection");
    await run("revit.isolate", doors);
    await run("revit.schedule", { schedule: "Door Schedule" });
    await run("revit.view_image", { view });

    await run("revit.tag", { ...doors, view });
    await run("revit.color", { ...doors, view, color_by: "width" });
    await run("revit.clear_colors", { ...doors, view });
    await run("revit.create_view", { kind: "floor_plan", name: "Fire", level: view });
    await run("revit.create_schedule", { ...doors, name: "Doors", fields: ["Mark", "Rating"] });
    await run("revit.create_sheet", { number: "A101", name: "Fire" });
    await run("revit.place_views", { sheet: "A101", views: [{ view: "Fire", at: [0.4, 0.3] }] });
    const points = many(20 * scale, (at) => [4 * at, 10 + (at % 2), 2.6]);
    await run("revit.create_run", { kind: "cable_tray", level: view, points, width: 0.3, height: 0.1 });
    const chair = { category: "OST_Furniture", placement: "OneLevelBased", types: { Plain: {} } };
    writeFileSync(file("Chair.rfa"), JSON.stringify(chair));
    await run("revit.load_family", { path: file("Chair.rfa") });
    await run("revit.place_family", { type: "Chair", at: [1, 1] });
    const shared = "\ufeff*PARAM\tGUID\tNAME\r\nPARAM\t9a000000-0000-4000-8000-000000000001\tAsset\tTEXT\t\t1\t1\r\n";
    writeFileSync(file("shared.txt"), shared, "utf16le");
    await run("revit.add_shared_parameters", { path: file("shared.txt"), parameters: ["Asset"], categories: ["Door"] });
    await run("revit.remove_links", { links: ["Survey.dwg"] });
    await run("revit.empty_categories", { categories: ["Doors"], title: "Terrace" });
    await run("revit.post_command", { command: "PurgeUnused" });

    await run("revit.export", { path: file("sheet.pdf"), views: ["A101"] });
    await run("document.save");
    writeFileSync(file("Central.rvt"), JSON.stringify({ year: 2026, central: file("Central.rvt") }));
    await run("revit.open", { path: file("Central.rvt"), mode: "local_copy", local: file("Mine.rvt") });
    await run("revit.sync");
    await run("revit.close");
  });
};
