import { groupBy, tally } from "../collections.ts";
import type { Answer, Model } from "../documents/model.ts";
import { shownValue } from "../query/table.ts";
import type { Call } from "../runtime/call.ts";
import { type Change, type Facts, isNewId } from "./change.ts";
import { SAMPLE } from "./limits.ts";
import type { Plan } from "./plan.ts";

const shownFacts = (facts: Facts): Answer =>
  Object.fromEntries(Object.entries(facts).map(([field, value]) => [field, shownValue(value)]));

/** Takes from each kind of change in turn, so that a rare kind is not crowded out. */
function sampleOf(changes: readonly Change[], size: number): Change[] {
  const kinds = [...groupBy(changes, ({ kind }) => kind).values()];
  const taken = new Set<Change>();
  for (let round = 0; taken.size < Math.min(size, changes.length); round++) {
    for (const kind of kinds) if (round < kind.length) taken.add(kind[round] as Change);
  }
  return changes.filter((change) => taken.has(change));
}

/** A plan's changes as the caller sees them: counts, and before and after for a sample. */
export async function outline({ changes, alreadySo }: Plan, model: Model, call: Call): Promise<Answer> {
  const sample = sampleOf(changes, SAMPLE);
  const ids = sample.flatMap(({ id }) => (id === undefined || isNewId(id) ? [] : [id]));
  const [names] = ids.length > 0 ? await model.elements.read(ids, ["name"], call) : [];
  return {
    total: changes.length,
    counts: tally(changes.map(({ kind }) => kind)),
    ...(alreadySo > 0 && { already_so: alreadySo }),
    ...(changes.some(({ irreversible }) => irreversible) && { irreversible: true }),
    sample: sample.map(({ kind, id, mode, source, before, expected }) => ({
      kind,
      mode,
      source,
      id,
      name: names?.cells[ids.indexOf(id ?? "")]?.value ?? undefined,
      before: shownFacts(before),
      after: shownFacts(expected),
    })),
  };
}
