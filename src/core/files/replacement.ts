import { createHash, randomBytes } from "node:crypto";
import { access, constants, mkdir, open, readdir, rename, rm, stat, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { basename, dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { isRunning } from "../processes.ts";
import { Refusal } from "../refusal.ts";
import { diskRefusal, readWhole, type Stamp, sameContent, stampOf } from "./disk.ts";

const WAIT_MS = 30_000;
/** A writer on another machine cannot be asked whether it is alive, and a process id may have been reused. */
const ABANDONED_MS = 10 * 60_000;

const shortHash = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 10);

export const changedMeanwhile = (path: string): Refusal =>
  new Refusal("stale_plan", `Another program changed ${path} meanwhile. Nothing was written. Plan again.`);

/**
 * The next content of a file, in a sibling temporary file that is also the lock. Each writer creates its own and
 * then looks for others, so two can never both go ahead. The rename puts the content in place and ends the lock in one
 * step, and whatever a killed writer leaves is cleared by the next.
 */
export class Replacement {
  readonly #prefix: string;
  readonly #temporary: string;

  private constructor(readonly path: string) {
    this.#prefix = `.plumbline-${shortHash(basename(path).toLowerCase())}-`;
    const owner = `${shortHash(hostname())}-${process.pid}-${randomBytes(4).toString("hex")}`;
    this.#temporary = join(dirname(path), `${this.#prefix}${owner}.tmp`);
  }

  static async lock(path: string, signal: AbortSignal): Promise<Replacement> {
    const replacement = new Replacement(path);
    try {
      await mkdir(dirname(path), { recursive: true });
      for (const deadline = Date.now() + WAIT_MS; Date.now() < deadline; ) {
        await writeFile(replacement.#temporary, "", { flag: "wx" });
        if (!(await replacement.#hasRival())) return replacement;
        await replacement.release();
        await setTimeout(5 + Math.random() * 45, undefined, { signal });
      }
    } catch (error) {
      await replacement.release();
      throw diskRefusal(error, "write", path);
    }
    throw new Refusal("busy", `Another Plumbline is writing ${path}. Try again shortly.`);
  }

  async #hasRival(): Promise<boolean> {
    const folder = dirname(this.path);
    for (const name of await readdir(folder)) {
      if (!name.startsWith(this.#prefix) || name === basename(this.#temporary)) continue;
      const [machine, pid] = name.slice(this.#prefix.length).split("-");
      const stats = await stat(join(folder, name)).catch(() => undefined);
      if (!stats) continue;
      const dead = machine === shortHash(hostname()) && !isRunning(Number(pid));
      if (!dead && Date.now() - stats.mtimeMs < ABANDONED_MS) return true;
      await rm(join(folder, name), { force: true });
    }
    return false;
  }

  /** Writes and flushes the pieces, and returns what the disk then holds. */
  async write(pieces: readonly Buffer[]): Promise<Buffer> {
    try {
      const original = await stat(this.path).catch(() => undefined);
      if (original) await access(this.path, constants.W_OK);
      if (original && !(original.mode & 0o222)) throw new Refusal("write_failed", `${this.path} is marked read-only.`);
      await using file = await open(this.#temporary, "r+");
      if (original) {
        // Shares and FAT disks have no owners or modes to keep.
        await file.chown(original.uid, original.gid).catch(() => file.chown(-1, original.gid).catch(() => {}));
        await file.chmod(original.mode).catch(() => {});
      }
      const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
      const { bytesWritten } = await file.writev(pieces);
      // A short write hides its cause, which writing the rest brings out.
      if (bytesWritten < length) await file.writeFile(Buffer.concat(pieces).subarray(bytesWritten));
      await file.sync();
    } catch (error) {
      throw diskRefusal(error, "write", this.path);
    }
    const { bytes } = await readWhole(this.#temporary, Number.POSITIVE_INFINITY);
    let at = 0;
    const intact = pieces.every((piece) => {
      at += piece.length;
      return piece.equals(bytes.subarray(at - piece.length, at));
    });
    if (intact && at === bytes.length) return bytes;
    throw new Refusal("write_failed", `The disk did not give back what was written for ${this.path}. It is unchanged.`);
  }

  /**
   * Puts the new content in the place of the file with this stamp (null: no file). Returns the new stamp, or null if
   * someone has already written again.
   */
  async commit(replaces: Stamp | null): Promise<Stamp | null> {
    const written = await stampOf(this.#temporary);
    if ((await stampOf(this.path)) !== replaces) throw changedMeanwhile(this.path);
    await rename(this.#temporary, this.path).catch((error) => {
      throw diskRefusal(error, "write", this.path);
    });
    const stamp = await stampOf(this.path).catch(() => null);
    return stamp && written && sameContent(stamp, written) ? stamp : null;
  }

  async release(): Promise<void> {
    await rm(this.#temporary, { force: true }).catch(() => {});
  }
}
