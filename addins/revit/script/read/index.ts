// Every read of a model. The server takes its types from here.
import type { Column, Plain } from "../../../bridge/script/clr.ts";
import { type Element, elementIds, elementsAt, type RevitCall } from "../api.ts";
import type { Open } from "../documents.ts";
import { catalogues, facts, keysOf, values } from "./facts.ts";
import * as project from "./project.ts";
import { materials, related } from "./relations.ts";
import { frames, places, shapes } from "./shapes.ts";
import { scheduleRows, selection, tagged, view, viewElements, views } from "./views.ts";

const { state, categories, instanceIds, typeIds, defaultTypes, levels, gridLines, about, warnings, families, links } =
  project;

const OF_MODEL = {
  ...{ state, categories, instanceIds, typeIds, defaultTypes, levels, gridLines, about, warnings, families, links },
  ...{ keysOf, views, view, viewElements, tagged, scheduleRows, selection },
};
const OF_ELEMENTS = { facts, values, catalogues, related, materials, shapes, frames, places };

/** How many elements are read between two looks at the clock. */
const STRIDES: Record<keyof typeof OF_ELEMENTS, number> = {
  facts: 1000,
  values: 500,
  catalogues: 4,
  related: 4,
  materials: 16,
  shapes: 1,
  frames: 100,
  places: 100,
};

type Signature<Read, At extends number> = Read extends (...args: infer Args) => infer Result
  ? { args: Args[At]; result: Plain<Result> }
  : never;
export type ModelReads = { [Name in keyof typeof OF_MODEL]: Signature<(typeof OF_MODEL)[Name], 1> };
export type ElementReads = { [Name in keyof typeof OF_ELEMENTS]: Signature<(typeof OF_ELEMENTS)[Name], 2> };

export interface Request {
  readonly read: string;
  readonly args?: unknown;
  /** For a read of elements. */
  readonly ids?: readonly string[];
}

/** The answer for the next `count` of a request's ids. */
export interface Slice<Result = unknown> {
  readonly count: number;
  readonly result: Result;
}

/** A read of elements stops when its time is up, so that Revit stays responsive. The caller asks again for the rest. */
export function read(open: Open, { read: name, args, ids }: Request, call: RevitCall, milliseconds: number): unknown {
  if (!ids) return OF_MODEL[name as keyof ModelReads](open, args as never, call);
  const run = OF_ELEMENTS[name as keyof ElementReads] as (open: Open, some: Column<Element>, args: unknown) => unknown;
  const width = (args as { wanted?: readonly unknown[] } | undefined)?.wanted?.length ?? 0;
  const stride = Math.ceil(STRIDES[name as keyof ElementReads] / Math.max(1, width / 5));
  const [slices, until] = [[] as Slice[], Date.now() + milliseconds];
  for (let at = 0; at < ids.length && (at === 0 || Date.now() < until); at += stride) {
    const some = ids.slice(at, at + stride);
    slices.push({ count: some.length, result: run(open, elementsAt(open.document, elementIds(some)), args) });
  }
  return slices;
}
