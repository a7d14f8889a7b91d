import type { Effects } from "../documents/document.ts";
import type { Model } from "../documents/model.ts";
import type { Call } from "../runtime/call.ts";
import type { Change, Mismatch } from "../write/change.ts";
import type { PlanMemory } from "../write/plan-state.ts";

/** A kind of file that can be a document. Its code loads when the first such file is opened. */
export interface FileHost {
  readonly name: string;
  /** In lower case, with the dot. */
  readonly extensions: readonly string[];
  /** Set for files that are about models, and so are not taken for one in a folder of models. */
  readonly isAboutModels?: true;
  format(): Promise<FileFormat>;
}

export interface FileFormat {
  /** Larger files are refused unread. */
  readonly maxBytes: number;
  /** Why files of this kind are never written, if they are not. */
  readonly readOnly?: string;
  /** The extensions of what such a file can be saved as all the same. */
  readonly savesAs?: readonly string[];
  load(file: FileContent, call: Call): Promise<FileModel>;
  /** The content of a new file at this path. */
  blank(path: string, options: NewDocument): Promise<Buffer>;
}

export interface NewDocument {
  readonly name?: string | undefined;
  readonly schema?: string | undefined;
  readonly units: "m" | "mm" | "ft" | "usft";
  /** As `EPSG:25832`. */
  readonly crs?: string;
}

export interface FileContent {
  readonly path: string;
  readonly name: string;
  readonly bytes: Buffer;
  readonly revision: string;
  /** The model that this content was made from, so that what has the same bytes need not be read again. */
  readonly earlier?: FileModel | undefined;
}

export interface FileModel extends Model {
  /** The size of what it holds besides the file's own bytes, having unzipped or converted them. */
  readonly unpackedBytes?: number;
  /** For a file that lists other documents: its model with those as they are now. */
  current?(call: Call): Promise<FileModel>;
  /** Refuses changes that cannot be made here, saying what to do instead. Returns what a plan should warn of. */
  review(changes: readonly Change[], memory: PlanMemory): string[] | Promise<string[]>;
  /** What a copy in another format lacks. */
  lostInSaving?(memory: PlanMemory): Promise<string[]>;
  /** Makes the changes, or takes the draft that reviewing them left in `memory`. This model stays as it is. */
  edit(changes: readonly Change[], memory: PlanMemory, call: Call): Promise<Edit>;
}

export interface Edit {
  readonly created: Effects["created"];
  /** The content for a file of this name. */
  encode(name: string): Promise<Buffer>;
  /** From the result as read afresh: the elements that really changed, and any damage to the file's structure. */
  inspect(after: FileModel): { changed: readonly string[]; damage: readonly Mismatch[] };
}
