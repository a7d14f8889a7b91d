// Searching and comparing bytes four at a time.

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

/** Whether two runs of at least four bytes are the same. The last word may overlap the one before it. */
export function sameBytes(
  ours: DataView,
  ourStart: number,
  theirs: DataView,
  theirStart: number,
  length: number,
): boolean {
  const last = length - 4;
  for (let at = 0; at < last; at += 4)
    if (ours.getInt32(ourStart + at, true) !== theirs.getInt32(theirStart + at, true)) return false;
  return ours.getInt32(ourStart + last, true) === theirs.getInt32(theirStart + last, true);
}
