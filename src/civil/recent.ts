// Apply plans again, to find out whether anything has changed. What is slow to make from the same input is made once.

const KEPT_MS = 60_000;

/** Keeps the last few results for a minute. A key must stand, as JSON, for everything that its result depends on. */
export function recent<T>(most: number): (key: unknown, make: () => T | Promise<T>) => Promise<T> {
  const kept = new Map<string, T>();
  let forgetting: NodeJS.Timeout | undefined;
  return async (key, make) => {
    const text = JSON.stringify(key);
    const result = kept.get(text) ?? (await make());
    kept.set(text, result);
    if (kept.size > most) kept.delete(kept.keys().next().value as string);
    clearTimeout(forgetting);
    forgetting = setTimeout(() => kept.clear(), KEPT_MS).unref();
    return result;
  };
}

/** The same thing, for which a digest stands in JSON. A plan is compared as JSON, and a million numbers are slow to spell. */
export const digested = <T extends object>(thing: T, digest: string): T =>
  Object.defineProperty(thing, "toJSON", { value: () => digest });
