import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { count, listSome } from "../core/answers/names.ts";
import { Pager } from "../core/answers/paging.ts";
import type { Answer } from "../core/documents/model.ts";
import { type Output, planOutput } from "../core/files/output.ts";
import { Refusal } from "../core/refusal.ts";
import type { Context, Step } from "../core/registry/operation.ts";
import { parseArguments } from "../core/registry/signature.ts";
import type { Change } from "../core/write/change.ts";
import { isRevitModel, type Model, modelsIn } from "./folder.ts";
import { isOutput } from "./one-model.ts";
import type { ReadRequest, RunRequest } from "./operations.ts";
import { runAll, runOne } from "./pool.ts";
import { BatchProgress } from "./progress.ts";
import { tableOf, totalsOf, writeCombined } from "./report.ts";
import type { Destination, Done, Work } from "./task.ts";

type Anywhere = Context<"none">;

const BUILDINGS = [".ifc", ".ifczip"];
const COMBINED = [".html", ".xlsx", ".json"];

/** What a plan of a batch holds. */
interface BatchArguments {
  readonly folder: string;
  readonly models: readonly Model[];
  readonly work: Work;
  readonly to: Destination;
  readonly workers: number | undefined;
  readonly outputs: readonly Output[];
  /** For saving in place, by model: the digest of the plan that was shown. */
  readonly digests: Readonly<Record<string, string>> | undefined;
  /** The models that an unfinished run has already saved in place. */
  readonly finished: readonly Done[];
}

/** Refuses at once what would only be refused for each model in turn. */
async function workOf({ script, read, checks, ...request }: Work, { workspace, permit }: Anywhere): Promise<Work> {
  const { steps } = request;
  if (script === undefined && !steps && !read && !checks)
    throw new Refusal("invalid_input", "Give checks, read, script or steps.");
  if (script !== undefined && read) throw new Refusal("invalid_input", "Give script or read. A script can read too.");
  if (script !== undefined) workspace.policy().checkTool({ name: "script", effect: "read" });
  for (const name of Object.keys(checks ?? {})) permit({ name: `check.${name}`, effect: "read" });
  for (const step of steps ?? []) isOutput(step, workspace);
  for (const { operation, args } of [...(steps ?? []), ...(read ? [read] : [])]) {
    const [only, another] = await workspace.registry.load(workspace.admit(operation));
    if (operation.startsWith("batch.")) throw new Refusal("unsupported", "A batch cannot hold another.");
    if (only && !another) parseArguments(operation, only.input, args);
  }
  return { script, steps, read, checks };
}

function find(
  request: ReadRequest | RunRequest,
  except: string | undefined,
  { workspace, paths }: Anywhere,
): Promise<Model[]> {
  const extensions = [...(request.checks ? BUILDINGS : workspace.documents.extensions), ".rvt"];
  return modelsIn({ ...request, extensions, except }, paths);
}

export async function readBatch(request: ReadRequest, context: Anywhere): Promise<Answer> {
  const work = await workOf(request, context);
  const all = await runAll(
    await find(request, undefined, context),
    (model) => runOne({ ...model, work }, context),
    request.workers,
    context,
  );
  context.call.signal.throwIfAborted();
  const { columns, rows } = tableOf(all);
  const { total: _, ...page } = new Pager(request, context).of(rows);
  return { ...totalsOf(all), columns, ...page };
}

function verbsOf({ script, steps, read, checks }: Work): string {
  const names = [...(steps ?? []), ...(read ? [read] : [])].map(({ operation }) => operation);
  return listSome(
    [
      ...new Set([
        ...(script === undefined ? [] : ["a script"]),
        ...names,
        ...Object.keys(checks ?? {}).map((name) => `check.${name}`),
      ]),
    ],
    4,
  );
}

/** The files in the output folder that these models' copies, reports and exports may take the place of. */
async function resultsIn({ out, inPlace, reports }: Destination, models: readonly Model[]): Promise<string[]> {
  const found: string[] = [];
  for (const { name } of models) {
    const stem = join(out, name);
    const exports = await readdir(`${stem}.files`).catch(() => []);
    const named = [...(inPlace ? [] : [stem]), ...reports.map((extension) => `${stem}.${extension}`)];
    found.push(...named.filter((path) => existsSync(path)), ...exports.map((file) => join(`${stem}.files`, file)));
  }
  return found;
}

export async function planBatch(request: RunRequest, context: Anywhere): Promise<Step> {
  const { paths } = context;
  const { in_place: inPlace, workers } = request;
  const work = await workOf(request, context);
  const [folder, out] = [paths.folder(request.folder), paths.resolve(request.out)];
  const models = await find(request, out, context);
  const sources = new Set(models.map(({ path }) => path));
  if (models.some(({ name }) => sources.has(paths.resolve(join(out, name)))))
    throw new Refusal(
      "invalid_input",
      "In that output folder, results would take the models' places. Choose another; in_place saves over them.",
    );
  const progress = inPlace ? new BatchProgress(context.workspace.settings().home, folder, work, out) : undefined;
  const { finished = [], sameOut = false } = (await progress?.earlier(models)) ?? {};
  const overwrite = request.overwrite || sameOut;
  const present = (await readdir(out).catch(() => [])).filter((name) => !name.startsWith("."));
  if (present.length > 0 && !overwrite)
    throw new Refusal("already_exists", `${out} is not empty. Choose another folder, or pass overwrite: true.`);
  const outputs: Output[] = [];
  for (const extension of COMBINED) {
    const path = join(out, `batch${extension}`);
    outputs.push(
      (await planOutput({ kind: "batch", verb: "", path, overwrite, extensions: COMBINED }, context)).output,
    );
  }
  const to = { out, inPlace, overwrite, reports: request.reports, snapshots: request.snapshots, revit: request.revit };
  const finishedNames = new Set(finished.map(({ name }) => name));
  const waiting = models.filter(({ name }) => !finishedNames.has(name));
  const natives = waiting.filter(isRevitModel);
  const files = waiting.filter((model) => !isRevitModel(model));
  if (natives.length > 0) context.permit({ name: "revit.open", effect: "program" });
  const previews = inPlace
    ? await runAll(files, (model) => runOne({ ...model, work, to, preview: true }, context), workers, context)
    : undefined;
  const unseen = inPlace && (work.steps || work.script !== undefined) ? natives : [];
  context.call.signal.throwIfAborted();
  const changed = previews?.filter(({ plan }) => plan?.changes) ?? [];
  const changes = changed.reduce((sum, { plan }) => sum + (plan?.changes ?? 0), 0);
  // A long summary loses its middle, so what matters most comes first.
  const saving = inPlace
    ? `SAVE ${count(changed.length + unseen.length, "model")} IN PLACE (${count(changes, "change")}${unseen.length > 0 ? ", and more in Revit" : ""}): `
    : "";
  const args: BatchArguments = {
    folder,
    models,
    work,
    to,
    workers,
    outputs,
    finished,
    digests: previews && Object.fromEntries(previews.map(({ name, plan }) => [name, plan?.digest ?? ""])),
  };
  const saved = [...changed, ...unseen].map(({ name }) => name);
  const expected = { folder, models: models.length, out, saved_in_place: saved };
  return {
    summary: `${saving}on ${count(models.length, "model")} in ${basename(folder)}, run ${verbsOf(work)}; results go to ${out}`,
    alsoReplaces: [...saved.map((name) => join(folder, name)), ...(await resultsIn(to, waiting))],
    changes: [
      {
        kind: "batch",
        mode: "external",
        args,
        before: {},
        expected,
        outputs,
        ...(work.script !== undefined && { source: work.script }),
      },
    ],
    warnings: [
      ...(finished.length > 0
        ? [
            `An earlier run of this batch did not finish. It has already changed ${count(finished.length, "model")}, which this one leaves alone: ${listSome([...finishedNames], 20)}.`,
          ]
        : []),
      ...(present.length > 0 ? [`Files of the same names in ${out} will be overwritten.`] : []),
      ...(natives.length > 0
        ? [`Revit will open and close ${count(natives.length, "model")}, and be busy meanwhile.`]
        : []),
      ...unseen.map(
        ({ name }) =>
          `${name} cannot be previewed without opening it. Saving it upgrades it to the running Revit's year, and cannot be undone.`,
      ),
      ...(previews ?? []).flatMap(({ name, error }) => (error ? `${name} will be left alone: ${error.message}` : [])),
      ...changed.flatMap(({ name, plan }) => [
        `${plan?.summary}`,
        ...(plan?.warnings ?? []).map((warning) => `${name}: ${warning}`),
      ]),
    ],
  };
}

export async function performBatch({ args }: Change, context: Anywhere): Promise<Answer> {
  const { folder, models, work, to, workers, outputs, digests, finished } = args as BatchArguments;
  const { call } = context;
  const progress = to.inPlace ? new BatchProgress(context.workspace.settings().home, folder, work, to.out) : undefined;
  const earlier = new Map(finished.map((done) => [done.name, done]));
  const run = async (model: Model): Promise<Done> => {
    const turn = (): Promise<Done> => runOne({ ...model, work, to, digest: digests?.[model.name] }, context);
    return earlier.get(model.name) ?? progress?.during(model, turn) ?? turn();
  };
  const all = await runAll(models, run, workers, context);
  if (!call.signal.aborted) await progress?.end();
  // What was done before a cancellation must still be on record.
  const regardless = { call: { ...call, signal: new AbortController().signal } };
  const reports = await writeCombined(all, { folder: basename(folder), out: to.out, outputs }, regardless);
  const answer = { ...totalsOf(all), reports, ...tableOf(all) };
  if (call.signal.aborted)
    throw new Refusal("cancelled", "Cancelled. The reports say which models were done.", {
      outcome: "partial",
      ...answer,
    });
  return answer;
}
