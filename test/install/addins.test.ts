import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { manifestIn } from "../../src/install/payload.ts";
import { scratch } from "../support/folders.ts";
import { computer, profile, put, treeOf, windows } from "./support.ts";

const BUNDLE = "Autodesk/ApplicationPlugins/Plumbline.bundle";

// The scripts that play Windows' own programs cannot run on Windows.
describe.skipIf(process.platform === "win32")("on a stand-in for Windows", () => {
  test("every Revit found gets the build for its runtime, and uninstalling leaves other add-ins", () => {
    const { install, run, APPDATA, disk } = windows();
    put(join(APPDATA, "Autodesk/Revit/Addins/2024/Other.addin"), "other");
    const before = treeOf(disk);
    expect(install("revit", "--dry-run").install.map((one) => one.for)).toEqual(["Revit 2024", "Revit 2027"]);
    expect(treeOf(disk)).toEqual(before);
    install("revit");
    put(join(APPDATA, "Autodesk/Revit/Addins/2027/Plumbline/stale.dll"));
    install("revit");
    expect(treeOf(join(APPDATA, "Autodesk/Revit/Addins/2027"))).toEqual({
      "Plumbline.addin": "Plumbline.addin",
      "Plumbline/revit.dll": "revit/net8.0/revit.dll",
      "Plumbline/core/core.dll": "core/net8.0/core.dll",
      "Plumbline/manifest.json": expect.any(String),
    });
    expect(treeOf(APPDATA)["Autodesk/Revit/Addins/2024/Plumbline/revit.dll"]).toBe("revit/net48/revit.dll");
    run("uninstall", "revit");
    expect(treeOf(disk)).toEqual(before);
  });

  test("for every user, each year goes where that year looks", () => {
    const { install, ProgramData, ProgramFiles } = windows();
    install("revit", "--year", "2022");
    const answer = install("revit", "--machine");
    expect(answer.install.map(({ folder }) => folder)).toEqual([
      join(ProgramData, "Autodesk/Revit/Addins/2024/Plumbline"),
      join(ProgramFiles, "Autodesk/Revit/Addins/2027/Plumbline"),
    ]);
    expect(answer.warning).toContain("plumbline uninstall revit");
  });

  test("a running program, an altered file or a missing package stops it before anything is touched", () => {
    const { install, run, running, from, disk } = windows();
    const before = treeOf(disk);
    running("Revit.exe");
    expect(install("revit")).toMatchObject({ code: "busy" });
    running();
    expect(install("pyrevit")).toMatchObject({ code: "not_found" });
    expect(run("install", "revit", "--from", scratch()).message).toMatch(/without the \.NET SDK.*npm run build:addins/);
    put(join(from, "core/net48/core.dll"), "altered");
    expect(install("revit").message).toMatch(/core\.dll.*SHA-256/);
    expect(treeOf(disk)).toEqual(before);
  });

  test("when one year fails, the others are put back as they were", () => {
    const { install, APPDATA, disk } = windows();
    put(join(APPDATA, "Autodesk/Revit/Addins/2024/Plumbline/old.dll"), "old");
    put(join(APPDATA, "Autodesk/Revit/Addins/2024/Plumbline.addin"), "old");
    put(join(APPDATA, "Autodesk/Revit/Addins/2027"), "a file in the folder's place");
    const before = treeOf(disk);
    expect(install("revit")).toMatchObject({ code: "write_failed", outcome: "rolled_back" });
    expect(treeOf(disk)).toEqual(before);
  });

  test("Civil 3D's trusted path is added only on request, to its own profiles, and taken out again", () => {
    const [metric, bare, autocad] = [
      profile("R25.0\\ACAD-8100:409"),
      profile("R25.1\\ACAD-9100:407", "Mine"),
      profile("R25.0\\ACAD-8101:409"),
    ];
    const before = { [metric]: "C:\\Lisp;D:\\Office Tools\\...", [bare]: null, [autocad]: "C:\\Other" };
    const { install, run, registry, APPDATA } = windows({ registry: before });
    install("civil3d");
    expect(registry()).toEqual(before);
    for (const _ of ["once", "again"]) install("civil3d", "--trust");
    const entry = `${join(APPDATA, BUNDLE)}\\...`;
    expect(registry()).toEqual({ ...before, [metric]: `${before[metric]};${entry}`, [bare]: entry });
    run("uninstall", "civil3d");
    expect([registry(), existsSync(join(APPDATA, BUNDLE))]).toEqual([{ ...before, [bare]: "" }, false]);
  });

  test.for([
    ["Locked", "C:\\Lisp", "write_failed"],
    ["Mine", "C:\\Zeichnungsbüro", "unsupported"],
  ])("a profile that cannot be written safely (%s) undoes the whole", ([name, value, code]) => {
    const before = { [profile("R25.0\\ACAD-8100:409")]: "C:\\Lisp", [profile("R25.0\\ACAD-8100:409", name)]: value };
    const { install, registry, APPDATA } = windows({ registry: before });
    expect(install("civil3d", "--trust")).toMatchObject({ code });
    expect([registry(), existsSync(join(APPDATA, BUNDLE))]).toEqual([before, false]);
  });

  test("the real add-ins land where their own manifests and loaders look", (context) => {
    if (!existsSync("out/bridge") && !process.env.CI) context.skip("needs the .NET 10 SDK");
    execSync("npx tsx scripts/stage-addins.ts");
    const { run, APPDATA } = windows();
    put(join(APPDATA, "pyRevit/pyRevit_config.ini"));
    for (const name of ["revit", "civil3d", "pyrevit"]) expect(run("install", name).install).toBeDefined();
    const named = (manifest, pattern) =>
      [...readFileSync(join(APPDATA, manifest), "utf8").matchAll(pattern)].map(([, path]) =>
        join(APPDATA, dirname(manifest), path.replaceAll("\\", "/")),
      );
    const assemblies = [
      ...named("Autodesk/Revit/Addins/2024/Plumbline.addin", /<Assembly>(.*?)</g),
      ...named(`${BUNDLE}/PackageContents.xml`, /ModuleName="(.*?)"/g),
      join(APPDATA, "pyRevit/Extensions/Plumbline.extension/bin/net8.0/Plumbline.Revit.dll"),
    ];
    const needed = assemblies.flatMap((path) => [
      path,
      ...[
        "Plumbline.Loader.dll",
        "core/Plumbline.Core.dll",
        "core/control.js",
        /Revit\.dll$/.test(path) ? "revit.js" : "civil3d.js",
      ].map((name) => join(dirname(path), name)),
    ]);
    expect([assemblies.length, needed.filter((path) => !existsSync(path))]).toEqual([4, []]);
  });

  test("away from Windows it says so", () => {
    expect(computer().run("install", "revit")).toMatchObject({
      code: "unsupported",
      message: expect.stringContaining("Windows"),
    });
  });
});

test("an installed add-in's manifest of the first format is read", () => {
  expect(manifestIn("test/install/stored/addin-v1")).toMatchObject({
    version: "0.1.0",
    files: { "revit.js": expect.any(String) },
  });
});
