import type { Vector } from "../../geometry/transform.ts";

export type Version = "2.0" | "2.1" | "3.0";

export interface Component {
  readonly ifcGuid?: string | undefined;
  readonly authoringToolId?: string | undefined;
}

/** In m, in the model's coordinates. */
export interface Camera {
  readonly eye: Vector;
  readonly direction: Vector;
  readonly up: Vector;
  /** From top to bottom, in degrees. Left out for a parallel view. */
  readonly fieldOfView?: number | undefined;
  /** Of a parallel view: how much it shows from top to bottom. */
  readonly height?: number | undefined;
  readonly aspect?: number | undefined;
}

export interface Viewpoint {
  readonly selected: readonly Component[];
  /** Each colour is `#rrggbb`. */
  readonly coloured: readonly { readonly colour: string; readonly components: readonly Component[] }[];
  /** Whether all but the exceptions are shown, or only those. */
  readonly showsOthers: boolean;
  readonly exceptions: readonly Component[];
  readonly showsSpaces: boolean;
  readonly camera: Camera | undefined;
  /** Each takes away the side that its direction points to. */
  readonly clippingPlanes: readonly { readonly location: Vector; readonly direction: Vector }[];
}

export const PLAIN_VIEW: Viewpoint = {
  selected: [],
  coloured: [],
  showsOthers: true,
  exceptions: [],
  showsSpaces: false,
  camera: undefined,
  clippingPlanes: [],
};

/** In degrees: the widest that BCF 2.1 allows. */
export const FIELD_OF_VIEW = 60;

export const keyOf = ({ ifcGuid, authoringToolId }: Component): string => ifcGuid ?? authoringToolId ?? "";

/** The same in either order. */
export const keyOfPair = (pair: readonly [Component, Component]): string => JSON.stringify(pair.map(keyOf).sort());

/** What a viewpoint is about: what it selects or colours, or failing that, what it singles out. */
export function subjectsOf({ selected, coloured, exceptions }: Viewpoint): readonly Component[] {
  const marked = [...selected, ...coloured.flatMap(({ components }) => components)];
  return marked.length > 0 ? marked : exceptions;
}
