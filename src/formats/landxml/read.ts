// LandXML 1.0 to 1.2 and InfraModel, as the objects of a civil model.
import { type CogoPoint, pointId } from "../../geometry/site.ts";
import { figureOf, pathsOf, vectorOf } from "./coord-geom.ts";
import { readPipes } from "./read-pipes.ts";
import { readRoads } from "./read-roads.ts";
import { readSurfaces } from "./read-surfaces.ts";
import { problemOf, Reading } from "./reading.ts";
import { type Node, readTree } from "./tree.ts";

const wholeNumber = (text: string | undefined): number | undefined =>
  /^[1-9]\d{0,9}$/.test(text ?? "") ? Number(text) : undefined;

/** Civil 3D writes a point's raw description as `code`, and older programs as `desc`. */
export const descriptionAttribute = (node: Node): "code" | "desc" =>
  node.get("desc") && !node.get("code") ? "desc" : "code";

function readPoints(reading: Reading): void {
  const blocks = reading.root.within("CgPoints");
  const ids = new Map<Node, string>();
  for (const node of blocks.flatMap((block) => block.all("CgPoint"))) {
    const at = vectorOf(node.numbers);
    if (!at) continue;
    const label = node.get("name") ?? "";
    const [number, name] = wholeNumber(label) ? [Number(label), ""] : [wholeNumber(node.get("oID")), label];
    const [id, description] = [
      reading.freeId(pointId({ number, name })),
      node.get(descriptionAttribute(node)) || undefined,
    ];
    const full = node.get("desc");
    const extra = full && full !== description ? { extra: { full_description: full } } : undefined;
    reading.add(node, { category: "cogo_point", id, name, number, at, description, ...extra });
    if (!reading.pointIds.has(label)) reading.pointIds.set(label, id);
    if (node.parent?.get("name") || node.parent?.parent?.name === "CgPoints") ids.set(node, id);
  }
  for (const block of blocks.filter((one) => one.get("name"))) {
    const members = block
      .within("CgPoint")
      .flatMap((node) => ids.get(node) ?? reading.pointIds.get(node.get("pntRef") ?? "") ?? []);
    reading.add(block, { ...reading.named("point_group", block), points: [...new Set(members)] });
  }
}

function readFigures(reading: Reading, category: "feature_line" | "parcel", nodes: readonly Node[]): void {
  for (const node of nodes.filter((one) => one.get("pclRef") === undefined)) {
    const named = reading.named(category, node);
    const figure = figureOf(node, reading.referredBy(named.id));
    const extra = category === "parcel" && { extra: { stated_area: node.figure("area") ?? null } };
    reading.add(node, { ...named, ...extra, paths: pathsOf(figure), problem: problemOf(...figure.faults) });
  }
}

export async function readLandXml(bytes: Buffer, pause?: (fraction: number) => Promise<void>): Promise<Reading> {
  const reading = new Reading(await readTree(bytes, pause));
  const { root, entries, users } = reading;
  readPoints(reading);
  readSurfaces(reading);
  readRoads(reading);
  readFigures(reading, "feature_line", root.all("PlanFeatures", "PlanFeature"));
  readFigures(
    reading,
    "parcel",
    root.all("Parcels").flatMap((parcels) => parcels.within("Parcel")),
  );
  readPipes(reading);
  for (const [id, usedBy] of users) {
    const { object, node } = entries.get(id) as { object: CogoPoint; node: Node };
    reading.add(node, { ...object, usedBy });
  }
  return reading;
}
