// Cutting surfaces along lines, without changing their shape.
import type { Point, Ring } from "../outline.ts";
import type { Vector } from "../transform.ts";
import { passages } from "./along.ts";
import { borderOf, closedLine, nextEdge } from "./edges.ts";
import { insideOf } from "./region.ts";
import { NEAR, planOf, Tin } from "./tin.ts";
import { type Link, linksOf, triangulate } from "./triangulate.ts";
import { Vertices, welded } from "./vertices.ts";

/** The same surface, with edges along these lines. A line of one point adds only that. Only the triangles under them are remade. */
export function imprinted(tin: Tin, lines: readonly (readonly Point[])[]): Tin {
  const touched = new Set<number>();
  for (const line of lines) {
    for (const [place, point] of line.entries()) {
      for (const { triangle } of passages(tin, line[place - 1] ?? point, point, NEAR)) touched.add(triangle);
    }
  }
  if (touched.size === 0) return new Tin(tin.points, tin.triangles);
  const rest = tin.showing((_, triangle) => !touched.has(triangle));
  const patch = new Tin(tin.points, rest.hidden);
  const vertices = new Vertices(patch.size * 2);
  const corners = vertices.addTriangles(patch);
  const edges = new Map<string, Link>();
  corners.forEach((from, edge) => {
    const to = corners[nextEdge(edge)] as number;
    edges.set(from < to ? `${from} ${to}` : `${to} ${from}`, [from, to]);
  });
  const draped = ([x, y]: Vector): number => vertices.add(x, y, patch.elevationAt(x, y));
  const cuts = lines.flatMap((line) =>
    linksOf(
      line.map(([x, y]): Vector => [x, y, 0]),
      draped,
    ),
  );
  // The surface's own edges come last, so that they give the elevation where a line crosses them.
  const { tin: remade, crossings } = triangulate(vertices, [...cuts, ...edges.values()]);
  for (const { at } of crossings) remade.points[vertices.find(at[0], at[1]) * 3 + 2] = patch.elevationAt(at[0], at[1]);
  const over = remade.showing(
    (facet) =>
      facet.width > NEAR / 4 &&
      !Number.isNaN(facet.uz + facet.vz) &&
      patch.triangleAt(facet.middleX, facet.middleY) >= 0,
  );
  return welded(rest, over);
}

/** The part of a surface inside a ring. */
export function clippedTo(tin: Tin, ring: Ring): Tin {
  const inside = insideOf(ring);
  return imprinted(tin, [closedLine(ring)]).showing(({ middleX, middleY }) => inside(middleX, middleY));
}

/** The target with the source in place of whatever that covers. Along the seam the source gives the elevation. */
export function pasted(target: Tin, source: Tin): Tin {
  const border = borderOf(source).map((loop) => loop.map((point) => planOf(source.pointAt(point))));
  const around = imprinted(target, border)
    .showing(({ middleX, middleY }) => source.triangleAt(middleX, middleY) < 0)
    .compacted();
  const seam = borderOf(around).flatMap((loop) => loop.map((point) => [planOf(around.pointAt(point))]));
  const touching = seam.filter(([point]) => source.triangleAt(...(point as Point)) >= 0);
  return welded(imprinted(source, touching), around);
}
