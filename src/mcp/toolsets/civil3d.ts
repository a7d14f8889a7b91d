// `--toolset civil3d`: 28 tools over the registry. Each action's arguments and answer are those of its operation.
import { basename } from "node:path";
import { z } from "zod";
import { fold } from "../../core/answers/names.ts";
import { cursorAt } from "../../core/answers/paging.ts";
import type { Answer } from "../../core/documents/model.ts";
import { PROFILES, profileFor } from "../../core/policy/rules.ts";
import { Refusal } from "../../core/refusal.ts";
import { firstSentence } from "../../core/registry/docs.ts";
import { isRead, type Operation } from "../../core/registry/operation.ts";
import { jsonSchemaOf, signatureOf } from "../../core/registry/signature.ts";
import { OPERATIONS } from "../../product/operations.ts";
import { defineTool, type Tool } from "../tool.ts";
import { ACTIONS, operationName, PAGED_BY_OFFSET, SINGLES } from "./civil3d-actions.ts";
import { defineRow, toolsOf } from "./toolset.ts";

const TOKEN = "confirmation_token";
const PORTS = ["civil3d", "civil", "drafting", "any"];

interface Action {
  readonly tool: string;
  readonly action: string | undefined;
  readonly operation: Operation;
}

const ALL: readonly Action[] = [
  ...SINGLES.map((tool) => ({ tool, action: undefined })),
  ...Object.entries(ACTIONS).flatMap(([tool, [, actions]]) => actions.split(" ").map((action) => ({ tool, action }))),
].flatMap(({ tool, action }) => {
  const operation = OPERATIONS.find(({ name, port }) => name === operationName(tool, action) && PORTS.includes(port));
  return operation ? [{ tool, action, operation }] : [];
});

/** The process that c3d_target chose. It is the same for every client of this server. */
let chosen: string | undefined;

const rowOffset = z.int().min(0).optional().describe("How many rows to pass over. Left out: none.");

/** What an action takes. */
const actionInput = ({ name, input }: Operation): z.ZodType =>
  PAGED_BY_OFFSET.includes(name) && input instanceof z.ZodObject ? input.extend({ offset: rowOffset }) : input;

/** An action's arguments as its operation takes them. A cursor already counts the rows that were passed over. */
function operationArguments({ name }: Operation, args: Answer): Answer {
  if (!PAGED_BY_OFFSET.includes(name)) return args;
  const { offset, ...rest } = args;
  const { success, data: row } = rowOffset.safeParse(offset);
  if (!success) throw new Refusal("invalid_input", "offset must be a whole number of rows, 0 or more.");
  return row ? { cursor: cursorAt(row), ...rest } : rest;
}

function parametersOf(operation: Operation): string[] {
  const { properties = {}, required = [] } = jsonSchemaOf(actionInput(operation));
  return Object.keys(properties).map((name) => (required.includes(name) ? name : `${name}?`));
}

const programsOf = (status: Answer): Answer[] => (status.programs as Answer[]).filter(({ host }) => host === "civil3d");

/** An open drawing by its name or path. Anything else is passed on, as an id or the path of a file. */
async function documentOf(wanted: string | undefined, status: () => Promise<Answer>): Promise<string> {
  if (wanted === undefined) return chosen ?? "civil3d:active";
  const plain = (path: unknown): string => fold(String(path).replaceAll("\\", "/"));
  const open = ((await status()).documents as Answer[]).filter(({ id }) =>
    String(id).startsWith(`${chosen ?? "civil3d"}:`),
  );
  const named = open.filter(({ title, path }) =>
    [title, basename(plain(title), ".dwg"), path].map(plain).includes(plain(wanted)),
  );
  if (named.length < 2) return String(named[0]?.id ?? wanted);
  throw new Refusal("ambiguous", `"${wanted}" is open ${named.length} times. Pass its id, or choose with c3d_target.`, {
    candidates: named.map(({ id, path }) => ({ id, path })),
  });
}

/** Every parameter of any action, with its type where they agree. The operation checks them, and says how to call it. */
function inputOf(actions: readonly Action[], writes: boolean): z.ZodType {
  const types = new Map<string, Set<unknown>>();
  for (const { operation } of actions) {
    for (const [name, schema] of Object.entries(jsonSchemaOf(actionInput(operation)).properties ?? {}))
      types.set(name, (types.get(name) ?? new Set()).add((schema as Answer).type));
  }
  const loose = ([type, other]: unknown[]): Answer =>
    other || !type ? {} : { type, ...(type === "array" && { items: {} }) };
  const names = actions.flatMap(({ action }) => action ?? []);
  return z.strictObject({
    ...(names.length > 0 && { action: z.enum(names) }),
    target_document: z.string().nullish().describe("Its name or path. Writes need it."),
    ...Object.fromEntries(
      [...types].map(([name, all]) => [
        name,
        z
          .unknown()
          .meta(all.has(undefined) ? {} : loose([...all]))
          .optional(),
      ]),
    ),
    ...(writes && {
      dry_run: z.boolean().default(true).describe("To apply, call again with false and the token."),
      [TOKEN]: z.string().nullish(),
    }),
  });
}

function toolOf(tool: string, actions: readonly Action[]): Tool {
  const writes = actions.some(({ operation }) => !isRead(operation));
  const [first] = actions as [Action];
  const row = defineRow({
    name: `c3d_${tool}`,
    description: async () =>
      first.action === undefined
        ? first.operation.description
        : `${ACTIONS[tool]?.[0]} Actions: ${actions.map(({ action, operation }) => `${action}(${parametersOf(operation).join(", ")})`).join("; ")}. c3d_capabilities explains each.`,
    shape: {},
    effect: actions.some(({ operation }) => isRead(operation)) ? "read" : first.operation.effect,
    operations: actions.map(({ operation }) => operation.name),
    ...(writes && { write: "confirmed" as const }),
    async request({ action, target_document: target, ...args }: Answer, status) {
      const { operation } = actions.find((one) => one.action === action) as Action;
      if (!isRead(operation) && target === undefined)
        throw new Refusal("invalid_input", "A write needs target_document: the name or path of the active drawing.");
      const [document, step] = [
        await documentOf(target as string | undefined, status),
        { operation: operation.name, args: operationArguments(operation, args) },
      ];
      return isRead(operation) ? { read: { document, ...step } } : { plan: { document, steps: [step] } };
    },
  });
  const [made] = toolsOf([row], TOKEN) as [Tool];
  let input: z.ZodType | undefined;
  return {
    ...made,
    // Made on first use, since a server with an allow or deny list loads this table for the names in it.
    get input() {
      input ??= inputOf(actions, writes);
      return input;
    },
    // Some clients send every parameter of the schema, the unused ones as null.
    run: (args, ...rest) =>
      made.run(
        Object.fromEntries(Object.entries(args as Answer).filter(([, value]) => value !== null && value !== undefined)),
        ...rest,
      ),
  };
}

const health = defineRow({
  name: "c3d_health",
  description:
    "Each running Civil 3D with its year, whether it is busy, and its queue; the open drawings; and the profile.",
  shape: {},
  effect: "read",
  operations: [],
  request: () => ({ status: true }),
  result: (status) => ({
    ...status,
    programs: programsOf(status),
    documents: (status.documents as Answer[]).filter(({ host }) => host === "civil3d"),
    target: chosen ?? null,
  }),
});

const target = defineRow({
  name: "c3d_target",
  description:
    "Lists the running Civil 3D instances or, given a year or pid, chooses the one that the other tools address.",
  shape: { year: z.int().nullish(), pid: z.int().nullish() },
  effect: "read",
  operations: [],
  request: () => ({ status: true }),
  result(status, { year, pid }) {
    const instances = programsOf(status).map(({ id, version, busy }) => ({
      id: String(id),
      pid: Number(String(id).split(":")[1]),
      year: Number(version),
      busy,
    }));
    const matching = instances.filter((one) => one.year === (year ?? one.year) && one.pid === (pid ?? one.pid));
    if ((year ?? pid) && matching.length !== 1)
      throw new Refusal(
        matching.length > 1 ? "ambiguous" : "not_found",
        `${matching.length} running instances match.`,
        { candidates: instances },
      );
    if (year ?? pid) chosen = matching[0]?.id;
    return { instances, target: chosen ?? null };
  },
});

const EFFECTS = ["read", "safe_write", "full_write", "unsafe_code"] as const;

const capabilities = defineTool({
  name: "c3d_capabilities",
  description:
    "The actions: their parameters, the profile that each needs, and whether it is allowed now. Name a tool or a query for what each does.",
  input: z.strictObject({
    tool: z.string().nullish(),
    effect: z.enum(EFFECTS).nullish(),
    query: z.string().nullish().describe("Words in the name or description."),
    include_schema: z.boolean().nullish().describe("Full signatures and examples. Needs tool or query."),
  }),
  effect: "read",
  async run({ tool, effect, query, include_schema }, services) {
    const policy = await services.policy();
    const words = fold(query ?? "").split(/\s+/);
    const matching = ALL.filter(({ tool: own, operation }) => {
      const text = fold(`${operation.name} ${operation.description}`);
      const needs = EFFECTS[PROFILES.indexOf(profileFor(operation.effect))];
      return (
        (!tool || own === tool.replace(/^(horizun_)?c3d_/, "")) &&
        (!effect || effect === needs) &&
        words.every((word) => text.includes(word))
      );
    });
    const detailed = Boolean(tool ?? query) && matching.length <= 40;
    const rows = matching.map(({ tool: own, action = null, operation }) => [
      ...[`c3d_${own}`, action, profileFor(operation.effect), policy.offers(operation)],
      detailed && include_schema
        ? signatureOf(action ?? own, actionInput(operation))
        : parametersOf(operation).join(" "),
      ...(detailed ? [include_schema ? operation.description : firstSentence(operation.description)] : []),
      ...(detailed && include_schema ? [operation.example] : []),
    ]);
    const columns = ["tool", "action", "profile", "allowed", "parameters", "description", "example"].slice(
      0,
      rows[0]?.length,
    );
    return { profile: policy.profile, total: rows.length, columns, rows };
  },
});

export const tools: readonly Tool[] = [
  ...toolsOf([health, target], TOKEN),
  capabilities,
  ...[...new Set(ALL.map(({ tool }) => tool))].map((tool) =>
    toolOf(
      tool,
      ALL.filter((one) => one.tool === tool),
    ),
  ),
];
