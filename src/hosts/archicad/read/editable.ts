import { listSome } from "../../../core/answers/names.ts";
import { batchesOf } from "../../../core/collections.ts";
import { Refusal } from "../../../core/refusal.ts";
import { BATCH } from "../wire/client.ts";
import { type ElementItem, elementItems, idsOf } from "../wire/shapes.ts";
import type { Reader } from "./reader.ts";

/** Those of the elements that do not pass one of Tapir's filters. */
export async function failing({ client }: Reader, ids: readonly string[], filter: string): Promise<string[]> {
  const passed = new Set<string>();
  for (const batch of batchesOf(ids, BATCH)) {
    const parameters = { elements: elementItems(batch), filters: [filter] };
    const { elements } = await client.send<{ elements: ElementItem[] }>("FilterElements", parameters);
    for (const id of idsOf(elements)) passed.add(id);
  }
  return ids.filter((id) => !passed.has(id));
}

const denial = (ids: readonly string[], why: string): Refusal =>
  new Refusal("permission_denied", `Archicad would not change ${listSome(ids)}: ${why}.`);

/** Deleting on a hidden layer also stalls Archicad. */
export async function checkVisible(reader: Reader, ids: readonly string[]): Promise<void> {
  const hidden = await failing(reader, ids, "IsVisibleByLayer");
  if (hidden.length > 0) throw denial(hidden, "on a hidden layer. Show the layer first");
}

/** Refuses what Archicad would skip and still report as done. `reserved` are those that the plan reserves first. */
export async function checkEditable(
  reader: Reader,
  ids: readonly string[],
  reserved: ReadonlySet<string>,
): Promise<void> {
  if (!reader.client.has("1.0.7")) return;
  const stuck = await failing(reader, ids, "IsEditable");
  await checkVisible(reader, stuck);
  const others = stuck.filter((id) => !reserved.has(id));
  const foreign = reader.project.kind === "teamwork" ? await failing(reader, others, "InMyWorkspace") : [];
  if (foreign.length > 0) throw denial(foreign, "not reserved. Put archicad.reserve before this step");
  if (others.length > 0) throw denial(others, "locked, on a locked layer, or in a hotlinked module");
}
