import { type FileHandle, mkdir, open, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Refusal } from "../refusal.ts";
import { checkReplaceable, copyAccess, keepAccess, mayBeOpen } from "./access.ts";
import { diskRefusal, errorCode, holds, type Stamp, sameContent, stampOf } from "./disk.ts";
import { hasRival, temporaryFor } from "./temporaries.ts";

const WAIT_MS = 30_000;
/** Antivirus and sync clients hold a file for a moment after it is written. These are the pauses between tries. */
const RETRY_MS = [20, 50, 100, 200, 400, 800, 1500];
const HELD = new Set(["EPERM", "EACCES", "EBUSY"]);

export const changedMeanwhile = (path: string): Refusal =>
  new Refusal("stale_plan", `Another program changed ${path} meanwhile. Nothing was written. Plan again.`);

async function writeAndFlush(file: FileHandle, content: Buffer): Promise<void> {
  const { bytesWritten } = await file.write(content);
  // A short write hides its cause, which writing the rest brings out.
  if (bytesWritten < content.length) await file.writeFile(content.subarray(bytesWritten));
  await file.sync();
}

/**
 * The next content of a file, in a sibling temporary file that is also the lock. Each writer creates its own and
 * then looks for others, so two can never both go ahead. The rename puts the content in place and ends the lock in one
 * step, and whatever a killed writer leaves is cleared by the next.
 */
export class Replacement {
  readonly #temporary: string;

  private constructor(
    readonly path: string,
    /** The file whose rights a new one is to have, if not the usual ones. */
    private readonly like: string | undefined,
  ) {
    this.#temporary = temporaryFor(path);
  }

  /** `source` is the file that the new content is made from. */
  static async lock(path: string, signal: AbortSignal, source?: string): Promise<Replacement> {
    // Whoever opens the file while it is empty can read what is written later, so it is private from the start.
    const isOpen = await mayBeOpen(path, source);
    const replacement = new Replacement(path, isOpen ? undefined : source);
    try {
      await mkdir(dirname(path), { recursive: true });
      for (const deadline = Date.now() + WAIT_MS; Date.now() < deadline; ) {
        await writeFile(replacement.#temporary, "", { flag: "wx", mode: isOpen ? 0o666 : 0o600 });
        if (!(await hasRival(path, replacement.#temporary))) return replacement;
        await replacement.release();
        await setTimeout(5 + Math.random() * 45, undefined, { signal });
      }
    } catch (error) {
      await replacement.release();
      throw diskRefusal(error, "write", path);
    }
    throw new Refusal("busy", `Another Plumbline is writing ${path}. Try again shortly.`);
  }

  /** Writes and flushes the content, and sees that the disk gives it back. `check` runs while the disk is busy. */
  async write<T>(content: Buffer, check: () => Promise<T>): Promise<T> {
    let checking: Promise<T>;
    try {
      const original = await checkReplaceable(this.path);
      await using file = await open(this.#temporary, "r+");
      if (original) await keepAccess(this.path, original, { path: this.#temporary, file });
      else if (this.like) await copyAccess(this.like, { path: this.#temporary, file });
      const writing = writeAndFlush(file, content);
      checking = check();
      await Promise.allSettled([writing, checking]);
      await writing;
    } catch (error) {
      throw diskRefusal(error, "write", this.path);
    }
    if (await holds(this.#temporary, content)) return checking;
    throw new Refusal("write_failed", `The disk did not give back what was written for ${this.path}. It is unchanged.`);
  }

  /** Of the new content. */
  stamp(): Promise<Stamp | null> {
    return stampOf(this.#temporary);
  }

  /**
   * Puts the new content in the place of the file with this stamp (null: no file). Returns the new stamp, or null if
   * someone has already written again.
   */
  async commit(replaces: Stamp | null): Promise<Stamp | null> {
    const written = await this.stamp();
    await this.#whenFree(replaces, () => rename(this.#temporary, this.path));
    const stamp = await stampOf(this.path).catch(() => null);
    return stamp && written && sameContent(stamp, written) ? stamp : null;
  }

  /** Removes the file with this stamp, and puts nothing in its place. */
  remove(replaces: Stamp | null): Promise<void> {
    return this.#whenFree(replaces, () => rm(this.path));
  }

  async #whenFree(replaces: Stamp | null, act: () => Promise<void>): Promise<void> {
    for (const pause of [...RETRY_MS, undefined]) {
      if ((await stampOf(this.path)) !== replaces) throw changedMeanwhile(this.path);
      try {
        return await act();
      } catch (error) {
        if (pause === undefined || !HELD.has(errorCode(error) ?? "")) throw diskRefusal(error, "write", this.path);
        await setTimeout(pause);
      }
    }
  }

  async release(): Promise<void> {
    await rm(this.#temporary, { force: true }).catch(() => {});
  }
}
