import { batchesOf, cached, groupBy } from "../collections.ts";
import type { Effects } from "../documents/document.ts";
import type { Elements, Value } from "../documents/model.ts";
import type { Call } from "../runtime/call.ts";
import {
  type Change,
  type Claim,
  claimedFields,
  claimOn,
  expectations,
  type Mismatch,
  sameValue,
  unplanned,
  withRealIds,
} from "./change.ts";

export interface Expected {
  readonly id: string;
  readonly claims: readonly Claim[];
  /** Those that the claims give values for. Neighbours that have the same share one list. */
  readonly fields: readonly string[];
}

export function expectedOf(changes: readonly Change[], created: Effects["created"]): Expected[] {
  const all: Expected[] = [];
  let fields: readonly string[] = [];
  for (const [id, claims] of expectations(changes, created)) {
    const own = claimedFields(claims);
    if (own.length !== fields.length || own.some((field, at) => field !== fields[at])) fields = own;
    all.push({ id, claims, fields });
  }
  return all;
}

/** Reads every expected value the way a query would, and lists what differs from the plan. `atOnce` limits the elements in one read. */
export async function readBack(
  changes: readonly Change[],
  { created, changed }: Effects,
  elements: Elements,
  call: Call,
  { expected = expectedOf(changes, created), atOnce = Number.POSITIVE_INFINITY } = {},
): Promise<Mismatch[]> {
  const mismatches = changed ? unplanned(changes, changed) : [];
  const compare = ({ id, claims }: Expected, field: string, found: Value, holdsIds = false): boolean => {
    const claim = claimOn(claims, field);
    // Only `exists` is compared without a claim.
    const stated = claim ? (claim.expected[field] ?? null) : true;
    const value = holdsIds ? withRealIds(stated, created) : stated;
    const margin = claim?.margins?.[field];
    const same = sameValue(value, found, margin === undefined ? claim?.tolerance : { margin });
    if (!same) mismatches.push({ id, field, expected: value, found });
    return same;
  };

  const exists = await elements.exists(expected.map(({ id }) => id));
  const present = expected.filter((one, row) => compare(one, "exists", exists[row] ?? false) && exists[row]);
  const keys = new Map<readonly string[], string>();
  const joined = (fields: readonly string[]): string => fields.join("\0");
  const groups = [...groupBy(present, ({ fields }) => cached(keys, fields, joined)).values()];
  for (const alike of groups.flatMap((group) => batchesOf(group, Math.min(atOnce, group.length)))) {
    const fields = alike[0]?.fields ?? [];
    const ids = alike.map(({ id }) => id);
    const columns = await elements.read(ids, fields, call);
    const holdIds = fields.map((field) => /[._]id$/.test(field));
    for (const [row, one] of alike.entries()) {
      for (let place = 0; place < columns.length; place++)
        compare(one, fields[place] as string, columns[place]?.cells[row]?.value ?? null, holdIds[place]);
    }
  }
  return mismatches;
}
