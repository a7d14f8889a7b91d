import { type Mesh, vertexOf } from "./mesh.ts";
import { cross, dot, subtract } from "./transform.ts";

/** The same triangles, each shell wound one way and facing out. Exporters often turn the top or bottom of a solid. */
export function rewound({ positions, indices: given }: Mesh): Mesh {
  const indices = given.slice();
  const vertices = positions.length / 3;
  const edgesOf = (triangle: number): [number, number][] =>
    [0, 1, 2].map((at) => [indices[triangle * 3 + at] as number, indices[triangle * 3 + ((at + 1) % 3)] as number]);
  const keyOf = ([from, to]: readonly [number, number]): number => Math.min(from, to) * vertices + Math.max(from, to);
  const turn = (triangle: number): unknown => indices.subarray(triangle * 3, triangle * 3 + 3).reverse();
  const sharing = new Map<number, number[]>();
  for (let triangle = 0; triangle * 3 < indices.length; triangle++) {
    for (const key of edgesOf(triangle).map(keyOf))
      sharing.set(key, [triangle, ...(sharing.get(key) ?? []).slice(0, 2)]);
  }
  const reached = new Uint8Array(indices.length / 3);
  for (const seed of reached.keys()) {
    if (reached[seed]) continue;
    reached[seed] = 1;
    const [shell, apex] = [[seed], vertexOf(positions, indices[seed * 3] as number)];
    let volume = 0;
    for (const triangle of shell) {
      const edges = edgesOf(triangle);
      const [a, b, c] = edges.map(([from]) => subtract(vertexOf(positions, from), apex));
      if (a && b && c) volume += dot(a, cross(b, c));
      for (const edge of edges) {
        const pair = sharing.get(keyOf(edge)) ?? [];
        const next = pair.length === 2 ? pair.find((one) => !reached[one]) : undefined;
        if (next === undefined) continue;
        if (edgesOf(next).some(([from, to]) => from === edge[0] && to === edge[1])) turn(next);
        reached[next] = 1;
        shell.push(next);
      }
    }
    if (volume < 0) shell.forEach(turn);
  }
  return { positions, indices };
}
