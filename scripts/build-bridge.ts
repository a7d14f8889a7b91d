// Builds the bridge for both runtimes into out/bridge, and the stand-in program that tests and benchmarks run it in.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { addinBundle, controlBundle } from "./addin-bundles.ts";

const SOLUTION = "addins/Plumbline.slnx";
const RUNTIMES = ["net48", "net8.0"];
const BUNDLE = "out/Plumbline.bundle";

if (!/^\d\d\./m.test(spawnSync("dotnet", ["--list-sdks"], { encoding: "utf8" }).stdout ?? "")) {
  const optional = process.argv.includes("--optional") && !process.env.CI;
  console.error(
    `The .NET 10 SDK is not installed, so the bridge is not built${optional ? " and its tests are skipped" : ""}.`,
  );
  process.exit(optional ? 0 : 1);
}

const flags = ["--configuration", "Release", "--disable-build-servers", "--verbosity", "quiet"];
execFileSync("dotnet", ["build", SOLUTION, ...flags, "-p:RestoreLockedMode=true"], { stdio: "inherit" });
const scripts = {
  "core/control.js": await controlBundle(),
  "revit.js": await addinBundle("addins/revit/script/main.ts"),
  "civil3d.js": await addinBundle("addins/civil3d/script/main.ts"),
};
for (const runtime of RUNTIMES)
  for (const [name, text] of Object.entries(scripts)) writeFileSync(`out/bridge/${runtime}/${name}`, text);
writeFileSync("out/stand-in/addin.js", await addinBundle("test/bridge/stand-in/addin.ts"));

// The folder that Civil 3D loads.
rmSync(BUNDLE, { recursive: true, force: true });
cpSync("addins/civil3d/PackageContents.xml", `${BUNDLE}/PackageContents.xml`);
for (const runtime of RUNTIMES)
  for (const name of ["core", "civil3d.js", "Plumbline.Civil3D.dll", "Plumbline.Loader.dll"])
    cpSync(`out/bridge/${runtime}/${name}`, `${BUNDLE}/Contents/${runtime}/${name}`, { recursive: true });
