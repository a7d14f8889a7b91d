// Where Revit is installed on this computer.
import { execFile } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";

export interface Installation {
  readonly year: number;
  readonly path: string;
}

type Environment = Readonly<Record<string, string | undefined>>;

/** The folders that the output of `reg query /s` names under keys with a year in them. */
export function foldersInRegistry(listing: string): [year: number, folder: string][] {
  return listing.split(/^(?=HKEY_)/m).flatMap((block): [number, string][] => {
    const [, year] = /^HKEY_.*\\Revit\\[^\\\r\n]*?(20\d\d)/.exec(block) ?? [];
    const [, folder] = /^\s+(?:InstallationLocation|InstallPath)\s+REG_\w+\s+(.+?)\s*$/m.exec(block) ?? [];
    return year && folder ? [[Number(year), folder]] : [];
  });
}

async function registry(env: Environment): Promise<string> {
  if (process.platform !== "win32") return "";
  const reg = join(env.SystemRoot ?? "C:\\Windows", "System32", "reg.exe");
  const query = (hive: string): Promise<string> =>
    promisify(execFile)(reg, ["query", `${hive}\\SOFTWARE\\Autodesk\\Revit`, "/s", "/f", "Install"], {
      timeout: 10_000,
    }).then(
      ({ stdout }) => stdout,
      () => "",
    );
  return (await Promise.all(["HKLM", "HKCU"].map(query))).join("\n");
}

/** The newest first. A `REVIT_MCP_REVIT_EXE_2026` variable outranks the registry, which outranks the usual folder. */
export async function installations(env: Environment = process.env): Promise<Installation[]> {
  const autodesk = env.ProgramFiles && join(env.ProgramFiles, "Autodesk");
  const usual = (autodesk && existsSync(autodesk) ? readdirSync(autodesk) : []).flatMap((name): [number, string][] =>
    /^Revit 20\d\d$/.test(name) ? [[Number(name.slice(-4)), join(autodesk as string, name)]] : [],
  );
  const found = [...usual, ...foldersInRegistry(await registry(env))].map(([year, folder]) => ({
    year,
    path: join(folder, "Revit.exe"),
  }));
  const named = Object.entries(env).flatMap(([name, path]) =>
    /^REVIT_MCP_REVIT_EXE_20\d\d$/.test(name) && path ? { year: Number(name.slice(-4)), path } : [],
  );
  const byYear = new Map([...found, ...named].filter(({ path }) => existsSync(path)).map((one) => [one.year, one]));
  return [...byYear.values()].sort((a, b) => b.year - a.year);
}

/** The folders named `*.extension` and `*.lib` where pyRevit looks. One on a share is not read, since that would sign in to it. */
export async function pyRevitExtensions(env: Environment = process.env): Promise<{ name: string; folder: string }[]> {
  if (!env.APPDATA) return [];
  const home = join(env.APPDATA, "pyRevit");
  const config = await readFile(join(home, "pyRevit_config.ini"), "utf8").catch(() => "");
  const [, listed = ""] = /^userextensions\s*=\s*(.*)$/m.exec(config) ?? [];
  const own = [...listed.matchAll(/"((?:[^"\\]|\\.)*)"/g)].map(([, folder = ""]) => folder.replace(/\\(.)/g, "$1"));
  return [join(home, "Extensions"), ...own].flatMap((folder) => {
    if (/^[\\/]{2}/.test(folder)) return { name: "(a network folder, not read)", folder };
    const names = existsSync(folder) ? readdirSync(folder) : [];
    return names.filter((name) => /\.(extension|lib)$/.test(name)).map((name) => ({ name, folder }));
  });
}
