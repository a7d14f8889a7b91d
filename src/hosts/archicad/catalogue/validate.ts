import { Ajv, type ErrorObject, type ValidateFunction } from "ajv";
import { Refusal } from "../../../core/refusal.ts";
import type { Catalogue } from "./catalogue.ts";
import { type Command, mapInner, referredName, type Schema } from "./command.ts";

const SHOWN_FAULTS = 4;
const SIGNATURE_CHARACTERS = 3000;

const ajv = new Ajv({ strict: false, validateSchema: false, validateFormats: false });
const validators = new WeakMap<Command, ValidateFunction>();

/**
 * The schema as Archicad applies it. Behind a reference it lets unknown keys pass, so that a command's answer can be sent
 * back to its setter, and alternatives then overlap.
 */
function asApplied(schema: Schema, referred: boolean): Schema {
  const { oneOf, additionalProperties, $ref, ...rest } = mapInner(schema, (one) => asApplied(one, referred));
  return {
    ...rest,
    ...($ref && { $ref: `#/$defs/${referredName($ref)}` }),
    ...(oneOf && { anyOf: oneOf }),
    ...(!referred && additionalProperties !== undefined && { additionalProperties }),
  };
}

function compile(command: Command, catalogue: Catalogue): ValidateFunction {
  const definitions = Object.entries(catalogue.definitionsOf(command));
  // A hole's corners have two names. Tapir takes either, although its schema requires the older one.
  const lenient = (name: string, schema: Schema): Schema =>
    /^Hole\dD$/.test(name) ? { ...schema, required: [] } : schema;
  const $defs = Object.fromEntries(definitions.map(([name, schema]) => [name, asApplied(lenient(name, schema), true)]));
  return ajv.compile({ ...asApplied(command.input ?? { type: "object" }, false), $defs });
}

function fault({ instancePath, message, params }: ErrorObject): string {
  const detail = params.additionalProperty ?? params.allowedValues?.join(", ");
  return `${instancePath || "the parameters"} ${message}${detail ? ` (${detail})` : ""}`;
}

/** To Archicad, a null is an absent key. */
export function withoutNulls(parameters: object): Record<string, unknown> {
  return JSON.parse(JSON.stringify(parameters), function (_, value) {
    return value === null && !Array.isArray(this) ? undefined : value;
  });
}

/** Archicad's own check is uneven: some bad input crashes it, and some is reported as done. */
export function validate(command: Command, parameters: object, catalogue: Catalogue): void {
  const validator = validators.get(command) ?? compile(command, catalogue);
  validators.set(command, validator);
  if (validator(parameters)) return;
  const faults = (validator.errors ?? []).slice(0, SHOWN_FAULTS).map(fault);
  throw new Refusal("invalid_input", `${command.name} was not sent: ${faults.join("; ")}.`, {
    signature: catalogue.typeOf(command, command.input, SIGNATURE_CHARACTERS),
  });
}
