import { MISSING } from "./outside.ts";

/** The default reporter counts skipped tests without saying why, so this says it once. */
export function setup() {
  for (const what of MISSING) console.warn(`Some tests will skip. They need ${what}.`);
}
