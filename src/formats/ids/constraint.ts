import type { Bound, Constraint } from "./ids.ts";

/** A bigint is an integer, which IDS compares exactly and spells without a point. */
export type Comparable = string | number | bigint | boolean;

const INTEGER = /^\s*[-+]?\d+\s*$/;
const REAL = /^\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*$/i;
const EPSILON = 1e-6;
const SHOWN_OPTIONS = 6;

export const realOf = (text: string): number => (REAL.test(text) ? Number(text) : Number.NaN);

/** A little over the standard's figure, so that a value exactly at the limit is not lost to rounding. */
const slack = (value: number): number => (Math.abs(value) * EPSILON + EPSILON) * (1 + 1e-9);

function equals(option: string, value: Comparable): boolean {
  if (typeof value === "string") return option === value;
  if (typeof value === "boolean") return option === String(value) || option === String(Number(value));
  if (typeof value === "bigint") return INTEGER.test(option) && BigInt(option) === value;
  return Math.abs(value - realOf(option)) <= slack(realOf(option));
}

/** `side` is 1 for a lower bound and -1 for an upper one. */
function within(value: Comparable, bound: Bound | undefined, side: 1 | -1): boolean {
  if (!bound) return true;
  if (typeof value === "boolean") return false;
  if (typeof value === "string") {
    // Dates are text in IFC, and sort as text.
    const dates = [value, bound.value].every((text) => /^\d{4}-\d\d-\d\d/.test(text));
    return dates && (value === bound.value ? bound.inclusive : value > bound.value === (side === 1));
  }
  const limit = realOf(bound.value);
  const [inside, margin] = [(Number(value) - limit) * side, typeof value === "number" ? slack(limit) : 0];
  return bound.inclusive ? inside >= -margin : inside > margin;
}

/** No constraint allows anything. */
export function allows(constraint: Constraint | undefined, value: Comparable): boolean {
  if (!constraint) return true;
  const { options, patterns, min, max, minLength, maxLength } = constraint;
  if (options && !options.some((option) => equals(option, value))) return false;
  if (!within(value, min, 1) || !within(value, max, -1)) return false;
  if (!patterns && minLength === undefined && maxLength === undefined) return true;
  if (typeof value !== "string" || (patterns && !patterns.some(({ expression }) => expression.test(value))))
    return false;
  const { length } = [...value];
  return length >= (minLength ?? 0) && length <= (maxLength ?? length);
}

/** The one text that a constraint lists, if it lists just one. */
export const onlyOption = (constraint: Constraint | undefined): string | undefined =>
  constraint?.options?.length === 1 ? constraint.options[0] : undefined;

/** Follows "must be". */
export function constraintText({ options, patterns, min, max, minLength, maxLength }: Constraint): string {
  const quoted = options?.slice(0, SHOWN_OPTIONS).map((option) => `"${option}"`) ?? [];
  const more = (options?.length ?? 0) - quoted.length;
  const lengths = minLength === maxLength ? minLength : `${minLength ?? 0} to ${maxLength ?? "any number of"}`;
  const parts = [
    options && `${quoted.length > 1 ? "one of " : ""}${quoted.join(", ")}${more > 0 ? ` and ${more} more` : ""}`,
    patterns && `text like ${patterns.map(({ source }) => `/${source}/`).join(" or ")}`,
    min && `${min.inclusive ? "at least" : "over"} ${min.value}`,
    max && `${max.inclusive ? "at most" : "under"} ${max.value}`,
    lengths !== undefined && `${lengths} characters long`,
  ];
  return parts.filter(Boolean).join(" and ") || "anything";
}

/** For a constraint on a name. */
export const nameText = (constraint: Constraint): string =>
  onlyOption(constraint) ?? `(${constraintText(constraint).replace(/^text /, "")})`;
