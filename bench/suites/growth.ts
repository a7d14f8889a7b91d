// Every operation through MCP, the command line and a script, on a document of a usual size and on one ten times as large.
import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { OPERATIONS } from "../../src/product/operations.ts";
import { type Course, type Lap, ROUTES, type Route, runCourse } from "../course.ts";
import { duration, type Suite } from "../harness.ts";

/** `growth:quick` takes every operation through MCP alone, at a lesser size that still shows what grows as its square. */
const FORMS = {
  whole: { scale: 10, routes: Object.keys(ROUTES) as Route[] },
  quick: { scale: 4, routes: ["MCP"] as Route[] },
};
/** Below this, a time is mostly noise. */
const FLOOR_MS = 50;

function chosen<T extends string>(all: readonly T[], only: readonly string[]): readonly T[] {
  const named = all.filter((one) => only.includes(one));
  return named.length > 0 ? named : all;
}

export const suite: Suite = async function* (only) {
  const { scale, routes } = only.includes("quick") ? FORMS.quick : FORMS.whole;
  const mostGrowth = 2 * scale;
  const courses = readdirSync("bench/courses").map((file) => basename(file, ".ts"));
  // The time that revit.launch takes is Revit's own start.
  const untimed = new Set(OPERATIONS.map(({ name }) => name).filter((name) => name !== "revit.launch"));
  for (const name of chosen(courses, only)) {
    const { course } = (await import(`../courses/${name}.ts`)) as { course: Course };
    const runs: { route: Route; usual: Lap[]; large: Lap[] }[] = [];
    for (const route of chosen(routes, only))
      runs.push({ route, usual: await runCourse(course, route, 1), large: await runCourse(course, route, scale) });

    for (const [at, { operation }] of (runs[0]?.large ?? []).entries()) {
      const times = runs.map(({ route, usual, large }) => ({
        route,
        from: usual[at]?.ms ?? 0,
        to: large[at]?.ms ?? 0,
      }));
      untimed.delete(operation);
      yield {
        work: `${name}: ${operation}`,
        measured: times.map(({ route, from, to }) => `${route} ${duration(from)} to ${duration(to)}`).join("; "),
        target: `at most ${mostGrowth}×`,
        met: times.every(({ from, to }) => to <= mostGrowth * Math.max(from, FLOOR_MS)),
      };
    }
  }
  if (chosen(courses, only).length < courses.length) return;
  const measured = [...untimed].join(", ") || "none";
  yield { work: "Operations that no course runs", measured, target: "none", met: untimed.size === 0 };
};
