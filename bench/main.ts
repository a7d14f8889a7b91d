// Runs the suites in bench/suites, or those named, and prints a Markdown table for each. Fails if a target is missed.
import { readdirSync, rmSync } from "node:fs";
import { basename } from "node:path";
import { type Suite, WORK } from "./harness.ts";

const named = process.argv.slice(2);
/** Growth in full takes longer than all the others together, so it runs only when named. */
const usual = readdirSync("bench/suites").map((file) =>
  file === "growth.ts" ? "growth:quick" : basename(file, ".ts"),
);
try {
  for (const word of named.length > 0 ? named : usual) {
    const [name, ...only] = word.split(":");
    const { suite } = (await import(`./suites/${name}.ts`)) as { suite: Suite };
    console.log(`\n## ${name}\n\n| Work | Measured | Target | Met |\n|---|---|---|---|`);
    for await (const { work, measured, target, met } of suite(only)) {
      console.log(`| ${work} | ${measured} | ${target} | ${met === undefined ? "" : met ? "yes" : "**no**"} |`);
      if (met === false) process.exitCode = 1;
    }
  }
} finally {
  rmSync(WORK, { recursive: true, force: true });
}
