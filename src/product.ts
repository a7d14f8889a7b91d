// The one place that knows every host, and through `product/` every operation.

import type { LiveHost } from "./core/documents/document.ts";
import type { FileHost } from "./core/files/format.ts";
import type { Operation } from "./core/registry/operation.ts";
import { listingOf, Registry } from "./core/registry/registry.ts";
import { type Parts, Workspace } from "./core/workspace.ts";
import type { Surroundings } from "./hosts/archicad/read/instance.ts";
import { GROUPS } from "./product/groups.ts";
import { LISTINGS } from "./product/listings.ts";

const FILE_HOSTS: readonly FileHost[] = [
  {
    name: "ifc",
    extensions: [".ifc", ".ifczip"],
    format: async () => (await import("./hosts/ifc/format.ts")).ifcFormat,
  },
  {
    name: "landxml",
    extensions: [".xml", ".landxml"],
    format: async () => (await import("./hosts/site/format.ts")).landXmlFormat,
  },
  {
    name: "bcf",
    extensions: [".bcf", ".bcfzip"],
    isAboutModels: true,
    format: async () => (await import("./hosts/bcf/format.ts")).bcfFormat,
  },
  { name: "dxf", extensions: [".dxf"], format: async () => (await import("./hosts/drawing/format.ts")).dxfFormat },
  { name: "dwg", extensions: [".dwg"], format: async () => (await import("./hosts/drawing/format.ts")).dwgFormat },
];

/** A host whose code is loaded when its programs are first looked for. */
function whenAsked(name: string, load: () => Promise<LiveHost>): LiveHost {
  let loading: Promise<LiveHost> | undefined;
  const host = (): Promise<LiveHost> => {
    loading ??= load();
    return loading;
  };
  return {
    name,
    discover: async (call) => (await host()).discover(call),
    find: async (id, call) => (await host()).find?.(id, call),
  };
}

/** What a program that embeds the server adds to it. */
export interface Extensions extends Pick<Parts, "workingFolder"> {
  readonly operations?: readonly Operation[];
  readonly liveHosts?: readonly LiveHost[];
}

export function createWorkspace(
  parts: Pick<Parts, "settings" | "tools">,
  { operations = [], liveHosts = [], workingFolder }: Extensions,
): Workspace {
  const runScript: Surroundings["runScript"] = async (script) =>
    (await import("./script/approved.ts")).runApproved(workspace, script);
  const { settings } = parts;
  const programs = [
    whenAsked(
      "archicad",
      async () => new (await import("./hosts/archicad/host.ts")).ArchicadHost({ settings, runScript }),
    ),
    whenAsked("revit", async () => new (await import("./hosts/revit/host.ts")).RevitHost(settings)),
    whenAsked("civil3d", async () => new (await import("./hosts/civil3d/host.ts")).Civil3dHost(settings)),
  ];
  const federations: FileHost = {
    name: "federation",
    extensions: [".federation.json"],
    isAboutModels: true,
    format: async () => (await import("./hosts/federation/format.ts")).federationFormat(workspace),
  };
  const workspace: Workspace = new Workspace({
    ...parts,
    workingFolder,
    registry: new Registry([...GROUPS, async () => operations], [...LISTINGS, operations.map(listingOf)]),
    hosts: {
      files: [...FILE_HOSTS, federations],
      live: [...programs, ...liveHosts],
    },
  });
  return workspace;
}
