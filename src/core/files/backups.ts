// The earlier versions of every file that Plumbline has replaced.
import { createHash } from "node:crypto";
import { constants, createReadStream } from "node:fs";
import { chmod, copyFile, mkdir, open, readFile, writeFile } from "node:fs/promises";
import { extname, join } from "node:path";
import type { Settings } from "../settings/settings.ts";
import { copiesIn, copyName, dropCopy, type StoredCopy } from "./backup-folder.ts";
import { pruneBackups } from "./backup-limits.ts";
import { diskRefusal, type Stamp, sameContent } from "./disk.ts";
import { stateFolder } from "./state.ts";

const FORMAT = 2;

export type BackupSettings = Pick<Settings, "home" | "backupMegabytes">;

/** The write that replaced a version. */
export interface Replacing {
  readonly label: string;
  /** The digest of the content that it put there, so that undo takes back that write and no other. */
  readonly successor: string | null;
  /** The stamp of that content. Format 1 has none. */
  readonly stamp?: Stamp | null;
  /** Set when it was an undo. `label` is then that of the write which was taken back. */
  readonly undone?: true | undefined;
}

/** A file as it was before one write. */
export interface Version extends StoredCopy, Replacing {}

export const contentDigest = (content: Buffer): string => createHash("sha256").update(content).digest("hex");

export async function fileDigest(path: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest("hex");
}

/** The versions of one file. */
export class Backups {
  readonly #folder: string;

  constructor(
    private readonly settings: BackupSettings,
    readonly path: string,
  ) {
    this.#folder = stateFolder(settings.home, "backups", path);
  }

  /** Newest first. */
  async list(most = Number.POSITIVE_INFINITY): Promise<Version[]> {
    const versions: Version[] = [];
    for (const stored of await copiesIn(this.#folder)) {
      if (versions.length >= most) break;
      const text = await readFile(`${stored.copy}.json`, "utf8").catch(() => "");
      // A process killed while it wrote the description leaves part of it.
      if (text.endsWith("}")) versions.push({ ...JSON.parse(text), ...stored });
    }
    return versions;
  }

  /** Copies the file, which has this stamp and is about to be replaced. The copy counts only once it is described. */
  async store(stamp: Stamp): Promise<StoredCopy> {
    return (await this.beginStoring(stamp)).stored;
  }

  /** The same, but it returns as soon as another thread is copying. */
  async beginStoring(stamp: Stamp): Promise<{ stored: Promise<StoredCopy> }> {
    const [newest] = await this.list(1);
    const isOurs = !!newest?.stamp && sameContent(newest.stamp, stamp);
    const place = copyName(this.#folder, { extension: extname(this.path), original: !isOurs, after: newest });
    const refuse = async (error: unknown): Promise<never> => {
      await dropCopy(place);
      throw diskRefusal(error, "write", `a backup of ${this.path} in ${this.#folder}`);
    };
    await mkdir(this.#folder, { recursive: true, mode: 0o700 }).catch(refuse);
    const stored = this.#copyTo(place).catch(refuse);
    // Whoever waits for it is told of a failure then.
    stored.catch(() => {});
    return { stored };
  }

  async #copyTo(place: StoredCopy): Promise<StoredCopy> {
    await copyFile(this.path, place.copy, constants.COPYFILE_FICLONE);
    await chmod(place.copy, 0o600);
    await using file = await open(place.copy, "r+");
    await file.sync();
    return place;
  }

  async describe({ copy }: StoredCopy, replacing: Replacing): Promise<void> {
    const description = JSON.stringify({ format: FORMAT, path: this.path, ...replacing });
    await writeFile(`${copy}.json`, description, { mode: 0o600 }).catch((error) => {
      throw diskRefusal(error, "write", `${copy}.json`);
    });
  }

  /** Makes room for a version that has just been kept. The write stands, whatever becomes of this. */
  async makeRoom(kept: StoredCopy): Promise<void> {
    const { home, backupMegabytes } = this.settings;
    await pruneBackups(join(home, "backups"), kept, backupMegabytes * 1e6).catch(() => {});
  }
}
