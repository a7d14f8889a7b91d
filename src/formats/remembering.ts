const SLOTS = 8192;
const LONGEST_REMEMBERED = 80;

type Decoder = (bytes: Buffer, start: number, end: number) => string;

/** Names and values repeat by the million in a large file. This decodes each once, and equal ones share a string. */
export function remembering(decode: Decoder): Decoder {
  const spellings = new Uint8Array(SLOTS * LONGEST_REMEMBERED);
  const lengths = new Uint8Array(SLOTS);
  const texts = new Array<string>(SLOTS).fill("");
  return (bytes, start, end) => {
    const length = end - start;
    if (length > LONGEST_REMEMBERED || length <= 0) return decode(bytes, start, end);
    let hash = 0;
    for (let at = start; at < end; at++) hash = Math.imul(hash ^ (bytes[at] as number), 16777619);
    const slot = (hash ^ (hash >>> 15)) & (SLOTS - 1);
    const shift = slot * LONGEST_REMEMBERED - start;
    let at = start;
    if (lengths[slot] === length) while (at < end && spellings[at + shift] === bytes[at]) at++;
    if (at < end) {
      for (; at < end; at++) spellings[at + shift] = bytes[at] as number;
      lengths[slot] = length;
      texts[slot] = decode(bytes, start, end);
    }
    return texts[slot] as string;
  };
}

/** Making a text of up to this many letters by hand saves a native call. */
const SHORT = 8;

/** One character for each byte. */
export function spelt(bytes: Buffer, at: number, end: number): string {
  if (end - at > SHORT || at + SHORT > bytes.length) return bytes.toString("latin1", at, end);
  return String.fromCharCode(
    bytes[at] as number,
    bytes[at + 1] as number,
    bytes[at + 2] as number,
    bytes[at + 3] as number,
    bytes[at + 4] as number,
    bytes[at + 5] as number,
    bytes[at + 6] as number,
    bytes[at + 7] as number,
  ).slice(0, end - at);
}

/** The same, for texts that repeat. */
export const latin1Between = remembering(spelt);
