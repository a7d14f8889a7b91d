/** The first place in an ascending list whose value exceeds the target. */
export function upperBound(length: number, valueAt: (place: number) => number, target: number): number {
  let low = 0;
  for (let high = length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (valueAt(middle) > target) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** How many of these rising values are not above this one. */
export const countUpTo = (values: ArrayLike<number>, value: number): number =>
  upperBound(values.length, (place) => values[place] as number, value);
