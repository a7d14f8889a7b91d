// Builds the bridge for both runtimes into out/bridge, and the stand-in program that tests and benchmarks run it in.
import { execFileSync, spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";

const SOLUTION = "addins/Plumbline.slnx";
const NODE = resolve("addins/bridge/script/node.ts");

/** Modules that the control script's imports name, but from which it uses nothing. */
const UNUSED: [RegExp, string][] = [
  [/zod[\\/]v4[\\/]locales[\\/]index\.js$/, 'export { default as en } from "./en.js";'],
  [/settings[\\/]machine-policy\.ts$/, "export let machinePolicyReader;"],
];

const onDotnet: Plugin = {
  name: "on-dotnet",
  setup(bundler) {
    for (const [filter, contents] of UNUSED) bundler.onLoad({ filter }, () => ({ contents }));
    bundler.onResolve({ filter: /^node:/ }, ({ path }) => ({ path, namespace: "node" }));
    bundler.onLoad({ filter: /./, namespace: "node" }, () => ({
      contents: `export * from ${JSON.stringify(NODE)}; export let createRequire, open, stat, basename;`,
      resolveDir: ".",
    }));
  },
};

/** One script for Jint, whose exports the bridge finds in the global `addin`. */
function bundle(entry: string, outfile: string, options: BuildOptions = {}): Promise<unknown> {
  const script = { bundle: true, format: "iife", globalName: "addin", target: "es2022", logLevel: "error" } as const;
  return build({ entryPoints: [entry], outfile, ...script, ...options });
}

if (!/^\d\d\./m.test(spawnSync("dotnet", ["--list-sdks"], { encoding: "utf8" }).stdout ?? "")) {
  const optional = process.argv.includes("--optional") && !process.env.CI;
  console.error(
    `The .NET 10 SDK is not installed, so the bridge is not built${optional ? " and its tests are skipped" : ""}.`,
  );
  process.exit(optional ? 0 : 1);
}

const flags = ["--configuration", "Release", "--disable-build-servers", "--verbosity", "quiet"];
execFileSync("dotnet", ["build", SOLUTION, ...flags, "-p:RestoreLockedMode=true"], { stdio: "inherit" });
for (const runtime of ["net48", "net8.0"]) {
  await bundle("addins/bridge/script/control.ts", `out/bridge/${runtime}/core/control.js`, {
    inject: [NODE],
    plugins: [onDotnet],
    minify: true,
  });
}
await bundle("test/bridge/stand-in/addin.ts", "out/stand-in/addin.js");
