// From a request to its pages, and from pages to a file.

import { extname } from "node:path";
import { count } from "../core/answers/names.ts";
import { groupBy, unique } from "../core/collections.ts";
import type { Answer } from "../core/documents/model.ts";
import { foreignFonts } from "../core/pictures/fonts.ts";
import { isBlank, type Subject } from "../core/pictures/subject.ts";
import { asRefusal, Refusal } from "../core/refusal.ts";
import { subjectOf } from "../core/registry/handlers.ts";
import type { Context, ReadOperation } from "../core/registry/operation.ts";
import { letHeapGrow } from "../core/runtime/v8.ts";
import type { SheetsRequest } from "./operations.ts";
import { framedPage, layoutPage, type Page } from "./page.ts";
import { type Format, formatFor, parseScale } from "./paper.ts";

const MOST_SHEETS = 200;
const EACH = "*";

interface Wanted {
  readonly view: Answer;
  /** Views that one entry stands for share a scale, and those with nothing in them are passed over. */
  readonly series: number;
  readonly isOptional: boolean;
}

/** A building's levels, or those of a drawing's layouts that hold something. */
async function levelsOf({ model: { ports } }: Context): Promise<string[]> {
  if (ports.building) return (await ports.building.levels()).map(({ id }) => id);
  const layouts = (await ports.drafting?.named("layout"))?.filter(({ order }) => order > 0) ?? [];
  const contents = (await ports.drafting?.contentsOf(layouts.map(({ block }) => block))) ?? [];
  return layouts.filter((_, place) => (contents[place]?.length ?? 0) > 1).map(({ name }) => name);
}

async function wantedViews({ views = [{ level: EACH }] }: SheetsRequest, context: Context): Promise<Wanted[]> {
  const levels = views.some(({ level }) => level === EACH) ? await levelsOf(context) : [];
  const wanted = views.flatMap(({ level, ...view }, series): Wanted[] =>
    level === EACH && levels.length > 0
      ? levels.map((each) => ({ view: { ...view, level: each }, series, isOptional: true }))
      : [{ view: level === EACH || level === undefined ? view : { ...view, level }, series, isOptional: false }],
  );
  return limited(wanted);
}

function limited<T>(sheets: T[]): T[] {
  if (sheets.length <= MOST_SHEETS) return sheets;
  throw new Refusal("too_large", `This is ${sheets.length} sheets, and one call makes at most ${MOST_SHEETS}.`);
}

async function subjectsOf(request: SheetsRequest, context: Context): Promise<{ subject: Subject; series: number }[]> {
  const planned = (): never => {
    throw new Refusal("invalid_input", "A sheet takes no token. To show what a plan does, export as its last step.");
  };
  // A view only reads, so it is not told of the plan that it is made for.
  const reading = { ...context, planned, soFar: undefined };
  const found = [];
  for (const { view, series, isOptional } of await wantedViews(request, context)) {
    const operation = (await context.workspace.registry.find("document.view", context.model, view)) as ReadOperation;
    const subject = await subjectOf(operation, view, reading).catch((error) => {
      throw asRefusal(error).within(`View ${series + 1}`);
    });
    if (!isBlank(subject) && !(isOptional && subject.isBorrowed))
      found.push(...[subject, ...(subject.continued ?? [])].map((page) => ({ subject: page, series })));
    else if (!isOptional)
      throw new Refusal("not_found", `There is nothing to draw in view ${series + 1}.`, subject.facts);
  }
  // A drawing whose layouts are all empty has only its model space to show.
  if (found.length === 0 && !request.views) return subjectsOf({ ...request, views: [{}] }, context);
  if (found.length === 0) throw new Refusal("not_found", "No level has anything to draw.");
  return limited(found);
}

/** Counts on from the first sheet's number, keeping its prefix and its zeros. */
function numbered(first: string, place: number): string {
  const counted = first.replace(/\d+(?=\D*$)/, (digits) => String(Number(digits) + place).padStart(digits.length, "0"));
  return place > 0 && counted === first ? `${first}-${place + 1}` : counted;
}

export async function pagesOf(request: SheetsRequest, context: Context): Promise<Page[]> {
  const { paper, orientation, title_block: given } = request;
  const scale = request.scale === undefined ? undefined : parseScale(request.scale);
  letHeapGrow();
  const subjects = await subjectsOf(request, context);
  const formats = new Map<number, Format>();
  for (const [series, members] of groupBy(
    subjects.filter(({ subject }) => !subject.paper),
    (one) => one.series,
  ))
    formats.set(series, formatFor(members.map(({ subject }) => subject) as [Subject], { paper, scale, orientation }));
  const block = {
    ...given,
    project: given.project ?? context.document.title.replace(/\.\w+$/, ""),
    date: given.date ?? new Date().toLocaleDateString("sv"),
  };
  const pages: Page[] = [];
  for (const [place, { subject, series }] of subjects.entries()) {
    const number = numbered(given.number ?? "01", place);
    pages.push(
      await (subject.paper
        ? layoutPage(subject, subject.paper, number)
        : framedPage(subject, formats.get(series) as Format, { ...block, number })),
    );
  }
  return pages;
}

const marksOn = (pages: readonly Page[]): Page["view"] => pages.flatMap(({ view, frame }) => [...view, ...frame]);

/** What is missing from these pages, or is not what it seems. */
export async function notesOn(pages: readonly Page[], path: string): Promise<string[]> {
  const own = pages.flatMap(({ notes, about }) =>
    notes.map((note) => (pages.length > 1 ? `Sheet ${about.number}: ${note}` : note)),
  );
  const lacking = extname(path).toLowerCase() === ".pdf" ? (await foreignFonts(marksOn(pages))).lacking : [];
  return unique([...lacking, ...own]);
}

export function described(pages: readonly Page[]): string {
  const formats = unique(pages.map(({ about }) => `${about.paper}, ${about.scale.toLowerCase()}`));
  return `${count(pages.length, "sheet")}${formats.length === 1 ? ` (${formats[0]})` : ""}`;
}

/** Only a PDF holds more than one page. */
export async function fileOf(pages: readonly [Page, ...Page[]], path: string, title: string): Promise<Buffer> {
  const extension = extname(path).toLowerCase();
  if (extension === ".dxf") return (await import("./dxf.ts")).dxfOf(pages[0]);
  const { fonts } = await foreignFonts(marksOn(pages));
  if (extension === ".svg") return (await import("./svg.ts")).svgOf(pages[0], fonts);
  return (await import("./pdf.ts")).pdfOf(pages, fonts, title);
}
