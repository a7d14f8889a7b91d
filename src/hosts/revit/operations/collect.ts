import { mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { readWhole } from "../../../core/files/disk.ts";
import { Refusal } from "../../../core/refusal.ts";

const MAX_BYTES = 2e9;

/** How a whole file of each kind begins and, where that is fixed, ends. */
const MARKS: Readonly<Record<string, readonly [start: RegExp, end?: RegExp]>> = {
  ".png": [/^.PNG/s, /IEND/],
  ".pdf": [/^%PDF-/, /%%EOF/],
  ".dwg": [/^AC10/],
  ".ifc": [/ISO-10303-21;/, /END-ISO-10303-21;/],
  ".nwc": [/./s],
};

/** Revit names files in its own way and overwrites without asking, so it exports to an empty folder. */
export async function collected(
  extension: string,
  produce: (folder: string) => Promise<unknown>,
): Promise<{ content: Buffer; others: string[] }> {
  const folder = await mkdtemp(join(tmpdir(), "plumbline-export-"));
  try {
    await produce(folder);
    const names = await readdir(folder);
    const [name, another] = names.filter((one) => extname(one).toLowerCase() === extension);
    if (!name || another) {
      const made = another ? `several: ${names.join(", ")}` : "none";
      throw new Refusal("verification_failed", `Revit was to make one ${extension} file, and made ${made}.`);
    }
    const { bytes: content } = await readWhole(join(folder, name), MAX_BYTES);
    const [start = /^/, end = /^/] = MARKS[extension] ?? [];
    if (!start.test(content.toString("latin1", 0, 64)) || !end.test(content.subarray(-1024).toString("latin1")))
      throw new Refusal("verification_failed", `What Revit made is not a whole ${extension} file, so it was not kept.`);
    return { content, others: names.filter((one) => one !== name) };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
