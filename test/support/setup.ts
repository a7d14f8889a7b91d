import { rmSync } from "node:fs";
import { EVIDENCE } from "./evidence.ts";
import { MISSING } from "./outside.ts";

export function setup() {
  rmSync(EVIDENCE, { recursive: true, force: true });
  // The default reporter counts skipped tests without saying why, so this says it once.
  for (const what of MISSING) console.warn(`Some tests will skip. They need ${what}.`);
}
