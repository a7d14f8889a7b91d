import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { OPERATIONS } from "../../src/product.ts";
import { scratch } from "../support/folders.ts";
import { start } from "../support/server.ts";

test("the declarations from docs compile, take every example, and reject a misspelt argument", async () => {
  const session = await start({ args: ["--profile", "full"], env: { PLUMBLINE_ALLOW_CODE_EXEC: "1" } });
  const { declarations, example } = await session.call("docs", { name: "script" });
  const examples = OPERATIONS.map(({ name, example: args }) => `ops.${name}(${JSON.stringify(args)});`);
  const folder = scratch();
  const misspelt = "// @ts-expect-error\nquery({ categry: 'Door' });";
  writeFileSync(
    join(folder, "script.ts"),
    `${declarations}\nfunction main() {\n${examples.join("\n")}\n${misspelt}\n${example}\n}`,
  );
  const options = ["--noEmit", "--strict", "--lib", "es2023", "script.ts"];
  const { stdout, status } = spawnSync(process.execPath, [resolve("node_modules/typescript/bin/tsc"), ...options], {
    cwd: folder,
    encoding: "utf8",
  });
  expect([stdout, status]).toEqual(["", 0]);
});
