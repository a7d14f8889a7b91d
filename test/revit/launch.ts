// Starts the .NET stand-in of Revit with the built add-in. The benchmark uses this too.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { type RUNTIMES, startProgram } from "../bridge/launch.ts";

const inManifest = (tag: string): string =>
  new RegExp(`<${tag}>(?:Plumbline\\\\)?(.*)</`).exec(readFileSync("addins/revit/Plumbline.addin", "utf8"))?.[1] ?? "";

export function launchRevit(runtime: (typeof RUNTIMES)[number], home: string, { doors = 6 } = {}) {
  const args = [resolve("out/bridge", runtime, inManifest("Assembly")), inManifest("FullClassName"), String(doors)];
  return startProgram(runtime, home, { name: "revit", assembly: `out/revit-stand-in/${runtime}/RevitAPIUI`, args });
}
