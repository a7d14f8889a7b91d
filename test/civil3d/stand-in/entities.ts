// Plain AutoCAD's entities. A mirroring turns a flat one face down, so that the add-in must mind its normal.
import { DBObject, idsOf, internally, ObjectId, refuse } from "./database.ts";
import { Point2d, Point3d, Scale3d, Vector3d } from "./geometry.ts";
import { Transparency } from "./symbols.ts";

const UP = new Vector3d(0, 0, 1);

export class Entity extends DBObject {
  /** A new entity takes the drawing's current settings for whatever has not been set. */
  Color = undefined;
  LineWeight = "ByLayer";
  LinetypeScale = 1;
  Transparency = new Transparency();
  Visible = true;
  layer = undefined;
  linetype = undefined;
  /** The members that are points of the world. */
  static points = [];

  joined() {
    const { Clayer, Celtype, Cecolor } = this.database;
    internally(() =>
      Object.assign(this, {
        layer: this.layer ?? Clayer.object,
        linetype: this.linetype ?? Celtype.object,
        Color: this.Color ?? Cecolor,
      }),
    );
  }

  #record(table, name) {
    if (!this.database) refuse("eNoDatabase");
    return this.database[table].object.find(name) ?? refuse("eKeyNotFound");
  }

  get Layer() {
    return this.layer.Name;
  }

  set Layer(name) {
    this.layer = this.#record("LayerTableId", name);
  }

  get Linetype() {
    return this.linetype.Name;
  }

  set Linetype(name) {
    this.linetype = this.#record("LinetypeTableId", name);
  }

  get isOnLockedLayer() {
    return this.layer?.IsLocked ?? false;
  }

  TransformBy(matrix) {
    this.writing("TransformBy");
    internally(() => {
      for (const key of this.constructor.points) this[key] = matrix.point(this[key]);
      this.moved?.(matrix);
      for (const part of this.parts) part.TransformBy?.(matrix);
    });
  }
}

export class Curve extends Entity {}

/** Between a level plane's own coordinates and the world's. Facing down, x and z are reversed. */
const flipped = ({ X, Y, Z = 0 }, { Z: side }) => new Point3d(X * side, Y, Z * side);

/** Turns a level entity with the matrix, and returns what happens to an angle and to a point of its plane. */
function replane(entity, matrix) {
  const [old, Normal] = [entity.Normal, new Vector3d(0, 0, entity.Normal.Z * (matrix.mirrors ? -1 : 1))];
  entity.Normal = Normal;
  return {
    point: (point, Z = 0) => flipped(matrix.point(flipped({ ...point, Z }, old)), Normal),
    angle(angle) {
      const { X, Y } = flipped(matrix.vector(flipped({ X: Math.cos(angle), Y: Math.sin(angle) }, old)), Normal);
      return (Math.atan2(Y, X) + 2 * Math.PI) % (2 * Math.PI);
    },
  };
}

export class Line extends Curve {
  static dxf = "LINE";
  static points = ["StartPoint", "EndPoint"];

  constructor(StartPoint?, EndPoint?) {
    super();
    Object.assign(this, { StartPoint, EndPoint });
  }
}

export class DBPoint extends Entity {
  static dxf = "POINT";
  static points = ["Position"];

  constructor(Position?) {
    super();
    this.Position = Position;
  }
}

export class Circle extends Curve {
  static dxf = "CIRCLE";
  static points = ["Center"];

  constructor(Center?, Normal = UP, Radius = 0) {
    super();
    Object.assign(this, { Center, Normal, Radius });
  }

  moved(matrix) {
    replane(this, matrix);
    this.Radius *= matrix.scale;
  }
}

export class Arc extends Curve {
  static dxf = "ARC";
  static points = ["Center"];

  constructor(Center?, Radius = 0, StartAngle = 0, EndAngle = 0) {
    super();
    Object.assign(this, { Center, Normal: UP, Radius, StartAngle, EndAngle });
  }

  moved(matrix) {
    const { angle } = replane(this, matrix);
    Object.assign(this, {
      Radius: this.Radius * matrix.scale,
      StartAngle: angle(this.StartAngle),
      EndAngle: angle(this.EndAngle),
    });
  }
}

export class BulgeVertex {
  constructor(
    public Vertex,
    public Bulge,
  ) {}
}

const movedVertices = (vertices, point) =>
  vertices.map(({ Vertex, Bulge }) => new BulgeVertex(new Point2d(point(Vertex).X, point(Vertex).Y), Bulge));

export class Polyline extends Curve {
  static dxf = "LWPOLYLINE";
  vertices = [];
  Closed = false;
  Elevation = 0;
  Normal = UP;

  get NumberOfVertices() {
    return this.vertices.length;
  }

  AddVertexAt(at, point, bulge) {
    this.writing("AddVertexAt");
    this.vertices.splice(at, 0, new BulgeVertex(point, bulge));
  }

  GetPoint2dAt(at) {
    return this.vertices[at]?.Vertex ?? refuse("eInvalidIndex");
  }

  GetBulgeAt(at) {
    return this.vertices[at].Bulge;
  }

  moved(matrix) {
    const { point } = replane(this, matrix);
    Object.assign(this, {
      vertices: movedVertices(this.vertices, point),
      Elevation: point(new Point2d(), this.Elevation).Z,
    });
  }
}

export class PolylineVertex3d extends Entity {
  static dxf = "VERTEX";
  static points = ["Position"];
  VertexType = "SimpleVertex";

  constructor(Position?) {
    super();
    this.Position = Position;
  }
}

export class Polyline3d extends Curve {
  static dxf = "POLYLINE";

  constructor(_?, points = [], Closed = false) {
    super();
    Object.assign(this, { waiting: [...points], Closed });
  }

  joined() {
    super.joined();
    internally(() => this.waiting.splice(0).map((point) => this.database.add(new PolylineVertex3d(point), this)));
  }

  *[Symbol.iterator]() {
    yield* idsOf(this.parts);
  }
}

class Styled extends Entity {
  TextStyleId = ObjectId.Null;
  Normal = UP;

  get TextStyleName() {
    return (this.TextStyleId.object ?? this.database?.Textstyle.object)?.Name ?? "Standard";
  }
}

export class DBText extends Styled {
  static dxf = "TEXT";
  static points = ["Position", "alignment"];
  Position = new Point3d();
  alignment = new Point3d();
  TextString = "";
  Height = 0.2;
  Rotation = 0;
  WidthFactor = 1;
  IsMirroredInX = false;
  IsMirroredInY = false;
  HorizontalMode = "TextLeft";
  VerticalMode = "TextBase";

  get AlignmentPoint() {
    return this.alignment;
  }

  set AlignmentPoint(point) {
    if (this.HorizontalMode === "TextLeft" && this.VerticalMode === "TextBase") refuse("eNotApplicable");
    this.alignment = point;
  }

  /** Justified text starts somewhere before the point that it hangs from. */
  AdjustAlignment() {
    const { X, Y, Z } = this.alignment;
    if (this.HorizontalMode !== "TextLeft") this.Position = new Point3d(X - this.TextString.length, Y, Z);
  }

  moved(matrix) {
    Object.assign(this, { Rotation: replane(this, matrix).angle(this.Rotation), Height: this.Height * matrix.scale });
  }
}

export class AttributeDefinition extends DBText {
  static dxf = "ATTDEF";
  Tag = "";
  Prompt = "";
  Invisible = false;
  Constant = false;
}

export class AttributeReference extends DBText {
  static dxf = "ATTRIB";
  Tag = "";
  Invisible = false;
  lines = undefined;

  get IsMTextAttribute() {
    return !!this.lines;
  }

  get MTextAttribute() {
    return this.lines.cloned();
  }

  set MTextAttribute(text) {
    this.lines = keptCopy(text);
  }

  UpdateMTextAttribute() {
    this.writing("UpdateMTextAttribute");
  }
}

export function keptCopy(object) {
  const copy = object.cloned();
  copy.Dispose();
  return copy;
}

export class MText extends Styled {
  static dxf = "MTEXT";
  static points = ["Location"];
  Location = new Point3d();
  Contents = "";
  TextHeight = 0.2;
  Width = 0;
  Direction = new Vector3d(1, 0, 0);
  Attachment = "TopLeft";

  moved(matrix) {
    replane(this, matrix);
    Object.assign(this, {
      Direction: matrix.vector(this.Direction),
      TextHeight: this.TextHeight * matrix.scale,
      Width: this.Width * matrix.scale,
    });
  }
}

export class HatchLoop {
  constructor(
    public LoopType,
    public Polyline,
    public Curves = null,
  ) {}

  get IsPolyline() {
    return !this.Curves;
  }
}

export class Hatch extends Entity {
  static dxf = "HATCH";
  loops = [];
  PatternName = "";
  PatternScale = 1;
  PatternAngle = 0;
  Elevation = 0;
  Normal = UP;

  SetHatchPattern(_, name) {
    this.PatternName = /^(SOLID|ANSI3\d|EARTH)$/.test(name) ? name : refuse("eInvalidInput");
  }

  AppendLoop(type, { items: points }, { items: bulges }) {
    this.writing("AppendLoop");
    if (JSON.stringify(points[0]) !== JSON.stringify(points.at(-1))) refuse("eInvalidInput");
    this.loops.push(
      new HatchLoop(
        type,
        points.map((point, at) => new BulgeVertex(point, bulges[at])),
      ),
    );
  }

  EvaluateHatch() {
    if (!this.PatternName || this.loops.length === 0) refuse("eInvalidInput");
  }

  get NumberOfLoops() {
    return this.loops.length;
  }

  GetLoopAt(at) {
    return this.loops[at];
  }

  moved(matrix) {
    const { point } = replane(this, matrix);
    this.loops = this.loops.map(({ LoopType, Polyline }) => new HatchLoop(LoopType, movedVertices(Polyline, point)));
    this.Elevation = point(new Point2d(), this.Elevation).Z;
  }
}

export class AttributeCollection {
  constructor(public insert) {}

  *[Symbol.iterator]() {
    yield* idsOf(this.insert.parts.filter((part) => part instanceof AttributeReference));
  }

  AppendAttribute(attribute) {
    this.insert.writing("AppendAttribute");
    return this.insert.database.add(attribute, this.insert).ObjectId;
  }
}

export class DynamicBlockReferenceProperty {
  constructor(
    public insert,
    about,
  ) {
    Object.assign(
      this,
      { ReadOnly: false, UnitsType: "NoUnits", PropertyTypeCode: typeof about.value === "number" ? 1 : 5 },
      about,
    );
  }

  get Value() {
    return this.insert.values[this.PropertyName] ?? this.value;
  }

  /** The insert then shows an anonymous copy of its block. A value that is not allowed is silently left out. */
  set Value(value) {
    const { insert } = this;
    insert.writing("Value");
    if (this.allowed && !this.allowed.includes(value)) return;
    insert.values = { ...insert.values, [this.PropertyName]: value };
    const source = insert.DynamicBlockTableRecord.object;
    insert.BlockTableRecord = internally(() => insert.database.anonymousBlock("*U", { source })).ObjectId;
  }
}

export class BlockReference extends Entity {
  static dxf = "INSERT";
  static points = ["Position"];
  Rotation = 0;
  ScaleFactors = new Scale3d();
  Normal = UP;
  values = {};

  constructor(Position = new Point3d(), BlockTableRecord = ObjectId.Null) {
    super();
    Object.assign(this, { Position, BlockTableRecord });
  }

  get DynamicBlockTableRecord() {
    return this.BlockTableRecord.object?.source?.ObjectId ?? this.BlockTableRecord;
  }

  get IsDynamicBlock() {
    return this.DynamicBlockTableRecord.object.IsDynamicBlock;
  }

  get DynamicBlockReferencePropertyCollection() {
    return this.DynamicBlockTableRecord.object.properties.map(
      (about) => new DynamicBlockReferenceProperty(this, about),
    );
  }

  get AttributeCollection() {
    return new AttributeCollection(this);
  }

  moved(matrix) {
    const [{ X, Y, Z }, by] = [this.ScaleFactors, matrix.scale];
    this.Rotation = replane(this, matrix).angle(this.Rotation);
    this.ScaleFactors = new Scale3d(X * by, Y * by, Z * by * (matrix.mirrors ? -1 : 1));
  }
}
