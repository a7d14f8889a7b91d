// What can be learnt of a wall from its triangles alone, whichever program made it.
import { boxOf, sizeOf } from "./box.ts";
import { CentreLine } from "./centre-line.ts";
import { eachTriangle, type Mesh, positionsIn } from "./mesh.ts";
import { clip, distanceToEdge, type Edge, inner, leftOf, minus, type Point, type Ring, step } from "./outline.ts";
import { type Frame, frameOf, type Vector, WORLD } from "./transform.ts";
import type { Strip } from "./wall-ends.ts";

/** In m. Anything wider in plan is curved or turns a corner. */
const THICKEST = 1.5;

export const flat = ([x, y]: Vector): Point => [x, y];
export const uprightFrame = (origin: Vector, [x, y]: Point): Frame => frameOf(origin, WORLD.z, [x, y, 0]);

/** The upright faces of a prism. Its ends add nothing to its bounds, or to what a level opening takes from it. */
export function prismSides(ring: Ring, bottom: number, top: number): Mesh {
  const positions = new Float64Array(ring.length * 6);
  const indices = new Uint32Array(ring.length * 6);
  for (const [at, [x, y]] of ring.entries()) {
    const [here, next] = [at * 2, ((at + 1) % ring.length) * 2];
    positions.set([x, y, bottom, x, y, top], at * 6);
    indices.set([here, next, next + 1, here, next + 1, here + 1], at * 6);
  }
  return { positions, indices };
}

interface Face {
  readonly direction: Point;
  readonly area: number;
  readonly edges: readonly Edge[];
}

function uprightFaces(mesh: Mesh): Face[] {
  const faces: Face[] = [];
  eachTriangle(mesh, (a, b, c, [x, y, z]) => {
    const size = Math.hypot(x, y);
    if (size < 1e-9 || Math.abs(z) > size / 10) return;
    const edges: Edge[] = [
      [flat(a), flat(b)],
      [flat(b), flat(c)],
    ];
    faces.push({ direction: [-y / size, x / size], area: size / 2, edges });
  });
  return faces;
}

/** The same line, pointing the way of the wall's own x axis or, failing that, east or north. */
function forwards([x, y]: Point, own: Frame | undefined): Point {
  const lead = [own ? inner([x, y], flat(own.x)) : 0, x, y].find((part) => Math.abs(part) > 1e-3) ?? 1;
  return lead < 0 ? [-x, -y] : [x, y];
}

/** The strip that a straight wall fills, with where its own axes put its start. Undefined for any other wall. */
export function straightStrip(mesh: Mesh, own: Frame | undefined): (Strip & { datum: Point }) | undefined {
  const faces = uprightFaces(mesh);
  const areaOf = (some: readonly Face[]): number => some.reduce((sum, { area }) => sum + area, 0);
  const share = (direction: Point): number =>
    areaOf(faces.filter((face) => Math.abs(inner(face.direction, direction)) > 0.99999)) / areaOf(faces);
  const largest = faces.toSorted((a, b) => b.area - a.area)[0];
  const found = [own && flat(own.x), largest?.direction].find((direction) => direction && share(direction) > 0.3);
  if (!found) return undefined;
  const direction = forwards(found, own);
  const anchor: Point = [mesh.positions[0] as number, mesh.positions[1] as number];
  const box = boxOf(positionsIn(uprightFrame([...anchor, 0], direction), mesh.positions));
  const [length, thickness] = sizeOf(box);
  if (thickness > THICKEST) return undefined;
  const start = step(step(anchor, direction, box[0]), leftOf(direction), box[1] + thickness / 2);
  // A mitre or a trim moves the end of the body a little way from the end of the line that the wall was drawn along.
  const lead = own ? inner(minus(flat(own.origin), start), direction) : 0;
  const datum = step(start, direction, Math.abs(lead) < Math.min(0.5, length / 2) ? lead : 0);
  return { line: new CentreLine(start, step(start, direction, length)), thickness, datum };
}

/** The direction of the upright face nearest to a point. */
export function directionNear(mesh: Mesh, point: Point, own: Frame | undefined): Point | undefined {
  const gap = ({ edges }: Face): number => Math.min(...edges.map((edge) => distanceToEdge(point, edge)));
  const [nearest] = uprightFaces(mesh).sort((a, b) => gap(a) - gap(b));
  return nearest && forwards(nearest.direction, own);
}

/** A rectangle on a wall: in x along it and z up it. */
export type Patch = readonly [left: number, bottom: number, right: number, top: number];

/** What a wall has behind a rectangle. */
export interface Core {
  /** Of the faces that look towards +y. A wall of several solids, one for each layer, has as many of them. */
  readonly area: number;
  readonly volume: number;
  /** The least and the greatest y. */
  readonly from: number;
  readonly to: number;
}

/** `mesh` is in the frame of the rectangle. Faces further than `reach` from it are another stretch of a curved wall. */
export function coreOf(mesh: Mesh, [left, bottom, right, top]: Patch, reach: number): Core {
  const core = { area: 0, volume: 0, from: Infinity, to: -Infinity };
  const sides = [
    (p: Vector): number => p[0] - left,
    (p: Vector): number => right - p[0],
    (p: Vector): number => p[2] - bottom,
    (p: Vector): number => top - p[2],
  ];
  eachTriangle(mesh, (a, b, c) => {
    const [first, ...rest] = sides.reduce<Vector[]>((part, side) => clip(part, side), [a, b, c]);
    for (let at = 1; first && at < rest.length; at++) {
      const [p, q] = [rest[at - 1] as Vector, rest[at] as Vector];
      const area = ((p[2] - first[2]) * (q[0] - first[0]) - (p[0] - first[0]) * (q[2] - first[2])) / 2;
      const y = (first[1] + p[1] + q[1]) / 3;
      if (Math.abs(area) < 1e-9 || Math.abs(y) > reach) continue;
      core.area += Math.max(area, 0);
      core.volume += area * y;
      core.from = Math.min(core.from, first[1], p[1], q[1]);
      core.to = Math.max(core.to, first[1], p[1], q[1]);
    }
  });
  return { ...core, volume: Math.abs(core.volume) };
}
