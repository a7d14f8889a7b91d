// Shapes that are given face by face: B-reps, surface models and face sets.
import { cached } from "../../../core/collections.ts";
import { maskFor, scratch, slotFor } from "../../../geometry/scratch.ts";
import { type Curve, cornersOf, endOf, isCurved, mix, movedCurve, ringOf } from "../../../geometry/solids/curve.ts";
import { Patch } from "../../../geometry/solids/patch.ts";
import { normalOf, type Polyhedron, PolyhedronBuilder } from "../../../geometry/solids/polyhedron.ts";
import { Solid } from "../../../geometry/solids/solid.ts";
import { LEAST_FACETS } from "../../../geometry/solids/surface.ts";
import { skin } from "../../../geometry/solids/sweeps.ts";
import { add, dot, norm, place, turn, type Vector } from "../../../geometry/transform.ts";
import type { Entities, ReferenceLists } from "../entities.ts";
import { curveBetween, pathOf } from "./curves.ts";
import type { Reader } from "./reader.ts";
import { surfaceOf, sweptCurve } from "./surfaces.ts";
import { reachOf, type SolidsReader } from "./swept.ts";

/** Adds a flat face. The largest loop is its outline, whatever the file calls it, and holes are wound against that. */
function addFlatFace(shape: PolyhedronBuilder, loops: readonly (readonly number[])[]): void {
  const [outline, ...holes] = loops
    .map((loop) => ({ loop, normal: normalOf(shape.positions, loop, 0, loop.length) }))
    .sort((a, b) => norm(b.normal) - norm(a.normal));
  if (!outline) return;
  shape.face([
    outline.loop,
    ...holes.map(({ loop, normal }) => (dot(normal, outline.normal) > 0 ? loop.toReversed() : loop)),
  ]);
}

/** The points of each flat face that has one plain outline. Most of a large file is such faces, so they are read directly. */
function plainLoopsOf(entities: Entities, faces: readonly number[]): ReferenceLists {
  const bounds = soleOnes(entities.plainReferences(faces, "IfcFace"));
  const loops = soleOnes(entities.plainReferences(bounds, "IfcFaceOuterBound", "IfcFaceBound"));
  return entities.plainReferences(loops, "IfcPolyLoop");
}

/** The one reference in each list, or -1. */
function soleOnes({ ids, ends }: ReferenceLists): number[] {
  const sole: number[] = [];
  for (let at = 0, start = 0; at < ends.length; start = ends[at++] as number)
    sole.push(ends[at] === start + 1 ? (ids[start] as number) : -1);
  return sole;
}

const [slotTable, vertexTable] = [scratch(), scratch()];

/** Reads topological faces into one polyhedron. Faces that share a point or an edge share its vertices. */
class ShellReader {
  readonly shape = new PolyhedronBuilder();
  /** Whether any edge or face was curved. */
  curved = false;
  readonly #vertices = new Map<number, number>();
  readonly #edges = new Map<number, readonly number[]>();

  constructor(
    private readonly reader: Reader,
    private readonly fineness: number,
    /** How many parts a straight edge is divided into. */
    private readonly parts: number,
  ) {}

  #newVertex(point: number): number {
    const { reader, shape } = this;
    const isPlain = reader.entities.addPlainPoint(point, reader.metres, shape.positions);
    return isPlain ? shape.positions.length / 3 - 1 : shape.vertex(reader.point(point));
  }

  #vertex(point: number): number {
    let vertex = this.#vertices.get(point);
    if (vertex === undefined) {
      vertex = this.#newVertex(point);
      this.#vertices.set(point, vertex);
    }
    return vertex;
  }

  /** The same for many points. A Map is far slower, so it is filled only for faces that will ask for them again. */
  #verticesOf(points: readonly number[], areAskedAgain: boolean): Int32Array {
    this.reader.entities.file.prefetch(points);
    const mask = maskFor(points.length);
    // Open addressing: each slot holds the first place of a point.
    const slots = slotTable(mask + 1, -1);
    const vertices = vertexTable(points.length, 0);
    for (let at = 0; at < points.length; at++) {
      const point = points[at] as number;
      let slot = slotFor(point, 0, 0, mask);
      while ((slots[slot] as number) >= 0 && points[slots[slot] as number] !== point) slot = (slot + 1) & mask;
      const first = slots[slot] as number;
      if (first >= 0) vertices[at] = vertices[first] as number;
      else {
        slots[slot] = at;
        vertices[at] = areAskedAgain ? this.#vertex(point) : this.#newVertex(point);
      }
    }
    return vertices;
  }

  /** Its vertices from start to end. */
  #edge(id: number): readonly number[] {
    const { reader } = this;
    if (reader.entities.is(id, "IfcOrientedEdge")) {
      const vertices = reader.nested(() => this.#edge(reader.ref(id, "EdgeElement")));
      return reader.flag(id, "Orientation") ? vertices : vertices.toReversed();
    }
    return cached(this.#edges, id, () => {
      const start = reader.ref(reader.ref(id, "EdgeStart"), "VertexGeometry");
      const end = reader.ref(reader.ref(id, "EdgeEnd"), "VertexGeometry");
      const carrier = reader.optionalRef(id, "ParentEdge") ?? id;
      const geometry = reader.optionalRef(carrier, "EdgeGeometry");
      const curve =
        geometry === undefined
          ? []
          : curveBetween(reader, geometry, reader.point(start), reader.point(end), reader.flag(carrier, "SameSense"));
      this.curved ||= isCurved(curve);
      const { parts } = this;
      const partOfLine = (_: unknown, at: number): Vector => mix(reader.point(start), reader.point(end), at / parts);
      const isLine = curve.length < 2 && !isCurved(curve);
      const inner = (isLine ? Array.from({ length: parts }, partOfLine) : cornersOf(curve, this.fineness)).slice(1);
      return [this.#vertex(start), ...inner.map((point) => this.shape.vertex(point)), this.#vertex(end)];
    });
  }

  #loop(bound: number): number[] {
    const { reader } = this;
    const loop = reader.ref(bound, "Bound");
    let vertices: number[] = [];
    if (reader.entities.is(loop, "IfcPolyLoop"))
      vertices = reader.refs(loop, "Polygon").map((point) => this.#vertex(point));
    else if (!reader.entities.is(loop, "IfcVertexLoop")) {
      vertices = reader.refs(loop, "EdgeList").flatMap((edge) => this.#edge(edge).slice(0, -1));
    }
    return reader.flag(bound, "Orientation") ? vertices : vertices.reverse();
  }

  add(faces: readonly number[]): void {
    const { reader, shape } = this;
    const { ids: points, ends } = plainLoopsOf(reader.entities, faces);
    const vertices = this.#verticesOf(
      points,
      ends.some((end, at) => end - (at > 0 ? (ends[at - 1] as number) : 0) < 3),
    );
    for (let at = 0, start = 0; at < faces.length; start = ends[at++] as number) {
      const end = ends[at] as number;
      if (end - start > 2) {
        for (let point = start; point < end; point++) shape.corners.push(vertices[point] as number);
        shape.ends.push(shape.corners.length);
      } else this.#addFace(faces[at] as number);
    }
  }

  #addFace(face: number): void {
    const { reader, shape } = this;
    const loops = reader.refs(face, "Bounds").map((bound) => this.#loop(bound));
    const surface = reader.optionalRef(face, "FaceSurface");
    if (surface !== undefined && !reader.entities.is(surface, "IfcPlane")) {
      this.curved = true;
      new Patch(shape, surfaceOf(reader, surface), reader.flag(face, "SameSense") ? 1 : -1, this.fineness).fill(loops);
    } else if (loops.length > 1)
      addFlatFace(
        shape,
        loops.filter(({ length }) => length > 2),
      );
    else if (loops[0] && loops[0].length > 2) shape.loop(loops[0]);
  }
}

function solidOfFaces(reader: Reader, faces: readonly number[]): Solid {
  const { entities } = reader;
  const mayTwist =
    entities.is(faces[0], "IfcFaceSurface") &&
    faces.some((face) => entities.is(entities.ref(face, "FaceSurface"), "IfcBSplineSurface"));
  const read = (fineness: number): ShellReader => {
    const shell = new ShellReader(reader, fineness, mayTwist ? LEAST_FACETS * fineness : 1);
    shell.add(faces);
    return shell;
  };
  const { shape, curved } = read(1);
  return new Solid({ curved, faces: (fineness) => (fineness === 1 ? shape : read(fineness).shape) });
}

const shell = (reader: Reader, id: number): Solid => solidOfFaces(reader, reader.refs(id, "CfsFaces"));
const flat = (shape: Polyhedron): Solid[] => [new Solid({ curved: false, faces: () => shape })];

const brep: SolidsReader = ({ reader, booleans }, id) => {
  const voids = reader.entities.mentioned(id, "Voids").map((one) => shell(reader, one));
  return [booleans.difference(shell(reader, reader.ref(id, "Outer")), voids)];
};

const listIn = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);

/** The points of a face set, and how to turn a list of its indices into vertices. */
function indexedPoints(reader: Reader, id: number): [PolyhedronBuilder, (indices: unknown) => number[]] {
  const shape = new PolyhedronBuilder();
  const points = listIn(reader.entities.value(reader.ref(id, "Coordinates"), "CoordList"));
  // Only the points that a face uses are part of the shape.
  const vertices: number[] = new Array(points.length).fill(-1);
  // The first edition of IFC4 has lists of normals in this place, which are no numbers.
  const through = reader.entities.numbers(id, "PnIndex");
  const vertexOf = (index: number): number => {
    const place = (through.length > 0 ? (through[index - 1] as number) : index) - 1;
    if (vertices[place] === -1) vertices[place] = shape.vertex(reader.vector(points[place], id));
    const vertex = vertices[place];
    if (vertex === undefined) throw reader.lacking(id, "CoordIndex");
    return vertex;
  };
  return [shape, (indices) => (Array.isArray(indices) ? indices : [Number.NaN]).map(vertexOf)];
}

const triangles: SolidsReader = ({ reader }, id) => {
  const [shape, loopOf] = indexedPoints(reader, id);
  // In a terrain, a negative flag marks a triangle that is a hole or a void.
  const flags = reader.entities.numbers(id, "Flags");
  for (const [at, triangle] of listIn(reader.entities.value(id, "CoordIndex")).entries()) {
    if ((flags[at] ?? 0) >= 0) shape.loop(loopOf(triangle));
  }
  return flat(shape);
};

const polygons: SolidsReader = ({ reader }, id) => {
  const [shape, loopOf] = indexedPoints(reader, id);
  for (const face of reader.refs(id, "Faces")) {
    const outline = loopOf(reader.entities.value(face, "CoordIndex"));
    const holes = listIn(reader.entities.value(face, "InnerCoordIndices"));
    if (holes.length > 0) addFlatFace(shape, [outline, ...holes.map(loopOf)]);
    else if (outline.length > 2) shape.loop(outline);
  }
  return flat(shape);
};

const boundedPlane: SolidsReader = ({ reader }, id) => {
  const frame = reader.frame(reader.ref(id, "BasisSurface"), "Position");
  const shape = new PolyhedronBuilder();
  const loopOf = (curve: number): number[] =>
    cornersOf(ringOf(movedCurve(pathOf(reader, curve), frame)), 1).map((corner) => shape.vertex(corner));
  addFlatFace(shape, [reader.ref(id, "OuterBoundary"), ...reader.refs(id, "InnerBoundaries")].map(loopOf));
  return flat(shape);
};

const trimmedPlane: SolidsReader = ({ reader }, id) => {
  const plane = reader.ref(id, "BasisSurface");
  const frame = reader.byClass({ IfcPlane: reader.frame(plane, "Position") }, plane);
  const corner = (u: string, v: string): Vector => place(frame, [reader.length(id, u), reader.length(id, v), 0]);
  return flat(
    skin(
      ["V1", "V2"].map((v) => [[corner("U1", v), corner("U2", v)]]),
      "sheet",
    ),
  );
};

const extrudedSheet: SolidsReader = ({ reader }, id) => {
  const curve: Curve = sweptCurve(reader, id);
  const reach = turn(reader.frame(id, "Position"), reachOf(reader, id));
  const line = [...cornersOf(curve, 1), endOf(curve)];
  return flat(skin([[line], [line.map((corner) => add(corner, reach))]], "sheet"));
};

const wholeSurface: SolidsReader = ({ reader }, id) => {
  const faces = (fineness: number): Polyhedron => {
    const shape = new PolyhedronBuilder();
    new Patch(shape, surfaceOf(reader, id), 1, fineness).fill([]);
    return shape;
  };
  return [new Solid({ curved: true, faces })];
};

export const SHELLS: Readonly<Record<string, SolidsReader>> = {
  IfcManifoldSolidBrep: brep,
  IfcShellBasedSurfaceModel: ({ reader }, id) => reader.refs(id, "SbsmBoundary").map((one) => shell(reader, one)),
  IfcFaceBasedSurfaceModel: ({ reader }, id) => reader.refs(id, "FbsmFaces").map((one) => shell(reader, one)),
  IfcConnectedFaceSet: ({ reader }, id) => [shell(reader, id)],
  IfcFace: ({ reader }, id) => [solidOfFaces(reader, [id])],
  IfcTriangulatedFaceSet: triangles,
  IfcPolygonalFaceSet: polygons,
  IfcCurveBoundedPlane: boundedPlane,
  IfcRectangularTrimmedSurface: trimmedPlane,
  IfcSurfaceOfLinearExtrusion: extrudedSheet,
  IfcSurfaceOfRevolution: wholeSurface,
  IfcBSplineSurface: wholeSurface,
  IfcSphericalSurface: wholeSurface,
  IfcToroidalSurface: wholeSurface,
};
