import { Facet, type Tin } from "./tin.ts";

/** A band holds its lower limit. It holds its upper one only when no other band starts there. */
export type Band = readonly [from: number, to: number];

const holder =
  (bands: readonly Band[]) =>
  (value: number): number => {
    const within = bands.findIndex(([from, to]) => value >= from && value < to);
    return within >= 0 ? within : bands.findIndex(([, to]) => value === to);
  };

/** The share of a triangle's area that lies below a level, given its corners' elevations in rising order. */
function shareBelow(level: number, low: number, middle: number, high: number): number {
  if (level <= low) return 0;
  if (level >= high) return 1;
  if (level <= middle) return (level - low) ** 2 / ((middle - low) * (high - low));
  return 1 - (high - level) ** 2 / ((high - middle) * (high - low));
}

/** The exact plan area in each band of elevation. */
export function elevationAreas(tin: Tin, bands: readonly Band[]): number[] {
  const [areas, facet, bandOf] = [new Float64Array(bands.length), new Facet(), holder(bands)];
  for (let triangle = 0; triangle < tin.size; triangle++) {
    const { z, uz, vz, doubled } = facet.read(tin, triangle);
    const low = z + Math.min(0, uz, vz);
    const high = z + Math.max(0, uz, vz);
    const middle = z + Math.max(Math.min(0, uz), Math.min(Math.max(0, uz), vz));
    const level = low === high ? bandOf(low) : undefined;
    for (let band = 0; band < bands.length; band++) {
      const limits = bands[band] as Band;
      const share =
        level === undefined
          ? shareBelow(limits[1], low, middle, high) - shareBelow(limits[0], low, middle, high)
          : Number(level === band);
      areas[band] = (areas[band] as number) + (share * doubled) / 2;
    }
  }
  return [...areas];
}

/** The plan area in each band of slope, in percent. */
export function slopeAreas(tin: Tin, bands: readonly Band[]): number[] {
  const [areas, facet, bandOf] = [new Float64Array(bands.length), new Facet(), holder(bands)];
  for (let triangle = 0; triangle < tin.size; triangle++) {
    const { slope, doubled } = facet.read(tin, triangle);
    // A plane designed at 2 % must not fall on both sides of that limit by rounding.
    const band = bandOf(Math.round(slope * 1e8) / 1e6);
    if (band >= 0) areas[band] = (areas[band] as number) + doubled / 2;
  }
  return [...areas];
}
