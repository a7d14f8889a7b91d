// The reads of a port on a running program, each asked once.
import { cached } from "../core/collections.ts";
import type { Entity, Head } from "../geometry/drawn/shape.ts";
import type { Contents, Kind, Named } from "./port.ts";

export interface Fetches {
  named(args: { kind: Kind }): Promise<readonly Named[Kind][]>;
  contents(args: { block: string }): Promise<Readonly<Record<keyof Head, readonly string[]>>>;
  entities(args: { handles: readonly string[] }): Promise<readonly (Entity | null)[]>;
}

/** How many entities one call reads, so that the program gets its main thread back in between. */
const BATCH = 500;

/** `memory` may be handed in again for as long as the drawing stays as it is. */
export function fetchingPort(fetch: Fetches, memory = new Map<string, unknown>()): Contents {
  const once = async <T>(key: string, read: () => Promise<T>): Promise<T> => {
    if (!memory.has(key)) memory.set(key, await read());
    return memory.get(key) as T;
  };
  const known = cached(memory, "entities", () => new Map()) as Map<string, Entity | null>;
  const listed = cached(memory, "heads", () => new Map()) as Map<string, Head>;
  async function entities(handles: readonly string[]): Promise<(Entity | undefined)[]> {
    const unknown = handles.filter((handle) => !known.has(handle));
    for (let start = 0; start < unknown.length; start += BATCH) {
      const some = unknown.slice(start, start + BATCH);
      for (const [at, entity] of (await fetch.entities({ handles: some })).entries())
        known.set(some[at] as string, entity);
    }
    return handles.map((handle) => known.get(handle) ?? undefined);
  }
  return {
    named: (kind) => once(`named ${kind}`, () => fetch.named({ kind })) as never,
    contents: (block) =>
      once(`contents ${block}`, async () => {
        const { handle, type, layer } = await fetch.contents({ block });
        const heads = handle.map((one, at) => ({ handle: one, type: type[at] ?? "", layer: layer[at] ?? "" }));
        for (const head of heads) listed.set(head.handle, head);
        return heads;
      }),
    entities,
    async heads(handles) {
      await entities(handles.filter((handle) => !listed.has(handle)));
      return handles.map((handle) => listed.get(handle) ?? known.get(handle) ?? undefined);
    },
  };
}
