// What only the built add-in can do, on the .NET stand-in.
import { execFileSync } from "node:child_process";
import { launchRevit } from "../../test/revit/launch.ts";
import type { Course } from "../course.ts";

export const course: Course = async ({ scale, home, on }) => {
  execFileSync("npm", ["run", "-s", "build:bridge"]);
  const revit = await launchRevit("net8.0", home, { doors: 2000 * scale });
  try {
    await revit.tell("agree", "yes");
    for (const button of ["FullAccess", "CodeExecution"]) await revit.tell("click", button);
    await on("revit:active", async ({ run }) => {
      await run("revit.api", { type: "Parameter" });
      await run("revit.run_code", { code: "return context.Title;", mode: "rollback" });
    });
  } finally {
    await revit.stop();
  }
};
