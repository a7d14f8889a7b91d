import type { Vector } from "../geometry/transform.ts";

/** Where a model is on the map. */
export interface Survey {
  /** Easting, northing and elevation of the model's origin, in m. */
  readonly origin: Vector;
  /** Of the model's x axis from grid east, in degrees anticlockwise. */
  readonly angle: number;
  /** A length on the map for each of the model's. Left out: 1. */
  readonly scale?: number | undefined;
  readonly coordinateSystem?: string | undefined;
}

declare module "./port.ts" {
  interface BuildingPort {
    /** Undefined when the model does not say. */
    survey?(): Promise<Survey | undefined>;
  }
}
