// Starts the .NET stand-in with the built bundle in it. The benchmark uses this too, so it knows nothing of the test runner.
import { type RUNTIMES, startProgram } from "../bridge/launch.ts";

export const BUNDLE = "out/Plumbline.bundle";

/** Its `tell` answers with the ribbon's labels, or with what was asked for. */
export const launchCivil3d = (runtime: (typeof RUNTIMES)[number], home: string) =>
  startProgram(runtime, home, {
    name: "civil3d",
    assembly: `out/civil3d-stand-in/${runtime}/accoremgd`,
    args: [`${BUNDLE}/Contents/${runtime}/Plumbline.Civil3D.dll`],
  });
