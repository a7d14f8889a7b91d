// Bundles the product. PLUMBLINE_DIST names another folder than dist, for the build and the tests alike.
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { buildViewer } from "./build-viewer.mjs";
import { noticesOf, packagesIn } from "./third-party.mjs";

/** Files that the bundle reads from beside itself. */
const ASSETS = [
  "node_modules/@jitl/quickjs-wasmfile-release-sync/dist/emscripten-module.wasm",
  "node_modules/manifold-3d/manifold.wasm",
  "node_modules/web-ifc/web-ifc-node.wasm",
  "node_modules/@resvg/resvg-wasm/index_bg.wasm",
  "node_modules/dejavu-fonts-ttf/ttf/DejaVuSansCondensed.ttf",
];

/** Leaves out what start-up would load and never use: zod's other languages, and the larger of the SDK's two validators. */
const REPLACED = [
  [/zod[\\/]v4[\\/]locales[\\/]index\.js$/, 'export { default as en } from "./en.js";'],
  [
    /server[\\/]dist[\\/]shimsNode\.mjs$/,
    `export const { process } = globalThis;
     export { CfWorkerJsonSchemaValidator as DefaultJsonSchemaValidator } from "@modelcontextprotocol/server/validators/cf-worker";`,
  ],
];
const lean = {
  name: "lean",
  setup(bundler) {
    for (const [filter, contents] of REPLACED) bundler.onLoad({ filter }, () => ({ contents }));
  },
};

const outdir = process.env.PLUMBLINE_DIST ?? "dist";
const workers = readdirSync("src", { recursive: true }).filter((file) => file.endsWith(".worker.ts"));

rmSync(outdir, { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: [
    { in: "src/cli/main.ts", out: "cli" },
    ...workers.map((file) => ({ in: join("src", file), out: basename(file, ".ts") })),
  ],
  outdir,
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  platform: "node",
  target: "node20",
  chunkNames: "[name]-[hash]",
  plugins: [lean],
  metafile: true,
  logLevel: "warning",
});
// Bundled CommonJS libraries call require for Node's own modules. A banner would slow every chunk's loading.
const REQUIRE =
  'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);';
for (const file of Object.keys(metafile.outputs)) {
  const code = readFileSync(file, "utf8");
  if (/\brequire\b/.test(code)) writeFileSync(file, code.replace(/^(#!.*\n)?/, `$&${REQUIRE}`));
}
for (const asset of ASSETS) copyFileSync(asset, join(outdir, basename(asset)));
const packages = packagesIn([...Object.keys(metafile.inputs), ...ASSETS, ...(await buildViewer(outdir))]);
writeFileSync(join(outdir, "THIRD-PARTY-NOTICES.txt"), noticesOf(packages));
writeFileSync(join(outdir, "packages.json"), JSON.stringify(packages, ["name", "version", "license"]));
