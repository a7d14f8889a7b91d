import { type Box, boxOf } from "./box.ts";
import { maskFor, scratch, slotFor } from "./scratch.ts";
import { cross, determinant, type Frame, subtract, type Vector } from "./transform.ts";

/** Triangles, anticlockwise as seen from outside. */
export interface Mesh {
  /** x, y, z in turn. */
  readonly positions: Float64Array;
  readonly indices: Uint32Array;
  /** Where in `indices` each solid ends, when there are several. */
  readonly solids?: readonly number[] | undefined;
}

export function vertexOf(positions: ArrayLike<number>, vertex: number): Vector {
  return [positions[vertex * 3] as number, positions[vertex * 3 + 1] as number, positions[vertex * 3 + 2] as number];
}

/** The indices of each solid. */
export function solidsOf({ indices, solids }: Mesh): Uint32Array[] {
  return solids?.map((end, place) => indices.subarray(solids[place - 1] ?? 0, end)) ?? [indices];
}

/** `normal` is as long as twice the triangle's area. */
export function eachTriangle(
  { positions, indices }: Mesh,
  visit: (a: Vector, b: Vector, c: Vector, normal: Vector) => void,
): void {
  for (let at = 0; at < indices.length; at += 3) {
    const a = vertexOf(positions, indices[at] as number);
    const b = vertexOf(positions, indices[at + 1] as number);
    const c = vertexOf(positions, indices[at + 2] as number);
    visit(a, b, c, cross(subtract(b, a), subtract(c, a)));
  }
}

const boxes = new WeakMap<Mesh, Box>();

export function boundsOf(mesh: Mesh): Box {
  const box = boxes.get(mesh) ?? boxOf(mesh.positions);
  boxes.set(mesh, box);
  return box;
}

/** Several meshes as the solids of one. */
export function joinMeshes(meshes: readonly Mesh[]): Mesh {
  if (meshes.length === 1) return meshes[0] as Mesh;
  const positions = new Float64Array(meshes.reduce((sum, mesh) => sum + mesh.positions.length, 0));
  const indices = new Uint32Array(meshes.reduce((sum, mesh) => sum + mesh.indices.length, 0));
  const solids: number[] = [];
  let [vertices, filled] = [0, 0];
  for (const mesh of meshes) {
    positions.set(mesh.positions, vertices * 3);
    for (const end of mesh.solids ?? [mesh.indices.length]) solids.push(filled + end);
    for (const vertex of mesh.indices) indices[filled++] = vertex + vertices;
    vertices += mesh.positions.length / 3;
  }
  return { positions, indices, solids };
}

/** Points as seen from within a frame. `within` is where to put them. */
export function positionsIn(
  { origin, x, y, z }: Frame,
  positions: ArrayLike<number>,
  within: Float64Array = new Float64Array(positions.length),
): Float64Array {
  for (let at = 0; at < positions.length; at += 3) {
    const dx = (positions[at] as number) - origin[0];
    const dy = (positions[at + 1] as number) - origin[1];
    const dz = (positions[at + 2] as number) - origin[2];
    within[at] = dx * x[0] + dy * x[1] + dz * x[2];
    within[at + 1] = dx * y[0] + dy * y[1] + dz * y[2];
    within[at + 2] = dx * z[0] + dy * z[1] + dz * z[2];
  }
  return within;
}

/** Points that are given within a frame, as seen from outside it. */
function positionsOutOf({ origin, x, y, z }: Frame, positions: Float64Array): Float64Array {
  const moved = new Float64Array(positions.length);
  for (let axis = 0; axis < 3; axis++) {
    const a = x[axis] as number;
    const b = y[axis] as number;
    const c = z[axis] as number;
    const shift = origin[axis] as number;
    for (let at = 0; at < positions.length; at += 3) {
      moved[at + axis] =
        a * (positions[at] as number) + b * (positions[at + 1] as number) + c * (positions[at + 2] as number) + shift;
    }
  }
  return moved;
}

/** The frame's axes may be of any length. If they mirror, the triangles still face outwards. */
export function movedMesh(mesh: Mesh, frame: Frame): Mesh {
  const positions = positionsOutOf(frame, mesh.positions);
  if (determinant(frame) > 0) return { positions, indices: mesh.indices, solids: mesh.solids };
  const indices = mesh.indices.map((_, at, all) => all[at + 2 - 2 * (at % 3)] as number);
  return { positions, indices, solids: mesh.solids };
}

const [slotTable, knownTable] = [scratch(), scratch()];

/** The corners again, with one vertex for all that fall in the same cell of a grid, and none that is unused. */
export function welded(
  points: ArrayLike<number>,
  given: ArrayLike<number>,
  cell: number,
): { positions: number[]; corners: number[] } {
  const mask = maskFor(Math.min(given.length, points.length / 3));
  // Open addressing: each slot holds a vertex.
  const slots = slotTable(mask + 1, -1);
  const kept: number[] = [];
  const corners = new Array<number>(given.length);
  // The vertex of each point that has been met, unless only a few of the points are used.
  const remembered = given.length < points.length / 3 ? 0 : points.length / 3;
  const known = knownTable(remembered, -1);
  for (let corner = 0; corner < given.length; corner++) {
    const point = given[corner] as number;
    if (point < remembered && (known[point] as number) >= 0) {
      corners[corner] = known[point] as number;
      continue;
    }
    const at = point * 3;
    const x = Math.round((points[at] as number) / cell);
    const y = Math.round((points[at + 1] as number) / cell);
    const z = Math.round((points[at + 2] as number) / cell);
    let slot = slotFor(x, y, z, mask);
    let vertex = slots[slot] as number;
    while (
      vertex >= 0 &&
      (Math.round((kept[vertex * 3] as number) / cell) !== x ||
        Math.round((kept[vertex * 3 + 1] as number) / cell) !== y ||
        Math.round((kept[vertex * 3 + 2] as number) / cell) !== z)
    ) {
      slot = (slot + 1) & mask;
      vertex = slots[slot] as number;
    }
    if (vertex < 0) {
      vertex = kept.length / 3;
      slots[slot] = vertex;
      kept.push(points[at] as number, points[at + 1] as number, points[at + 2] as number);
    }
    corners[corner] = vertex;
    if (point < remembered) known[point] = vertex;
  }
  return { positions: kept, corners };
}

export function weld(points: ArrayLike<number>, triangles: Uint32Array, cell: number): Mesh {
  const { positions, corners } = welded(points, triangles, cell);
  return { positions: new Float64Array(positions), indices: new Uint32Array(corners) };
}
