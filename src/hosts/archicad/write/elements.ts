// Deleting and retyping existing elements.
import type { BuildingChanges } from "../../../building/changes.ts";
import { batchesOf, groupBy } from "../../../core/collections.ts";
import { related } from "../read/relations.ts";
import { BATCH } from "../wire/client.ts";
import { type ErrorBody, explain } from "../wire/errors.ts";
import { elementItems } from "../wire/shapes.ts";
import { type Edit, type Handler, unsupported } from "./handler.ts";

export const deleteElements: Handler<Edit<null>> = {
  tapir: "1.2.1",
  async run(changes, context) {
    const ids = changes.map(({ id }) => id);
    const doomed = new Set(ids);
    const [hosts, parents] = [await related(context.reader, ids, "host"), await related(context.reader, ids, "parent")];
    // Doors and parts go with what holds them, and naming them too could fail the request.
    const roots = changes.filter(
      (_, row) => ![...(hosts[row] ?? []), ...(parents[row] ?? [])].some((id) => doomed.has(id)),
    );
    for (const batch of batchesOf(roots, BATCH)) {
      // Tapir answers once for the whole request up to 1.5.10, and for each element by 1.7.1.
      const { executionResults = [] } = await context.edit<{ executionResults?: { error?: ErrorBody }[] }>(
        "DeleteElements",
        {
          elements: elementItems(batch.map(({ id }) => id)),
        },
      );
      for (const [row, change] of batch.entries()) {
        const error = executionResults[row]?.error;
        if (error) context.refused.set(change, explain(error));
      }
    }
  },
};

export const MODIFYING: Readonly<Record<string, readonly [name: string, listKey: string]>> = {
  Wall: ["ModifyWalls", "wallsWithDetails"],
  Slab: ["ModifySlabs", "slabsWithDetails"],
  Column: ["ModifyColumns", "columnsWithDetails"],
  Beam: ["ModifyBeams", "beamsWithDetails"],
};

export const setType: Handler<Edit<BuildingChanges["set_type"]>> = {
  tapir: "1.5.8",
  async review(changes, { structures }) {
    const layered = await structures.layered();
    if (changes.some(({ args }) => !MODIFYING[layered.get(args.type)?.category ?? ""])) {
      throw unsupported("Only walls and slabs can be given another type here: a composite or a building material.");
    }
    return ["A composite also sets the element's thickness."];
  },
  async run(changes, context) {
    const layered = await context.reader.structures.layered();
    for (const [category, alike] of groupBy(changes, ({ args }) => layered.get(args.type)?.category ?? "")) {
      const [name, listKey] = MODIFYING[category] as [string, string];
      const items = alike.map(
        (change) =>
          [
            change,
            { elementId: { guid: context.real(change.id) }, ...layered.get(change.args.type)?.parameters },
          ] as const,
      );
      await context.editEach(name, listKey, items);
    }
  },
  reverse: ({ before }, id) => ({ operation: "elements.change_type", args: { ids: [id], type: before.type_id } }),
};
