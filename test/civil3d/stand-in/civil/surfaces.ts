// Surfaces and feature lines. The triangles come from the product's own kernels: what is tried here is the API around them.
import { built } from "../../../../src/geometry/terrain/build.ts";
import { pasted } from "../../../../src/geometry/terrain/imprint.ts";
import { draped } from "../../../../src/geometry/terrain/lines.ts";
import { Tin } from "../../../../src/geometry/terrain/tin.ts";
import { ApiError } from "../../../bridge/in-node/binder.ts";
import { idsOf, refuse } from "../database.ts";
import { Polyline } from "../entities.ts";
import { Point3d, Point3dCollection } from "../geometry.ts";
import { Entity, Surface } from "../settings.ts";
import { activeDatabase, created, Items, invalid, styleOf } from "./base.ts";

const NONE = { points: [], breaklines: [], boundaries: [] };
const KINDS = { Outer: "outer", Hide: "hide", Show: "show", DataClip: "data_clip" };
const triple = ({ X, Y, Z }) => [X, Y, Z];
const record = () =>
  class {
    constructor(values) {
      Object.assign(this, values);
    }
  };

export class GeneralSurfaceProperties extends record() {}
export class TerrainSurfaceProperties extends record() {}
export class TinSurfaceProperties extends record() {}
export class VolumeSurfaceProperties extends record() {}
export class TinSurfaceVertex extends record() {}
export class TinSurfaceTriangle extends record() {}
export class SurfaceOperation extends record() {}
export class SurfaceOperationPasteSurface extends SurfaceOperation {}
export class TinSurfaceTriangleCollection extends Items {}

export class SurfaceAnalysisElevationData {
  constructor(MinimumElevation, MaximumElevation, Scheme) {
    Object.assign(this, { MinimumElevation, MaximumElevation, Scheme });
  }
}

export class SurfaceAnalysisSlopeData {
  constructor(MinimumSlope, MaximumSlope, Scheme) {
    Object.assign(this, { MinimumSlope, MaximumSlope, Scheme });
  }
}

class Styled extends Surface {
  analyses = { Elevation: [], Slope: [] };

  set StyleId(id) {
    this.style = styleOf(id, "Surface");
  }

  get Analysis() {
    const store = (kind) => (data) => {
      this.writing("Analysis");
      this.analyses = { ...this.analyses, [kind]: data };
    };
    const { Elevation, Slope } = this.analyses;
    return {
      GetElevationData: () => Elevation,
      GetSlopeData: () => Slope,
      SetElevationData: store("Elevation"),
      SetSlopeData: store("Slope"),
    };
  }

  Rebuild() {
    this.IsOutOfDate = false;
  }
}

/** Like one whose automatic rebuild is off, it shows new data only after a rebuild. */
export class TinSurface extends Styled {
  tin = Tin.EMPTY;
  operations = [];
  options = { UseMaximumTriangleLength: false, MaximumTriangleLength: 0, CrossingBreaklinesElevationOption: "UseNone" };

  static Create = (database, Name) => created(TinSurface, { Name }, database);

  get BuildOptions() {
    this.writing("BuildOptions");
    this.options = { ...this.options };
    return this.options;
  }

  define(operation) {
    this.IsOutOfDate = true;
    this.operations = [...this.operations, operation];
    return null;
  }

  get Operations() {
    return new Items(
      this.operations.map(({ paste }) =>
        paste ? new SurfaceOperationPasteSurface({ SurfaceId: paste.ObjectId }) : new SurfaceOperation(),
      ),
    );
  }

  AddVertices({ items }) {
    return this.define({ points: items.flatMap(triple) });
  }

  get BreaklinesDefinition() {
    return {
      AddStandardBreaklines: ({ items }, middle) =>
        this.define({ breaklines: [middle > 0 ? items.map(triple) : invalid("midOrdinateDistance")] }),
    };
  }

  get BoundariesDefinition() {
    return {
      AddBoundaries: ({ items }, _, type, trims) =>
        this.define({ boundaries: [{ kind: KINDS[type], ring: items.map(({ X, Y }) => [X, Y]), trims }] }),
    };
  }

  PasteSurface({ object: paste }) {
    return this.define({ paste });
  }

  Rebuild() {
    super.Rebuild();
    const data = Object.fromEntries(
      Object.keys(NONE).map((key) => [key, this.operations.flatMap((operation) => operation[key] ?? [])]),
    );
    const base = this.operations.reduce((tin, { paste }) => (paste ? pasted(tin, paste.tin) : tin), Tin.EMPTY);
    const maxEdge = this.options.UseMaximumTriangleLength ? this.options.MaximumTriangleLength : undefined;
    const made = built(base, NONE, { ...data, maxEdge });
    const ignores = made.crossings.length > 0 && this.options.CrossingBreaklinesElevationOption === "UseNone";
    this.tin = ignores ? built(base, NONE, { ...data, breaklines: data.breaklines.slice(0, 1) }).tin : made.tin;
    if (this.drift)
      this.tin = new Tin(
        this.tin.points.map((value, at) => (at % 3 === 2 ? value + this.drift : value)),
        this.tin.triangles,
      );
  }

  get figures() {
    return this.tin.size > 0 ? this.tin.figures : refuse("The surface has no triangles.");
  }

  GetGeneralProperties() {
    const { points: NumberOfPoints, bounds } = this.figures;
    const [
      MinimumCoordinateX,
      MinimumCoordinateY,
      MinimumElevation,
      MaximumCoordinateX,
      MaximumCoordinateY,
      MaximumElevation,
    ] = bounds;
    return new GeneralSurfaceProperties({
      NumberOfPoints,
      MinimumCoordinateX,
      MinimumCoordinateY,
      MinimumElevation,
      MaximumCoordinateX,
      MaximumCoordinateY,
      MaximumElevation,
    });
  }

  GetTerrainProperties() {
    const { area, area3d, meanSlope } = this.figures;
    return new TerrainSurfaceProperties({ SurfaceArea2D: area, SurfaceArea3D: area3d, MeanGradeOrSlope: meanSlope });
  }

  GetTinProperties() {
    return new TinSurfaceProperties({ NumberOfTriangles: this.figures.triangles });
  }

  GetTriangles(invisible) {
    const corners = [...this.tin.triangles, ...(invisible ? this.tin.hidden : [])];
    const vertex = (at) => new TinSurfaceVertex({ Location: new Point3d(...this.tin.pointAt(corners[at])) });
    const triangle = (_, at) =>
      new TinSurfaceTriangle({ Vertex1: vertex(at * 3), Vertex2: vertex(at * 3 + 2), Vertex3: vertex(at * 3 + 1) });
    return new TinSurfaceTriangleCollection(Array.from({ length: corners.length / 3 }, triangle));
  }

  FindElevationAtXY(x, y) {
    const z = this.tin.elevationAt(x, y);
    if (Number.isNaN(z)) throw new ApiError("Autodesk.Civil.PointNotOnEntityException", "Point Outside Surface.");
    return z;
  }
}

export class TinVolumeSurface extends Styled {
  static dxf = "AECC_TIN_VOLUME_SURFACE";
  static Create = (Name, BaseSurface, ComparisonSurface) =>
    created(TinVolumeSurface, { Name, sides: { BaseSurface, ComparisonSurface } });

  GetVolumeProperties() {
    return this.mode === "ForWrite" ? new VolumeSurfaceProperties(this.sides) : refuse("eNotOpenForWrite");
  }
}

export class FeatureLine extends Entity {
  static dxf = "AECC_FEATURE_LINE";
  /** Each has x, y, z and, if it is a corner, a bulge. */
  vertices = [];

  static Create(Name, { object: drawn }, site?) {
    const corners =
      drawn instanceof Polyline
        ? Array.from({ length: drawn.NumberOfVertices }, (_, at) => ({
            ...drawn.GetPoint2dAt(at),
            Z: 0,
            bulge: drawn.GetBulgeAt(at),
          }))
        : drawn.parts.map(({ Position }) => ({ ...Position, bulge: 0 }));
    return created(FeatureLine, { Name, vertices: corners, Closed: drawn.Closed, site: site?.object });
  }

  get PointsCount() {
    return this.vertices.length;
  }

  GetPoints(type) {
    return new Point3dCollection(
      this.vertices
        .filter(({ bulge }) => type === "AllPoints" || bulge !== undefined)
        .map(({ X, Y, Z }) => new Point3d(X, Y, Z)),
    );
  }

  GetBulge(at) {
    const corners = this.vertices.filter(({ bulge }) => bulge !== undefined);
    return at < corners.length - Number(!this.Closed) ? corners[at].bulge : invalid("Index was out of range.");
  }

  SetPointElevation(at, Z) {
    this.writing("SetPointElevation");
    this.vertices = this.vertices.with(at, { ...(this.vertices[at] ?? invalid("Index was out of range.")), Z });
  }

  AssignElevationsFromSurface({ object: { tin } }) {
    this.writing("AssignElevationsFromSurface");
    const old = this.vertices;
    this.vertices = draped(old.map(triple), tin).map(([X, Y, Z]) => ({
      X,
      Y,
      Z,
      bulge: old.find((one) => one.X === X && one.Y === Y)?.bulge,
    }));
  }
}

export class Parcel extends Entity {
  static dxf = "AECC_PARCEL";
}

export class Site extends Entity {
  static dxf = "AECC_SITE";

  GetParcelIds() {
    return idsOf(
      activeDatabase()
        .all(Parcel)
        .filter(({ site }) => site === this),
    );
  }
}
