// The edited cells of a drawing's schedule, as the steps that a caller would give.
import { parseFigure } from "../core/answers/units.ts";
import { groupBy } from "../core/collections.ts";
import {
  type Assignment,
  type FieldWriter,
  joined,
  type PlannedValues,
  type ValueInput,
} from "../core/fields/assignments.ts";
import { parseBoolean } from "../core/query/conditions.ts";
import { planStep } from "../core/registry/handlers.ts";
import type { WriteOperation } from "../core/registry/operation.ts";
import { referenceOf } from "./port.ts";

const STYLING = ["color", "linetype", "lineweight", "transparency"];
const SWITCHES = ["plot", "frozen", "locked", "off"];
const OF_ENTITY = new Set([...STYLING, "layer", "linetype_scale"]);
const OF_LAYER = new Set([...STYLING, ...SWITCHES, "name", "description"]);
const FIGURES = ["color", "lineweight", "transparency", "linetype_scale"];
const ATTRIBUTE = "attribute.";
/** In one step. */
const MOST_HANDLES = 5000;

function operationFor({ id, field }: Assignment): string | undefined {
  const named = referenceOf(id);
  if (named) return named.kind === "layer" && OF_LAYER.has(field) ? "layers.set" : undefined;
  if (field.startsWith(ATTRIBUTE)) return "blocks.set_attributes";
  return OF_ENTITY.has(field) ? "entities.set_properties" : undefined;
}

/** A sheet may hold a figure or a switch as text, and a name as a number. */
function argumentOf({ field, value }: Assignment): [string, ValueInput] {
  if (SWITCHES.includes(field)) return [field, typeof value === "string" ? (parseBoolean(value) ?? value) : value];
  if (FIGURES.includes(field)) return [field, parseFigure(value, "mm") ?? value];
  return [field === "name" ? "new_name" : field.replace(ATTRIBUTE, ""), String(value ?? "")];
}

/** Entities that get the same values share a step. */
function stepsOf(operation: string, assignments: readonly Assignment[]): object[] {
  const rows = Array.from(
    groupBy(assignments, ({ id }) => id),
    ([id, own]) => ({ id, values: Object.fromEntries(own.map(argumentOf)) }),
  );
  if (operation === "layers.set") return rows.map(({ id, values }) => ({ name: referenceOf(id)?.name, ...values }));
  const steps: object[] = [];
  for (const alike of groupBy(rows, ({ values }) => JSON.stringify(values)).values()) {
    const values = alike[0]?.values;
    for (let start = 0; start < alike.length; start += MOST_HANDLES) {
      const handles = alike.slice(start, start + MOST_HANDLES).map(({ id }) => id);
      steps.push(operation === "blocks.set_attributes" ? { handles, values } : { handles, ...values });
    }
  }
  return steps;
}

export const draftingWriter: FieldWriter<"drafting"> = {
  port: "drafting",
  operationFor,
  async plan(assignments, context) {
    const parts: PlannedValues[] = [];
    for (const [name = "", some] of groupBy(assignments, operationFor)) {
      const operation = (await context.workspace.registry.find(name, context.model)) as WriteOperation;
      for (const args of stepsOf(name, some))
        parts.push(await planStep(operation, args, { ...context, port: undefined }));
    }
    return joined(parts);
  },
};
