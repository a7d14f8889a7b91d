// Bundles the product. PLUMBLINE_DIST names another folder than dist, for the build and the tests alike.
import { chmodSync, copyFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "rolldown";
import { tsImport } from "tsx/esm/api";
import { buildViewer } from "./build-viewer.mjs";
import { noticesOf, packagesIn } from "./third-party.mjs";

/** Files that the bundle reads from beside itself. */
const ASSETS = [
  "node_modules/@jitl/quickjs-wasmfile-release-sync/dist/emscripten-module.wasm",
  "node_modules/manifold-3d/manifold.wasm",
  "node_modules/laz-perf/lib/node/laz-perf.wasm",
  "node_modules/@resvg/resvg-wasm/index_bg.wasm",
  "node_modules/dejavu-fonts-ttf/ttf/DejaVuSansCondensed.ttf",
  "node_modules/unicode-properties/data.trie",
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

/** geotiff's LZW dictionary is three entries short of the 4,096 that a writer may fill, and a full one exhausts memory. */
const wholeDictionary = {
  name: "whole-dictionary",
  transform: (code, id) =>
    /geotiff.*lzw\.js$/.test(id) ? { code: code.replaceAll("Array(4093)", "Array(4096)"), map: null } : null,
};

/** Puts the listings of the operations in the place of the module that works them out by loading them all. */
async function listed() {
  const path = resolve("src/product/listings.ts");
  const { LISTINGS } = await tsImport(pathToFileURL(path).href, import.meta.url);
  const code = `export const LISTINGS = JSON.parse(${JSON.stringify(JSON.stringify(LISTINGS))});`;
  return { name: "listed", load: (id) => (id === path ? code : null) };
}

const plugins = [lean, wholeDictionary, await listed()];

const ENGINE = "mcp/engine/engine.worker.ts";
/** What nearly every run loads: serving, or working on a document. */
const [SERVE, PRODUCT] = [
  ["mcp/stdio.ts"],
  ["product.ts", "core/engine.ts", "core/write/path.ts", "cli/commands.ts", ENGINE],
];

/** The hosts of the usual files, each with the other folders that work on its documents. */
const FORMATS = { ifc: ["building", "schedule", "batch"], site: ["civil"], drawing: ["drafting"] };

/** The formats that need a module in order to open a file. None if work on another would then load all their code. */
function formatsOf(importers) {
  const formats = Object.keys(FORMATS);
  const opening = formats.filter((host) => importers.has(resolve("src/hosts", host, "format.ts")));
  const isUsedIn = (folder) => [...importers].some((id) => id.startsWith(resolve("src", folder) + sep));
  const using = formats.filter((host) => [`hosts/${host}`, ...FORMATS[host]].some(isUsedIn));
  return using.length === opening.length ? opening : [];
}

/**
 * Puts all that each of those imports into one file, and what both import into a third. What else the same formats
 * import goes together too.
 * Left to itself, splitting makes a hundred small files of them, and loading those is a quarter of a short command's time.
 */
function chunkOf(id, context) {
  const above = new Set([id]);
  for (const one of above) for (const importer of context.getModuleInfo(one)?.importers ?? []) above.add(importer);
  const [start, serve, product] = [["cli/main.ts"], SERVE, PRODUCT].map((roots) =>
    roots.some((root) => above.has(resolve("src", root))),
  );
  if (["cli/main.ts", ENGINE].some((entry) => id === resolve("src", entry))) return null;
  // Of what serving imports, only the protocol is of no use to a command.
  const isProtocol = /node_modules|src.mcp./.test(id);
  if (start || (serve && (product || !isProtocol))) return "start";
  if (serve || product) return serve ? "serve" : "product";
  return id.includes("node_modules") ? null : formatsOf(above).join("-") || null;
}

/** Of two files that import each other, one runs before the other has made what it needs. */
function refuseCycles(chunks) {
  const imports = new Map(chunks.map(({ fileName, imports }) => [fileName, imports]));
  for (const [name, direct] of imports) {
    const reached = new Set(direct);
    for (const one of reached) for (const next of imports.get(one) ?? []) reached.add(next);
    if (reached.has(name)) throw new Error(`${name} imports itself through other files. Mend chunkOf.`);
  }
}

const outdir = process.env.PLUMBLINE_DIST ?? "dist";

/** Gives the paths of the files that went in. */
async function bundle(input) {
  const { output } = await build({
    input,
    platform: "node",
    preserveEntrySignatures: "allow-extension",
    transform: { target: "node20" },
    plugins,
    output: {
      dir: outdir,
      format: "esm",
      minify: true,
      // They are read only to log a fault.
      sourcemap: "hidden",
      sourcemapExcludeSources: true,
      sourcemapPathTransform: (source, map) => relative(".", resolve(dirname(map), source)).replaceAll("\\", "/"),
      codeSplitting: { groups: [{ debugName: "main", name: chunkOf, includeDependenciesRecursively: false }] },
    },
  });
  refuseCycles(output);
  return output.flatMap(({ moduleIds = [] }) => moduleIds);
}

rmSync(outdir, { recursive: true, force: true });
const workers = readdirSync("src", { recursive: true }).filter((file) => file.endsWith(".worker.ts"));
// A batch's worker and the engine run the whole product. The others are built apart, so that they load none of it.
const {
  "batch.worker": batch,
  "engine.worker": engine,
  ...others
} = Object.fromEntries(workers.map((file) => [basename(file, ".ts"), join("src", file)]));
const inputs = await bundle({
  cli: "src/cli/main.ts",
  index: "src/library/index.ts",
  "batch.worker": batch,
  "engine.worker": engine,
});
for (const [name, file] of Object.entries(others)) inputs.push(...(await bundle({ [name]: file })));
chmodSync(join(outdir, "cli.js"), 0o755);
copyFileSync("src/library/api.d.ts", join(outdir, "index.d.ts"));
for (const asset of ASSETS) copyFileSync(asset, join(outdir, basename(asset)));
const packages = packagesIn([...inputs, ...ASSETS, ...(await buildViewer(outdir))]);
writeFileSync(join(outdir, "THIRD-PARTY-NOTICES.txt"), noticesOf(packages));
writeFileSync(join(outdir, "packages.json"), JSON.stringify(packages, ["name", "version", "license"]));
