// The edges of meshes that can be seen from +z, as exact lines. A depth buffer only says which meshes matter.
import Flatbush from "flatbush";
import { type Box, boxAround, boxOf } from "../geometry/box.ts";
import { type Mesh, vertexOf, welded } from "../geometry/mesh.ts";
import type { Point } from "../geometry/outline.ts";
import type { Cut } from "../geometry/slice.ts";
import { add, cross, dot, scale, subtract, type Vector } from "../geometry/transform.ts";
import { DepthBuffer, type Viewport } from "./depth.ts";
import { CREASE } from "./facets.ts";

export type Stroke = readonly [from: Vector, to: Vector];
/** Part of an edge, as shares of its length. */
type Span = [from: number, to: number];

export interface Shown {
  readonly mesh: Mesh;
  readonly extent: Box;
  /** Where the near plane cuts it. The cut face hides what is behind it. */
  readonly cuts: readonly Cut[];
  /** No line is drawn between faces in one plane that share this. Left out, only its own faces are joined. */
  readonly fabric?: string | undefined;
}

/** In m: how far behind a face an edge must be for the face to hide it. */
const BEHIND = 0.001;
/** In m: how far beyond its outline a face still hides, so that nothing shows between two triangles. */
const REACH = 1e-6;
/** In m. */
const WELD = 1e-5;
const MOST_PIXELS = 3e6;

const isEdgeOn = (normal: Vector): boolean => Math.abs(normal[2]) < 0.002 * Math.hypot(normal[0], normal[1]);

/** Creases, outlines and open edges. Either winding is taken, since real meshes have both. */
function featureEdges(mesh: Mesh): Stroke[] {
  const { positions, corners } = welded(mesh.positions, mesh.indices, WELD);
  const size = positions.length / 3;
  const opposite = new Map<number, number[]>();
  for (let at = 0; at < corners.length; at++) {
    const first = at - (at % 3);
    const a = corners[at] as number;
    const b = corners[first + ((at + 1) % 3)] as number;
    const c = corners[first + ((at + 2) % 3)] as number;
    if (a === b || b === c || a === c) continue;
    const key = Math.min(a, b) * size + Math.max(a, b);
    if (!opposite.get(key)?.push(c)) opposite.set(key, [c]);
  }
  const edges: Stroke[] = [];
  for (const [key, others] of opposite) {
    const from = vertexOf(positions, Math.floor(key / size));
    const to = vertexOf(positions, key % size);
    const along = subtract(to, from);
    const [one, other] = others.map((corner) => cross(along, subtract(vertexOf(positions, corner), from)));
    const isSmooth =
      one && other && others.length === 2 && -dot(one, other) >= CREASE * Math.hypot(...one) * Math.hypot(...other);
    if (!isSmooth || one[2] * other[2] >= 0 || isEdgeOn(one) || isEdgeOn(other)) edges.push([from, to]);
  }
  return edges;
}

/** Narrows a span to where a figure, which changes evenly from `start` to `end`, is not negative. False if nothing is left. */
function narrow(span: Span, start: number, end: number): boolean {
  if (start < 0 && end < 0) return false;
  if (start < 0) span[0] = Math.max(span[0], start / (start - end));
  if (end < 0) span[1] = Math.min(span[1], start / (start - end));
  return span[0] < span[1];
}

/** The parts of an edge that lie inside the loops of a cut. */
function spansInside({ loops }: Cut, [from, to]: Stroke): Span[] {
  const dx = to[0] - from[0];
  const dy = to[1] - from[1];
  const shares: number[] = [];
  for (const loop of loops) {
    let before = loop[loop.length - 1] as Point;
    for (const corner of loop) {
      const ax = before[0] - from[0];
      const ay = before[1] - from[1];
      const bx = corner[0] - from[0];
      const by = corner[1] - from[1];
      if (dx * ay > dy * ax !== dx * by > dy * bx) shares.push((ax * by - ay * bx) / (dx * (by - ay) - dy * (bx - ax)));
      before = corner;
    }
  }
  shares.sort((a, b) => a - b);
  return shares.flatMap((share, at): Span[] => (at % 2 ? [[shares[at - 1] as number, share]] : []));
}

function ownersSeen({ pixels, facets }: DepthBuffer): Set<number> {
  const seen = new Uint8Array(facets.count + 1);
  for (let pixel = 0; pixel < pixels.length; pixel++) seen[pixels[pixel] as number] = 1;
  return facets.ownersOf(seen);
}

function indexOf(boxes: readonly number[]): Flatbush | undefined {
  if (boxes.length === 0) return undefined;
  const index = new Flatbush(boxes.length / 4);
  for (let at = 0; at < boxes.length; at += 4)
    index.add(boxes[at] as number, boxes[at + 1] as number, boxes[at + 2] as number, boxes[at + 3] as number);
  index.finish();
  return index;
}

/** Pixels over just the part of a viewport that has something in it. */
function rasterFor(shown: readonly Shown[], { left, top, scale, width, height }: Viewport): Viewport {
  const whole = boxAround(shown.map(({ extent }) => extent));
  const rim = 2 / scale;
  const from = { left: Math.max(left, whole[0] - rim), top: Math.min(top, whole[4] + rim) };
  const across = Math.max(Math.min(left + width / scale, whole[3] + rim) - from.left, rim) || rim;
  const down = Math.max(from.top - Math.max(top - height / scale, whole[1] - rim), rim) || rim;
  const own = Math.min(2 * scale, Math.sqrt(MOST_PIXELS / (across * down)));
  return { ...from, scale: own, width: Math.ceil(across * own), height: Math.ceil(down * own) };
}

export class HiddenLines {
  /** The places in `shown` of those that can be seen, or are too thin to tell. */
  readonly candidates: ReadonlySet<number>;
  readonly #buffer: DepthBuffer;
  /** Twelve figures for each triangle: its three sides and its depth, each as a x + b y + c. */
  readonly #faces: number[] = [];
  readonly #faceIndex: Flatbush | undefined;
  readonly #cuts: Cut[];
  readonly #cutIndex: Flatbush | undefined;

  /** What is nearer to the eye than `near` is cut away. */
  constructor(
    private readonly shown: readonly Shown[],
    private readonly viewport: Viewport,
    private readonly near: number,
  ) {
    const buffer = new DepthBuffer(rasterFor(shown, viewport), near);
    for (const [owner, { mesh }] of shown.entries()) buffer.drawMesh(mesh, owner);
    const owners = ownersSeen(buffer);
    const boxes: number[] = [];
    for (const owner of owners) this.#addFaces((shown[owner] as Shown).mesh, boxes);
    for (const [owner, { extent }] of shown.entries())
      if (Math.min(extent[3] - extent[0], extent[4] - extent[1]) * buffer.viewport.scale < 2) owners.add(owner);
    this.candidates = owners;
    this.#buffer = buffer;
    this.#faceIndex = indexOf(boxes);
    this.#cuts = shown.flatMap(({ cuts }) => cuts).filter(({ loops }) => loops.length > 0);
    const extents = this.#cuts.map(({ loops }) => boxOf(loops.flat().flatMap(([x, y]) => [x, y, 0])));
    this.#cutIndex = indexOf(extents.flatMap((box) => [box[0], box[1], box[3], box[4]]));
  }

  #addFaces({ positions, indices }: Mesh, boxes: number[]): void {
    for (let at = 0; at < indices.length; at += 3) {
      const a = vertexOf(positions, indices[at] as number);
      const b = vertexOf(positions, indices[at + 1] as number);
      const c = vertexOf(positions, indices[at + 2] as number);
      const [nx, ny, nz] = cross(subtract(b, a), subtract(c, a));
      // A sliver hides nothing, and its plane is only rounding.
      const reach = Math.abs(b[0] - a[0]) + Math.abs(b[1] - a[1]) + Math.abs(c[0] - a[0]) + Math.abs(c[1] - a[1]);
      if (Math.abs(nz) <= REACH * reach || Math.min(a[2], b[2], c[2]) > this.near) continue;
      this.#addSide(a, b, nz);
      this.#addSide(b, c, nz);
      this.#addSide(c, a, nz);
      this.#faces.push(-nx / nz, -ny / nz, a[2] + (nx * a[0] + ny * a[1]) / nz);
      boxes.push(
        Math.min(a[0], b[0], c[0]),
        Math.min(a[1], b[1], c[1]),
        Math.max(a[0], b[0], c[0]),
        Math.max(a[1], b[1], c[1]),
      );
    }
  }

  #addSide(from: Vector, to: Vector, winding: number): void {
    const length = Math.sqrt((to[0] - from[0]) ** 2 + (to[1] - from[1]) ** 2) * Math.sign(winding);
    const a = (from[1] - to[1]) / length;
    const b = (to[0] - from[0]) / length;
    this.#faces.push(a, b, REACH - a * from[0] - b * from[1]);
  }

  #hiddenBy(face: number, [from, to]: Stroke): Span | undefined {
    const faces = this.#faces;
    const span: Span = [0, 1];
    for (let at = face * 12, part = 0; ; part++, at += 3) {
      const start = (faces[at] as number) * from[0] + (faces[at + 1] as number) * from[1] + (faces[at + 2] as number);
      const end = (faces[at] as number) * to[0] + (faces[at + 1] as number) * to[1] + (faces[at + 2] as number);
      if (part === 3) {
        const isInFront = narrow(span, start - from[2] - BEHIND, end - to[2] - BEHIND);
        return isInFront && narrow(span, this.near - start, this.near - end) ? span : undefined;
      }
      if (!narrow(span, start, end)) return undefined;
    }
  }

  #visibleSpans(edge: Stroke): Span[] {
    const [from, to] = edge;
    const whole: Span = [0, 1];
    if (!narrow(whole, this.near - from[2], this.near - to[2])) return [];
    const around = (index: Flatbush | undefined): number[] =>
      index?.search(
        Math.min(from[0], to[0]) - REACH,
        Math.min(from[1], to[1]) - REACH,
        Math.max(from[0], to[0]) + REACH,
        Math.max(from[1], to[1]) + REACH,
      ) ?? [];
    const hidden: Span[] = [];
    for (const face of around(this.#faceIndex)) {
      const span = this.#hiddenBy(face, edge);
      if (span && span[0] <= whole[0] && span[1] >= whole[1]) return [];
      if (span) hidden.push(span);
    }
    for (const cut of around(this.#cutIndex)) hidden.push(...spansInside(this.#cuts[cut] as Cut, edge));
    const visible: Span[] = [];
    let [reached] = whole;
    for (const [start, end] of hidden.sort((a, b) => a[0] - b[0])) {
      if (start > reached) visible.push([reached, Math.min(start, whole[1])]);
      reached = Math.max(reached, end);
    }
    return [...visible, [reached, whole[1]]];
  }

  /** Whether one unbroken surface shows on both sides of a line, as where two walls meet in a facade. */
  #isSeam([from, to]: Stroke): boolean {
    const { pixels, facets, viewport } = this.#buffer;
    const [dx, dy] = subtract(to, from);
    const aside = 1.2 / Math.hypot(dx, dy);
    return [0.1, 0.3, 0.5, 0.7, 0.9].every((share) => {
      const x = (from[0] + dx * share - viewport.left) * viewport.scale;
      const y = (viewport.top - from[1] - dy * share) * viewport.scale;
      const [a, b] = [aside, -aside].map(
        (by) => pixels[Math.floor(y + dx * by) * viewport.width + Math.floor(x + dy * by)],
      );
      if (!a || !b || !facets.areFlush(a, b, x, y, 0.9999)) return false;
      const [one, other] = [facets.ownerOf(a), facets.ownerOf(b)];
      const fabric = this.shown[one]?.fabric;
      const isOnIt = Math.abs(facets.depthAt(a, x, y) - from[2] - (to[2] - from[2]) * share) < 0.02;
      return isOnIt && (one === other || (fabric !== undefined && fabric === this.shown[other]?.fabric));
    });
  }

  /** What can be seen of one mesh's edges, without pieces too short to print. */
  linesOf(owner: number): Stroke[] {
    const shortest = 0.15 / this.viewport.scale;
    return featureEdges((this.shown[owner] as Shown).mesh).flatMap((edge) => {
      const along = subtract(edge[1], edge[0]);
      const length = Math.hypot(along[0], along[1]);
      if (length < shortest) return [];
      return this.#visibleSpans(edge)
        .filter(([start, end]) => (end - start) * length >= shortest)
        .map(([start, end]): Stroke => [add(edge[0], scale(along, start)), add(edge[0], scale(along, end))])
        .filter((piece) => !this.#isSeam(piece));
    });
  }
}
