import type { Box } from "./box.ts";

/** In m. */
const CELL = 4;
const MAX_CELLS = 1024;

/** Finds what may lie near a place in plan. Unlike a packed tree, it takes new entries between searches. */
export class PlanIndex<Item> {
  readonly #cells = new Map<string, Set<Item>>();
  /** Those that would fill too many cells. */
  readonly #large = new Set<Item>();
  readonly #all = new Set<Item>();

  /** An item that is added again is found at both places. */
  add(item: Item, box: Box): void {
    const keys = cellsOf(box, 0);
    this.#all.add(item);
    if (!keys) this.#large.add(item);
    for (const key of keys ?? []) this.#cells.set(key, (this.#cells.get(key) ?? new Set<Item>()).add(item));
  }

  near(box: Box, reach: number): Set<Item> {
    const keys = cellsOf(box, reach);
    const found = new Set(keys ? this.#large : this.#all);
    for (const key of keys ?? []) for (const item of this.#cells.get(key) ?? []) found.add(item);
    return found;
  }
}

function cellsOf([minX, minY, , maxX, maxY]: Box, reach: number): string[] | undefined {
  const cell = (value: number): number => Math.floor(value / CELL);
  const [left, right, bottom, top] = [cell(minX - reach), cell(maxX + reach), cell(minY - reach), cell(maxY + reach)];
  if ((right - left + 1) * (top - bottom + 1) > MAX_CELLS) return undefined;
  const keys: string[] = [];
  for (let x = left; x <= right; x++) for (let y = bottom; y <= top; y++) keys.push(`${x} ${y}`);
  return keys;
}
