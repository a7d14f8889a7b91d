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

/** Whether work on both halves of a file succeeds. Two threads read it in little more than half the time of one. */
async function inHalves(size: number, work: (start: number, end: number) => Promise<boolean>): Promise<boolean> {
  const half = size >> 1;
  return (await Promise.all([work(0, half), work(half, size)])).every(Boolean);
}

/** A whole file and the stamp of exactly that content. No handle stays open. */
export async function readWhole(path: string, limit: number): Promise<{ bytes: Buffer; stamp: Stamp }> {
  try {
    await stampOf(path);
    await using file = await open(path);
    const stats = await file.stat({ bigint: true });
    checkSize(basename(path), Number(stats.size), limit);
    const bytes = Buffer.allocUnsafeSlow(Number(stats.size));
    const isWhole = await inHalves(bytes.length, (start, end) => fill(file, bytes, start, end));
    const stamp = stampFrom(stats);
    // A file that is replaced meanwhile loses its name, but what was read of it is whole.
    if (!isWhole || !sameContent(stampFrom(await file.stat({ bigint: true })), stamp)) {
      throw new Refusal("busy", `Another program is writing ${path}. Try again when it has finished.`);
    }
    return { bytes, stamp };
  } catch (error) {
    throw diskRefusal(error, "read", path);
  }
}

const SLICE_BYTES = 1 << 20;

/** Whether a stretch of a file is the same as that stretch of the content. */
async function matches(file: FileHandle, content: Buffer, start: number, end: number): Promise<boolean> {
  const slice = Buffer.allocUnsafeSlow(Math.min(SLICE_BYTES, end - start));
  for (let at = start; at < end; ) {
    const { bytesRead } = await file.read(slice, 0, Math.min(slice.length, end - at), at);
    if (bytesRead === 0 || slice.compare(content, at, at + bytesRead, 0, bytesRead) !== 0) return false;
    at += bytesRead;
  }
  return true;
}

/** Whether a file has exactly this content. */
export async function holds(path: string, content: Buffer): Promise<boolean> {
  try {
    await using file = await open(path);
    const same = await inHalves(content.length, (start, end) => matches(file, content, start, end));
    return same && (await file.stat()).size === content.length;
  } catch (error) {
    throw diskRefusal(error, "read", path);
  }
}
