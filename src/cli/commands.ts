import { text as readAll } from "node:stream/consumers";
import type { Answer } from "../core/documents/model.ts";
import { readWhole } from "../core/files/disk.ts";
import { planOutput, writeOutput } from "../core/files/output.ts";
import { Predecessors } from "../core/files/predecessors.ts";
import { asRefusal, Refusal } from "../core/refusal.ts";
import { isRead } from "../core/registry/operation.ts";
import type { Services } from "../mcp/services.ts";
import { inFlags } from "./in-flags.ts";
import type { CommandName, Flags } from "./options.ts";
import { printRefusal } from "./output.ts";
import { Terminal } from "./terminal.ts";

const MAX_SOURCE_BYTES = 100e6;

type Command = (terminal: Terminal, operands: readonly string[]) => Promise<void>;

function required(operand: string | undefined, what: string): string {
  if (operand !== undefined) return operand;
  throw new Refusal("invalid_input", `Give ${what}. The command's --help has the details.`);
}

/** A file that the person names on the command line, or `-` for standard input. */
async function source({ services }: Terminal, path: string): Promise<string> {
  if (path === "-") return readAll(process.stdin);
  const { bytes } = await readWhole((await services.workspace()).paths({}).input(path), MAX_SOURCE_BYTES);
  return (await import("../formats/text.ts")).decodeFile(bytes);
}

function parseJson(text: string, what: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Refusal("invalid_input", `${what} must be JSON: ${(error as Error).message}`);
  }
}

/** `width >= 900 mm`, `FireRating empty`, `level in A,B` */
function parseCondition(text: string): Answer {
  const pattern =
    /^\s*(.+?)\s*(!=|<=|>=|==|=|<|>|(?<=\s)(?:in|contains|starts_with)(?=\s)|(?<=\s)(?:filled|empty)\s*$)\s*(.*?)\s*$/s;
  const [, field, op, value = ""] = pattern.exec(text) ?? [];
  if (!op)
    throw new Refusal(
      "invalid_input",
      `"${text}" is no condition. Write one like "width >= 900 mm" or "FireRating empty".`,
    );
  return {
    field,
    op: op.trim(),
    ...(!/^(filled|empty)/.test(op) && { value: op === "in" ? value.split(",") : value }),
  };
}

/** `width < 0.85 || height < 2` */
function parseAlternatives(text: string): Answer {
  const [first, ...or] = text.split("||").map(parseCondition);
  return { ...first, ...(or.length > 0 && { or }) };
}

/** Not one between the brackets of a computed field. */
const LIST_COMMA = /,(?![^()]*\))/;

const list = (flag: Flags[string]): string[] | undefined =>
  (flag as string[] | undefined)?.flatMap((item) => item.split(LIST_COMMA)).map((item) => item.trim());

function selectionOf({ category, ids, where }: Flags): Answer {
  return { category: list(category), ids: list(ids), where: (where as string[] | undefined)?.map(parseAlternatives) };
}

/** Writes the file that `--out` names. */
async function writeOut(
  { services, flags }: Pick<Terminal, "services" | "flags">,
  kind: string,
  extension: string,
  bytes: Buffer,
): Promise<Answer> {
  const workspace = await services.workspace();
  workspace.policy().check({ name: "files.write", effect: "output" });
  const request = {
    path: required(flags.out as string | undefined, `--out ${kind.toUpperCase()}${extension}`),
    overwrite: !!flags.overwrite,
    extensions: [extension],
  };
  const { output } = await planOutput({ kind, verb: "write", ...request }, { paths: workspace.paths({}) });
  const write = (): Promise<Answer> => writeOutput(output, bytes, { call: { signal: new AbortController().signal } });
  return new Predecessors(services.settings(), `plumbline: write a ${kind}`).around([output], write);
}

/** Prints a read's answer. A picture in it goes to a file. */
async function deliver(terminal: Terminal, { png, ...answer }: Answer): Promise<void> {
  if (!(png instanceof Uint8Array)) return terminal.print(answer);
  terminal.print({ ...answer, ...(await writeOut(terminal, "picture", ".png", Buffer.from(png))) });
}

const run: Command = async (terminal, [name, ...rest]) => {
  const { flags, services } = terminal;
  const operation = required(name, "an operation");
  const inlineArgs = rest.find((operand) => operand.trimStart().startsWith("{"));
  const document = rest.find((operand) => operand !== inlineArgs);
  const given = String(flags.args ?? inlineArgs ?? "{}");
  const args = parseJson(given.startsWith("@") ? await source(terminal, given.slice(1)) : given, "The arguments");
  if ((await services.workspace()).registry.named(operation).some(isRead)) {
    return deliver(terminal, await terminal.call("read", { document, operation, args }));
  }
  const saveAs = flags["save-as"]
    ? [{ operation: "document.save", args: { path: flags["save-as"], overwrite: !!flags.overwrite } }]
    : [];
  return terminal.conclude(await terminal.call("plan", { document, steps: [{ operation, args }, ...saveAs] }));
};

const view: Command = async (terminal, [document]) => {
  const { flags } = terminal;
  const { kind, level, from, zoom, routes, "color-by": color_by } = flags;
  required(flags.out as string | undefined, "--out PICTURE.png");
  const selection = selectionOf(flags);
  const selects = Object.values(selection).some(Boolean);
  if (flags.isolate && !selects) required(undefined, "--category, --ids or --where with --isolate");
  const [line, region] = [flags.line, flags.region].map((flag) => flag && String(flag).split(",").map(Number));
  const [cut_height, width, station] = [flags["cut-height"], flags.width, flags.station].map(
    (flag) => flag && Number(flag),
  );
  const site = { surfaces: list(flags.surfaces), alignment: flags.alignment, station };
  const marked = selects && { [flags.isolate ? "isolate" : "highlight"]: selection };
  const request = {
    document,
    kind,
    level,
    from,
    line,
    cut_height,
    color_by,
    zoom,
    routes,
    region,
    width,
    ...marked,
    ...site,
    topic: flags.topic,
    model: flags.model,
  };
  // Each kind of document takes only its own arguments.
  const given = Object.entries(request).filter(([, value]) => value !== undefined);
  return deliver(terminal, await terminal.call("view", Object.fromEntries(given)));
};

const COMMANDS: Record<Exclude<CommandName, "serve">, Command> = {
  status: async (terminal) => terminal.print(await terminal.call("status", {})),
  summary: async (terminal, [document]) => terminal.print(await terminal.call("summary", { document })),
  async query(terminal, [document]) {
    const { level, fields, "group-by": groupBy, sum, min, max, mean, sort, limit } = terminal.flags;
    const selection = { ...selectionOf(terminal.flags), level };
    const shape = {
      fields: list(fields),
      group_by: list(groupBy),
      sum: list(sum),
      min: list(min),
      max: list(max),
      mean: list(mean),
      sort: list(sort),
      limit: limit && Number(limit),
    };
    const { next: _, ...answer } = await terminal.call("query", { document, ...selection, ...shape });
    terminal.print(answer);
  },
  async docs(terminal, words) {
    const text = words.join(" ") || undefined;
    terminal.print(
      await terminal.call("docs", {
        [words.length === 1 ? "name" : "search"]: text,
        document: terminal.flags.document,
      }),
    );
  },
  view,
  run,
  async plan(terminal, [document, file]) {
    const steps = parseJson(await source(terminal, required(file, "a document and a JSON file of steps")), "The steps");
    return terminal.conclude(await terminal.call("plan", { document, steps }));
  },
  async script(terminal, [file, document]) {
    const code = await source(terminal, required(file, "a script file"));
    return terminal.conclude(await terminal.call("script", { document: document ?? terminal.flags.document, code }));
  },
  check: async (terminal, [document]) => (await import("./checks.ts")).check(terminal, required(document, "a model")),
  async viewer(terminal, [document]) {
    const path = required(terminal.flags.out as string | undefined, "--out VIEWER.html");
    return (await import("./checks.ts")).viewer(terminal, required(document, "a model"), path);
  },
  async batch(terminal, [folder]) {
    const { script, plan } = terminal.flags as Record<string, string | undefined>;
    return (await import("./checks.ts")).batch(terminal, required(folder, "a folder of models"), {
      script: script && (await source(terminal, script)),
      steps: plan && parseJson(await source(terminal, plan), "The steps"),
    });
  },
  install: async (terminal, [what]) => (await import("./setup.ts")).install(terminal, what, true),
  uninstall: async (terminal, [what]) => (await import("./setup.ts")).install(terminal, what, false),
  doctor: async (terminal) => (await import("./setup.ts")).doctor(terminal),
  async selftest(terminal, [target]) {
    const subject = required(target, "revit, archicad, civil3d or an empty document's id; or ifc, landxml or dxf");
    const report = await (await import("./setup.ts")).selftest(terminal, subject);
    const out = terminal.flags.out ?? `plumbline-selftest-${Date.now()}.json`;
    const { file } = await writeOut(
      { services: terminal.services, flags: { ...terminal.flags, out } },
      "report",
      ".json",
      Buffer.from(`${JSON.stringify(report, null, 2)}\n`),
    );
    terminal.print({ totals: report.totals, passed: report.passed, report: file });
    if (!report.passed) process.exitCode = 3;
  },
  async update(terminal) {
    const { checkForUpdate } = await import("../install/update.ts");
    terminal.print(await checkForUpdate(terminal.services.settings(), terminal.flags.feed as string | undefined));
  },
  async addins(terminal, operands) {
    const { askAddins } = await import("./addins.ts");
    const found = await askAddins(terminal.services.settings().home, operands, terminal.flags);
    terminal.print(Buffer.isBuffer(found) ? await writeOut(terminal, "index", ".gz", found) : found);
  },
  relay: async ({ services, flags }) => (await import("./relay.ts")).relay(services.settings, flags),
  async token({ services, flags }) {
    const { storedToken } = await import("../mcp/http/token.ts");
    process.stdout.write(`${storedToken(services.settings().home, !!flags.rotate)}\n`);
  },
};

export async function runCommand(
  name: keyof typeof COMMANDS,
  { services, operands, flags }: { services: Services; operands: readonly string[]; flags: Flags },
): Promise<void> {
  // A reader such as `head` may close the pipe early. Files are still written, and the exit status still holds.
  process.stdout.on("error", () => undefined);
  for (const problem of services.settings().problems) console.error(`Only reading is allowed: ${problem}.`);
  await COMMANDS[name](new Terminal(services, flags), operands).catch((error) =>
    printRefusal(inFlags(asRefusal(error), name), !!flags.json, services.settings().redactPaths),
  );
}
