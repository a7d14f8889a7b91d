import { z } from "zod";
import { choose } from "../../core/answers/names.ts";
import { Pager, pageShape, table } from "../../core/answers/paging.ts";
import type { Answer } from "../../core/documents/model.ts";
import { Refusal } from "../../core/refusal.ts";
import { defineRead } from "../../core/registry/operation.ts";
import { breathe } from "../../core/runtime/call.ts";
import { parseValue, type StepValue, type Typed } from "../../formats/step/values.ts";
import type { Entities } from "./entities.ts";
import type { IfcFile } from "./ifc-file.ts";
import { Problems } from "./problems.ts";
import { related } from "./relations.ts";

const SHOWN_REFERRERS = 50;
const ROWS_PER_BREATH = 100_000;

/** References read `#12`, enumerations `.ELEMENT.`, and typed values `{IFCLABEL: "EI30"}`. */
function asJson(value: StepValue): unknown {
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map(asJson);
  if ("ref" in value) return `#${value.ref}`;
  return "enum" in value ? `.${value.enum}.` : { [(value as Typed).type]: asJson((value as Typed).value) };
}

/** Attributes past those of the schema are named by their position. */
function describe(entities: Entities, id: number): Answer {
  const { file } = entities;
  const names = [...(entities.classOf(id)?.attributes.keys() ?? [])];
  const values = parseValue(file.bytes, file.open(file.rowOf(id))) as StepValue[];
  const attributes = values.flatMap((value, place) =>
    value === null ? [] : [[names[place] ?? `(${place + 1})`, asJson(value)]],
  );
  return { record: `#${id}`, class: entities.classOf(id)?.name, attributes: Object.fromEntries(attributes) };
}

function findRecord({ entities }: IfcFile, id: string): number {
  const numbered = /^#?\d{1,10}$/.test(id) ? Number(id.replace("#", "")) : undefined;
  const [record, ...others] =
    numbered === undefined
      ? entities.all("IfcRoot").filter((one) => entities.text(one, "GlobalId") === id)
      : [numbered];
  if (record === undefined || !entities.classOf(record))
    throw new Refusal("not_found", `The file has no record ${id}.`);
  if (others.length === 0) return record;
  throw new Refusal("ambiguous", `Several records share ${id}.`, {
    candidates: [record, ...others].slice(0, 12).map((one) => `#${one}`),
  });
}

const entity = defineRead({
  name: "ifc.entity",
  port: "ifc",
  description:
    "The raw attributes of any IFC entity, as stored and in the file's own units, and the records that refer to it.",
  input: z.strictObject({ id: z.string().describe("#123 or a GlobalId.") }),
  example: { id: "#49" },
  async run({ id }, { port }) {
    const { entities } = port;
    const record = findRecord(port, id);
    const referrers = entities.referrers(new Set([record]));
    const listed = referrers.slice(0, SHOWN_REFERRERS).map((one) => `#${one} ${entities.classOf(one)?.name}`);
    return { ...describe(entities, record), referrers: referrers.length, referred_to_by: listed };
  },
});

const entitiesOfClass = defineRead({
  name: "ifc.entities",
  port: "ifc",
  description: "The raw attributes of every IFC entity of a class and its subtypes, in the file's own units.",
  input: z.strictObject({ class: z.string(), ...pageShape }),
  example: { class: "IfcMaterial" },
  async run(args, context) {
    const { entities } = context.port;
    const among = [...new Set([...entities.schema.classNames, ...entities.classes.map(({ name }) => name)])];
    const ids = entities.all(
      choose(args.class, { what: "IFC class", among, namesOf: (name) => [name, name.slice(3)] }),
    );
    const pager = new Pager(args, context);
    return {
      total: ids.length,
      ...pager.fit(
        ids.slice(pager.start, pager.end).map((id) => describe(entities, id)),
        ids.length,
      ),
    };
  },
});

const spatialTree = defineRead({
  name: "ifc.spatial_tree",
  port: "ifc",
  description:
    "The spatial structure from the project down: sites, buildings, facility parts, storeys and spaces, with how much each directly holds.",
  input: z.strictObject({ depth: z.int().min(0).optional().describe("Left out: all."), ...pageShape }),
  example: { depth: 3 },
  async run(args, context) {
    const { entities, identities } = context.port;
    const rows: unknown[][] = [];
    const seen = new Set<number>();
    const visit = (id: number, depth: number): void => {
      if (seen.has(id) || depth > (args.depth ?? 100)) return;
      seen.add(id);
      const names = [entities.text(id, "Name") ?? null, entities.text(id, "LongName") ?? null];
      rows.push([
        depth,
        identities.idOf(id),
        entities.classOf(id)?.name,
        ...names,
        related(entities, id, "contents").length,
      ]);
      for (const part of related(entities, id, "parts")) {
        if (entities.is(part, "IfcSpatialElement") || entities.is(part, "IfcSpatialStructureElement"))
          visit(part, depth + 1);
      }
    };
    for (const project of entities.all("IfcProject")) visit(project, 0);
    return table(args, context, ["depth", "id", "class", "name", "long_name", "contents"], rows);
  },
});

const problems = defineRead({
  name: "ifc.problems",
  port: "ifc",
  description:
    "Checks every record for what could not be read or breaks the schema: malformed records, unknown classes, " +
    "wrong attribute counts, bad enumeration values and dangling references.",
  input: z.strictObject(pageShape),
  example: {},
  async run(args, context) {
    const { entities } = context.port;
    const found = new Problems(entities);
    const length = entities.file.records;
    for (let row = 0; row < length; row++) {
      if (row % ROWS_PER_BREATH === 0) await breathe(context.call, "Checking records", row / length);
      found.checkRow(row);
    }
    return { records: length, ...new Pager(args, context).of(found.list()) };
  },
});

export const ifcOperations = [entity, entitiesOfClass, spatialTree, problems];
