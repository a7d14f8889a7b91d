// Where each program looks for its add-in.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../core/refusal.ts";
import { installations } from "../hosts/revit/installations.ts";
import type { Environment } from "./clients.ts";
import type { Files } from "./payload.ts";

export type Scope = "user" | "machine";

/** One copy of an add-in. */
export interface Target {
  /** Such as `Revit 2026`. */
  readonly title: string;
  /** Plumbline's alone, and replaced whole. */
  readonly folder: string;
  /** A file beside the folder, by which the program finds it, and that file's name in the payload. */
  readonly pointer?: { readonly path: string; readonly source: string };
  /** From the payload's folders to those within `folder`. */
  readonly folders: Readonly<Record<string, string>>;
}

export interface Addin {
  readonly title: string;
  readonly executable: string;
  /** Every place that it could be in, whether or not the program is installed. */
  places(env: Environment, scope: Scope): Target[];
  /** Those among them that are for a program on this computer. */
  wanted(env: Environment, scope: Scope): Promise<Target[]>;
}

const REVIT_YEARS = [2022, 2023, 2024, 2025, 2026, 2027];
const CIVIL_YEARS = [2024, 2025, 2026, 2027];

function folderIn(env: Environment, name: "APPDATA" | "ProgramData" | "ProgramFiles"): string {
  const folder = env[name];
  if (folder) return folder;
  throw new Refusal(
    "unsupported",
    "Revit and Civil 3D run on Windows only. Install there, and reach it from here with plumbline relay.",
  );
}

function revitTarget(env: Environment, scope: Scope, year: number): Target {
  // From 2027, Revit no longer looks in ProgramData.
  const root = folderIn(env, scope === "user" ? "APPDATA" : year < 2027 ? "ProgramData" : "ProgramFiles");
  const addins = join(root, "Autodesk", "Revit", "Addins", String(year));
  return {
    title: `Revit ${year}`,
    folder: join(addins, "Plumbline"),
    pointer: { path: join(addins, "Plumbline.addin"), source: "Plumbline.addin" },
    folders: {
      [`revit/${year < 2025 ? "net48" : "net8.0"}/`]: "",
      [`core/${year < 2025 ? "net48" : "net8.0"}/`]: "core/",
    },
  };
}

const bothRuntimes = (program: string, within: string): Record<string, string> =>
  Object.fromEntries(
    ["net48", "net8.0"].flatMap((runtime) => [
      [`${program}/${runtime}/`, `${within}/${runtime}/`],
      [`core/${runtime}/`, `${within}/${runtime}/core/`],
    ]),
  );

function civilTarget(env: Environment, scope: Scope): Target {
  const root = folderIn(env, scope === "user" ? "APPDATA" : "ProgramFiles");
  const folder = join(root, "Autodesk", "ApplicationPlugins", "Plumbline.bundle");
  return { title: "Civil 3D", folder, folders: { "bundle/": "", ...bothRuntimes("civil3d", "Contents") } };
}

function pyRevitTargets(env: Environment, scope: Scope): Target[] {
  const folder = join(folderIn(env, "APPDATA"), "pyRevit", "Extensions", "Plumbline.extension");
  return scope === "user"
    ? [{ title: "pyRevit", folder, folders: { "pyrevit/": "", ...bothRuntimes("revit", "bin") } }]
    : [];
}

export const ADDINS: Readonly<Record<string, Addin>> = {
  revit: {
    title: "Revit 2022 to 2027",
    executable: "Revit.exe",
    places: (env, scope) => REVIT_YEARS.map((year) => revitTarget(env, scope, year)),
    async wanted(env, scope) {
      const found = (await installations(env)).map(({ year }) => `Revit ${year}`);
      return this.places(env, scope).filter(({ title }) => found.includes(title));
    },
  },
  civil3d: {
    title: "Civil 3D 2024 to 2027",
    executable: "acad.exe",
    places: (env, scope) => [civilTarget(env, scope)],
    async wanted(env, scope) {
      const has = (year: number): boolean =>
        [
          join(folderIn(env, "ProgramFiles"), "Autodesk", `AutoCAD ${year}`, "C3D"),
          join(folderIn(env, "APPDATA"), "Autodesk", `C3D ${year}`),
        ].some((folder) => existsSync(folder));
      return CIVIL_YEARS.some(has) ? this.places(env, scope) : [];
    },
  },
  pyrevit: {
    title: "pyRevit",
    executable: "Revit.exe",
    places: pyRevitTargets,
    async wanted(env, scope) {
      if (scope === "machine")
        throw new Refusal("unsupported", "pyRevit's extensions are per user. For every user, install revit --machine.");
      return existsSync(join(folderIn(env, "APPDATA"), "pyRevit")) ? this.places(env, scope) : [];
    },
  },
};

/** The payload's files that go into a target's folder, by their paths there. */
export function filesFor({ folders, title }: Target, payload: Files): Files {
  return new Map(
    Object.entries(folders).flatMap(([from, to]) => {
      const some = [...payload].filter(([name]) => name.startsWith(from));
      if (some.length === 0)
        throw new Refusal("invalid_file", `The add-ins have nothing under ${from}, which ${title} needs.`);
      return some.map(([name, bytes]): [string, Buffer] => [to + name.slice(from.length), bytes]);
    }),
  );
}
