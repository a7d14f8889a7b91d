import { detect } from "chardet";
import iconv from "iconv-lite";

const HEAD_BYTES = 32_000;

/** The first lines, and every later word that is not ASCII. The rest tells no encoding from another, and is slow to judge. */
function sampleOf(bytes: Buffer): Buffer {
  const cut = bytes.indexOf("\n", HEAD_BYTES) + 1 || bytes.length;
  const words = bytes.toString("latin1", cut).match(/[@-~]{0,20}[\x80-\xff][@-\xff]*/g) ?? [];
  return Buffer.concat([bytes.subarray(0, cut), Buffer.from(words.join(" "), "latin1")]);
}

/** Text in whatever encoding people's programs save it. */
export const decodeFile = (bytes: Buffer): string => iconv.decode(bytes, detect(sampleOf(bytes)) ?? "utf-8");
