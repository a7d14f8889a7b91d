import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { needShared, shared } from "../support/outside.ts";
import { start } from "../support/server.ts";

test("all 314 of buildingSMART's cases give their expected result", async (context) => {
  needShared(context);
  const session = await start();
  const cases = readdirSync(shared("corpus/ids"), { recursive: true }).filter((name) => name.endsWith(".ids"));
  const wrong = [];
  for (const name of cases) {
    const file = shared("corpus/ids", name);
    const answer = await session
      .on(file.replace(/ids$/, "ifc"))
      .read("check.ids", { file })
      .catch((error) => error);
    const due = /[\\/]pass-/.test(name);
    // A failure always says why.
    if (answer.passed !== due || answer.rows.length > 0 === due) wrong.push([name, answer.message ?? answer.rows]);
  }
  expect(wrong).toEqual([]);
  expect(cases).toHaveLength(314);
});
