import { isUtf8 } from "node:buffer";
import { remembering } from "../remembering.ts";
import { APOSTROPHE, BACKSLASH } from "./syntax.ts";

const ESCAPE =
  /''|\\\\|\\S\\(.)|\\P([A-I])\\|\\X\\([\da-fA-F]{2})|\\X2\\((?:[\da-fA-F]{4})*)\\X0\\|\\X4\\((?:[\da-fA-F]{8})*)\\X0\\/g;

/** The text between a string's apostrophes. Line breaks in it are wrapping, not content. */
export const decodeText = remembering(unescaped);

/** A keyword, in upper case. */
export const decodeName = remembering((bytes, start, end) => bytes.toString("latin1", start, end).toUpperCase());

function unescaped(bytes: Buffer, start: number, end: number): string {
  let plain = true;
  for (let at = start; plain && at < end; at++) {
    const byte = bytes[at] as number;
    plain = byte >= 32 && byte < 128 && byte !== BACKSLASH && byte !== APOSTROPHE;
  }
  if (plain) return bytes.toString("latin1", start, end);

  // The standard's third edition allows UTF-8; exporters that predate it write ISO 8859-1 unescaped.
  const raw = bytes.subarray(start, end);
  let page = 1;
  return raw
    .toString(isUtf8(raw) ? "utf8" : "latin1")
    .replace(/[\r\n]/g, "")
    .replace(ESCAPE, (all, shifted?: string, part?: string, latin?: string, wide?: string, widest?: string) => {
      if (shifted !== undefined) {
        const byte = shifted.charCodeAt(0) + 128;
        return page === 1 ? String.fromCharCode(byte) : new TextDecoder(`iso-8859-${page}`).decode(Uint8Array.of(byte));
      }
      if (part !== undefined) {
        page = part.charCodeAt(0) - 64;
        return "";
      }
      const hex = latin ?? wide ?? widest;
      if (hex === undefined) return all.charAt(0);
      return hex.replace(widest ? /.{8}/g : /.{2,4}/g, (digits) => {
        const point = Number.parseInt(digits, 16);
        return String.fromCodePoint(point > 0x10ffff ? 0xfffd : point);
      });
    });
}

function hexadecimal(run: string, width: number): string {
  return [...run].map((letter) => (letter.codePointAt(0) as number).toString(16).padStart(width, "0")).join("");
}

/** A string literal in printable ASCII, which every reader takes. */
export function encodeText(text: string): string {
  const escaped = text
    .replace(/['\\]/g, "$&$&")
    .replace(/([\u{10000}-\u{10ffff}]+)|[^ -~\u{10000}-\u{10ffff}]+/gu, (run, astral?: string) =>
      `\\X${astral ? 4 : 2}\\${hexadecimal(run, astral ? 8 : 4)}\\X0\\`.toUpperCase(),
    );
  return `'${escaped}'`;
}
