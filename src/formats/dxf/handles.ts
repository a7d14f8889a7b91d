const [ZERO, NINE, A, F] = [48, 57, 65, 70];

/** The number of a handle of up to seven digits that is spelt in the usual way: in capitals, with no zero first. Else -1. */
function shortNumber(handle: string): number {
  if (handle.length > 7 || handle.charCodeAt(0) === ZERO) return -1;
  let number = 0;
  for (let at = 0; at < handle.length; at++) {
    const unit = handle.charCodeAt(at);
    if (unit >= ZERO && unit <= NINE) number = number * 16 + unit - ZERO;
    else if (unit >= A && unit <= F) number = number * 16 + unit - A + 10;
    else return -1;
  }
  return number;
}

export const isUsualHandle = (text: string): boolean => shortNumber(text) > 0 || /^[1-9A-F][0-9A-F]{0,15}$/.test(text);

/** Handles are mostly small numbers in order, so a list by number is several times as quick as a map by text. */
export class ByHandle<T extends { readonly handle: string }> {
  readonly #short: T[] = [];
  readonly #others = new Map<string, T>();

  get(handle: string): T | undefined {
    const number = shortNumber(handle);
    return number < 0 ? this.#others.get(handle) : this.#short[number];
  }

  /** False, and nothing is added, if its handle is taken. */
  add(item: T): boolean {
    const { handle } = item;
    const number = shortNumber(handle);
    if (number < 0 ? this.#others.has(handle) : this.#short[number]) return false;
    if (number < 0) this.#others.set(handle, item);
    else this.#short[number] = item;
    return true;
  }

  values(): T[] {
    return [...Object.values(this.#short), ...this.#others.values()];
  }
}
