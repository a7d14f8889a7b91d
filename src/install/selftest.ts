import { release } from "node:os";
import { BUILDING_CONTRACT } from "../building/contract.ts";
import { CIVIL_CONTRACT } from "../civil/contract.ts";
import { tally } from "../core/collections.ts";
import type { Answer } from "../core/model.ts";
import { redactedJson } from "../core/redact.ts";
import { asRefusal, Refusal } from "../core/refusal.ts";
import { VERSION } from "../core/version.ts";
import { DRAFTING_CONTRACT } from "../drafting/contract.ts";
import { FILE_KINDS, furnish, type Port, type Scratch, scratchFile, scratchProject, type Tools } from "./scratch.ts";

/** Of the report. */
const FORMAT = 1;
const MAX_MESSAGE = 2000;
/** All that a report says of a program. Its other facts name people and files. */
const PROGRAM_FACTS = ["host", "version", "build", "language", "runtime", "bridge", "tapir"];

interface Case {
  readonly port: Port;
  readonly name: string;
  run(scratch: Scratch): Promise<void>;
}

export interface Outcome {
  readonly port: Port;
  readonly name: string;
  /** `unsupported`: the host refused something that it says it cannot do. */
  readonly status: "passed" | "failed" | "unsupported" | "skipped";
  readonly seconds?: number;
  readonly message?: string;
}

function asClientSeesIt(error: unknown): never {
  throw Object.assign(new Error(), asRefusal(error).toJSON());
}

async function buildingSession({ call }: Scratch) {
  await furnish(call);
  // A program knows only its own systems, so a wall's code is borrowed where there is one.
  const [[id]] = (await call("query", { category: "Wall", fields: ["id"], limit: 1 })).rows as [[string]];
  const { classifications } = await call("read", { operation: "elements.get", args: { id } });
  const [classification = { system: "Uniclass", code: "Pr_30_59_24" }] = classifications as {
    system: string;
    code: string;
  }[];
  // The mark is the one text that every host's doors hold, in every language.
  return { call, doorProperty: "number", classification };
}

function casesOf(ports: readonly Port[]): Case[] {
  const all: Case[] = [
    ...BUILDING_CONTRACT.map(
      ({ name, run }): Case => ({
        port: "building",
        name,
        run: async (scratch) => run(await buildingSession(scratch)),
      }),
    ),
    ...DRAFTING_CONTRACT.map(({ name, run }): Case => ({ port: "drafting", name, run })),
    ...CIVIL_CONTRACT.map(({ name, run }): Case => ({ port: "civil", name, run })),
  ];
  return all.filter(({ port }) => ports.includes(port));
}

/** An id such as `revit:active` could come to mean a real project meanwhile, so it is pinned to the document's own. */
async function subjectOf(target: string, tools: Tools): Promise<{ id: string; ports: Port[]; program: Answer }> {
  const kind = FILE_KINDS[target];
  if (kind) return { id: target, ports: [kind.port], program: { host: target } };
  const { programs, documents } = (await tools("status")) as { programs: Answer[]; documents: Answer[] };
  const live = documents.filter(({ host }) => programs.some((program) => program.host === host));
  const matches = live.filter(({ id, host }) => id === target || host === target);
  const [document] = matches;
  if (!document || matches.length > 1) {
    const candidates = [...Object.keys(FILE_KINDS), ...live.map(({ id, title }) => `${id} (${title})`)];
    throw new Refusal(
      document ? "ambiguous" : "not_found",
      `"${target}" is not exactly one open document or kind of file.`,
      { candidates },
    );
  }
  const id = String(document.id);
  const groups = (await tools("summary", { document: id })).operation_groups as string[];
  const ports = (["building", "drafting", "civil"] as const).filter((_, place) =>
    groups.includes(["walls", "entities", "surface"][place] as string),
  );
  const program = programs.find((one) => id.startsWith(String(one.id ?? `${one.host}:${one.port}`))) ?? {};
  return { id, ports, program: Object.fromEntries(PROGRAM_FACTS.map((fact) => [fact, program[fact]])) };
}

/** Runs every contract that suits a kind of file, or an empty document in a running program. Gives a report that names nothing of the user's. */
export async function selfTest(target: string, tools: Tools, tell: (outcome: Outcome) => void): Promise<Answer> {
  const { id, ports, program } = await subjectOf(target, tools);
  const kind = FILE_KINDS[target];
  const fresh = (port: Port): Promise<Scratch> =>
    kind ? scratchFile(tools, kind.extension) : scratchProject(tools, id, port);
  for (const port of kind ? [] : ports) await fresh(port);
  const cases: Outcome[] = [];
  let stopped: string | undefined;
  for (const { port, name, run } of casesOf(ports)) {
    const start = performance.now();
    let ending: Pick<Outcome, "status" | "message"> = { status: "skipped" };
    const stop = (error: unknown): undefined => {
      stopped ??= `The document could not be made ready for the next case: ${asRefusal(error).message}`;
    };
    const scratch = stopped ? undefined : await fresh(port).catch(stop);
    if (scratch) {
      ending = await run({ ...scratch, call: (tool, args) => scratch.call(tool, args).catch(asClientSeesIt) }).then(
        () => ({ status: "passed" }),
        (error) => ({
          status: error?.code === "unsupported" ? "unsupported" : "failed",
          message: String(error?.message).slice(0, MAX_MESSAGE),
        }),
      );
      await scratch.clear().catch(stop);
    }
    cases.push({ port, name, ...ending, seconds: Math.round(performance.now() - start) / 1000 });
    tell(cases.at(-1) as Outcome);
  }
  const totals = tally(cases.map(({ status }) => status));
  const system = `${process.platform} ${release()} ${process.arch}, Node ${process.versions.node}`;
  const passed = !!totals.passed && !totals.failed && !stopped;
  return JSON.parse(
    redactedJson({ format: FORMAT, plumbline: VERSION, system, program, passed, totals, stopped, cases }, true),
  );
}
