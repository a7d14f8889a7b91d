/** Handles are mostly small numbers in order, so a list by number is several times as quick as a map by text. */
export class ByHandle<T extends { readonly handle: string }> {
  readonly #short: T[] = [];
  readonly #long = new Map<string, T>();

  get(handle: string): T | undefined {
    const item = isShort(handle) ? this.#short[Number.parseInt(handle, 16)] : this.#long.get(handle);
    return item?.handle === handle ? item : undefined;
  }

  /** False, and nothing is added, if its handle is taken. */
  add(item: T): boolean {
    const { handle } = item;
    if (this.get(handle)) return false;
    if (isShort(handle)) this.#short[Number.parseInt(handle, 16)] = item;
    else this.#long.set(handle, item);
    return true;
  }

  values(): T[] {
    return [...Object.values(this.#short), ...this.#long.values()];
  }
}

const isShort = (handle: string): boolean => handle.length < 8;
