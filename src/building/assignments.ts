import { cached, groupBy, unique } from "../core/collections.ts";
import type { Value } from "../core/model.ts";
import { choose, count, fold, listSome, nearest } from "../core/names.ts";
import { isBlank } from "../core/query/conditions.ts";
import { Refusal } from "../core/refusal.ts";
import { type Change, isNewId } from "../core/write/change.ts";
import type { BuildingChange } from "./changes.ts";
import { FIELDS } from "./fields.ts";
import type { PropertyDefinition, PropertyName, ValueKind } from "./port.ts";
import { agree, fullName, type Held, heldName, PropertyField } from "./properties.ts";
import { coerce, inferKind, type ValueInput } from "./property-values.ts";
import { type BuildingPlan, currentValues } from "./targets.ts";

/** One value for one field of one element. */
export interface Assignment {
  readonly id: string;
  readonly field: string;
  readonly value: ValueInput;
}

interface Planned {
  readonly changes: BuildingChange[];
  readonly warnings: string[];
}

const TEXT_ATTRIBUTES = ["name", "number", "description"] as const;

/** The built-in fields that `planAssignments` can write. Every property can be written too. */
export const isAssignable = (field: string): boolean =>
  !FIELDS.has(field) || TEXT_ATTRIBUTES.some((name) => name === field);

/** Reduces values to changes, finding for each the property that it goes into and what that property can hold. */
export async function planAssignments(assignments: readonly Assignment[], context: BuildingPlan): Promise<Planned> {
  const ids = unique(assignments.map(({ id }) => id));
  const instances = await context.port.related(
    ids.filter((id) => !isNewId(id)),
    "instances",
  );
  const instancesOf = new Map(ids.filter((id) => !isNewId(id)).map((id, row) => [id, instances[row] ?? []]));
  const planned: Planned[] = [];
  for (const [field, group] of groupBy(assignments, (assignment) => assignment.field)) {
    if (!isAssignable(field)) {
      const way = field.startsWith("type")
        ? "elements.change_type"
        : field.startsWith("level")
          ? "elements.set_level"
          : undefined;
      throw new Refusal(
        "invalid_input",
        `${field} cannot be set as a value. ${way ? `Use ${way}.` : "To set a property, name it with its set."}`,
      );
    }
    const attribute = TEXT_ATTRIBUTES.find((name) => name === field);
    planned.push(await (attribute ? planAttribute(attribute, group, context) : planProperty(field, group, context)));
  }
  const changes = planned
    .flatMap((part) => part.changes)
    .map((change) => {
      const affects = instancesOf.get(change.id);
      return affects?.length ? { ...change, affects } : change;
    });
  const reached = unique(changes.flatMap(({ affects }) => affects ?? [])).length;
  const knockOn =
    reached > 0
      ? [`The change to a type reaches its ${count(reached, "instance")}, except where one has its own value.`]
      : [];
  return { changes, warnings: [...knockOn, ...planned.flatMap((part) => part.warnings)] };
}

async function planAttribute(
  attribute: (typeof TEXT_ATTRIBUTES)[number],
  group: Assignment[],
  context: BuildingPlan,
): Promise<Planned> {
  const before = await currentValues(
    group.map(({ id }) => id),
    attribute,
    context,
  );
  const changes = group.map(({ id, value: input }, row): BuildingChange<"set_attribute"> => {
    const value = (coerce(input, { kind: "text" }, attribute) as string | null) || null;
    return {
      kind: "set_attribute",
      id,
      args: { attribute, value },
      before: { [attribute]: before[row] ?? null },
      expected: { [attribute]: value },
    };
  });
  return { changes, warnings: [] };
}

type Slot = PropertyName & ValueKind & { readonly before: Value };

async function planProperty(name: string, group: Assignment[], context: BuildingPlan): Promise<Planned> {
  const { port } = context;
  const field = new PropertyField(name);
  const ids = group.map(({ id }) => id);
  const existing = ids.filter((id) => !isNewId(id));
  const setsOf = new Map((await port.properties(existing, field.names)).map((sets, row) => [existing[row], sets]));
  const [categories, classes] = [
    await currentValues(ids, "category", context),
    await currentValues(ids, "class", context),
  ];
  const standards = new Map<string, Promise<PropertyDefinition[]>>();
  const unfiled = new NewProperty(field, context);
  const changes: BuildingChange<"set_property">[] = [];
  const shadowed: string[] = [];
  // An element that lacks the property now may have it by the time this step runs.
  const isThis = ({ kind, args }: Change): boolean =>
    kind === "set_property" && field.among([args as PropertyName], (one) => one).length > 0;
  let earlier: boolean | undefined;
  const setEarlier = (): boolean => {
    earlier ??= context.earlier.some(isThis);
    return earlier;
  };

  for (const [row, { id, value: input }] of group.entries()) {
    const held = field.on(setsOf.get(id) ?? []);
    if (held.length === 0 && input === null && !setEarlier()) {
      await unfiled.checkKnown();
      continue;
    }
    const of = { category: String(categories[row]), class: (classes[row] as string | null) ?? undefined };
    const defined = async (): Promise<PropertyDefinition[]> =>
      cached(standards, JSON.stringify(of), async () => field.among(await port.definitions(of), (one) => one));
    const slots =
      held.length > 0
        ? heldSlots(field, held, id)
        : [standardSlot(field, await defined()) ?? (await unfiled.slot(of.category))];
    for (const slot of slots) {
      const key = fullName(slot);
      if (slot.readOnly) throw new Refusal("unsupported", `${key} on ${id} cannot be written: ${slot.readOnly}.`);
      const known = slot.kind
        ? slot
        : ((await defined()).find(({ set }) => set === slot.set) ?? (await unfiled.kindElsewhere(slot)));
      const kind: ValueKind = { ...(known ?? inferKind(input)), ...(slot.list && { list: true }) };
      const value = coerce(input, kind, key);
      const args = {
        set: slot.set,
        name: slot.name,
        value,
        dataType: kind.dataType,
        unit: kind.unit,
        options: kind.options,
      };
      changes.push({ kind: "set_property", id, args, before: { [key]: slot.before }, expected: { [key]: value } });
    }
    if (input === null && held.some(({ set, property }) => set.inherited && !isBlank(property.value)))
      shadowed.push(id);
  }
  const warnings = unfiled.warnings;
  if (shadowed.length > 0)
    warnings.push(`${name} comes from the type on ${listSome(shadowed)}. An empty value will hide it there.`);
  return { changes, warnings };
}

/** Where a bare name is in several sets that agree, it is one value, and all are written so that they still agree. */
function heldSlots(field: PropertyField, held: readonly Held[], id: string): Slot[] {
  field.checkUnambiguous(held, id);
  return [...groupBy(held, heldName).values()].map((copies) => {
    const { set, property } = copies[0] as Held;
    // A write must reach two copies that disagree, even if the first already has the value.
    const before = agree(copies) ? property.value : copies.map((copy) => copy.property.value);
    return { ...property, set: set.name, before };
  });
}

function standardSlot(field: PropertyField, standard: readonly PropertyDefinition[]): Slot | undefined {
  const named = standard.find((one) => fold(fullName(one)) === fold(field.field));
  const top = Math.max(1, ...standard.map(({ rank }) => rank));
  const [best, rival] = named ? [named] : standard.filter(({ rank }) => rank === top);
  if (!rival) return best && { ...best, before: null };
  throw new Refusal("ambiguous", `Several standard sets define ${field.field}. Name one.`, {
    candidates: standard.map(fullName),
  });
}

/** A property that an element does not have and no standard gives it. The rest of the model may show how to make it. */
class NewProperty {
  readonly warnings: string[] = [];
  #name: PropertyName | undefined;
  #known: Promise<string> | undefined;
  readonly #kinds = new Map<string, Promise<ValueKind | undefined>>();

  constructor(
    private readonly field: PropertyField,
    private readonly context: BuildingPlan,
  ) {}

  /** Clearing a misspelt name must not pass as "nothing to do". */
  async checkKnown(): Promise<void> {
    this.#known ??= this.context.model.elements.resolveField(this.field.field);
    await this.#known;
  }

  async slot(category: string): Promise<Slot> {
    this.#name ??= await this.#findName(category);
    return { ...this.#name, before: null };
  }

  async #findName(category: string): Promise<PropertyName> {
    const { field } = this.field;
    const present = await this.context.port.propertyNames();
    const same = present.filter((one) => fold(fullName(one)) === fold(field));
    if (same.length > 0) return choose(field, { what: "property", among: same, namesOf: (one) => [fullName(one)] });
    const sets = unique(present.map(({ set }) => set)).filter((set) => field.startsWith(`${set}.`));
    const set = sets.sort((a, b) => b.length - a.length)[0] ?? field.slice(0, Math.max(0, field.indexOf(".")));
    const name = field.slice(set.length + 1);
    if (!set.trim() || !name.trim() || this.field.among(present, (one) => one).length > 0) {
      const standard = await this.context.port.definitions({ category });
      throw new Refusal(
        "not_found",
        `Not every ${category} here has ${field}, and no standard set defines it. To add it, name its set: "MySet.${field}".`,
        {
          candidates: unique(nearest(field, [...present, ...standard], (one) => [one.name]).map(fullName)),
        },
      );
    }
    this.warnings.push(`${field} is new to this model.`);
    return { set, name };
  }

  /** What the same property holds on other elements, so that one property does not end up with two kinds of value. */
  kindElsewhere(slot: PropertyName): Promise<ValueKind | undefined> {
    return cached(this.#kinds, fullName(slot), async (key) => {
      const { port } = this.context;
      if (!(await port.propertyNames()).some((one) => fullName(one) === key)) return undefined;
      const field = new PropertyField(key);
      const all = await port.properties(await port.select({}), field.names);
      return all.flatMap((sets) => field.on(sets)).find(({ property }) => property.kind)?.property;
    });
  }
}
