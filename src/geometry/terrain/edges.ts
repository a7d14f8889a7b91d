import type { Tin } from "./tin.ts";

/** An edge is a place in the list of triangles: it runs from the point there to the next of its triangle. */
export const nextEdge = (edge: number): number => (edge % 3 === 2 ? edge - 2 : edge + 1);

/** For each edge, the same edge in the neighbouring triangle. -1 on the border. */
export function twinsOf({ points, triangles }: Tin): Int32Array {
  const firstFrom = new Int32Array(points.length / 3).fill(-1);
  const sibling = new Int32Array(triangles.length);
  for (let edge = 0; edge < triangles.length; edge++) {
    sibling[edge] = firstFrom[triangles[edge] as number] as number;
    firstFrom[triangles[edge] as number] = edge;
  }
  return sibling.map((_, edge) => {
    let twin = firstFrom[triangles[nextEdge(edge)] as number] as number;
    while (twin >= 0 && triangles[nextEdge(twin)] !== triangles[edge]) twin = sibling[twin] as number;
    return twin;
  });
}

/** Joins links end to start. A chain that closes repeats its first key at the end. */
export function chains(links: readonly (readonly [from: number, to: number])[]): number[][] {
  // Keys are numbered, so that the walk itself needs no map.
  const numbers = new Map<number, number>();
  const numbered = (key: number): number => numbers.get(key) ?? numbers.set(key, numbers.size).size - 1;
  const filled = (length: number, value: number): Int32Array => new Int32Array(length).fill(value);
  /** The last unused link from each key, and for each link the one before it from the same key. */
  const [onward, earlier] = [filled(links.length * 2, -1), filled(links.length, -1)];
  const [surplus, ends] = [filled(links.length * 2, 0), filled(links.length, 0)];
  const starts = links.map((link, place) => {
    const from = numbered(link[0]);
    const to = numbered(link[1]);
    earlier[place] = onward[from] as number;
    onward[from] = place;
    ends[place] = to;
    surplus[from] = (surplus[from] as number) + 1;
    surplus[to] = (surplus[to] as number) - 1;
    return from;
  });
  const keys = [...numbers.keys()];
  const open = [...keys.keys()].filter((key) => (surplus[key] as number) > 0);
  const found: number[][] = [];
  for (const start of open.concat(starts)) {
    while ((onward[start] as number) >= 0) {
      const chain = [keys[start] as number];
      for (
        let key = start, link = onward[key] as number;
        link >= 0;
        link = key === start ? -1 : (onward[key] as number)
      ) {
        onward[key] = earlier[link] as number;
        key = ends[link] as number;
        chain.push(keys[key] as number);
      }
      found.push(chain);
    }
  }
  return found;
}

/** The closed lines around a surface, as its points: anticlockwise outside, clockwise around holes. */
export function borderOf(tin: Tin): number[][] {
  const links: [number, number][] = [];
  twinsOf(tin).forEach((twin, edge) => {
    if (twin < 0) links.push([tin.triangles[edge] as number, tin.triangles[nextEdge(edge)] as number]);
  });
  return chains(links);
}

export const closedLine = <T>(ring: readonly T[]): T[] => [...ring, ...ring.slice(0, 1)];
