/** In one plan. A step may name any number of elements. */
export const MAX_STEPS = 20_000;
/** How many changes a plan shows: the first of each kind. */
export const SAMPLE = 12;
