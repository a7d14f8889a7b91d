/** Asks the worker for the meshes of some products of a STEP text. */
export interface Order {
  readonly text: Uint8Array;
  readonly records: readonly number[];
  /** Shared. The worker keeps in it the place of the record that it is at, so that a crash or a hang has a culprit. */
  readonly reached: Int32Array;
}

/** All the meshes of an order, end to end, so that two buffers cross the threads and not thousands. */
export interface Delivery {
  readonly positions: Float64Array;
  readonly indices: Uint32Array;
  readonly products: readonly Delivered[];
}

export interface Delivered {
  /** How many numbers of `positions` and of `indices` are its own. */
  readonly positions: number;
  readonly indices: number;
  readonly solids: readonly number[] | undefined;
  /** The first thing that the engine complained of. */
  readonly complaint: string | undefined;
}
