import { Box3, BufferAttribute, BufferGeometry, Color, type Plane, type Ray, Vector3 } from "three";
import type { SceneHeader, SceneThing } from "../scene.ts";

/** The cosine of 30°. Faces that meet at less are one curved surface, with no line between them. */
const CREASE = 0.866;
/** With more triangles than this, finding the outlines would hold up the first picture. */
const MAX_OUTLINED = 1_500_000;
const HEIGHTS = ["#4d8f6a", "#9dbf73", "#e3d98c", "#c9a06a", "#9a7560", "#f2efea"].map((hex) => new Color(hex));

export interface Shape {
  readonly thing: SceneThing;
  /** Into the positions of the whole scene. */
  readonly triangles: Uint32Array;
  readonly outline: Uint32Array;
  readonly box: Box3;
}

export const fromBase64 = (text: string): Uint8Array<ArrayBuffer> => {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return bytes;
};

export const unzipped = (parts: Uint8Array<ArrayBuffer>[]): Response =>
  new Response(new Blob(parts).stream().pipeThrough(new DecompressionStream("gzip")));

/** The scene's shapes. All share one buffer of vertices, so that any set of them is drawn in one call. */
export class Shapes {
  readonly all: Shape[];
  readonly #positions: BufferAttribute;
  readonly #colours: BufferAttribute;

  constructor({ things }: SceneHeader, geometry: ArrayBuffer) {
    const vertices = things.reduce((sum, thing) => sum + thing.vertices, 0);
    const positions = new Float32Array(geometry, 0, vertices * 3);
    const indices = new Uint32Array(geometry, positions.byteLength);
    this.#positions = new BufferAttribute(positions, 3);
    this.#colours = new BufferAttribute(new Float32Array(vertices * 3), 3);
    const outlined = indices.length / 3 <= MAX_OUTLINED;
    let [first, index] = [0, 0];
    this.all = things.map((thing) => {
      const triangles = indices.subarray(index, index + thing.triangles * 3);
      for (let at = 0; at < triangles.length; at++) (triangles[at] as number) += first;
      const box = new Box3().setFromArray(positions.subarray(first * 3, (first + thing.vertices) * 3));
      this.#paint(thing, first, box);
      first += thing.vertices;
      index += triangles.length;
      return {
        thing,
        triangles,
        box,
        outline: outlined && thing.colour ? this.#outline(triangles) : new Uint32Array(),
      };
    });
  }

  #paint({ colour: own, vertices }: SceneThing, first: number, { min, max }: Box3): void {
    const colour = new Color(own);
    for (let vertex = first; vertex < first + vertices; vertex++) {
      if (!own) {
        const height = ((this.#positions.getZ(vertex) - min.z) / (max.z - min.z || 1)) * (HEIGHTS.length - 1.001);
        colour.lerpColors(HEIGHTS[Math.floor(height)] as Color, HEIGHTS[Math.floor(height) + 1] as Color, height % 1);
      }
      this.#colours.setXYZ(vertex, colour.r, colour.g, colour.b);
    }
  }

  #corner(triangles: Uint32Array, at: number, into: Vector3): Vector3 {
    return into.fromBufferAttribute(this.#positions, triangles[at] as number);
  }

  /** The edges at which a shape bends sharply or ends. */
  #outline(triangles: Uint32Array): Uint32Array {
    const open = new Map<number, Vector3>();
    const lines: number[] = [];
    const { count } = this.#positions;
    const [a, b] = [new Vector3(), new Vector3()];
    for (let at = 0; at < triangles.length; at += 3) {
      this.#corner(triangles, at, a);
      const normal = this.#corner(triangles, at + 1, new Vector3())
        .sub(a)
        .cross(this.#corner(triangles, at + 2, b).sub(a))
        .normalize();
      for (let side = 0; side < 3 && normal.lengthSq() > 0; side++) {
        const [from, to] = [triangles[at + side] as number, triangles[at + ((side + 1) % 3)] as number];
        const key = Math.min(from, to) * count + Math.max(from, to);
        const neighbour = open.get(key);
        if (!open.delete(key)) open.set(key, normal);
        if (neighbour && Math.abs(neighbour.dot(normal)) < CREASE) lines.push(from, to);
      }
    }
    for (const key of open.keys()) lines.push(Math.floor(key / count), key % count);
    return Uint32Array.from(lines);
  }

  geometryOf(shapes: readonly Shape[], part: "triangles" | "outline"): BufferGeometry {
    const indices = new Uint32Array(shapes.reduce((sum, shape) => sum + shape[part].length, 0));
    let at = 0;
    for (const shape of shapes) {
      indices.set(shape[part], at);
      at += shape[part].length;
    }
    return new BufferGeometry()
      .setAttribute("position", this.#positions)
      .setAttribute("color", this.#colours)
      .setIndex(new BufferAttribute(indices, 1));
  }

  /** The first of these that a ray meets on the kept side of the cut. */
  hit(shapes: readonly Shape[], ray: Ray, cut: Plane | undefined): { shape: Shape; point: Vector3 } | undefined {
    let [found, nearest]: [ReturnType<Shapes["hit"]>, number] = [undefined, Infinity];
    const [a, b, c, point] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];
    for (const shape of shapes.filter(({ box }) => ray.intersectsBox(box))) {
      const { triangles } = shape;
      for (let at = 0; at < triangles.length; at += 3) {
        if (
          !ray.intersectTriangle(
            this.#corner(triangles, at, a),
            this.#corner(triangles, at + 1, b),
            this.#corner(triangles, at + 2, c),
            false,
            point,
          )
        )
          continue;
        const distance = point.distanceTo(ray.origin);
        if (distance < nearest && !(cut && cut.distanceToPoint(point) < 0))
          [found, nearest] = [{ shape, point: point.clone() }, distance];
      }
    }
    return found;
  }
}

/** Around these, less any that lie far from all the rest, as a survey marker at the origin does. */
export function boxAround(shapes: readonly Shape[]): Box3 {
  const reach = ({ box }: Shape): number => box.distanceToPoint(new Vector3());
  const usual = shapes.map(reach).sort((p, q) => p - q)[shapes.length >> 1] ?? 0;
  return shapes
    .filter((shape) => reach(shape) <= usual * 20 + 1000)
    .reduce((all, { box }) => all.union(box), new Box3());
}
