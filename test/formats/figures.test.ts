import fc from "fast-check";
import { expect, test } from "vitest";
import { Figures, LONGEST_FIGURE, numberOf, putFigure } from "../../src/formats/figures.ts";

test("a number is written as the engine spells it", () => {
  const bytes = Buffer.alloc(LONGEST_FIGURE + 1);
  const rounded = fc
    .tuple(fc.maxSafeInteger(), fc.nat(15), fc.nat(19))
    .map(([n, cut, by]) => Math.trunc(n / 10 ** cut) / 10 ** by);
  const edges = fc
    .tuple(fc.integer({ min: -6, max: 17 }), fc.constantFrom(1, 1 - 2 ** -53, 1 + 2 ** -52))
    .map(([power, by]) => by * 10 ** power);
  const numbers = fc.oneof(fc.double({ noNaN: true, noDefaultInfinity: true }), rounded, edges, fc.integer());
  const property = fc.property(numbers, (number) => {
    const text = bytes.toString("latin1", 1, putFigure(bytes, 1, number));
    expect(text).toBe(String(number));
  });
  fc.assert(property, { seed: 1, numRuns: 30_000 });
});

test("a plain number is read as the engine reads it, or left to the engine", () => {
  const digits = fc.stringMatching(/^\d{0,20}$/);
  const property = fc.property(fc.constantFrom("", "-"), digits, fc.constantFrom("", "."), digits, (...parts) => {
    const text = parts.join("");
    const figures = new Figures(Buffer.from(text));
    const read = figures.plain();
    expect(figures.at).toBe(text.length);
    if (!Number.isNaN(read) || /^-?\d{1,7}\.\d{0,8}$/.test(text)) expect(read).toBe(Number(text));
  });
  fc.assert(property, { seed: 1, numRuns: 10_000 });
});

test("any text gives the number that the engine gives", () => {
  const texts = fc.oneof(
    fc.stringMatching(/^[-+ ]?\d{0,18}[.,e]?\d{0,18}[ x\u0131\0]?$/),
    fc.string({ unit: "binary" }),
  );
  fc.assert(
    fc.property(texts, (text) => Object.is(numberOf(text), Number(text))),
    { seed: 1, numRuns: 20_000 },
  );
});
