/** Work that runs at most once, on first use. */
export function once<T>(work: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () => {
    result ??= work();
    return result;
  };
}

/** What has been read of each element. Most is never asked for again, so it is indexed only when some is. */
export class Seen<T> {
  readonly #byId = new Map<string, T>();
  readonly #unindexed: (readonly [ids: readonly string[], values: readonly T[]])[] = [];

  add(ids: readonly string[], values: readonly T[]): void {
    this.#unindexed.push([ids, values]);
  }

  index(): ReadonlyMap<string, T> {
    for (const [ids, values] of this.#unindexed.splice(0)) {
      for (const [row, id] of ids.entries()) this.#byId.set(id, values[row] as T);
    }
    return this.#byId;
  }
}

/** A read of many elements that asks only about those it has not seen. `fetch` answers in their order. */
export function perElement<T>(
  fetch: (ids: readonly string[]) => Promise<T[]>,
): (ids: readonly string[]) => Promise<readonly T[]> {
  const seen = new Seen<T>();
  return async (ids) => {
    const known = seen.index();
    const missing = known.size === 0 ? ids : ids.filter((id) => !known.has(id));
    const values = missing.length > 0 ? await fetch(missing) : [];
    seen.add(missing, values);
    if (missing.length === ids.length) return values;
    const all = seen.index();
    return ids.map((id) => all.get(id) as T);
  };
}

/** Asks about those ids that pass the test. The others get undefined. */
export async function forSome<T>(
  ids: readonly string[],
  test: (id: string, row: number) => unknown,
  fetch: (ids: string[]) => Promise<readonly T[]>,
): Promise<(T | undefined)[]> {
  const chosen = ids.map(test);
  const some = ids.filter((_, row) => chosen[row]);
  const answers = some.length > 0 ? await fetch(some) : [];
  let next = 0;
  return chosen.map((asked) => (asked ? answers[next++] : undefined));
}
