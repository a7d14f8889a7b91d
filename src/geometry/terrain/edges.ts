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
  const onward = new Map<number, number[]>();
  const surplus = new Map<number, number>();
  for (const [from, to] of links) {
    onward.set(from, [...(onward.get(from) ?? []), to]);
    surplus.set(from, (surplus.get(from) ?? 0) + 1).set(to, (surplus.get(to) ?? 0) - 1);
  }
  const open = [...surplus].filter(([, more]) => more > 0).map(([key]) => key);
  const found: number[][] = [];
  for (const start of [...open, ...onward.keys()]) {
    while (onward.get(start)?.length) {
      const chain = [start];
      for (let key = onward.get(start)?.pop(); key !== undefined; key = onward.get(key)?.pop()) {
        chain.push(key);
        if (key === start) break;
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
