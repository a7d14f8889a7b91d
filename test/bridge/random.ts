import fc from "fast-check";

export const SEEDED = { seed: 6, numRuns: 200 };
export const numbers = fc.oneof(fc.uint8Array(), fc.int32Array(), fc.float64Array());
export const frames = fc.record(
  {
    kind: fc.nat(255),
    id: fc.nat(2 ** 32 - 1),
    parts: fc.array(fc.oneof(fc.string({ unit: "binary" }), numbers), { maxLength: 4 }),
  },
  { noNullPrototype: true },
);
