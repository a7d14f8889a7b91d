// Dimensions, leaders and tables.
import { internally, ObjectId, refuse } from "./database.ts";
import { BlockReference, Entity, keptCopy, MText } from "./entities.ts";
import { Point3d, Vector3d } from "./geometry.ts";

export class Dimension extends Entity {
  static dxf = "DIMENSION";
  Normal = new Vector3d(0, 0, 1);
  DimBlockId = ObjectId.Null;

  /** `members` name a constructor's arguments before the last two. */
  constructor(members, values) {
    super();
    const [DimensionText, style] = values.slice(-2);
    Object.assign(this, Object.fromEntries(members.map((member, at) => [member, values[at]])), {
      DimensionText,
      style,
    });
    this.TextPosition = values.findLast((value) => value instanceof Point3d);
  }

  get DimensionStyleName() {
    return this.style.object.Name;
  }

  RecomputeDimensionBlock() {
    this.writing("RecomputeDimensionBlock");
    internally(() => {
      const block = this.database.anonymousBlock("*D");
      this.database.add(Object.assign(new MText(), { Contents: this.DimensionText.replace("<>", "#") || "#" }), block);
      this.DimBlockId = block.ObjectId;
    });
  }

  moved(matrix) {
    for (const [key, value] of Object.entries(this)) if (value instanceof Point3d) this[key] = matrix.point(value);
  }
}

const dimension = (...members) =>
  class extends Dimension {
    Origin = new Point3d();

    constructor(...values) {
      super(members, values);
    }
  };

export class RotatedDimension extends dimension("Rotation", "XLine1Point", "XLine2Point", "DimLinePoint") {}
export class AlignedDimension extends dimension("XLine1Point", "XLine2Point", "DimLinePoint") {}
export class Point3AngularDimension extends dimension("CenterPoint", "XLine1Point", "XLine2Point", "ArcPoint") {}
export class RadialDimension extends dimension("Center", "ChordPoint", "LeaderLength") {}
export class DiametricDimension extends dimension("ChordPoint", "FarChordPoint", "LeaderLength") {}
export class OrdinateDimension extends dimension("UsingXAxis", "DefiningPoint", "LeaderEndPoint") {}

export class MLeader extends Entity {
  static dxf = "MULTILEADER";
  MLeaderStyle = ObjectId.Null;
  ContentType = "NoneContent";
  leaders = 0;
  lines = [];
  text = undefined;

  AddLeader() {
    this.writing("AddLeader");
    return this.leaders++;
  }

  "AddLeaderLine(Int32)"(leader) {
    if (leader >= this.leaders) refuse("eInvalidIndex");
    return this.lines.push({ leader, points: [] }) - 1;
  }

  AddFirstVertex(line, point) {
    this.lines[line] = { ...this.lines[line], points: [point, ...this.lines[line].points] };
  }

  AddLastVertex(line, point) {
    this.lines[line] = { ...this.lines[line], points: [...this.lines[line].points, point] };
  }

  GetLeaderIndexes() {
    return Array.from({ length: this.leaders }, (_, at) => at);
  }

  GetLeaderLineIndexes(leader) {
    return this.lines.flatMap((line, at) => (line.leader === leader ? at : []));
  }

  VerticesCount(line) {
    return this.lines[line].points.length;
  }

  GetVertex(line, at) {
    return this.lines[line].points[at];
  }

  /** A copy, which its receiver must dispose of. */
  get MText() {
    return this.text.cloned();
  }

  set MText(text) {
    this.text = keptCopy(text);
  }
}

export class CellRange {
  constructor(
    public table,
    public row?,
    public column?,
  ) {}

  get_Item(row, column) {
    if (row >= this.table.size[0] || column >= this.table.size[1]) refuse("eInvalidInput");
    return new Cell(this.table, row, column);
  }

  get IsMerged() {
    return this.row === 0 && this.table.titled;
  }

  store(what, value) {
    const { table } = this;
    table.writing(what);
    // An abort puts back the object that was there, so each transaction changes a copy.
    const transaction = table.database?.transactions.at(-1);
    if (!transaction || table.storedIn !== transaction)
      Object.assign(table, { stored: { ...table.stored }, storedIn: transaction });
    table.stored[`${what} ${this.row ?? ""},${this.column ?? ""}`] = value;
  }

  set TextHeight(height) {
    this.store("text height", height);
  }
}

export class Cell extends CellRange {
  get TextString() {
    return this.table.stored[`text ${this.row},${this.column}`] ?? "";
  }

  /** What is put into the hidden part of a merged cell is lost. */
  set TextString(text) {
    if (!this.IsMerged || this.column === 0) this.store("text", text);
  }
}

export class Row extends CellRange {
  set Height(height) {
    this.store("height", height);
  }
}

export class Column extends CellRange {
  set Width(width) {
    this.store("width", width);
  }
}

export class RowsCollection {
  constructor(
    public Count,
    public get_Item,
  ) {}
}
export class ColumnsCollection extends RowsCollection {}

export class Table extends BlockReference {
  static dxf = "ACAD_TABLE";
  TableStyle = ObjectId.Null;
  size = [1, 1];
  titled = true;
  stored = {};

  SetSize(...size) {
    this.writing("SetSize");
    this.size = size;
  }

  get Cells() {
    return new CellRange(this);
  }

  get Rows() {
    return new RowsCollection(this.size[0], (row) => new Row(this, row));
  }

  get Columns() {
    return new ColumnsCollection(this.size[1], (column) => new Column(this, undefined, column));
  }

  UnmergeCells({ IsMerged }) {
    this.writing("UnmergeCells");
    this.titled = IsMerged ? false : refuse("eInvalidInput");
  }

  SuppressRegenerateTable(suppressed) {
    this.writing("SuppressRegenerateTable");
    this.suppressed = suppressed;
  }

  GenerateLayout() {
    if (!this.suppressed) this.BlockTableRecord = internally(() => this.database.anonymousBlock("*T")).ObjectId;
  }
}
