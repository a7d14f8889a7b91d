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
