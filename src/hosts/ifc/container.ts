import { basename, extname } from "node:path";
import { checkSize } from "../../core/files/disk.ts";
import { Refusal } from "../../core/refusal.ts";
import type { ZipArchive, ZipEntry } from "../../formats/zip/archive.ts";

/** Offsets into the text are 31-bit. The limit applies unzipped. */
export const MAX_BYTES = 2e9;

/** An IFC file's text, and the archive that it came in, if any. */
export interface Unpacked {
  readonly text: Buffer;
  readonly archive?: { readonly zip: ZipArchive; readonly entry: ZipEntry };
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

  const zip = new (await import("../../formats/zip/archive.ts")).ZipArchive(bytes);
  const [entry, another] = zip.entries.filter(({ name }) => /\.ifc$/i.test(name) && !name.startsWith("__MACOSX/"));
  if (!entry || another) {
    throw new Refusal(
      "invalid_file",
      `The archive holds ${entry ? "several .ifc files" : "no .ifc file"}; an .ifczip holds exactly one.`,
    );
  }
  checkSize(`Unzipped, ${entry.name}`, entry.size, MAX_BYTES);
  return { text: await zip.read(entry), archive: { zip, entry } };
}

/** The content for a file of this name. An archive keeps its other entries, such as textures. */
export async function pack(text: Buffer, name: string, archive?: Unpacked["archive"]): Promise<Buffer> {
  if (extname(name).toLowerCase() !== ".ifczip") return text;
  if (archive) return archive.zip.replacing(archive.entry, text);
  const { zipSync } = await import("fflate");
  return Buffer.from(zipSync({ [`${basename(name, extname(name))}.ifc`]: text }, { level: 4 }));
}
