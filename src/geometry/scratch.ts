/** A larger table than this is not kept. */
const MOST_KEPT = 1 << 18;

/**
 * Gives tables of whole numbers, each filled with a value and good until the next is asked for. One may be longer than
 * was asked. Most shapes are tiny, and making a table for each would take longer than the work that it is for.
 */
export function scratch(): (length: number, value: number) => Int32Array {
  let kept = new Int32Array(0);
  return (length, value) => {
    const table = length <= kept.length ? kept : new Int32Array(2 * length);
    if (length <= MOST_KEPT) kept = table;
    for (let at = 0; at < length; at++) table[at] = value;
    return table;
  };
}

/** A copy with room well past this place. */
export function lengthened<Table extends Float64Array | Uint32Array | Uint16Array | Uint8Array>(
  table: Table,
  place: number,
): Table {
  const larger = new (table.constructor as new (length: number) => Table)(2 * place);
  larger.set(table);
  return larger;
}

/** For a table with open addressing: one less than a power of two that leaves it half empty. */
export const maskFor = (entries: number): number => -1 >>> Math.clz32(2 * entries + 1);

/** Where in such a table three whole numbers belong. */
export function slotFor(a: number, b: number, c: number, mask: number): number {
  const hash = Math.imul(a, 73856093) ^ Math.imul(b, 19349663) ^ Math.imul(c, 83492791);
  return (hash ^ (hash >>> 15)) & mask;
}
