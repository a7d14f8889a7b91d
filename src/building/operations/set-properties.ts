import { z } from "zod";
import { count, listSome } from "../../core/answers/names.ts";
import { unique } from "../../core/collections.ts";
import { valuesInput, valuesInWords } from "../../core/fields/assignments.ts";
import { Refusal } from "../../core/refusal.ts";
import { defineWrite } from "../../core/registry/operation.ts";
import { planAssignments } from "../assignments.ts";
import { type BuildingPlan, currentValues, findTargets, targetShape } from "../targets.ts";

/** The types of these elements. An id that already is a type's stands for itself. */
async function typesOf(ids: readonly string[], context: BuildingPlan): Promise<string[]> {
  const types = new Set((await context.port.types()).map(({ id }) => id));
  const typeIds = (await currentValues(ids, "type_id", context)).map((type, row) =>
    types.has(ids[row] as string) ? ids[row] : type,
  );
  const untyped = ids.filter((_, row) => !typeIds[row]);
  if (untyped.length > 0)
    throw new Refusal("not_found", `There is no type to write to for ${listSome(untyped)}. Leave out "on".`);
  return unique(typeIds as string[]);
}

export const setProperties = defineWrite({
  name: "elements.set_properties",
  port: "building",
  effect: "edit",
  readsOnlyItsDocument: true,
  description:
    "Sets or clears properties, or renames: name, number (mark) and description. " +
    "A property that an element lacks goes into the standard set for its class; any other must be named with its set.",
  alsoCalled: "fire rating, fill in, value, rename, renumber, room, level",
  input: z.strictObject({
    ...targetShape,
    values: valuesInput.describe(
      'By field. null clears. A figure may carry its unit ("900 mm"); {value, unit} makes a new property a measure.',
    ),
    on: z
      .enum(["occurrence", "type"])
      .default("occurrence")
      .describe("With type, every instance of the type is affected."),
    units: z.enum(["m", "ft"]).default("m").describe("Of bare numbers for lengths, areas and volumes."),
  }),
  example: { filter: { category: "Door", level: "Level 1" }, values: { FireRating: "EI30" } },
  async plan({ values, on, units, ...targets }, context) {
    const found = await findTargets(targets, context);
    const ids = on === "type" ? await typesOf(found.ids, context) : found.ids;
    const entries = Object.entries(values);
    const assignments = entries.flatMap(([field, value]) => ids.map((id) => ({ id, field, value, bare: units })));
    const { changes, warnings } = await planAssignments(assignments, context);
    const summary = `${valuesInWords(values)} on ${count(ids.length, on === "type" ? "type" : "element")}${units === "ft" ? ", in feet" : ""}`;
    return { summary, changes, warnings: [...found.warnings, ...warnings] };
  },
});
