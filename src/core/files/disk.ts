import type { BigIntStats } from "node:fs";
import { type FileHandle, open, stat } from "node:fs/promises";
import { basename } from "node:path";
import { asRefusal, Refusal } from "../refusal.ts";

/** Changes with every write to a file, and when another file takes its name. */
export type Stamp = string;

const stampFrom = ({ size, ino, mtimeNs, ctimeNs }: BigIntStats): Stamp => `${size}:${ino}:${mtimeNs}:${ctimeNs}`;

/** Renaming a file changes only the last part of its stamp. */
export const sameContent = (a: Stamp, b: Stamp): boolean => a.replace(/\d+$/, "") === b.replace(/\d+$/, "");

export const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

const LOCKED = "another program holds it, or you have no right to it";
const CAUSES: Record<string, string> = {
  ENOSPC: "the disk is full",
  EDQUOT: "your disk quota is used up",
  EFBIG: "the file would be larger than this disk allows",
  EROFS: "the disk is read-only",
  EACCES: "you have no right to it",
  EPERM: LOCKED,
  EBUSY: LOCKED,
  ENOENT: "there is no such file or folder",
  ENOTDIR: "there is no such file or folder",
};

/** A failure of the file system, in a user's words. */
export function diskRefusal(error: unknown, verb: "read" | "write", path: string): Refusal {
  const code = errorCode(error);
  if (error instanceof Refusal || typeof code !== "string" || code === "ABORT_ERR") return asRefusal(error);
  const message = `Cannot ${verb} ${path}: ${CAUSES[code] ?? code}.`;
  if (verb === "write") return new Refusal("write_failed", `${message} Nothing was changed.`);
  return new Refusal(code === "ENOENT" || code === "ENOTDIR" ? "not_found" : "permission_denied", message);
}

/** Null when nothing is there. */
export async function stampOf(path: string): Promise<Stamp | null> {
  const stats = await stat(path, { bigint: true }).catch((error) => {
    if (errorCode(error) !== "ENOENT") throw diskRefusal(error, "read", path);
  });
  if (stats && !stats.isFile()) throw new Refusal("invalid_input", `${path} is not a file.`);
  return stats ? stampFrom(stats) : null;
}

export function checkSize(name: string, bytes: number, limit: number): void {
  if (bytes <= limit) return;
  throw new Refusal("too_large", `${name} is ${Math.ceil(bytes / 1e6)} MB; the limit is ${limit / 1e6} MB.`);
}

/** Reads a stretch of a file into the same stretch of the buffer. False if the file ends first. */
async function fill(file: FileHandle, bytes: Buffer, start: number, end: number): Promise<boolean> {
  if (start === end) return true;
  const { bytesRead } = await file.read(bytes, start, end - start, start);
  return bytesRead > 0 && fill(file, bytes, start + bytesRead, end);
}

/** A whole file and the stamp of exactly that content. No handle stays open. */
export async function readWhole(path: string, limit: number): Promise<{ bytes: Buffer; stamp: Stamp }> {
  try {
    await stampOf(path);
    await using file = await open(path);
    const stats = await file.stat({ bigint: true });
    checkSize(basename(path), Number(stats.size), limit);
    const bytes = Buffer.allocUnsafeSlow(Number(stats.size));
    // Most of the time goes into touching fresh memory, which two threads do in half.
    const half = bytes.length >> 1;
    const whole = await Promise.all([fill(file, bytes, 0, half), fill(file, bytes, half, bytes.length)]);
    const stamp = stampFrom(stats);
    // A file that is replaced meanwhile loses its name, but what was read of it is whole.
    if (whole.includes(false) || !sameContent(stampFrom(await file.stat({ bigint: true })), stamp)) {
      throw new Refusal("busy", `Another program is writing ${path}. Try again when it has finished.`);
    }
    return { bytes, stamp };
  } catch (error) {
    throw diskRefusal(error, "read", path);
  }
}

const SLICE_BYTES = 1 << 20;

/** Whether a file has exactly this content. */
export async function holds(path: string, content: Buffer): Promise<boolean> {
  try {
    await using file = await open(path);
    const slice = Buffer.allocUnsafeSlow(Math.min(SLICE_BYTES, content.length + 1));
    for (let at = 0; ; ) {
      const { bytesRead } = await file.read(slice, 0, slice.length, at);
      if (bytesRead === 0) return at === content.length;
      if (!slice.subarray(0, bytesRead).equals(content.subarray(at, at + bytesRead))) return false;
      at += bytesRead;
    }
  } catch (error) {
    throw diskRefusal(error, "read", path);
  }
}
