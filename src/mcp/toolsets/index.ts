import type { Profile } from "../../core/policy/rules.ts";
import type { Tool } from "../tool.ts";

export interface Toolset {
  /** When nothing sets one. Left out: standard. */
  readonly defaultProfile?: Profile;
  tools(): Promise<readonly Tool[]>;
}

/** The tool lists that `--toolset` can put in place of the default one. */
export const TOOLSETS: Readonly<Record<string, Toolset>> = {
  archicad: { tools: async () => (await import("./archicad.ts")).tools },
  civil3d: { defaultProfile: "edit", tools: async () => (await import("./civil3d.ts")).tools },
  revit: { tools: async () => (await import("./revit.ts")).tools },
};
