import { wholeNumber } from "../../land/by-id.ts";
import { type CogoPoint, pointId } from "../../land/objects.ts";
import { Points, pointElements } from "./contents.ts";
import { vectorOf } from "./coord-geom.ts";
import type { Node } from "./tree.ts";

/** Civil 3D writes a point's raw description as `code`, and older programs as `desc`. */
export const descriptionAttribute = (node: Node): "code" | "desc" =>
  node.get("desc") && !node.get("code") ? "desc" : "code";

/** Undefined for an element that only refers to a point. */
function pointOf(node: Node, label: string, points: Points): CogoPoint | undefined {
  const at = vectorOf(node.numbers);
  if (!at) return undefined;
  const counted = wholeNumber(label);
  const number = counted ?? wholeNumber(node.get("oID"));
  const name = counted ? "" : label;
  const full = node.get("desc") || undefined;
  const description = node.get("code") || full;
  const id = points.freeId(pointId({ number, name }));
  const point: CogoPoint = { category: "cogo_point", id, name, number, at, description };
  return full && full !== description ? { ...point, extra: { full_description: full } } : point;
}

export function readPoints(blocks: readonly Node[]): Points {
  const [points, nodes] = [new Points(), pointElements(blocks)];
  nodes.forEach((node, place) => {
    if (node.name !== "CgPoint" || node.contentEnd === node.contentStart) return;
    const label = node.get("name") ?? "";
    const point = pointOf(node, label, points);
    if (point) points.addPoint(place, label, point);
  });
  /** For each point, the last group that it joined, so that none has it twice. */
  const joined = new Int32Array(nodes.length).fill(-1);
  nodes.forEach((block, place) => {
    if (block.name !== "CgPoints" || !block.get("name")) return;
    const members: string[] = [];
    for (let inner = place + 1; (nodes[inner]?.start ?? Infinity) < block.end; inner++) {
      const node = nodes[inner] as Node;
      if (node.name !== "CgPoint") continue;
      const member = points.ids[inner] ? inner : points.placeOf(node.get("pntRef") ?? "");
      if (member === undefined || joined[member] === place) continue;
      joined[member] = place;
      members.push(points.ids[member] as string);
    }
    points.add(place, { ...points.named("point_group", block), points: members });
  });
  return points;
}
