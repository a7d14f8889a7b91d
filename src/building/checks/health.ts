import { count, listSome } from "../../core/answers/names.ts";
import { cached, groupBy, unique } from "../../core/collections.ts";
import type { Value } from "../../core/documents/model.ts";
import { isBlank, isFilled } from "../../core/query/conditions.ts";
import { select } from "../../core/query/select.ts";
import type { Context } from "../../core/registry/operation.ts";
import { breathe } from "../../core/runtime/call.ts";
import { boundsOf } from "../../geometry/mesh.ts";
import { measured } from "../geometry/measured.ts";
import { isMissing } from "../geometry/shapes.ts";
import { formOf } from "../geometry/sizes.ts";
import { textsOf } from "../lookup.ts";
import { type Body, type HostWarning, MEASURES, type NoGeometry, type Property, type PropertySet } from "../port.ts";
import { unitSlip } from "../unit-slips.ts";
import { allProperties } from "./all-properties.ts";
import type { CheckResult, Finding } from "./findings.ts";
import { imprintOf, isShifted } from "./imprint.ts";
import { type ArgumentsOf, HEALTH_RULES, type HealthRule } from "./input.ts";

/** In m. */
const SAME_PLACE = 0.001;
/** Programs measure to different faces, and deduct different openings. Only a figure further off than this is wrong. */
const QUANTITY_SLACK = 1.25;
const SHOWN_PROPERTIES = 6;
const STAND_INS = /^\s*(tb[acd]|to be (confirmed|determined)|todo|xx+|\?+|undefined|<[^<>]*>|enter .* here)\s*$/i;
const NUMBERED = ["Room", "Door", "Window"];

type Found = Omit<Finding, "rule">;

/** The elements being checked, and what several rules read of them. */
class Survey {
  readonly notes: string[] = [];
  #bodies: Promise<(Body | NoGeometry)[]> | undefined;
  #warnings: Promise<readonly HostWarning[]> | undefined;
  #sets: Promise<(readonly PropertySet[])[]> | undefined;

  constructor(
    readonly context: Context<"building">,
    readonly ids: readonly string[],
    readonly categories: readonly string[],
    readonly isWhole: boolean,
  ) {}

  bodies(): Promise<(Body | NoGeometry)[]> {
    this.#bodies ??= this.context.port.meshes(this.ids, this.context.call);
    return this.#bodies;
  }

  warnings(): Promise<readonly HostWarning[]> {
    this.#warnings ??= this.context.port.warnings?.(this.context.call) ?? Promise.resolve([]);
    return this.#warnings;
  }

  sets(): Promise<(readonly PropertySet[])[]> {
    this.#sets ??= allProperties(this.context.port, this.ids).then(({ sets, notes }) => {
      this.notes.push(...notes);
      return sets;
    });
    return this.#sets;
  }

  /** A finding for each row that has a message. */
  each(messageOf: (row: number, category: string) => string | false | undefined, topic?: string): Found[] {
    const found: Found[] = [];
    for (const [row, id] of this.ids.entries()) {
      const message = messageOf(row, this.categories[row] as string);
      if (message) found.push({ id, message, ...(topic && { topic }) });
    }
    return found;
  }
}

async function duplicates(survey: Survey): Promise<Found[]> {
  const { ids, categories } = survey;
  const shaped = (await survey.bodies()).flatMap((body, row) =>
    isMissing(body) ? [] : { row, body, box: boundsOf(body) },
  );
  // Along a skew line few boxes are level with each other, even in a building that is all right angles.
  const along = ({ box }: (typeof shaped)[number]): number => box[0] + box[1] * 0.618 + box[2] * 0.377;
  shaped.sort((a, b) => along(a) - along(b) || a.row - b.row);
  const [copies, found] = [new Set<number>(), [] as Found[]];
  for (const [place, first] of shaped.entries()) {
    for (let next = place + 1; next < shaped.length && !copies.has(first.row); next++) {
      const second = shaped[next] as typeof first;
      if (along(second) - along(first) > 2 * SAME_PLACE) break;
      const category = categories[first.row];
      if (category !== categories[second.row] || copies.has(second.row)) continue;
      if (first.box.some((value, at) => Math.abs(value - (second.box[at] as number)) > SAME_PLACE)) continue;
      if (!isShifted(imprintOf(first.body), imprintOf(second.body), [0, 0, 0], SAME_PLACE)) continue;
      copies.add(second.row);
      const how = first.body.approximation ? `, going by ${first.body.approximation}` : "";
      found.push({
        id: ids[second.row],
        otherId: ids[first.row],
        message: `Another ${category} has the same shape and place${how}.`,
      });
    }
  }
  return found;
}

async function repeatedNumbers(survey: Survey): Promise<Found[]> {
  const { ids, categories, context } = survey;
  const found: Found[] = [];
  for (const category of NUMBERED) {
    const some = ids.filter((_, row) => categories[row] === category);
    const numbers = await textsOf(context.port, some, "number");
    for (const [number, rows] of groupBy(some.keys(), (row) => numbers[row])) {
      const message = `${category} number "${number}" is used ${rows.length} times.`;
      if (number && rows.length > 1) for (const row of rows) found.push({ id: some[row], message });
    }
  }
  return found;
}

async function unboundedRooms(survey: Survey): Promise<Found[]> {
  const { port, call } = survey.context;
  const rooms = survey.ids.filter((_, row) => survey.categories[row] === "Room");
  const [boxes, stated] = [await port.bounds(rooms, call), await port.stated(rooms)];
  return boxes.flatMap((box, row): Found[] => {
    // A program that computes its rooms gives an area only to one that is enclosed.
    const hasArea = stated[row]?.area?.some(({ value }) => value > 0);
    const isFlat = !isMissing(box) && Math.min(box[3] - box[0], box[4] - box[1]) < SAME_PLACE;
    const unbounded = isFlat || (isMissing(box) && (port.parametric ? !hasArea : box.absent));
    return unbounded
      ? [{ id: rooms[row], message: "The room encloses no space: it is unplaced, open or has no shape." }]
      : [];
  });
}

async function contradictions(survey: Survey): Promise<Found[]> {
  const { port, call } = survey.context;
  // A parametric host computes what it states from the shape itself.
  if (port.parametric) return [];
  const stated = await port.stated(survey.ids);
  const found: Found[] = [];
  for (const measure of ["area", "volume"] as const) {
    const forms = measure === "area" ? ["room", "upright", "flat"] : ["room", "upright", "flat", "linear"];
    const rows = [...stated.keys()].filter(
      (row) => stated[row]?.[measure]?.[0] && forms.includes(formOf(survey.categories[row] as string)),
    );
    const ids = rows.map((row) => survey.ids[row] as string);
    for (const [place, { value: shape, note }] of (await measured(port, ids, measure, call)).entries()) {
      const { value, source } = stated[rows[place] as number]?.[measure]?.[0] ?? { value: 0, source: "" };
      if (typeof shape !== "number" || note || Math.max(value / shape, shape / value) <= QUANTITY_SLACK) continue;
      // A gross figure has its openings in, so it is wrong only if it is too small.
      if (/gross/i.test(source) && value > shape && value < shape * 10) continue;
      // The net area of a room leaves out what is under a low roof.
      if (
        measure === "area" &&
        value < shape &&
        value > shape / 2 &&
        survey.categories[rows[place] as number] === "Room"
      )
        continue;
      const [ours, theirs] = [shape, value].map((figure) => `${Number(figure.toPrecision(4))} ${MEASURES[measure]}`);
      const slip = unitSlip({ value, source: "It" }, measure, shape);
      const message = `${source} is ${theirs}, but the shape measures ${ours}.${slip ? ` ${slip}.` : ""}`;
      found.push({ id: ids[place], topic: `${source} contradicts the shape`, message });
    }
  }
  return found;
}

function propertyRule(label: string, test: (value: Value, name: string) => boolean) {
  return async (survey: Survey): Promise<Found[]> => {
    const all = await survey.sets();
    // Elements share most of their properties.
    const verdicts = new Map<Property, boolean>();
    const judge = ({ value, name }: Property): boolean => test(value, name);
    return survey.each((row) => {
      const names: string[] = [];
      for (const { name: set, properties } of all[row] ?? [])
        for (const one of properties) if (cached(verdicts, one, judge)) names.push(`${set}.${one.name}`);
      return names.length > 0 && `${label}: ${listSome(names, SHOWN_PROPERTIES)}.`;
    });
  };
}

const hostRule =
  (wanted: "error" | "warning") =>
  async (survey: Survey): Promise<Found[]> => {
    const among = new Set(survey.ids);
    const warnings = await survey.warnings();
    return warnings
      .filter(
        ({ severity = "warning", ids }) => severity === wanted && (survey.isWhole || ids.some((id) => among.has(id))),
      )
      .flatMap(({ message, ids }) => (ids.length > 0 ? ids.map((id) => ({ id, message })) : [{ message }]));
  };

const RULES: Record<HealthRule, (survey: Survey) => Promise<Found[]>> = {
  duplicate: duplicates,
  unbounded_room: unboundedRooms,
  host_error: hostRule("error"),
  host_warning: hostRule("warning"),
  duplicate_number: repeatedNumbers,
  async no_level(survey) {
    const levels = await textsOf(survey.context.port, survey.ids, "level_id");
    return survey.each((row, category) => !levels[row] && `${category} is on no level.`);
  },
  async no_type(survey) {
    const { port } = survey.context;
    const [types, parents] = [await textsOf(port, survey.ids, "type"), await port.related(survey.ids, "parent")];
    const exempt = ["Room", "ElementAssembly", ...(port.typeless ?? [])];
    // A part is described by the type of its whole.
    return survey.each(
      (row, category) =>
        !types[row] && !exempt.includes(category) && !parents[row]?.length && `${category} has no type.`,
    );
  },
  async no_geometry(survey) {
    const [bodies, parts] = [await survey.bodies(), await survey.context.port.related(survey.ids, "parts")];
    return survey.each((row, category) => {
      const body = bodies[row] as Body | NoGeometry;
      return (
        isMissing(body) &&
        !(body.absent && (category === "Room" || parts[row]?.length)) &&
        `No geometry: ${body.reason}.`
      );
    });
  },
  quantity: contradictions,
  placeholder: propertyRule(
    "Placeholders",
    (value, name) => typeof value === "string" && !isBlank(value) && (!isFilled(value, name) || STAND_INS.test(value)),
  ),
  empty_property: propertyRule("Empty", isBlank),
};

export async function checkHealth(request: ArgumentsOf<"health">, context: Context<"building">): Promise<CheckResult> {
  const { port, model, call } = context;
  const { ids: selected, notes } = await select(request.filter ?? {}, context);
  // A virtual element only marks where two rooms meet.
  const virtual = await textsOf(port, selected, "category");
  const ids = selected.filter((_, row) => virtual[row] !== "VirtualElement");
  const categories = (await textsOf(port, ids, "category")).map((category) => category ?? "Element");
  const survey = new Survey(context, ids, categories, !request.filter);
  const names = (Object.keys(HEALTH_RULES) as HealthRule[]).filter((name) => request.rules?.includes(name) ?? true);
  const byRule: Finding[][] = [];
  for (const [place, rule] of names.entries()) {
    await breathe(call, `Checking ${count(ids.length, "element")}`, place / names.length);
    byRule.push((await RULES[rule](survey)).map((found) => ({ ...found, rule })));
  }
  const rules = names.map((rule) => ({ rule, severity: HEALTH_RULES[rule][0], about: HEALTH_RULES[rule][1] }));
  return {
    check: "check.health",
    title: "Model health",
    passed: rules.every(({ severity }, place) => severity !== "error" || byRule[place]?.length === 0),
    figures: { elements: ids.length },
    rules,
    findings: byRule.flat(),
    notes: unique([...notes, ...survey.notes, ...model.caveats]),
    other: model,
  };
}
