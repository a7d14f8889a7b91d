import { unique } from "../../../core/collections.ts";

/** Work that runs at most once, on first use. */
export function once<T>(work: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () => {
    result ??= work();
    return result;
  };
}

/** A read of many elements that asks only about those it has not seen. `fetch` answers in their order. */
export function perElement<T>(
  fetch: (ids: string[]) => Promise<readonly T[]>,
): (ids: readonly string[]) => Promise<T[]> {
  const known = new Map<string, T>();
  return async (ids) => {
    const missing = unique(ids.filter((id) => !known.has(id)));
    if (missing.length > 0)
      for (const [row, value] of (await fetch(missing)).entries()) known.set(missing[row] as string, value);
    return ids.map((id) => known.get(id) as T);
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
