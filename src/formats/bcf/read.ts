import { decodeBuffer } from "encoding-sniffer";
import { Refusal } from "../../core/refusal.ts";
import { ZipArchive } from "../zip/archive.ts";
import { Bcf } from "./bcf.ts";

export const MAX_BCF_BYTES = 1e9;
const MAX_XML_BYTES = 50e6;
const XML = /(^|\/)(markup\.bcf|bcf\.version|extensions\.x(ml|sd))$|\.bcfv$/i;
const DECLARED = /^(\s*<\?xml[^>]*?encoding=["'])([\w-]+)/;

function inUtf8(bytes: Buffer): Buffer {
  const isWide = bytes[0] === 0xff || bytes[0] === 0xfe;
  const declared = DECLARED.exec(bytes.toString("latin1", 0, 200).replace(/^\xef\xbb\xbf/, ""))?.[2] ?? "utf-8";
  if (!isWide && /^utf-8$/i.test(declared)) return bytes;
  return Buffer.from(decodeBuffer(bytes, { defaultEncoding: "utf-8" }).replace(DECLARED, "$1UTF-8"));
}

/** `lost` says which files could not be unpacked. The rest is read without them. */
export async function readBcf(bytes: Buffer): Promise<{ bcf: Bcf; lost: string[] }> {
  if (bytes.toString("latin1", 0, 2) !== "PK")
    throw new Refusal("invalid_file", "It is no BCF: a BCF is a ZIP archive, and this is not.");
  const archive = new ZipArchive(bytes);
  const entries = archive.entries.map((entry) => ({ entry, name: entry.name.replaceAll("\\", "/") }));
  const unpacked = entries.reduce((sum, { entry }) => sum + entry.size, 0);
  if (unpacked > MAX_BCF_BYTES || entries.some(({ entry, name }) => XML.test(name) && entry.size > MAX_XML_BYTES)) {
    const limits = `${MAX_BCF_BYTES / 1e6} MB in all, and ${MAX_XML_BYTES / 1e6} MB for one XML file`;
    throw new Refusal("too_large", `Unpacked, it is over the limit of ${limits}.`);
  }
  const version = entries.find(({ name }) => /(^|\/)bcf\.version$/.test(name));
  if (!version && !entries.some(({ name }) => name.endsWith("/markup.bcf")))
    throw new Refusal("invalid_file", "It is no BCF: the archive holds neither bcf.version nor a topic.");
  // People unpack a BCF, and zip its folder again.
  const wrapper = version?.name.slice(0, -"bcf.version".length) ?? "";
  const files = new Map<string, Uint8Array>();
  const lost: string[] = [];
  for (const { entry, name } of entries.filter(({ name }) => !name.endsWith("/"))) {
    try {
      const content = await archive.read(entry);
      files.set(
        name.startsWith(wrapper) ? name.slice(wrapper.length) : name,
        XML.test(name) ? inUtf8(content) : content,
      );
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      lost.push(error.message);
    }
  }
  return { bcf: new Bcf(files), lost };
}
