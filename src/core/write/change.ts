// Pure, so that code running inside a CAD program can bundle it and compare without a second copy of the logic.

import type { Value } from "../documents/model.ts";
import type { Output } from "../files/output.ts";

/** Values by field, named as in a query. `exists: false` says that the element is gone. */
export type Facts = Readonly<Record<string, Value>>;

/** One thing that a plan will do, as plain data. */
export interface Change<Args = unknown> {
  /** Names the handler in the host's table. */
  readonly kind: string;
  /** Left out: transactional. External changes run last and cannot roll back; opaque ones cannot be verified. */
  readonly mode?: "external" | "opaque";
  /** The element that it is about: a real id, or `$1` for one that the plan creates. */
  readonly id?: string;
  readonly creates?: true;
  /** No undo takes it back, since it discards work, or saves or sends it. The plan's answer says so. */
  readonly irreversible?: true;
  readonly args: Args;
  readonly before: Facts;
  /** What the read-back must find on `id`. A field that ends in `_id` or `.id` may hold a `$1`. */
  readonly expected: Facts;
  /** How far a measured figure may be from the expected one, as a fraction of it (or of 1, if it is smaller). */
  readonly tolerance?: number;
  /** For some fields, how far in their own unit instead. A position needs this, since it may be far from zero. */
  readonly margins?: Readonly<Record<string, number>>;
  /** Other elements that may change with it, such as the instances of a type. */
  readonly affects?: readonly string[];
  /** Elements that an earlier change deletes, and that this one makes again under the same ids. */
  readonly remakes?: readonly string[];
  /** The files that it writes. The summary names those that it replaces, and they are kept. */
  readonly outputs?: readonly Output[];
  /** By element, the new values of whatever earlier changes expect and this one alters. */
  readonly restates?: Readonly<Record<string, Facts>>;
  /** The code that it runs, which the plan shows and the audit log keeps. */
  readonly source?: string;
}

export interface Mismatch {
  readonly id: string;
  readonly field: string;
  readonly expected: Value;
  readonly found: Value;
}

/** A fraction of the expected figure, or a margin in its unit. */
type Tolerance = number | { readonly margin: number };

/** What one change says that an element must read. */
export type Claim = Pick<Change, "expected" | "tolerance" | "margins">;

export const outputsOf = (changes: readonly Change[]): Output[] =>
  changes.filter(({ outputs }) => outputs).flatMap(({ outputs = [] }) => outputs);

export const isNewId = (id: string): boolean => id[0] === "$" && /^\$\d+(\.\d+)?$/.test(id);

/** With the real id in the place of each `$1`. */
export function withRealIds(value: Value, created: Readonly<Record<string, string>>): Value {
  if (Array.isArray(value)) return value.map((item) => withRealIds(item, created));
  return typeof value === "string" && isNewId(value) ? (created[value] ?? value) : value;
}

/** Of an element's claims, the one that holds for a field: a later one overrides an earlier. */
export function claimOn(claims: readonly Claim[], field: string): Claim | undefined {
  for (let at = claims.length - 1; at >= 0; at--) {
    const claim = claims[at] as Claim;
    if (Object.hasOwn(claim.expected, field)) return claim;
  }
  return undefined;
}

/** The fields that an element's claims give values for, besides `exists`. */
export function claimedFields(claims: readonly Claim[]): string[] {
  const all = claims.length === 1 ? claims[0]?.expected : Object.assign({}, ...claims.map(({ expected }) => expected));
  const fields = Object.keys(all);
  return "exists" in all ? fields.filter((field) => field !== "exists") : fields;
}

function withoutMeasured(claims: readonly Claim[]): Claim[] {
  const stays = ([field]: [string, Value]): boolean =>
    field === "bounds" || claimOn(claims, field)?.margins?.[field] === undefined;
  return claims.map((claim) => ({
    ...claim,
    expected: Object.fromEntries(Object.entries(claim.expected).filter(stays)),
  }));
}

/** What each element must read once all the changes are made. It must exist, unless a claim says otherwise. */
export function expectations(
  changes: readonly Change[],
  created: Readonly<Record<string, string>>,
): Map<string, Claim[]> {
  const byId = new Map<string, Claim[]>();
  for (const change of changes) {
    const { id, expected, creates, affects = [], remakes = [], restates } = change;
    for (const [other, facts] of restates ? Object.entries(restates) : []) {
      const claims = byId.get(withRealIds(other, created) as string);
      if (!claims) continue;
      const restated = Object.entries(facts).filter(([field]) => field === "exists" || claimOn(claims, field));
      claims.push({ expected: Object.fromEntries(restated.map(([field, now]) => [field, withRealIds(now, created)])) });
    }
    for (const remade of remakes) byId.set(remade, []);
    if (id === undefined) continue;
    const isDeleted = expected.exists === false;
    // What was measured on a wall with its door no longer holds once the door is deleted.
    for (const other of isDeleted ? affects : []) {
      const claims = byId.get(other);
      if (claims) byId.set(other, withoutMeasured(claims));
    }
    const key = withRealIds(id, created) as string;
    // A new element may get the id of one that was deleted, where ids come from names.
    const earlier = isDeleted || creates ? undefined : byId.get(key);
    if (earlier) earlier.push(change);
    else byId.set(key, [change]);
  }
  return byId;
}

export function sameValue(expected: Value, found: Value, tolerance: Tolerance = 1e-9): boolean {
  if (typeof expected === "number" && typeof found === "number") {
    const most = typeof tolerance === "number" ? tolerance * Math.max(1, Math.abs(expected)) : tolerance.margin;
    return Math.abs(expected - found) <= most;
  }
  if (!Array.isArray(expected) || !Array.isArray(found)) return expected === found;
  if (expected.length !== found.length) return false;
  for (let at = 0; at < expected.length; at++) if (!sameValue(expected[at], found[at], tolerance)) return false;
  return true;
}

/** The elements that may change with these. */
export function namedBy(changes: readonly Change[]): Set<string> {
  const named = new Set<string>();
  for (const { id, affects = [] } of changes) {
    if (id !== undefined) named.add(id);
    for (const other of affects) named.add(other);
  }
  return named;
}

/** Elements that really changed although no change names them. */
export function unplanned(changes: readonly Change[], changed: readonly string[]): Mismatch[] {
  if (changed.length === 0) return [];
  const planned = namedBy(changes);
  return changed.filter((id) => !planned.has(id)).map((id) => ({ id, field: "changed", expected: false, found: true }));
}

/** The same thing, for which a digest stands in JSON. A plan is compared as JSON, and a million numbers are slow to spell. */
export const digested = <T extends object>(thing: T, digest: string): T =>
  Object.defineProperty(thing, "toJSON", { value: () => digest });
