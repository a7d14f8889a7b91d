const ZERO = 48;
const POINT = "point-";

/** Of up to ten digits, with no zero first, from this place to the end of the text. */
export function wholeNumber(text: string | undefined = "", from = 0): number | undefined {
  let number = 0;
  for (let at = from; at < text.length; at++) {
    const digit = text.charCodeAt(at) - ZERO;
    number = number * 10 + digit;
    if (digit < 0 || digit > 9 || number === 0 || at > from + 9) return undefined;
  }
  return number || undefined;
}

const numberIn = (id: string): number | undefined => (id.startsWith(POINT) ? wholeNumber(id, POINT.length) : undefined);

/** A map by the ids of a site's objects. Most are points, numbered in order, for which a list is several times as quick. */
export class ById<T> {
  /** In the order in which they were first set. */
  readonly ids: string[] = [];
  readonly values: T[] = [];
  readonly #points: number[] = [];
  readonly #others = new Map<string, number>();

  /** In `ids` and `values`. */
  placeOf(id: string): number | undefined {
    const number = numberIn(id);
    return number === undefined ? this.#others.get(id) : this.#points[number];
  }

  has(id: string): boolean {
    return this.placeOf(id) !== undefined;
  }

  get(id: string): T | undefined {
    const place = this.placeOf(id);
    return place === undefined ? undefined : this.values[place];
  }

  /** Gives its place. */
  set(id: string, value: T): number {
    const number = numberIn(id);
    const place = (number === undefined ? this.#others.get(id) : this.#points[number]) ?? this.ids.push(id) - 1;
    if (number === undefined) this.#others.set(id, place);
    else this.#points[number] = place;
    this.values[place] = value;
    return place;
  }
}

export type ReadonlyById<T> = Pick<ById<T>, "get" | "has" | "placeOf"> & { readonly values: readonly T[] };
