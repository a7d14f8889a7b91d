import { basename, extname } from "node:path";
import { checkSize } from "../../core/files/disk.ts";
import { Refusal } from "../../core/refusal.ts";

/** Offsets into the text are 31-bit. The limit applies unzipped. */
export const MAX_BYTES = 2e9;

/** An IFC file's text, and the archive that it came in, if any. */
export interface Unpacked {
  readonly text: Buffer;
  readonly archive?: { readonly bytes: Buffer; readonly entry: string };
}

const IMPOSTORS: readonly [start: RegExp, what: string][] = [
  [/^$/, "It is empty"],
  [/^\xd0\xcf.\xe0/, "It is a Revit model (.rvt) or another binary document under an IFC name"],
  [/^(\xef\xbb\xbf)?\s*</, "It is XML or a web page"],
  [/^version https:\/\/git-lfs/, "It is a Git LFS pointer, not the model itself"],
  [/^(\xff\xfe|\xfe\xff)/, "It was saved as UTF-16, which IFC does not allow"],
];

/** A zip is known by its content, since people rename them either way. */
export async function unpack(bytes: Buffer): Promise<Unpacked> {
  const start = bytes.toString("latin1", 0, 64);
  const [, what] = IMPOSTORS.find(([pattern]) => pattern.test(start)) ?? [];
  if (what) throw new Refusal("invalid_file", `${what}. Export the model as IFC in STEP form (.ifc or .ifczip).`);
  if (!start.startsWith("PK")) return { text: bytes };

  const isModel = (name: string): boolean => /\.ifc$/i.test(name) && !name.startsWith("__MACOSX/");
  const [found, ...others] = Object.entries(await unzip(bytes, isModel));
  if (!found || others.length > 0) {
    throw new Refusal(
      "invalid_file",
      `The archive holds ${found ? "several .ifc files" : "no .ifc file"}; an .ifczip holds exactly one.`,
    );
  }
  const [entry, { buffer, byteOffset, length }] = found;
  return { text: Buffer.from(buffer, byteOffset, length), archive: { bytes, entry } };
}

async function unzip(bytes: Buffer, wanted: (name: string) => boolean): Promise<Record<string, Uint8Array>> {
  const { unzipSync } = await import("fflate");
  let total = 0;
  try {
    return unzipSync(bytes, {
      filter({ name, originalSize }) {
        total += wanted(name) ? originalSize : 0;
        checkSize(`Unzipped, ${name}`, total, MAX_BYTES);
        return wanted(name);
      },
    });
  } catch (error) {
    throw error instanceof Refusal
      ? error
      : new Refusal("invalid_file", `The archive is truncated or damaged (${(error as Error).message}).`);
  }
}

/** The content for a file of this name. An archive keeps its other entries, such as textures. */
export async function pack(
  pieces: readonly Buffer[],
  name: string,
  archive?: Unpacked["archive"],
): Promise<readonly Buffer[]> {
  if (extname(name).toLowerCase() !== ".ifczip") return pieces;
  const { zipSync } = await import("fflate");
  const entry = archive?.entry ?? `${basename(name, extname(name))}.ifc`;
  const others = archive && (await unzip(archive.bytes, (other) => other !== entry));
  return [Buffer.from(zipSync({ [entry]: Buffer.concat(pieces), ...others }, { level: 4 }))];
}
