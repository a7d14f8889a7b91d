// LandXML 1.0 to 1.2 and InfraModel, as the objects of a civil model.

import type { Vector } from "../../geometry/transform.ts";
import type { SiteObject } from "../../land/objects.ts";
import { Contents, problemOf } from "./contents.ts";
import { figureOf, pathsOf } from "./coord-geom.ts";
import { readDesigns } from "./read-designs.ts";
import { readPipes } from "./read-pipes.ts";
import { Points } from "./read-points.ts";
import { readRoads } from "./read-roads.ts";
import { readSurfaces } from "./read-surfaces.ts";
import { readTree, type Scanning } from "./scan.ts";
import type { Node } from "./tree.ts";

function readFigures(contents: Contents, category: "feature_line" | "parcel", nodes: readonly Node[]): void {
  const ids = new Map<Node | undefined, string>();
  for (const node of nodes.filter((one) => one.get("pclRef") === undefined)) {
    const named = contents.named(category, node);
    const figure = figureOf(node, contents.referredBy(named.id));
    ids.set(node, named.id);
    const extra = category === "parcel" && {
      within: ids.get(node.parent?.parent),
      extra: { stated_area: node.figure("area") ?? null },
    };
    contents.add(node, { ...named, ...extra, paths: pathsOf(figure), problem: problemOf(...figure.faults) });
  }
}

function readObjects(contents: Contents): Contents {
  const { root } = contents;
  readSurfaces(contents);
  readRoads(contents);
  readFigures(contents, "feature_line", root.all("PlanFeatures", "PlanFeature"));
  readFigures(
    contents,
    "parcel",
    root.all("Parcels").flatMap((parcels) => parcels.within("Parcel")),
  );
  readPipes(contents);
  readDesigns(contents);
  return contents;
}

/** The objects that follow points, as they would read with these points, by id, at these places. */
export function followersWith(file: Contents, places: ReadonlyMap<string, Vector>): SiteObject[] {
  const contents = new Contents(file, file.points, places);
  for (const [node, defined] of file.definitions) contents.definitions.set(node, defined);
  return Array.from(readObjects(contents).followers).flatMap((id) => contents.object(id) ?? []);
}

/** Triangles and points whose bytes are just as in the `earlier` reading are taken from it, since they would read the same. */
export async function readLandXml(
  bytes: Buffer,
  { earlier, pause }: Scanning & { readonly earlier?: Contents | undefined } = {},
): Promise<Contents> {
  const { twins, ...tree } = await readTree(bytes, { earlier, pause });
  const [blocks, known] = [[...tree.pointBlocks.values()], earlier?.points];
  const isSame = blocks.length === known?.blocks.length && blocks.every((block, at) => block === known.blocks[at]);
  const contents = new Contents(tree, isSame ? known : new Points(blocks));
  for (const [node, twin] of twins) contents.definitions.set(node, earlier?.definitions.get(twin));
  return readObjects(contents);
}
