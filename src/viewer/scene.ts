// What the server hands to the viewer's page. Both sides compile this file, so it imports nothing.

/** Something to draw and pick. Its vertices and triangles follow those of the one before it. */
export interface SceneThing {
  readonly id: string;
  readonly name: string | null;
  /** What it is shown and hidden with: its category, or for a surface, its name. */
  readonly layer: string;
  readonly level: string | null;
  /** `#rrggbb`. Left out for terrain, which is coloured by height. */
  readonly colour?: string | undefined;
  readonly glass?: true | undefined;
  /** Set for an element of the other model of a check. */
  readonly foreign?: true | undefined;
  /** Places in the scene's `sets`. */
  readonly sets: readonly number[];
  readonly vertices: number;
  readonly triangles: number;
}

export interface SceneSet {
  readonly name: string;
  readonly rows: readonly (readonly [name: string, value: string])[];
}

export interface SceneTopic {
  readonly group: string;
  readonly severity: string;
  readonly title: string;
  /** Places in `things`, for each side. */
  readonly own: readonly number[];
  readonly other: readonly number[];
  /** A box in model coordinates. */
  readonly at?: readonly number[] | undefined;
}

export interface SceneHeader {
  readonly title: string;
  readonly unit: string;
  /** Positions are relative to this, so that single precision is enough. */
  readonly origin: readonly [number, number, number];
  readonly things: readonly SceneThing[];
  /** Empty when the page can ask the server for properties instead. */
  readonly sets: readonly SceneSet[];
  readonly topics: readonly SceneTopic[];
  /** The layers that are off at first. */
  readonly hidden: readonly string[];
  readonly colours?: { readonly own: string; readonly other: string };
  readonly notes: readonly string[];
}

/** Where a tool's result carries a part of a scene, in its `_meta`. */
export const ATTACHMENT_KEY = "plumbline/attachment";

export const VIEWER_URI = "ui://plumbline/viewer.html";
