// Writes the operation reference from the registry. A test fails when it is out of date.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { referencePages } from "../src/core/registry/reference.ts";
import { OPERATIONS } from "../src/product/operations.ts";

rmSync("docs/operations", { recursive: true, force: true });
mkdirSync("docs/operations");
for (const [path, text] of Object.entries(referencePages(OPERATIONS))) writeFileSync(join("docs", path), text);
