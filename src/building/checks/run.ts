import type { Model } from "../../core/documents/model.ts";
import { stampOf } from "../../core/files/disk.ts";
import { Refusal } from "../../core/refusal.ts";
import type { Context } from "../../core/registry/operation.ts";
import type { CheckResult } from "./findings.ts";
import type { IdsResult } from "./ids/audit.ts";
import type { ArgumentsOf, CheckName, Checks } from "./input.ts";

type Building = Context<"building">;

const KEPT_RESULTS = 6;

/** A result is asked for again by its next page, by a report's plan and by that plan's apply. */
const kept = new WeakMap<Model, Map<string, { other: Model | undefined; result: CheckResult }>>();

async function once<Result extends CheckResult>(
  key: unknown,
  other: Model | undefined,
  { model }: Building,
  run: () => Promise<Result>,
): Promise<Result> {
  const results = kept.get(model) ?? new Map();
  kept.set(model, results);
  const text = JSON.stringify(key);
  const known = results.get(text);
  if (known && known.other === other) return known.result;
  const result = await run();
  results.set(text, { other, result });
  if (results.size > KEPT_RESULTS) results.delete(results.keys().next().value);
  return result;
}

async function otherBuilding(reference: string | undefined, context: Building): Promise<Model> {
  const { document, model } = context;
  if (reference === undefined || reference === document.id) return model;
  const other = await context.open(reference);
  if (other.ports.building) return other;
  throw new Refusal("unsupported", `${reference} is no building model.`);
}

export const RUNNERS = {
  async ids({ file }: ArgumentsOf<"ids">, context: Building): Promise<IdsResult> {
    const path = context.paths.input(file);
    const { checkIds } = await import("./ids/audit.ts");
    return once([path, await stampOf(path)], undefined, context, () => checkIds(path, context));
  },
  async clash(args: ArgumentsOf<"clash">, context: Building): Promise<CheckResult> {
    const { checkClashes } = await import("./clash/clash.ts");
    const other = await otherBuilding(args.other, context);
    const path = args.previous === undefined ? undefined : context.paths.input(args.previous);
    return once(["clash", args, path && (await stampOf(path))], other, context, async () => {
      const previous = path ? await (await import("./clash/previous.ts")).readPrevious(path) : undefined;
      return checkClashes(args, other, previous, context);
    });
  },
  async diff(args: ArgumentsOf<"diff">, context: Building): Promise<CheckResult> {
    const [{ checkDiff }, base] = [await import("./diff.ts"), await otherBuilding(args.base, context)];
    return once(["diff", args], base, context, () => checkDiff(args, base, context));
  },
  async health(args: ArgumentsOf<"health">, context: Building): Promise<CheckResult> {
    const { checkHealth } = await import("./health.ts");
    return once(["health", args], undefined, context, () => checkHealth(args, context));
  },
};

/** Each is held to the policy for its own operation. */
export async function runChecks(checks: Checks, context: Building): Promise<CheckResult[]> {
  const results: CheckResult[] = [];
  for (const name of Object.keys(RUNNERS) as CheckName[]) {
    if (!checks[name]) continue;
    context.permit({ name: `check.${name}`, effect: "read" });
    results.push(await RUNNERS[name](checks[name] as never, context));
  }
  return results;
}
