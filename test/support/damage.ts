import fc from "fast-check";
import { expect } from "vitest";

/** FUZZ=20 tries twenty times as many damaged files. */
const EFFORT = Number(process.env.FUZZ ?? 1);
const NUMBERS = ["", "0", "-1", "1e999", "1e300", "-1e-300", "2147483648", "99999999", "NaN", "x"];

function hurt(text, { how, place, length, put, number }) {
  const at = place % text.length;
  if (how === "overwrite") return text.slice(0, at) + put + text.slice(at + put.length);
  if (how === "splice") return text.slice(0, at) + put + text.slice(at + length);
  const pattern = how === "number" ? /-?\d+(\.\d*)?/g : /^.*\n.*\n/gm;
  pattern.lastIndex = at;
  const found = pattern.exec(text)?.[0];
  if (!found) return text.slice(0, at);
  const instead = { number, drop: "", repeat: found + found }[how];
  return text.slice(0, pattern.lastIndex - found.length) + instead + text.slice(pattern.lastIndex);
}

/** Seeded copies of a file, each with a few bytes, numbers or lines spoilt. `junk` is what upsets its format. */
export function* damagedCopies({ bytes, junk, runs, binary = false }) {
  const harm = fc.record({
    // A binary file whose bytes have shifted is refused at once, which would try little.
    how: binary ? fc.constant("overwrite") : fc.constantFrom("splice", "number", "number", "drop", "repeat"),
    place: fc.noBias(fc.nat()),
    length: fc.nat(6),
    put: fc.constantFrom("", "\0", "\xff", ...junk),
    number: fc.constantFrom(...NUMBERS),
  });
  for (const harms of fc.sample(fc.array(harm, { minLength: 1, maxLength: 4 }), { seed: 3, numRuns: runs * EFFORT })) {
    yield { bytes: Buffer.from(harms.reduce(hurt, bytes.toString("latin1")), "latin1"), harms };
  }
}

/** Whether the call answered. If not, it must be a refusal that names a cause in the input. */
export const answers = (call, harms) =>
  call().then(
    () => true,
    (error) => {
      const where = `${error.code}: ${error.message} from ${call} after ${JSON.stringify(harms)}`;
      expect.soft(typeof error.code === "string" && error.code !== "internal_error", where).toBe(true);
      return false;
    },
  );
