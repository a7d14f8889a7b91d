import { detect } from "chardet";
import iconv from "iconv-lite";

/** Text in whatever encoding people's programs save it. */
export const decodeFile = (bytes: Buffer): string => iconv.decode(bytes, detect(bytes) ?? "utf-8");
