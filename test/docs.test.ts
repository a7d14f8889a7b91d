import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { referencePages } from "../src/core/registry/reference.ts";
import { layerSchema, machinePolicySchema } from "../src/core/settings/schema.ts";
import { OPERATIONS } from "../src/product/operations.ts";

const text = (path) => readFileSync(path, "utf8");
const pages = [
  "README.md",
  "CHANGELOG.md",
  "SECURITY.md",
  ...readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => join("docs", name)),
];

test("the operation reference is up to date (npm run docs)", () => {
  const written = ["operations.md", ...readdirSync("docs/operations").map((name) => `operations/${name}`)];
  expect(Object.fromEntries(written.map((path) => [path, text(`docs/${path}`)]))).toEqual(referencePages(OPERATIONS));
});

test("the reference gives each argument a line, with its meaning", () => {
  expect(text("docs/operations/alignment.md")).toContain(
    "\n  stations?: {\n    station: number | string;\n    offset?: number;\n  }[];\n  interval?: number | string; // In place",
  );
});

test("the changelog begins with the package's version", () => {
  expect(/^## (\d.*)/m.exec(text("CHANGELOG.md"))[1]).toBe(JSON.parse(text("package.json")).version);
});

test("every example fits its operation", () => {
  expect(OPERATIONS.filter(({ input, example }) => !input.safeParse(example).success).map(({ name }) => name)).toEqual(
    [],
  );
});

test("every setting, policy key and variable is documented", () => {
  const variables = text("src/core/settings/environment.ts").match(/\b(PLUMBLINE|REVIT_MCP|ARCHICAD_MCP)_[A-Z_]+/g);
  const names = [...Object.keys(layerSchema.shape), ...Object.keys(machinePolicySchema.shape), ...variables];
  expect(names.filter((name) => !text("docs/settings.md").includes(`\`${name}\``))).toEqual([]);
});

/** As GitHub makes them of a page's headings. */
const anchorsOf = (page) =>
  [...text(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.for(pages)("the links in %s lead somewhere", (page) => {
  const broken = [...text(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
