// Bundles the product. PLUMBLINE_DIST names another folder than dist, for the build and the tests alike.
import { chmodSync, copyFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "rolldown";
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
const lean = { name: "lean", load: (id) => REPLACED.find(([path]) => path.test(id))?.[1] };

/**
 * Each of these becomes one file, with all that it imports and no earlier one has.
 * Left to itself, splitting makes a hundred small files of them, and loading those is a quarter of a short command's time.
 */
const WHOLES = {
  start: /src[\\/]cli[\\/](options|output)\.ts$|src[\\/]mcp[\\/]services\.ts$/,
  serve: /src[\\/]cli[\\/]serve\.ts$/,
  product: /src[\\/](product|core[\\/]engine|core[\\/]write[\\/]path)\.ts$/,
};

const outdir = process.env.PLUMBLINE_DIST ?? "dist";

/** Gives the paths of the files that went in. */
async function bundle(input) {
  const groups = Object.entries(WHOLES).map(([name, test], at) => ({
    name,
    test,
    priority: Object.keys(WHOLES).length - at,
  }));
  const { output } = await build({
    input,
    platform: "node",
    transform: { target: "node20" },
    plugins: [lean],
    output: { dir: outdir, format: "esm", minify: true, codeSplitting: { groups } },
  });
  return output.flatMap(({ moduleIds = [] }) => moduleIds);
}

rmSync(outdir, { recursive: true, force: true });
const workers = readdirSync("src", { recursive: true }).filter((file) => file.endsWith(".worker.ts"));
// A batch's worker runs the whole product. The others are built apart, so that they load none of it.
const { "batch.worker": batch, ...others } = Object.fromEntries(
  workers.map((file) => [basename(file, ".ts"), join("src", file)]),
);
const inputs = await bundle({ cli: "src/cli/main.ts", "batch.worker": batch });
for (const [name, file] of Object.entries(others)) inputs.push(...(await bundle({ [name]: file })));
chmodSync(join(outdir, "cli.js"), 0o755);
for (const asset of ASSETS) copyFileSync(asset, join(outdir, basename(asset)));
const packages = packagesIn([...inputs, ...ASSETS, ...(await buildViewer(outdir))]);
writeFileSync(join(outdir, "THIRD-PARTY-NOTICES.txt"), noticesOf(packages));
writeFileSync(join(outdir, "packages.json"), JSON.stringify(packages, ["name", "version", "license"]));
