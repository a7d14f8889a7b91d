import { z } from "zod";
import { defineRow, toolsOf } from "../../src/mcp/toolsets/toolset.ts";

const document = z.string();
const planning =
  (operation) =>
  ({ document, ...args }) => ({ plan: { document, steps: [{ operation, args }] } });

const rows = [
  defineRow({
    name: "list_doors",
    description: "Door widths in feet.",
    shape: { document },
    effect: "read",
    operations: ["elements.query"],
    request: ({ document }) => ({
      read: { document, operation: "elements.query", args: { category: "Door", fields: ["name", "width"] } },
    }),
    result: ({ rows }) => ({ doors: rows.map(([name, width]) => ({ name, feet: width / 0.3048 })) }),
  }),
  defineRow({
    name: "modify",
    description: "Sets values.",
    shape: { document, ids: z.array(z.string()), values: z.record(z.string(), z.string()) },
    effect: "edit",
    operations: ["elements.set_properties"],
    write: "direct",
    request: planning("elements.set_properties"),
  }),
  defineRow({
    name: "remove",
    description: "Deletes.",
    shape: { document, ids: z.array(z.string()) },
    effect: "delete",
    operations: ["elements.delete"],
    write: "confirmed",
    request: planning("elements.delete"),
  }),
];

/** A toolset in the style of those that users know, to try the mechanism with. */
export function trialToolsets() {
  const tools = toolsOf(rows, "confirm_token");
  return { trial: { defaultProfile: "edit", tools: async () => tools } };
}
