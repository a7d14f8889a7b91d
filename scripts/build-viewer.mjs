// Builds the viewer's two pages, each with its style and script inside it.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const PAGE = "src/viewer/page";

async function bundled(entry) {
  const options = { bundle: true, minify: true, format: "iife", target: "es2022", write: false, logLevel: "warning" };
  return (await build({ entryPoints: [join(PAGE, entry)], ...options })).outputFiles[0].text;
}

export async function buildViewer(outdir) {
  const style = await bundled("page.css");
  for (const name of ["file", "app"]) {
    const script = await bundled(`${name}.ts`);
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
}
