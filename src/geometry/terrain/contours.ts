import type { Point } from "../outline.ts";
import { countUpTo } from "../sorted.ts";
import { chains, nextEdge } from "./edges.ts";
import type { Tin } from "./tin.ts";

export interface Contour {
  readonly elevation: number;
  /** Higher ground is on its left. A closed one does not repeat its first point. */
  readonly points: Point[];
  readonly closed: boolean;
}

/** The contours at levels in rising order. A point exactly at a level counts as above it. */
export function contoursOf(tin: Tin, levels: readonly number[]): Contour[] {
  const { points, triangles } = tin;
  const size = points.length / 3;
  const heightOf = (edge: number): number => points[(triangles[edge] as number) * 3 + 2] as number;
  // A crossing is named by its edge: the point below, and the point above.
  const links = levels.map((): [number, number][] => []);
  const firstAbove = Uint32Array.from({ length: size }, (_, point) =>
    countUpTo(levels, points[point * 3 + 2] as number),
  );
  for (let at = 0; at < triangles.length; at += 3) {
    const a = firstAbove[triangles[at] as number] as number;
    const b = firstAbove[triangles[at + 1] as number] as number;
    const c = firstAbove[triangles[at + 2] as number] as number;
    for (let place = Math.min(a, b, c); place < Math.max(a, b, c); place++) {
      const link: [number, number] = [0, 0];
      for (let edge = at; edge < at + 3; edge++) {
        const above = heightOf(edge) >= (levels[place] as number);
        if (above === heightOf(nextEdge(edge)) >= (levels[place] as number)) continue;
        const [from, to] = [triangles[edge] as number, triangles[nextEdge(edge)] as number];
        if (above) link[0] = to * size + from;
        else link[1] = from * size + to;
      }
      links[place]?.push(link);
    }
  }
  return levels.flatMap((elevation, place) =>
    chains(links[place] ?? []).flatMap((chain) => {
      const line = distinct(chain.map((key) => crossing(tin, Math.floor(key / size), key % size, elevation)));
      const closed = chain[0] === chain.at(-1);
      return line.length > 1 ? [{ elevation, points: closed ? line.slice(0, -1) : line, closed }] : [];
    }),
  );
}

function crossing(tin: Tin, below: number, above: number, level: number): Point {
  const [low, high] = [tin.pointAt(below), tin.pointAt(above)];
  const share = (high[2] - level) / (high[2] - low[2]);
  return [high[0] + (low[0] - high[0]) * share, high[1] + (low[1] - high[1]) * share];
}

const distinct = (line: Point[]): Point[] =>
  line.filter(([x, y], place) => x !== line[place - 1]?.[0] || y !== line[place - 1]?.[1]);
