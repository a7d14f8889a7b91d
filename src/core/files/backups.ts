import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { dirname, extname, join } from "node:path";
import { diskRefusal } from "./disk.ts";
import { stateFolder } from "./state.ts";

const FORMAT = 1;
const KEPT_PER_FILE = 10;
const KEPT_BYTES_PER_FILE = 4e9;
const KEPT_MS = 30 * 86_400_000;

/** A file as it was before one write. */
export interface Backup {
  readonly format: number;
  readonly path: string;
  readonly label: string;
  /** Of the content that replaced it, so that undo takes back that write and no other. */
  readonly successor: string;
  readonly bytes: number;
  /** The copy. Its description lies beside it, with `.json` added. */
  readonly copy: string;
}

export const contentDigest = (bytes: Buffer): string => createHash("sha256").update(bytes).digest("hex");

/** The predecessors of one file. */
export class Backups {
  readonly #folder: string;

  constructor(
    home: string,
    readonly path: string,
  ) {
    this.#folder = stateFolder(home, "backups", path);
  }

  /** Newest first. */
  async list(): Promise<Backup[]> {
    const names = (await readdir(this.#folder).catch(() => [])).filter((name) => name.endsWith(".json"));
    const backups: Backup[] = [];
    for (const name of names.sort().reverse()) {
      const text = await readFile(join(this.#folder, name), "utf8").catch(() => "");
      if (text.endsWith("}")) backups.push({ ...JSON.parse(text), copy: join(this.#folder, name.slice(0, -5)) });
    }
    return backups;
  }

  /** Stores the content that is about to be replaced. The copy counts only once it is described. */
  async store(content: Buffer): Promise<string> {
    const copy = join(this.#folder, `${new Date().toISOString().replaceAll(":", "-")}${extname(this.path)}`);
    try {
      await mkdir(this.#folder, { recursive: true, mode: 0o700 });
      await writeFile(copy, content, { mode: 0o600, flush: true });
      return copy;
    } catch (error) {
      await this.drop(copy);
      throw diskRefusal(error, "write", `a backup of ${this.path} in ${this.#folder}`);
    }
  }

  async describe(copy: string, label: string, successor: string): Promise<void> {
    try {
      const description = { format: FORMAT, path: this.path, label, successor, bytes: (await stat(copy)).size };
      await writeFile(`${copy}.json`, JSON.stringify(description), { mode: 0o600 });
    } catch (error) {
      throw diskRefusal(error, "write", `${copy}.json`);
    }
  }

  async drop(copy: string): Promise<void> {
    await Promise.allSettled([rm(`${copy}.json`), rm(copy)]);
  }

  /** Keeps the newest few of this file, and drops the backups of files that have not been written for a month. */
  async prune(): Promise<void> {
    let total = 0;
    const kept = (await this.list()).filter(({ bytes }, age) => {
      total += bytes;
      return age === 0 || (age < KEPT_PER_FILE && total <= KEPT_BYTES_PER_FILE);
    });
    for (const name of await readdir(this.#folder)) {
      const path = join(this.#folder, name);
      if (!kept.some(({ copy }) => path.startsWith(copy))) await rm(path, { force: true });
    }
    for (const name of await readdir(dirname(this.#folder))) {
      const folder = join(dirname(this.#folder), name);
      if (Date.now() - (await stat(folder)).mtimeMs > KEPT_MS) await rm(folder, { recursive: true, force: true });
    }
  }
}
