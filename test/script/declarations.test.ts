import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { OPERATIONS } from "../../src/product/operations.ts";
import { scratch } from "../support/folders.ts";
import { start } from "../support/server.ts";

test("the declarations from docs compile, take every example, and reject a misspelt argument", async () => {
  const session = await start({ args: ["--profile", "full"], env: { PLUMBLINE_ALLOW_CODE_EXEC: "1" } });
  const folder = scratch();
  const misspelt = "// @ts-expect-error\nquery({ categry: 'Door' });";
  const outline = await session.call("docs", { name: "script" });
  const files = ["outline.ts"];
  writeFileSync(
    join(folder, "outline.ts"),
    `export {};\n${outline.declarations}\nfunction main() {\n${misspelt}\n${outline.example}\n}`,
  );
  let left = [...new Set(OPERATIONS.map(({ name }) => name.split(".")[0]))];
  while (left.length > 0) {
    const search = left.join(" ");
    const { declarations, more_groups: more = [] } = await session.call("docs", { name: "script", search });
    const declared = OPERATIONS.filter(
      ({ name }) => left.includes(name.split(".")[0]) && !more.includes(name.split(".")[0]),
    );
    const examples = declared.map(({ name, example: args }) => `ops.${name}(${JSON.stringify(args)});`);
    files.push(`script${files.length}.ts`);
    const body = [...examples, misspelt].join("\n");
    writeFileSync(join(folder, files.at(-1)), `export {};\n${declarations}\nfunction main() {\n${body}\n}`);
    left = more;
  }
  const options = ["--noEmit", "--strict", "--lib", "es2023", ...files];
  const { stdout, status } = spawnSync(process.execPath, [resolve("node_modules/typescript/bin/tsc"), ...options], {
    cwd: folder,
    encoding: "utf8",
  });
  expect([stdout, status]).toEqual(["", 0]);
});
