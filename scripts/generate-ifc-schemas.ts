// Writes src/hosts/ifc/schema/*.generated.json: names, types and order only, from buildingSMART's EXPRESS schemas and
// property set templates (IfcOpenShell installs the templates under ifcopenshell/util/schema).
//   tsx scripts/generate-ifc-schemas.ts EXPRESS_FOLDER TEMPLATE_FOLDER
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { StepFile } from "../src/formats/step/file.ts";
import { scan } from "../src/formats/step/scan.ts";
import {
  type Enumeration,
  parseValue,
  type Reference,
  type StepValue,
  type Typed,
} from "../src/formats/step/values.ts";

const SOURCES = {
  ifc2x3: ["IFC2X3_TC1.exp", "Pset_IFC2X3.ifc"],
  ifc4: ["IFC4_ADD2_TC1.exp", "Pset_IFC4_ADD2.ifc"],
  ifc4x3: ["IFC4X3_ADD2.exp", "Pset_IFC4X3.ifc"],
} as const;

/** `OPTIONAL LIST [1:?] OF IfcLabel` becomes `IfcLabel[]?`. */
function typeOf(declaration: string): string {
  const depth = declaration.match(/\bOF\b/g)?.length ?? 0;
  const [, name] = /(\w+)\s*(?:\(\d+\))?(?:\s*FIXED)?\s*$/.exec(declaration) ?? [];
  return `${name}${"[]".repeat(depth)}${/^\s*OPTIONAL/.test(declaration) ? "?" : ""}`;
}

function expressTables(source: string): object {
  const express = source.replace(/\(\*.*?\*\)/gs, "");
  const types: Record<string, string | string[]> = {};
  for (const [, name = "", body = ""] of express.matchAll(/^TYPE (\w+) = ([^;]*);/gm)) {
    if (body.startsWith("ENUMERATION")) types[name] = body.match(/\w+/g)?.slice(2) ?? [];
    else types[name] = body.startsWith("SELECT") ? "SELECT" : typeOf(body);
  }
  const entities: Record<string, string> = {};
  for (const [, name = "", head = "", body = ""] of express.matchAll(/^ENTITY (\w+)([^;]*);(.*?)END_ENTITY/gms)) {
    const [explicit = ""] = body.split(/^\s*(?:DERIVE|INVERSE|UNIQUE|WHERE)\s*$/m);
    const attributes = [...explicit.matchAll(/(\w+)\s*:([^;]*);/g)].map(
      ([, key, type = ""]) => `${key}:${typeOf(type)}`,
    );
    const derived = [...body.matchAll(/^\s*SELF\\\w+\.(\w+)\s*:[^=]/gm)].map(([, key]) => `*${key}`);
    entities[name] = [/SUBTYPE OF\s*\((\w+)\)/.exec(head)?.[1] ?? "-", ...attributes, ...derived].join(" ");
  }
  return { types, entities };
}

const QUANTITY_TYPES: Record<string, string> = { Q_WEIGHT: "MASS", Q_NUMBER: "NUMERIC" };

/** Set name to [applicable classes, {property: type, or the list of allowed values}]. */
async function propertySets(bytes: Buffer): Promise<object> {
  const file = new StepFile(bytes, await scan(bytes, async () => {}));
  const record = (id: number): StepValue[] => parseValue(bytes, file.open(file.rowOf(id))) as StepValue[];
  const sets: Record<string, unknown> = {};
  for (const id of file.idsOfTypes((code) => file.index.typeNames[code] === "IFCPROPERTYSETTEMPLATE")) {
    const [, , setName, , setKind, applicable, members] = record(id);
    if (/PERFORMANCE|MATERIAL|PROFILE/.test((setKind as Enumeration | null)?.enum ?? "")) continue;
    const properties: Record<string, unknown> = {};
    for (const { ref } of members as Reference[]) {
      const [, , name, , template, measure, , enumerators] = record(ref);
      const kind = (template as Enumeration | null)?.enum ?? "";
      if (kind.startsWith("Q_")) properties[name as string] = `IFC${QUANTITY_TYPES[kind] ?? kind.slice(2)}MEASURE`;
      if (kind === "P_SINGLEVALUE") properties[name as string] = String(measure ?? "IfcLabel").toUpperCase();
      if (kind === "P_ENUMERATEDVALUE" && enumerators) {
        properties[name as string] = (record((enumerators as Reference).ref)[1] as Typed[]).map(({ value }) => value);
      }
    }
    sets[setName as string] = [String(applicable ?? "").replace(/\s/g, ""), properties];
  }
  return sets;
}

const [expressFolder = "", templateFolder = ""] = process.argv.slice(2);
for (const [schema, [express, templates]] of Object.entries(SOURCES)) {
  const write = (name: string, table: object): void =>
    writeFileSync(`src/hosts/ifc/schema/${name}.generated.json`, `${JSON.stringify(table)}\n`);
  write(schema, expressTables(readFileSync(join(expressFolder, express), "latin1")));
  write(`${schema}-psets`, await propertySets(readFileSync(join(templateFolder, templates))));
}
