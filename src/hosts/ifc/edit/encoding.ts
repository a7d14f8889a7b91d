import { encodeText } from "../../../formats/step/text.ts";
import { encodeReal, type StepValue, type Typed } from "../../../formats/step/values.ts";
import type { IfcSchema, ValueType } from "../schema/schema.ts";

/**
 * An attribute's value as a handler writes it. The schema says what it means: a number is a reference where an entity is
 * due, and a string is an enumeration's value where one of those is. A select's other values name their type.
 */
export type Input =
  undefined | boolean | StepValue | { readonly type: string; readonly value: Input } | readonly Input[];

export function toStep(input: Input, type: ValueType, schema: IfcSchema): StepValue {
  if (input === undefined || input === null) return null;
  if (typeof input === "boolean") return { enum: input ? "T" : "F" };
  if (typeof input === "number") return type.base === "ENTITY" || type.base === "SELECT" ? { ref: input } : input;
  if (typeof input === "string") {
    if (type.values && !type.values.includes(input)) throw new Error(`${input} is no ${type.name} in ${schema.name}.`);
    return type.values ? { enum: input } : input;
  }
  if (Array.isArray(input)) return input.map((item) => toStep(item, type, schema));
  if (!("type" in input)) return input as StepValue;
  return { type: input.type.toUpperCase(), value: toStep(input.value, schema.type(input.type), schema) };
}

export function encode(value: StepValue, type: ValueType, schema: IfcSchema): string {
  if (value === null) return "$";
  if (typeof value === "number") return type.base === "INTEGER" ? String(Math.round(value)) : encodeReal(value);
  if (typeof value === "string") return type.base === "BINARY" ? `"${value}"` : encodeText(value);
  if (Array.isArray(value)) return `(${value.map((item) => encode(item, type, schema)).join(",")})`;
  if ("ref" in value) return `#${value.ref}`;
  if ("enum" in value) return `.${value.enum}.`;
  const typed = value as Typed;
  return `${typed.type}(${encode(typed.value, schema.type(typed.type), schema)})`;
}

export function referencesIn(value: StepValue, found: number[] = []): number[] {
  if (value === null || typeof value !== "object") return found;
  if (Array.isArray(value)) for (const item of value) referencesIn(item, found);
  else if ("ref" in value) found.push(value.ref);
  else if ("type" in value) referencesIn(value.value, found);
  return found;
}
