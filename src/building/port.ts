import type { Answer, Cell, Value } from "../core/documents/model.ts";
import type { Call } from "../core/runtime/call.ts";
import type { Box } from "../geometry/box.ts";
import type { Mesh } from "../geometry/mesh.ts";
import type { Frame, Vector } from "../geometry/transform.ts";
import type { IfcView } from "./checks/ids/view.ts";

declare module "../core/documents/model.ts" {
  interface Ports {
    building: BuildingPort;
  }
}

/**
 * What a host must fetch for the building operations to work on it. Lengths are in m, areas in m², volumes in m³ and
 * angles in degrees. Answers that take `ids` follow their order. Whatever can be computed from these is done above.
 */
export interface BuildingPort {
  /**
   * Set by a host that makes shapes from parameters and joins walls by its own rules. What it builds is read back by
   * position and extent, not by volume.
   */
  readonly parametric?: true;
  /** What a `parametric` host can make, beyond what they all can. */
  readonly alsoMakes?: readonly Making[];
  /** The categories for which the host stores no types. A plan may still define one, as a name for a size. */
  readonly typeless?: readonly string[];
  /** Set by a host in which no room can lie within another. */
  readonly roomsNeverNest?: true;
  /** Set for a linked model, whose shapes are already placed in the model that links it. */
  readonly isLinked?: boolean;
  /** The project's name, where it came from, and whatever else belongs in a summary. */
  describe(): Promise<Answer>;
  /** Lowest first. */
  levels(): Promise<readonly Level[]>;
  /** Every category that can be selected, whether or not the model has any of it. */
  categories(): Promise<readonly Category[]>;
  /** With no category and no ids: the physical elements and the rooms. */
  select(scope: HostScope): Promise<string[]>;
  /** The ids under which the model knows each of these: usually itself, none if unknown, several if it is not unique. */
  identify(ids: readonly string[]): Promise<(readonly string[])[]>;
  attribute(ids: readonly string[], name: Attribute): Promise<Cell[]>;
  /** With the type's values where the element has none of its own. Given `names` (folded), others may be left out. */
  properties(ids: readonly string[], names?: ReadonlySet<string>): Promise<(readonly PropertySet[])[]>;
  /** Every property that occurs in the model. */
  propertyNames(): Promise<readonly PropertyName[]>;
  /** The properties that can be given to something of this category and class although it does not have them yet. */
  definitions(of: { category: string; class?: string | undefined }): Promise<readonly PropertyDefinition[]>;
  /** The figures that the model states for each element, in the order in which to trust them. */
  stated(ids: readonly string[]): Promise<StatedFigures[]>;
  related(ids: readonly string[], relation: Relation): Promise<(readonly string[])[]>;
  /** How many of its ports are joined to nothing. Undefined for an element that has no ports. */
  freePorts?(ids: readonly string[]): Promise<(number | undefined)[]>;
  /** What the host would delete with these, beyond what their relations show. */
  dependents?(ids: readonly string[]): Promise<string[]>;
  materials(ids: readonly string[]): Promise<(readonly MaterialPart[])[]>;
  classifications(ids: readonly string[]): Promise<(readonly Classification[])[]>;
  /** The types that the model defines, used or not. */
  types(): Promise<readonly ElementType[]>;
  /** Of each element's own shape, in model coordinates with Z up. */
  bounds(ids: readonly string[], call: Call): Promise<(Box | NoGeometry)[]>;
  /** Each element's own shape with its openings cut, in model coordinates with Z up. A room's is the space in it. */
  meshes(ids: readonly string[], call: Call): Promise<(Body | NoGeometry)[]>;
  /**
   * The same before its openings are cut, from a host that makes that sooner. It need be right only in boxes that
   * matter, and is null if it reaches into none. Undefined where `meshes` must be asked instead.
   */
  uncutMeshes?(
    ids: readonly string[],
    matters: (box: Box) => boolean,
    call: Call,
  ): Promise<(Uncut | null | undefined)[]>;
  /** Of each element's own shape, from a host that knows it more exactly than a mesh gives it. */
  volumes?(ids: readonly string[], call: Call): Promise<(Volume | NoGeometry)[]>;
  /** How each member, pipe or duct runs, as far as its definition says. */
  runs?(ids: readonly string[], call: Call): Promise<(Run | undefined)[]>;
  /** Whether each is demolished, or to be, on a host that keeps phases. */
  demolished?(ids: readonly string[]): Promise<boolean[]>;
  /** Says that `demolished` will be asked about the elements that are read next. */
  expectDemolished?(): Promise<void>;
  /** Those that are built by the end of a phase, and not yet demolished. */
  standingIn?(ids: readonly string[], phase: string): Promise<string[]>;
  /** Each element's own axes, where the host has them. A door or window faces, and opens towards, its y. */
  frames?(ids: readonly string[]): Promise<(Frame | undefined)[]>;
  /** The rooms on the two sides of a door or window, where the host keeps them. Null is outdoors. */
  sideRooms?(ids: readonly string[]): Promise<(SideRooms | undefined)[]>;
  /** How far true north is from the model's y axis, anticlockwise. Undefined when the model does not say. */
  north?(): Promise<number | undefined>;
  /** How each swinging door is hung, where the model says. */
  hinges?(ids: readonly string[]): Promise<(Hinges | undefined)[]>;
  /** The colour that the model gives each, as `#rrggbb`. */
  colours?(ids: readonly string[]): Promise<(string | undefined)[]>;
  gridLines?(): Promise<readonly GridLine[]>;
  /**
   * Whether each is defined just as in another model, and so has the same shape, properties and fields, though perhaps
   * another level. False only means that it must be read to know.
   */
  unchangedFrom?(base: BuildingPort, ids: readonly string[], call: Call): Promise<boolean[]>;
  /** What the host itself finds wrong with the model, such as the warnings that Revit keeps. */
  warnings?(call: Call): Promise<readonly HostWarning[]>;
  /** The model in IFC's own terms, from a host that stores IFC. For the others, an IDS check makes do with the above. */
  ifcView?(): Promise<IfcView>;
}

/** With stair parts, flights, landings and railings are elements of their own. With bends, so is each elbow of a run. */
export type Making = "stair parts" | "bends";

export interface HostWarning {
  /** In the host's words. Equal messages are counted together. */
  readonly message: string;
  /** The elements that it is about, if any. */
  readonly ids: readonly string[];
  /** Left out: a warning. */
  readonly severity?: "error" | "warning";
}

/** As seen when looking the way that the door opens. */
export type Hinges = "left" | "right" | "both";

export interface GridLine {
  /** The line, where it is an element of its own, or else its grid. */
  readonly id?: string;
  readonly name: string;
  readonly start: Vector;
  readonly end: Vector;
}

export interface Body extends Mesh {
  /** Says what stands in for the true shape, such as "its bounding box". It is drawn, but never measured. */
  readonly approximation?: string | undefined;
  /** For a shape with curves: its mesh with twice the chords, from which an area can be extrapolated. */
  readonly finer?: (() => Mesh | NoGeometry) | undefined;
}

export interface Section {
  readonly width: number;
  readonly depth: number;
  /** The way round its outside. */
  readonly girth: number;
  /** Set when it is round. */
  readonly diameter: number | undefined;
}

export interface Run {
  /** Follows "along". */
  readonly source: string;
  /** The direction of one that is straight, and that of its section's width. */
  readonly axis?: Vector | undefined;
  readonly across?: Vector | undefined;
  /** Of one that is not. */
  readonly length?: number;
  readonly section?: Section;
  /** The name of its section. */
  readonly profile?: string | undefined;
}

export interface Uncut {
  readonly mesh: Mesh;
  /** Its openings that have no door or window in them. */
  readonly holes: readonly Mesh[];
}

export interface Volume {
  /** Undefined when the shape is not closed. */
  readonly value: number | undefined;
}

export interface NoGeometry {
  /** Follows "No geometry: ". Equal reasons are counted, so leave ids out of them. */
  readonly reason: string;
  /** Set when nothing failed: the element has no shape of its own, though its parts may. */
  readonly absent?: true;
}

export interface SideRooms {
  readonly from: string | null;
  readonly to: string | null;
}

export interface HostScope {
  /** As `categories` names them. */
  readonly categories?: readonly string[] | undefined;
  readonly levelIds?: readonly string[] | undefined;
  readonly ids?: readonly string[] | undefined;
}

export interface Level {
  readonly id: string;
  readonly name: string;
  /** Its names and ids in the other models of a federation. */
  readonly aliases?: readonly string[];
  readonly elevation: number;
  /** Its height in the model's own coordinates, where that is not its elevation. */
  readonly z?: number;
  /** The id of the building that it belongs to, on a host whose models can hold several. */
  readonly building?: string | undefined;
}

export interface Category {
  /** The host-neutral name where there is one (see categories.ts), else the host's. */
  readonly name: string;
  /** The host's own names for it. */
  readonly aliases: readonly string[];
  /** How many elements report it as their `category`. Those of narrower categories are not counted. */
  readonly count: number;
}

/** What a host reads directly. It answers null for one that means nothing to it or to the element. */
export const ATTRIBUTES = {
  name: "The element's name; for a room, its use.",
  category: "Host-neutral, such as Wall or Room.",
  class: "The host's own class.",
  type: "The name of its type.",
  type_id: "The id of its type.",
  family: "The family that its type belongs to.",
  level: "The level that it is on, directly or through what holds it.",
  level_id: "The id of that level.",
  number: "A room's number, or the mark of a door, window or other element.",
  description: "Its description.",
  tag: "The id that the authoring program gave it.",
  predefined_type: "The standard subtype, such as ROOF for a slab.",
  elevation: "A level's elevation.",
} as const;
export type Attribute = keyof typeof ATTRIBUTES;

export const RELATIONS = {
  container: "The room, level or other spatial part that directly holds it.",
  contents: "What a room or level directly holds.",
  parent: "The whole that it is a part of.",
  parts: "Its parts.",
  host: "The element that a door, window or opening sits in.",
  hosted: "The doors and windows in it.",
  openings: "The openings cut in it, or the one that it fills.",
  rooms: "The rooms that it bounds or stands in.",
  boundaries: "The elements that bound a room.",
  connected: "The elements joined or connected to it.",
  groups: "The groups, systems and zones that it belongs to.",
  members: "The members of a group, system or zone.",
  instances: "The elements of a type.",
} as const;
export type Relation = keyof typeof RELATIONS;

export interface PropertyName {
  readonly set: string;
  readonly name: string;
}

/** What a property can hold. */
export interface ValueKind {
  /** Left out when the model does not say. */
  readonly kind?: "text" | "number" | "integer" | "boolean" | undefined;
  readonly unit?: string | undefined;
  /** The largest figure that is believed when it comes without a unit. */
  readonly most?: number | undefined;
  /** The only values allowed. */
  readonly options?: readonly Value[] | undefined;
  readonly list?: boolean;
  /** The host's own name for the data type, handed back to it with a new value. */
  readonly dataType?: string | undefined;
  /** Why it cannot be written. */
  readonly readOnly?: string | undefined;
}

export interface Property extends Cell, ValueKind {
  readonly name: string;
}

export interface PropertySet {
  readonly name: string;
  /** Whether these values are the type's. */
  readonly inherited: boolean;
  readonly properties: readonly Property[];
}

export interface PropertyDefinition extends PropertyName, ValueKind {
  /** Among sets that define the same name, a bare name goes to the one with the highest rank. At 0, to none. */
  readonly rank: number;
}

export const MEASURES = {
  area: "m²",
  gross_area: "m²",
  volume: "m³",
  length: "m",
  width: "m",
  height: "m",
  thickness: "m",
  perimeter: "m",
  mass: "kg",
} as const;
export type Measure = keyof typeof MEASURES;

export interface Figure {
  readonly value: number;
  readonly source: string;
}

export type StatedFigures = { readonly category: string } & Partial<Record<Measure, readonly Figure[]>>;

export interface MaterialPart {
  readonly name: string;
  /** Of a layer. */
  readonly thickness?: number | undefined;
  /** Of a constituent: its share of the volume. */
  readonly fraction?: number | undefined;
  /** In kg/m³, where the model states it. */
  readonly density?: number | undefined;
  /** The name of the section that is made of it. */
  readonly profile?: string | undefined;
}

export interface Classification {
  readonly system: string;
  readonly code: string;
  readonly name?: string | undefined;
  readonly inherited?: boolean;
}

export interface ElementType {
  readonly id: string;
  readonly name: string;
  readonly family?: string | undefined;
  /** Of the elements that it is a type for. */
  readonly category: string;
  /** Set on the type that the host gives a new element of the category. */
  readonly default?: true;
}
