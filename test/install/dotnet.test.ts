import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { missingMembers } from "../../src/install/doctor.ts";
import { onRuntimes } from "../bridge/dotnet.ts";
import { scratch } from "../support/folders.ts";
import { needShared, shared } from "../support/outside.ts";
import { cli } from "../support/server.ts";

onRuntimes(
  ({ own }) => {
    test("doctor finds a loaded add-in well, and then names the dialog that blocks it", async () => {
      const program = await own();
      const about = () =>
        JSON.parse(cli(["doctor", "--json"], { home: program.home, env: { HOME: scratch() } }).stdout).found.filter(
          ({ subject }) => subject.startsWith(program.id),
        );
      expect(about()).toMatchObject([{ state: "ok" }]);
      await program.user("dialog", "Save reminder");
      expect(about()).toMatchObject([
        { state: "problem", finding: expect.stringContaining("Save reminder"), cure: "Close the dialog." },
      ]);
    });

    test.for([
      ["revit", 2022],
      ["civil3d", 2024],
    ])("in %s's stubs of %i nothing is missing but what a later year added", async ([name, year], context) => {
      needShared(context);
      const folder = scratch();
      cpSync(`addins/${name}`, folder, { recursive: true });
      execFileSync("npm", ["run", "-s", "api", "--", join(folder, "api.json"), shared("api"), folder]);
      execFileSync("mcs", ["-target:library", `${year}.cs`, "-out:Api.dll"], { cwd: folder });
      const program = await own({ api: [join(folder, "Api.dll")] });
      const missing = (version) => missingMembers({ id: program.id, program: name, version }, program.call);
      expect(await missing(String(year))).toEqual([]);
      if (name === "revit") expect(await missing("2031")).toContain("Autodesk.Revit.DB.ElementId.get_Value()");
    });
  },
  ["net8.0"],
);
