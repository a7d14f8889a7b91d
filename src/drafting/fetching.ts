// The reads of a port on a running program, each asked once.
import { cached, unique } from "../core/collections.ts";
import type { Entity, Head } from "../geometry/drawn/shape.ts";
import type { Contents, Kind, Named } from "./port.ts";

type Listed = Readonly<Record<keyof Head, readonly string[]>>;

export interface Fetches {
  named(args: { kind: Kind }): Promise<readonly Named[Kind][]>;
  contents(args: { blocks: readonly string[] }): Promise<readonly Listed[]>;
  entities(args: { handles: readonly string[] }): Promise<readonly (Entity | null)[]>;
}

/** How many entities or blocks one call reads, so that the program gets its main thread back in between. */
const BATCH = 500;

/** `memory` may be handed in again for as long as the drawing stays as it is. */
export function fetchingPort(fetch: Fetches, memory = new Map<string, unknown>()): Contents {
  const store = <T>(name: string): Map<string, T> => cached(memory, name, () => new Map()) as Map<string, T>;
  const [listed, read] = [store<Head>("heads"), store<Entity | null>("entities")];

  async function each<T>(
    known: Map<string, T>,
    keys: readonly string[],
    fetchSome: (some: string[]) => Promise<readonly T[]>,
  ): Promise<T[]> {
    const unknown = unique(keys.filter((key) => !known.has(key)));
    for (let start = 0; start < unknown.length; start += BATCH) {
      const some = unknown.slice(start, start + BATCH);
      for (const [at, value] of (await fetchSome(some)).entries()) known.set(some[at] as string, value);
    }
    return keys.map((key) => known.get(key) as T);
  }

  function headsOf({ handle, type, layer }: Listed): Head[] {
    const heads = handle.map((one, at) => ({ handle: one, type: type[at] ?? "", layer: layer[at] ?? "" }));
    for (const head of heads) listed.set(head.handle, head);
    return heads;
  }

  const contentsOf: Contents["contentsOf"] = (all) =>
    each(store<Head[]>("contents"), all, async (blocks) => (await fetch.contents({ blocks })).map(headsOf));
  const entities: Contents["entities"] = async (all) =>
    (await each(read, all, (handles) => fetch.entities({ handles }))).map((entity) => entity ?? undefined);
  return {
    named: async (kind) => (await each(store("named"), [kind], async () => [await fetch.named({ kind })]))[0] as never,
    contents: async (block) => (await contentsOf([block]))[0] as Head[],
    contentsOf,
    entities,
    async heads(handles) {
      await entities(handles.filter((handle) => !listed.has(handle)));
      return handles.map((handle) => listed.get(handle) ?? read.get(handle) ?? undefined);
    },
  };
}
