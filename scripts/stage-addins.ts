// Gathers the built add-ins into out/addins, with the SHA-256 of each file. `plumbline install` installs from there.
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { MANIFEST, manifestOf } from "../src/install/payload.ts";

const OUT = "out/addins";
const PROGRAMS = { revit: "Plumbline.Revit.dll", civil3d: "Plumbline.Civil3D.dll" };

const copy = (from: string, to: string): void =>
  cpSync(from, join(OUT, to), { recursive: true, filter: (path) => !path.includes("__pycache__") });

rmSync(OUT, { recursive: true, force: true });
mkdirSync(OUT, { recursive: true });
copy("addins/revit/Plumbline.addin", "Plumbline.addin");
copy("addins/civil3d/PackageContents.xml", "bundle/PackageContents.xml");
copy("addins/pyrevit/Plumbline.extension", "pyrevit");
for (const runtime of ["net48", "net8.0"]) {
  copy(`out/bridge/${runtime}/core`, `core/${runtime}`);
  for (const [program, assembly] of Object.entries(PROGRAMS)) {
    for (const name of [assembly, "Plumbline.Loader.dll", `${program}.js`])
      copy(`out/bridge/${runtime}/${name}`, `${program}/${runtime}/${name}`);
  }
}
const names = (readdirSync(OUT, { recursive: true }) as string[])
  .filter((name) => statSync(join(OUT, name)).isFile())
  .sort();
writeFileSync(
  join(OUT, MANIFEST),
  manifestOf(new Map(names.map((name) => [name.replaceAll(sep, "/"), readFileSync(join(OUT, name))]))),
);
