import Flatbush from "flatbush";
import { type Edge, edgesOf, type Ring } from "../outline.ts";

/** Tells whether places are inside a ring, quickly however many corners it has. */
export function insideOf(ring: Ring): (x: number, y: number) => boolean {
  const edges = edgesOf(ring);
  const index = new Flatbush(edges.length);
  for (const [[ax, ay], [bx, by]] of edges)
    index.add(Math.min(ax, bx), Math.min(ay, by), Math.max(ax, bx), Math.max(ay, by));
  index.finish();
  return (x, y) => {
    if (x < index.minX) return false;
    const crossed = index.search(x, y, Infinity, y, (edge) => {
      const [a, b] = edges[edge] as Edge;
      return a[1] > y !== b[1] > y && x - a[0] < ((y - a[1]) * (b[0] - a[0])) / (b[1] - a[1]);
    });
    return crossed.length % 2 === 1;
  };
}
