// Corridors, assemblies and data shortcuts.
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { DBObject, idsOf, internally, refuse, running } from "../database.ts";
import { Point3d } from "../geometry.ts";
import { Entity } from "../settings.ts";
import { created, Items, invalid, Piece, styleOf } from "./base.ts";
import { Alignment } from "./roads.ts";
import { TinSurface } from "./surfaces.ts";

export class Subassembly extends Entity {
  static dxf = "AECC_SUBASSEMBLY";
}
export class AssemblyGroup extends Piece {}

/** With `lane`, it has one subassembly: a slab 0.2 deep, 3 wide at station 0 and 0.01 wider for each unit along. */
export class Assembly extends Entity {
  static dxf = "AECC_ASSEMBLY";
  Type = "Other";
  lane = undefined;

  get Groups() {
    return new Items(
      this.lane ? [new AssemblyGroup(this, { Name: "Right", GetSubassemblyIds: () => idsOf([this.lane]) })] : [],
    );
  }
}

class Collection {
  constructor(
    public database,
    public type,
  ) {}

  [Symbol.iterator]() {
    return idsOf(this.database.all(this.type))[Symbol.iterator]();
  }
}

export class AssemblyCollection extends Collection {
  Add(Name, Type, location) {
    return created(Assembly, { Name, Type, location }, this.database);
  }

  ImportAssembly(Name, source, wanted, location) {
    const { lane } =
      source.all(Assembly).find((one) => internally(() => one.Name) === wanted) ??
      invalid(`There is no assembly ${wanted}.`);
    const own = lane && created(Subassembly, { Name: internally(() => lane.Name) }, this.database).object;
    return created(Assembly, { Name, location, lane: own }, this.database);
  }
}

export class CorridorCollection extends Collection {
  Add(Name, baseline, AlignmentId, ProfileId) {
    return created(Corridor, { Name, baseline: { Name: baseline, AlignmentId, ProfileId } }, this.database);
  }
}

export class SubassemblyTargetInfo {
  SubassemblyName = "Lane";

  constructor({ type, ids = [], option = "Nearest", side = false }) {
    Object.assign(this, { TargetType: type, DisplayName: `${type} target`, TargetIds: idsOf(ids), option, side });
  }

  get TargetToOption() {
    return this.TargetIds.Count > 1 ? this.option : invalid("There are fewer than two targets.");
  }

  set TargetToOption(option) {
    this.option = this.TargetToOption && option;
  }

  get UseSameSideTarget() {
    return this.TargetType === "Offset" ? this.side : invalid("It is no offset target.");
  }

  set UseSameSideTarget(side) {
    this.side = this.UseSameSideTarget === undefined || side;
  }
}

export class CalculatedShape extends Piece {}
export class CalculatedLink extends Piece {}
export class CalculatedPoint extends Piece {}
export class AppliedAssembly extends Piece {}
export class Baseline extends Piece {}
export class OverriddenStationInfo extends Piece {}

const FREQUENCIES = ["Tangents", "Curves", "Spirals", "ProfileCurves"].map((along) => `FrequencyAlong${along}`);

/** A view of one entry of its corridor's `regions`, which is replaced whole so that an abort can put it back. */
export class BaselineRegion {
  constructor(
    public corridor,
    public key,
  ) {
    const setting = {};
    for (const [holder, member] of [
      ...["Name", "AssemblyId", "StartStation", "EndStation"].map((one) => [this, one]),
      ...FREQUENCIES.map((one) => [setting, one]),
    ]) {
      Object.defineProperty(holder, member, {
        get: () => this.data[member],
        set: (value) => this.change({ [member]: value }),
      });
    }
    this.AppliedAssemblySetting = setting;
  }

  get data() {
    return this.corridor.regions.find(({ key }) => key === this.key);
  }

  change(values) {
    this.corridor.setRegions(
      this.corridor.regions.map((region) => (region.key === this.key ? { ...region, ...values } : region)),
    );
  }

  get OffsetBaselines() {
    return new Items([]);
  }

  GetOverriddenStations() {
    return (this.data.overridden ?? []).map(() => new OverriddenStationInfo());
  }

  GetTargets() {
    return new Items(this.data.targets.map((target) => new SubassemblyTargetInfo(target)));
  }

  SetTargets({ items }) {
    this.change({
      targets: items.map(({ TargetType: type, TargetIds, option, side }) => ({
        type,
        ids: [...TargetIds].map(({ object }) => object),
        option,
        side,
      })),
    });
  }

  Split(station) {
    const second = { ...this.data, key: Symbol(), Name: "RG - split", StartStation: station };
    this.change({ EndStation: station });
    this.corridor.setRegions([...this.corridor.regions, second]);
    return new BaselineRegion(this.corridor, second.key);
  }

  Merge(first, last) {
    const [from, to] = [first.StartStation, last.EndStation];
    this.corridor.setRegions(this.corridor.regions.filter(({ StartStation: start }) => start <= from || start >= to));
    first.change({ EndStation: to });
  }

  get AppliedAssemblies() {
    const stations = this.data.built ?? [];
    const GetItemAt = (station) => {
      const { AlignmentId, ProfileId } = this.corridor.baseline;
      const [width, level] = [3 + station / 100, internally(() => ProfileId.object.ElevationAt(station))];
      const points = [0, width].map((offset, at) => {
        const { X, Y } = AlignmentId.object.locate(station, offset);
        return new CalculatedPoint(this, {
          XYZ: new Point3d(X, Y, level),
          CorridorCodes: new Items([at ? "ETW" : "Crown"]),
        });
      });
      const link = new CalculatedLink(this, { CorridorCodes: new Items(["Top"]), CalculatedPoints: new Items(points) });
      const shape = new CalculatedShape(this, {
        CorridorCodes: new Items(["Pave1"]),
        Area: width * 0.2,
        CalculatedLinks: new Items([link]),
      });
      const shapes = this.corridor.gaps.includes(station) ? [] : [shape];
      return new AppliedAssembly(this, {
        Shapes: new Items(shapes),
        Links: new Items([link]),
        Points: new Items(points),
      });
    };
    return {
      Stations: () => stations,
      GetItemAt: (station) => (stations.includes(station) ? GetItemAt(station) : invalid("It is not built there.")),
    };
  }
}

export class CorridorSurface extends Piece {
  links = [];
  lines = [];

  LinkCodes() {
    return this.links;
  }

  FeatureLineCodes() {
    return this.lines;
  }

  AddLinkCode(code) {
    this.links.push(code);
  }

  AddFeatureLineCode(code) {
    this.lines.push(code);
  }
}

export class Corridor extends Entity {
  static dxf = "AECC_CORRIDOR";
  IsOutOfDate = true;
  regions = [];
  surfaces = [];
  /** Stations at which its lane has no shape. */
  gaps = [];

  setRegions(regions) {
    this.IsOutOfDate = true;
    this.regions = regions.toSorted((a, b) => a.StartStation - b.StartStation);
  }

  get Baselines() {
    const Add = (Name, AssemblyId, StartStation, EndStation) => {
      const targets = AssemblyId.object.lane ? ["Surface", "Offset"].map((type) => ({ type })) : [];
      const region = {
        key: Symbol(),
        Name,
        AssemblyId,
        StartStation,
        EndStation,
        targets,
        ...Object.fromEntries(FREQUENCIES.map((one) => [one, 25])),
      };
      this.setRegions([...this.regions, region]);
      return new BaselineRegion(this, region.key);
    };
    const BaselineRegions = Object.assign(new Items(this.regions.map(({ key }) => new BaselineRegion(this, key))), {
      Add,
    });
    return new Items([new Baseline(this, { ...this.baseline, BaselineRegions })]);
  }

  get CorridorSurfaces() {
    const Add = (Name, style) => {
      this.writing("CorridorSurfaces.Add");
      const SurfaceId = created(TinSurface, { Name, style: style && styleOf(style, "Surface") }, this.database);
      this.surfaces = [...this.surfaces, new CorridorSurface(this, { Name, SurfaceId })];
      return this.surfaces.at(-1);
    };
    return Object.assign(new Items(this.surfaces), { Add });
  }

  Rebuild() {
    const stationsOf = ({ StartStation: from, EndStation: to, FrequencyAlongTangents: step }) =>
      Array.from({ length: Math.ceil((to - from) / step) + 1 }, (_, at) => Math.min(from + at * step, to));
    this.setRegions(this.regions.map((region) => ({ ...region, built: stationsOf(region) })));
    this.IsOutOfDate = false;
  }

  GetPointCodes() {
    return ["Crown", "ETW"];
  }

  GetLinkCodes() {
    return ["Top"];
  }

  GetShapeCodes() {
    return ["Pave1"];
  }
}

const PUBLISHABLE = { Surface: TinSurface, Alignment };

/** The program's own settings, and what each project has published. */
export const shortcutsOf = (program = running.call.program) => {
  program.shortcuts ??= { folder: "C:\\Civil 3D Projects", project: "", published: [] };
  return program.shortcuts;
};

/** The drawing's association is an object in it, so that an abort takes it back. */
export class Association extends DBObject {}

export class PublishedItem extends Piece {}
export class ExportableItem extends Piece {}

export class DataShortcutManager {
  selected = [];

  get exportable() {
    const { Database: database } = running.call.program.active;
    if (database.all(Association).length === 0) return [];
    return Object.entries(PUBLISHABLE).flatMap(([DSEntityType, type]) =>
      database
        .all(type)
        .flatMap((object) =>
          object.reference ? [] : { DSEntityType, Name: internally(() => object.Name), tin: object.tin },
        ),
    );
  }

  GetPublishedItemsCount() {
    return shortcutsOf().published.length || refuse("There is no shortcut.");
  }

  GetPublishedItemAt(at) {
    return new PublishedItem(this, { IsBroken: false, ...shortcutsOf().published[at] });
  }

  GetExportableItemsCount() {
    return this.exportable.length;
  }

  GetExportableItemAt(Index) {
    const item = this.exportable[Index];
    return new ExportableItem(this, {
      ...item,
      Index,
      IsExported: shortcutsOf().published.some(({ Name }) => Name === item.Name),
    });
  }

  SetSelectItemAtIndex(at) {
    return this.selected.push(this.exportable[at]) > 0;
  }

  CreateReference(at, database) {
    return referenced(database, shortcutsOf().published[at]);
  }

  Dispose() {}
}

function referenced(database, { Name, DSEntityType, tin }) {
  if (database.all(Association).length === 0) refuse("The drawing is associated with no project.");
  return idsOf([
    created(PUBLISHABLE[DSEntityType], { Name, reference: "valid", ...(tin && { tin }) }, database).object,
  ]);
}

export const DataShortcuts = {
  GetWorkingFolder: () => shortcutsOf().folder,
  SetWorkingFolder: (folder) => void Object.assign(shortcutsOf(), { folder, project: "" }),
  GetCurrentProjectFolder: () => shortcutsOf().project,
  GetOtherProjectFolders: () => [],
  SetCurrentProjectFolder(project) {
    shortcutsOf().project = existsSync(join(shortcutsOf().folder, project)) ? project : invalid("No such project.");
  },
  CreateProjectFolder(project) {
    mkdirSync(join(shortcutsOf().folder, project));
    shortcutsOf().project = project;
  },
  GetDSProjectId: (path) => `id of ${path}`,
  GetAssociateShortcutProjectIdFromDrawing: (database) => database.all(Association).at(-1)?.project ?? "",
  AssociateDSProject: (project, database) =>
    void internally(() => database.add(Object.assign(new Association(), { project }))),
  CreateDataShortcutManager: () => [new DataShortcutManager(), true],
  SaveDataShortcutManager(manager) {
    const SourceFileName = running.call.program.active.Name;
    shortcutsOf().published.push(...manager.selected.map((item) => ({ ...item, SourceFileName })));
    return [true, manager];
  },
  CreateReference: (database, file, Name, DSEntityType) =>
    referenced(database, { Name: existsSync(file) ? Name : invalid("No such file."), DSEntityType }),
};
