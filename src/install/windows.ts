// What the installer asks of Windows: which programs run, and Civil 3D's settings in the registry.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { Refusal } from "../core/refusal.ts";
import type { Environment } from "./clients.ts";

const AUTOCAD = String.raw`HKCU\Software\Autodesk\AutoCAD`;

/** By its full path, so that no program of that name in the working folder is run. */
async function system(env: Environment, name: string, ...args: string[]): Promise<string> {
  const program = join(env.SystemRoot ?? "C:\\Windows", "System32", name);
  return (await promisify(execFile)(program, args, { timeout: 60_000, maxBuffer: 64e6, windowsHide: true })).stdout;
}

export async function isRunning(env: Environment, executable: string): Promise<boolean> {
  const listing = await system(env, "tasklist.exe", "/FO", "CSV", "/NH").catch((error) => {
    throw new Refusal(
      "internal_error",
      `Windows did not say whether ${executable} is running (${error.code ?? error.message}).`,
    );
  });
  return listing.toLowerCase().includes(`"${executable.toLowerCase()}"`);
}

/** One profile's list of folders that code may load from. */
export interface TrustList {
  readonly key: string;
  readonly type: string;
  readonly value: string;
}

/**
 * Of each Civil 3D profile in these series. A product's key is `ACAD-`, the release's digit, `1`, the product (`00` for
 * Civil 3D) and its language.
 */
export async function trustLists(env: Environment, series: readonly string[]): Promise<TrustList[]> {
  const search = (...args: string[]): Promise<string> =>
    system(env, "reg.exe", "query", AUTOCAD, "/s", ...args, "/e").catch((error) => {
      // It exits with 1 when it finds nothing.
      if (error.code === 1) return "";
      throw new Refusal("internal_error", `The registry could not be read (${error.code ?? error.message}).`);
    });
  const blocks = (listing: string): string[] => listing.split(/^(?=HKEY_)/m);
  const keyOf = (block: string): string => block.split(/\r?\n/, 1)[0] as string;
  const values = new Map(blocks(await search("/f", "TRUSTEDPATHS", "/v")).map((block) => [keyOf(block), block]));
  return blocks(await search("/f", "Variables", "/k"))
    .map(keyOf)
    .flatMap((key) => {
      const [, release = ""] = /\\AutoCAD\\(R[\d.]+)\\ACAD-\w100:\w+\\Profiles\\[^\\]+\\Variables$/i.exec(key) ?? [];
      const [, type = "REG_SZ", value = ""] =
        /^ +TRUSTEDPATHS {4}(REG_\w+)(?: {4}(.*))?$/im.exec(values.get(key) ?? "") ?? [];
      return series.includes(release) ? { key, type, value } : [];
    });
}

export async function writeTrustList(env: Environment, { key, type, value }: TrustList): Promise<void> {
  await system(env, "reg.exe", "add", key, "/v", "TRUSTEDPATHS", "/t", type, "/d", value, "/f").catch((error) => {
    throw new Refusal("write_failed", `${key} could not be written (${String(error.stderr || error.code).trim()}).`);
  });
}
