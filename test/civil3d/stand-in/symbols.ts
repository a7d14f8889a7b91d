// A drawing's tables, and the values that their records hold.
import { DBObject, idsOf, internally, ObjectId, refuse } from "./database.ts";
import { Point3d } from "./geometry.ts";

export class Color {
  constructor(
    public method = "ByLayer",
    public ColorIndex = 256,
    public Red = 0,
    public Green = 0,
    public Blue = 0,
  ) {}

  static FromColorIndex = (method, index) => new Color(method, index);
  static FromRgb = (...channels) => new Color("ByColor", 7, ...channels);

  get IsByLayer() {
    return this.method === "ByLayer";
  }

  get IsByBlock() {
    return this.method === "ByBlock";
  }

  get IsByColor() {
    return this.method === "ByColor";
  }
}

export class Transparency {
  constructor(public value = "ByLayer") {}

  get IsByBlock() {
    return this.value === "ByBlock";
  }

  get IsByAlpha() {
    return typeof this.value === "number";
  }

  get Alpha() {
    return this.IsByAlpha ? this.value : refuse("eInvalidKey");
  }
}

export class FontDescriptor {
  constructor(public TypeFace = "") {}
}

export class SymbolTable extends DBObject {
  /** Erased ones too. */
  #named(name) {
    const all = this.database.ownedBy(this).filter((one) => one.Name.toUpperCase() === name.toUpperCase());
    return all.find(({ erased }) => !erased) ?? all[0];
  }

  *[Symbol.iterator]() {
    yield* this.parts.map((one) => one.ObjectId);
  }

  Has(name) {
    return !!this.#named(name);
  }

  get_Item(name) {
    return this.#named(name)?.ObjectId ?? refuse("eKeyNotFound");
  }

  Add(record) {
    this.writing("Add");
    if (this.find(record.Name)) refuse("eDuplicateRecordName");
    return this.database.add(record, this).ObjectId;
  }

  find(name) {
    const record = this.#named(name);
    return record?.erased ? undefined : record;
  }
}

export class LayerTable extends SymbolTable {
  get IncludingHidden() {
    return this;
  }
}

export class SymbolTableRecord extends DBObject {
  Name = "";
}

export class LayerTableRecord extends SymbolTableRecord {
  Color = new Color("ByAci", 7);
  LinetypeObjectId = ObjectId.Null;
  LineWeight = "ByLineWeightDefault";
  Transparency = new Transparency(255);
  Description = "";
  IsPlottable = true;
  IsLocked = false;
  IsOff = false;
  frozen = false;

  joined() {
    const LinetypeObjectId = this.database.LinetypeTableId.object.get_Item("Continuous");
    // Both are kept in extended data, which needs a drawing.
    internally(() => Object.assign(this, { LinetypeObjectId, Description: "", Transparency: new Transparency(255) }));
  }

  get IsFrozen() {
    return this.frozen;
  }

  set IsFrozen(frozen) {
    if (this.database.Clayer === this.ObjectId) refuse("eInvalidLayer");
    this.frozen = frozen;
  }
}

export class LinetypeTableRecord extends SymbolTableRecord {
  Comments = "";
  dashes = [];

  get NumDashes() {
    return this.dashes.length;
  }

  DashLengthAt(at) {
    return this.dashes[at];
  }
}

export class TextStyleTableRecord extends SymbolTableRecord {
  FileName = "txt";
  Font = new FontDescriptor();
  TextSize = 0;
  XScale = 1;
  ObliquingAngle = 0;
}

const BY_BLOCK = new Color("ByBlock", 0);

export class DimStyleTableRecord extends SymbolTableRecord {
  constructor() {
    super();
    Object.assign(this, {
      Dimtxt: 0.18,
      Dimasz: 0.18,
      Dimexe: 0.18,
      Dimexo: 0.0625,
      Dimgap: 0.09,
      Dimdec: 4,
      Dimlfac: 1,
    });
    Object.assign(this, {
      Dimscale: 1,
      Dimrnd: 0,
      Dimtad: 0,
      Dimtih: true,
      Dimtoh: true,
      Dimzin: 0,
      Dimadec: 0,
      Dimcen: 0.09,
    });
    Object.assign(this, { Dimclrd: BY_BLOCK, Dimclre: BY_BLOCK, Dimclrt: BY_BLOCK, Dimpost: "", Dimdsep: "." });
    Object.assign(this, { Dimtxsty: ObjectId.Null, Dimblk: ObjectId.Null });
  }
}

export class BlockTableRecord extends SymbolTableRecord {
  Origin = new Point3d();
  Comments = "";
  LayoutId = ObjectId.Null;
  PathName = "";
  IsFromOverlayReference = false;
  XrefStatus = "NotAnXref";
  /** For a dynamic block: what each insert starts with. */
  properties = [];
  source = undefined;

  *[Symbol.iterator]() {
    yield* this.parts.map((one) => one.ObjectId);
  }

  get IsLayout() {
    return !this.LayoutId.IsNull;
  }

  get IsFromExternalReference() {
    return this.PathName !== "";
  }

  get IsDynamicBlock() {
    return this.properties.length > 0;
  }

  GetAnonymousBlockIds() {
    return idsOf(this.database.all(BlockTableRecord).filter(({ source }) => source === this));
  }

  AppendEntity(entity) {
    this.writing("AppendEntity");
    return this.database.add(entity, this).ObjectId;
  }
}

export class MLeaderStyle extends DBObject {
  TextStyleId = ObjectId.Null;
  TextHeight = 0.18;
  ArrowSize = 0.18;
  LandingGap = 0.09;

  constructor(like?) {
    super();
    if (like) this.CopyFrom(like);
  }

  PostMLeaderStyleToDb(database, name) {
    if (this.TextStyleId.IsNull) this.TextStyleId = database.Textstyle;
    const dictionary = database.MLeaderStyleDictionaryId.object;
    return internally(() => dictionary.SetAt(name, this));
  }
}

export class TypedValue {
  constructor(
    public TypeCode,
    public Value,
  ) {}
}

export class ResultBuffer {
  constructor(public values) {}

  AsArray() {
    return this.values;
  }

  Dispose() {}
}

export class Xrecord extends DBObject {
  Data = null;
}

export class ObjectContext {
  Dispose() {}
}

export class AnnotationScale extends ObjectContext {
  Name = "1:1";
  PaperUnits = 1;
  DrawingUnits = 1;
}

export class ObjectContextCollection {
  constructor(public database) {}

  *[Symbol.iterator]() {
    yield* this.database.scales;
  }

  GetContext(name) {
    return this.database.scales.find(({ Name }) => Name === name) ?? null;
  }

  AddContext(scale) {
    this.database.scales = [...this.database.scales, scale];
  }
}

export class ObjectContextManager {
  constructor(public database) {}

  GetContextCollection(name) {
    return name === "ACDB_ANNOTATIONSCALES" ? new ObjectContextCollection(this.database) : null;
  }
}

const SAVED = ["Color", "LinetypeObjectId", "LineWeight", "Transparency", "IsPlottable", "IsLocked", "IsOff", "frozen"];

export class LayerStateManager {
  constructor(public database) {}

  #state(name) {
    return this.database.states[name] ?? refuse("eKeyNotFound");
  }

  GetLayerStateNames() {
    return Object.keys(this.database.states);
  }

  SaveLayerState(name) {
    const layers = this.database
      .all(LayerTableRecord)
      .map((layer) => [layer, Object.fromEntries(SAVED.map((key) => [key, layer[key]]))]);
    this.database.states = { ...this.database.states, [name]: { layers, description: "" } };
  }

  SetLayerStateDescription(name, description) {
    this.database.states = { ...this.database.states, [name]: { ...this.#state(name), description } };
  }

  GetLayerStateDescription(name) {
    return this.#state(name).description;
  }

  RestoreLayerState(name) {
    for (const [layer, saved] of this.#state(name).layers) internally(() => Object.assign(layer, saved));
  }

  CompareLayerStateToDb(name) {
    return this.#state(name).layers.every(([layer, saved]) => SAVED.every((key) => layer[key] === saved[key]));
  }
}
