import { countUpTo } from "../sorted.ts";
import type { Run } from "../terrain/along.ts";
import { END_SLACK } from "./route.ts";

/** A point of vertical intersection, at a raw station. */
export interface Pvi {
  readonly station: number;
  readonly elevation: number;
  /** The lengths of a parabola before and after it. */
  readonly parabola?: readonly [number, number];
  /** Of a circular curve. */
  readonly radius?: number;
  /** There is no ground between the one before and this one. */
  readonly afterGap?: boolean;
}

/** Grades are ratios. */
export interface Level {
  readonly elevation: number;
  readonly grade: number;
}

export interface VerticalCurve {
  readonly pvi: Pvi;
  readonly type: "crest" | "sag";
  readonly from: number;
  readonly to: number;
  readonly gradeIn: number;
  readonly gradeOut: number;
  /** Its length for each percent of change in grade. */
  readonly k: number;
  levelAt(station: number): Level;
}

function parabola(pvi: Pvi, gradeIn: number, gradeOut: number): Pick<VerticalCurve, "from" | "to" | "levelAt"> {
  const [before = 0, after = 0] = pvi.parabola ?? [];
  const rise = ((gradeOut - gradeIn) * before * after) / (2 * (before + after));
  const levelAt = (station: number): Level => {
    const past = station - pvi.station;
    const [grade, length] = past < 0 ? [gradeIn, -before] : [gradeOut, after];
    const share = 1 - past / length;
    return {
      elevation: pvi.elevation + grade * past + rise * share * share,
      grade: grade - (2 * rise * share) / length,
    };
  };
  return { from: pvi.station - before, to: pvi.station + after, levelAt };
}

function circle(pvi: Pvi, gradeIn: number, gradeOut: number): Pick<VerticalCurve, "from" | "to" | "levelAt"> {
  const [angleIn, angleOut] = [Math.atan(gradeIn), Math.atan(gradeOut)];
  const radius = (pvi.radius ?? 0) * Math.sign(gradeOut - gradeIn);
  const tangent = radius * Math.tan((angleOut - angleIn) / 2);
  const from = pvi.station - tangent * Math.cos(angleIn);
  const levelAt = (station: number): Level => {
    const angle = Math.asin(Math.sin(angleIn) + (station - from) / radius);
    const rise = (station - from) * Math.tan((angleIn + angle) / 2);
    return { elevation: pvi.elevation - tangent * Math.sin(angleIn) + rise, grade: Math.tan(angle) };
  };
  return { from, to: pvi.station + tangent * Math.cos(angleOut), levelAt };
}

/** A profile: straight grades between PVIs, and the curves at them. */
export class GradeLine {
  /** By PVI. */
  readonly curves: readonly (VerticalCurve | undefined)[];
  readonly #stations: Float64Array;

  constructor(readonly pvis: readonly Pvi[]) {
    this.#stations = Float64Array.from(pvis, ({ station }) => station);
    this.curves = pvis.map((pvi, place) => {
      const [gradeIn, gradeOut] = [this.gradeAfter(place - 1), this.gradeAfter(place)];
      const curved = pvi.radius || pvi.parabola?.every((length) => length > 0);
      if (!curved || !(Math.abs(gradeOut - gradeIn) > 1e-12)) return undefined;
      const shape = (pvi.radius ? circle : parabola)(pvi, gradeIn, gradeOut);
      const k = (shape.to - shape.from) / (100 * Math.abs(gradeOut - gradeIn));
      return { ...shape, pvi, gradeIn, gradeOut, k, type: gradeOut < gradeIn ? "crest" : "sag" };
    });
  }

  /** From this PVI to the next. NaN at the ends and across a gap. */
  gradeAfter(place: number): number {
    const [from, to] = [this.pvis[place], this.pvis[place + 1]];
    const joined = from && to && !to.afterGap && to.station > from.station;
    return joined ? (to.elevation - from.elevation) / (to.station - from.station) : Number.NaN;
  }

  /** Undefined outside its range, and in a gap. */
  levelAt(station: number): Level | undefined {
    const last = countUpTo(this.#stations, station) - 1;
    for (const place of [last, last - 1, last + 1]) {
      const [from, to, grade] = [this.pvis[place], this.pvis[place + 1], this.gradeAfter(place)];
      if (!from || !to || Number.isNaN(grade) || station < from.station - END_SLACK || station > to.station + END_SLACK)
        continue;
      const curve = this.curves.slice(place, place + 2).find((one) => one && one.from <= station && station <= one.to);
      return curve?.levelAt(station) ?? { elevation: from.elevation + grade * (station - from.station), grade };
    }
    return undefined;
  }
}

/** The unbroken stretches of a ground profile. */
export function runsOf(pvis: readonly Pvi[]): Run[] {
  const runs: Run[] = [];
  for (const { station, elevation, afterGap } of pvis) {
    if (afterGap || runs.length === 0) runs.push([]);
    runs.at(-1)?.push([station, elevation]);
  }
  return runs;
}

export const pvisOf = (runs: readonly Run[]): Pvi[] =>
  runs.flatMap((run, at) =>
    run.map(([station, elevation], place) => ({
      station,
      elevation,
      ...(at > 0 && place === 0 && { afterGap: true }),
    })),
  );
