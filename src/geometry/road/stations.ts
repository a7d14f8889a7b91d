import { END_SLACK } from "./route.ts";

/** From the raw station `at` onwards, stations count on from `ahead`. Raw stations run unbroken from the start. */
export interface Equation {
  readonly at: number;
  readonly ahead: number;
  readonly decreasing?: boolean;
}

const counted = ({ at, ahead, decreasing }: Equation, raw: number): number =>
  ahead + (decreasing ? at - raw : raw - at);

/** The station as it is called. At an equation that is the one ahead, unless `back` is set. */
export function stationOf(equations: readonly Equation[], raw: number, back = false): number {
  const equation = equations.findLast(({ at }) => raw >= at + (back ? 1e-6 : -1e-6));
  return equation ? counted(equation, raw) : raw;
}

/** The raw stations that go by this one: none in a gap, and two where the stationing steps back. */
export function rawStationsOf(equations: readonly Equation[], station: number, start: number, end: number): number[] {
  const stretches: Equation[] = [{ at: start, ahead: start }, ...equations];
  const found = stretches.flatMap(({ at, ahead, decreasing }, place) => {
    const raw = at + (decreasing ? ahead - station : station - ahead);
    return raw >= at - END_SLACK && raw <= (stretches[place + 1]?.at ?? end) + END_SLACK ? [raw] : [];
  });
  return found.filter((raw, place) => raw - (found[place - 1] ?? -Infinity) > 2 * END_SLACK);
}

/** The raw stations from one to another: both ends, and every place whose station is a multiple of the interval. */
export function everyStation(equations: readonly Equation[], interval: number, from: number, to: number): number[] {
  const cuts = [from, ...equations.map(({ at }) => at).filter((at) => at > from && at < to), to];
  const inner = cuts.slice(1).flatMap((end, place) => {
    const start = cuts[place] as number;
    const [first, last] = [stationOf(equations, start), stationOf(equations, end, true)];
    const sign = last < first ? -1 : 1;
    const least = Math.ceil((sign * first) / interval - 1e-9);
    const steps = Math.floor((sign * last) / interval + 1e-9) - least + 1;
    return Array.from({ length: steps }, (_, step) => start + ((least + step) * interval - sign * first));
  });
  return [from, ...inner.filter((raw, place) => raw > (inner[place - 1] ?? from) + 1e-6 && raw < to - 1e-6), to];
}
