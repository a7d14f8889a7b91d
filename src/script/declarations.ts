import { groupBy } from "../core/collections.ts";
import { firstSentence } from "../core/docs.ts";
import type { Answer } from "../core/model.ts";
import { isRead, type Operation } from "../core/operation.ts";
import { queryInput, selectionInput } from "../core/query/input.ts";
import { jsonSchemaOf, typeText } from "../core/signature.ts";

const withoutComments = (text: string): string => text.replace(/ \/\*.*?\*\//g, "");
const SELECTION = withoutComments(typeText(jsonSchemaOf(selectionInput)));

const EXAMPLE = `const rooms = query({ category: "Room", fields: ["level", "number", "name", "area"], sort: ["level", "number"] });
ops.files.write({ path: "rooms.xlsx", content: rooms });
return query({ category: "Room", group_by: ["level"], sum: ["area"] });`;

function member(operation: Operation): string {
  const schema = jsonSchemaOf(operation.input);
  const args = `args${schema.required?.length ? "" : "?"}: ${withoutComments(typeText(schema)).replaceAll(SELECTION, "Selection")}`;
  const parameters = operation.port === "none" ? args : `${args}, document?: string`;
  return `    /** ${firstSentence(operation.description)} */\n    ${operation.name.split(".")[1]}(${parameters}): ${isRead(operation) ? "any" : "StepId"};`;
}

/** All that a script can call, as TypeScript. */
export function declarations(operations: readonly Operation[]): string {
  const groups = [...groupBy(operations, ({ name }) => name.split(".")[0])];
  return `// Calls return at once, so await is allowed but not needed. A refusal is thrown as an Error with its code.
type Selection = ${SELECTION};
/** A write joins the script's plan and returns "$1", "$2"…, by which later steps name what it creates. */
type StepId = string;
/** Every row, as an object by field name. */
declare function query(args: ${withoutComments(typeText(jsonSchemaOf(queryInput)))}, document?: string): Record<string, any>[];
declare const console: { log(...values: unknown[]): void };
/** Archicad's own commands, which docs finds. A script that calls a changing one is planned whole, and runs on apply. */
declare const archicad: Record<"tapir" | "command", (name: string, params?: object, document?: string) => any>;
declare const ops: {
${groups.map(([group, members]) => `  ${group}: {\n${members.map(member).join("\n")}\n  };`).join("\n")}
};
`;
}

export const scriptDocs = (operations: readonly Operation[]): Answer => ({
  example: EXAMPLE,
  declarations: declarations(operations),
});
