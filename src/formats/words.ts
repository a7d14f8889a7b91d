// Searching bytes four at a time.

const views = new WeakMap<Buffer, DataView>();

export function wordsOf(bytes: Buffer): DataView {
  const known = views.get(bytes);
  if (known) return known;
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  views.set(bytes, words);
  return words;
}

/** Tests four bytes at once. Zero unless one of them is, and then the top bit of the first such byte is its lowest. */
export const zeroBytes = (word: number): number => (word - 0x01010101) & ~word & 0x80808080;

/** Which of the four that is. */
export const firstMarked = (marks: number): number => (31 - Math.clz32(marks & -marks)) >> 3;
