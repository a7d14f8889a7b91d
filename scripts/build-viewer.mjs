// Builds the viewer's two pages, each with its style and script inside it.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const PAGE = "src/viewer/page";

/** Adds the files that it reads to `inputs`. */
async function bundled(entry, inputs) {
  const options = { bundle: true, minify: true, format: "iife", target: "es2022", write: false, logLevel: "warning" };
  const { outputFiles, metafile } = await build({ entryPoints: [join(PAGE, entry)], metafile: true, ...options });
  inputs.push(...Object.keys(metafile.inputs));
  return outputFiles[0].text;
}

/** Gives the files that went into them. */
export async function buildViewer(outdir) {
  const inputs = [];
  const style = await bundled("page.css", inputs);
  for (const name of ["file", "app"]) {
    const script = await bundled(`${name}.ts`, inputs);
    const hash = createHash("sha256").update(script).digest("base64");
    // No other script can run, and nothing can be fetched.
    const policy = `default-src 'none'; script-src 'sha256-${hash}'; style-src 'unsafe-inline'; img-src data:`;
    const page = readFileSync(join(PAGE, "page.html"), "utf8")
      .replace(
        "</head>",
        () => `<meta http-equiv="Content-Security-Policy" content="${policy}"><style>${style}</style></head>`,
      )
      .replace("</body>", () => `<script>${script}</script></body>`);
    writeFileSync(join(outdir, `viewer-${name}.html`), page);
  }
  return inputs;
}
