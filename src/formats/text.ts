import { isUtf8 } from "node:buffer";
import { detect } from "chardet";
import iconv from "iconv-lite";

/** Text in whatever encoding people's programs save it. */
export function decodeFile(bytes: Buffer): string {
  // Guessing takes a second for each 6 MB. UTF-16 and ISO 2022 can pass for UTF-8, but have nulls or escapes.
  const plain = isUtf8(bytes) && !bytes.includes(0) && !bytes.includes(0x1b);
  return iconv.decode(bytes, plain ? "utf-8" : (detect(bytes) ?? "utf-8"));
}
