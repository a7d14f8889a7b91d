// Layouts, viewports and plotting.
import { writeFileSync } from "node:fs";
import { crash, DBDictionaryEntry, DBObject, idsOf, internally, ObjectId, refuse, running } from "./database.ts";
import { Entity } from "./entities.ts";
import { Point2d, Point3d, Vector3d } from "./geometry.ts";

const active = () => running.call.program.active.Database;

export class Viewport extends Entity {
  static dxf = "VIEWPORT";
  static points = ["CenterPoint"];
  CenterPoint = new Point3d();
  Width = 1;
  Height = 1;
  ViewCenter = new Point2d(5, 5);
  ViewTarget = new Point3d();
  ViewDirection = new Vector3d(0, 0, 1);
  CustomScale = 1;
  TwistAngle = 0;
  Locked = false;
  on = false;
  frozen = [];

  get layout() {
    return this.OwnerId.object.LayoutId.object;
  }

  get On() {
    return this.on;
  }

  set On(on) {
    if (this.database.layout !== this.layout) refuse("eNotInPaperspace");
    const changed = this.database.transactions.flatMap(({ before }) => [...before]);
    if (changed.some(([object, { erased }]) => object.erased && !erased))
      crash("switching layout, erasing and turning a viewport on in one transaction");
    this.on = on;
  }

  Erase() {
    if (this.layout.viewports[0] === this) crash("viewport 1 of a layout was erased");
    super.Erase();
  }

  GetFrozenLayers() {
    return idsOf(this.frozen);
  }

  FreezeLayersInViewport({ ids }) {
    this.writing("FreezeLayersInViewport");
    this.frozen.push(...ids.map(({ object }) => object));
  }
}

export class CustomScale {
  constructor(
    public Numerator,
    public Denominator,
  ) {}
}

const DEVICES = {
  None: { Letter: [215.9, 279.4] },
  "DWG To PDF.pc3": { "ISO_A4_(210.00_x_297.00_MM)": [210, 297], "ISO_A3_(420.00_x_297.00_MM)": [420, 297] },
};

export class PlotSettings extends DBObject {
  setup = {
    ...{ PlotConfigurationName: "None", CanonicalMediaName: "Letter", CurrentStyleSheet: "", PlotType: "Layout" },
    ...{ UseStandardScale: true, StdScaleType: "StdScale1To1", StdScale: 1, CustomPrintScale: new CustomScale(1, 1) },
    ...{ PlotCentered: false, PlotRotation: "Degrees000" },
  };

  constructor(ModelType = false) {
    super();
    this.ModelType = ModelType;
    for (const key of Object.keys(this.setup)) Object.defineProperty(this, key, { get: () => this.setup[key] });
  }

  get PlotPaperSize() {
    return new Point2d(...DEVICES[this.PlotConfigurationName][this.CanonicalMediaName]);
  }

  CopyFrom({ setup }) {
    this.writing("CopyFrom");
    this.setup = setup;
  }
}

export class Layout extends PlotSettings {
  LayoutName = "";
  TabOrder = 0;
  BlockTableRecordId = ObjectId.Null;

  get viewports() {
    return this.BlockTableRecordId.object.parts.filter((one) => one instanceof Viewport);
  }

  GetViewports() {
    return idsOf(this.viewports);
  }
}

export class LayoutManager {
  static Current = new LayoutManager();

  #named(name) {
    return active().LayoutDictionaryId.object.GetAt(name).object;
  }

  get CurrentLayout() {
    return active().layout.LayoutName;
  }

  /** A layout gets its own viewport when it is first shown. */
  set CurrentLayout(name) {
    const [database, layout] = [active(), this.#named(name)];
    database.layout = layout;
    if (!layout.ModelType && layout.viewports.length === 0)
      internally(() => database.add(new Viewport(), layout.BlockTableRecordId.object));
  }

  CreateLayout(name) {
    return internally(() => active().newLayout(name)).ObjectId;
  }

  CopyLayout(name, copy) {
    const [database, source, made] = [active(), this.#named(name), this.CreateLayout(copy).object];
    internally(() => made.CopyFrom(source));
    database.DeepCloneObjects(source.BlockTableRecordId.object, made.BlockTableRecordId, { pairs: new Map() });
  }

  RenameLayout(name, LayoutName) {
    const [layout, all] = [this.#named(name), active().LayoutDictionaryId.object];
    internally(() => {
      all.writing();
      all.entries = all.entries.map((entry) =>
        entry.Value.object === layout ? new DBDictionaryEntry(LayoutName, entry.Value) : entry,
      );
      Object.assign(layout, { LayoutName });
    });
  }

  DeleteLayout(name) {
    const layout = this.#named(name);
    internally(() => [layout, layout.BlockTableRecordId.object].map((one) => one.Erase()));
  }
}

export class PlotSettingsValidator {
  static Current = new PlotSettingsValidator();

  constructor() {
    const setters = {
      CurrentStyleSheet: "CurrentStyleSheet",
      PlotType: "PlotType",
      UseStandardScale: "UseStandardScale",
      StdScaleType: "StdScaleType",
      CustomPrintScale: "CustomPrintScale",
      PlotRotation: "PlotRotation",
    };
    for (const key of Object.keys(setters))
      this[`Set${key}`] = (settings, value) => this.#set(settings, { [key]: value });
  }

  #set(settings, values) {
    settings.writing("a plot setting");
    settings.setup = { ...settings.setup, ...values };
  }

  GetPlotDeviceList() {
    return Object.keys(DEVICES);
  }

  GetCanonicalMediaNameList(settings) {
    return Object.keys(DEVICES[settings.PlotConfigurationName]);
  }

  SetPlotConfigurationName(settings, device, media) {
    const sizes = Object.keys(DEVICES[device] ?? refuse("eInvalidInput"));
    if (media !== null && !sizes.includes(media)) refuse("eInvalidInput");
    const kept = sizes.includes(settings.CanonicalMediaName) ? settings.CanonicalMediaName : sizes[0];
    this.#set(settings, { PlotConfigurationName: device, CanonicalMediaName: media ?? kept });
  }

  RefreshLists() {}

  SetPlotCentered(settings, PlotCentered) {
    if (settings.PlotType === "Layout") refuse("eInvalidInput");
    this.#set(settings, { PlotCentered });
  }
}

class Loose {
  Dispose() {}
}
export class PlotPageInfo extends Loose {}

export class PlotInfo extends Loose {
  Layout = ObjectId.Null;
  OverrideSettings = null;
}

export class PlotInfoValidator extends Loose {
  MediaMatchingPolicy = "MatchDisabled";

  Validate(info) {
    if (active().layout !== info.Layout.object) refuse("eLayoutNotCurrent");
    info.validated = true;
  }
}

export class PlotEngine extends Loose {
  steps = [];
  pages = [];

  constructor() {
    super();
    for (const step of ["BeginPlot", "BeginGenerateGraphics", "EndGenerateGraphics", "EndPage", "EndDocument"])
      this[step] = () => this.steps.push(step);
  }

  BeginDocument(_, __, ___, ____, _____, path) {
    this.path = path;
  }

  BeginPage(_, info, isLast) {
    if (!info.validated || !this.path) refuse("eInvalidPlotInfo");
    this.pages.push({ name: info.Layout.object.LayoutName, isLast });
  }

  /** In the background, the file would come only after the call had returned. */
  EndPlot() {
    const { program } = running.call;
    if (!this.pages.at(-1).isLast || this.steps.at(-1) !== "EndDocument") refuse("eInvalidEngineState");
    const pages = this.pages.slice(program.losesPage ? 1 : 0).map(({ name }) => `<< /Type /Page /Name (${name}) >>`);
    if (program.variables.BACKGROUNDPLOT === 0)
      writeFileSync(this.path, ["%PDF-1.7", "<< /Type /Pages >>", ...pages].join("\n"));
  }
}

export const PlotFactory = {
  ProcessPlotState: "NotPlotting",
  CreatePublishEngine() {
    if (running.call.command) crash("the plot engine was driven from a sent command");
    return new PlotEngine();
  },
};
