// Changes from the objects that they leave. What the read-back must find is what a query would say of those objects.
import { unique } from "../core/collections.ts";
import type { Change } from "../core/write/change.ts";
import type { SiteObject } from "../land/objects.ts";
import type { Intents } from "./changes.ts";
import { factsOf, fieldOf } from "./fields.ts";
import type { PlannedSite } from "./planned-site.ts";

/** In drawing units. A program that computes for itself follows curves with chords of its own choosing. */
const [STORED, COMPUTED] = [1e-4, 0.01];

const WHOLLY_READ: readonly (keyof Intents)[] = ["set_fields", "set_point"];

export interface ObjectChange<K extends keyof Intents> {
  readonly kind: K;
  readonly intent: Intents[K];
  /** Left out for a new object. */
  readonly before?: SiteObject;
  readonly after: SiteObject;
  /** What to read back, beside its name and whatever layer and style it is given. */
  readonly fields: readonly string[];
  /** Set when the program works the figures out in its own way. */
  readonly loose?: boolean;
  readonly affects?: readonly string[] | undefined;
}

export async function changeOf<K extends keyof Intents>(
  site: PlannedSite,
  { kind, intent, before, after, fields: asked, loose, affects = [] }: ObjectChange<K>,
): Promise<Change> {
  const given = before ? [] : ["name", ...(["layer", "style", "description"] as const).filter((field) => after[field])];
  // What an earlier step expects of this object is stated again, since this one may alter it.
  const again = site.expectedOf(after.id).filter((field) => fieldOf(after, field));
  const fields = unique([...given, ...again, ...asked]);
  const marginOf = (field: string): number =>
    loose || (site.port.computes && field.includes("@")) ? COMPUTED : STORED;
  const placed = fields.filter((field) => ["position", "length"].includes(fieldOf(after, field)?.[1] ?? ""));
  const change: Change = {
    kind,
    id: after.id,
    args: { result: { put: [after] }, ...intent },
    before: before ? await factsOf(before, fields, site) : {},
    // A plan leaves out a change whose every fact is already so, but equal figures do not prove an equal shape.
    expected: await factsOf(after, WHOLLY_READ.includes(kind) ? fields : unique([...fields, "name"]), site),
    tolerance: 1e-6,
    margins: Object.fromEntries(placed.map((field) => [field, marginOf(field)])),
    affects,
  };
  return before ? change : Object.assign(change, { creates: true });
}

/** The names that a step gives to what it creates: `$1`, `$1.2`, `$1.3`. */
export const nthId = (newId: string, place: number): string => (place === 0 ? newId : `${newId}.${place + 1}`);

/** Up to this many of them, evenly spread, the first and last among them. */
export function spread<T>(items: ArrayLike<T>, most: number): T[] {
  if (items.length <= most) return Array.from(items);
  return Array.from({ length: most }, (_, place) => items[Math.round((place * (items.length - 1)) / (most - 1))] as T);
}
