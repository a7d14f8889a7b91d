import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { OPERATIONS } from "../../src/product/operations.ts";
import { needShared, shared } from "../support/outside.ts";

const quoted = (text) => [...text.matchAll(/`([a-z_.]+)`/g)].map(([, name]) => name);
const section = (path, heading) => readFileSync(path, "utf8").split(`## ${heading}`)[1].split("\n#")[0];
const column = (text, at) => text.split("\n").flatMap((row) => (row.startsWith("|") ? quoted(row.split("|")[at]) : []));
const TABLE = section("docs/revit.md", "Coming from revit-model-mcp");

test("every tool of revit-model-mcp has a counterpart", (context) => {
  needShared(context);
  const tools = column(section(shared("scope/revit.md"), "B. revit-model-mcp"), 2);
  const procedures = ["save_tool", "list_tools", "get_tool", "run_tool", "delete_tool"];
  expect(tools).toHaveLength(84);
  expect(column(TABLE, 1).sort()).toEqual([...tools, ...procedures].sort());
});

test("each counterpart is an operation", () => {
  const named = column(TABLE, 2).filter((name) => name.includes("."));
  expect(named.filter((name) => !OPERATIONS.some((operation) => operation.name === name))).toEqual([]);
});
