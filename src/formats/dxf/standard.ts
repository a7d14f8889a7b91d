// The linetypes and hatch patterns that can be added to a drawing that lacks them. Sizes are for inches.
import { Refusal } from "../../core/refusal.ts";

/** Dashes are positive, gaps negative, and a dot is 0. */
const BASIC: Record<string, readonly number[]> = {
  BORDER: [0.5, -0.25, 0.5, -0.25, 0, -0.25],
  CENTER: [1.25, -0.25, 0.25, -0.25],
  DASHDOT: [0.5, -0.25, 0, -0.25],
  DASHED: [0.5, -0.25],
  DIVIDE: [0.5, -0.25, 0, -0.25, 0, -0.25],
  DOT: [0, -0.25],
  HIDDEN: [0.25, -0.125],
  PHANTOM: [1.25, -0.25, 0.25, -0.25, 0.25, -0.25],
};

export const LINETYPES: ReadonlyMap<string, readonly number[]> = new Map(
  Object.entries(BASIC).flatMap(([name, dashes]) => [
    [name, dashes],
    [`${name}2`, dashes.map((dash) => dash / 2)],
    [`${name}X2`, dashes.map((dash) => dash * 2)],
  ]),
);

/** A family of parallel lines: its angle, its spacing, how far each line is shifted along the last, and its dashes. */
type Family = readonly [angle: number, spacing: number, shift?: number, ...dashes: number[]];

const PATTERNS = new Map<string, readonly Family[]>([
  ["SOLID", []],
  ["ANSI31", [[45, 0.125]]],
  ["ANSI37", [45, 135].map((angle) => [angle, 0.125])],
  ["DASH", [[0, 0.125, 0.125, 0.125, -0.125]]],
  ["DOTS", [[0, 0.0625, 0.03125, 0, -0.0625]]],
  ["LINE", [[0, 0.125]]],
  ["NET", [0, 90].map((angle) => [angle, 0.125])],
  ["NET3", [0, 60, 120].map((angle) => [angle, 0.125])],
]);

export function patternNamed(name: string): readonly Family[] {
  const families = PATTERNS.get(name);
  if (families) return families;
  throw new Refusal("not_found", `The hatch pattern "${name}" cannot be written to a file.`, {
    candidates: [...PATTERNS.keys()],
  });
}
