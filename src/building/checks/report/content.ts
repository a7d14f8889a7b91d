import { count } from "../../../core/answers/names.ts";
import type { Context } from "../../../core/registry/operation.ts";
import { breathe } from "../../../core/runtime/call.ts";
import { encodePngAside } from "../../../render/png.ts";
import { type CheckResult, type Topic, topicsOf } from "../findings.ts";
import { type Label, labelsOf } from "../rows.ts";
import { type Outlook, Stage } from "./stage.ts";

export interface Numbered extends Topic {
  readonly number: number;
}

/** A topic with all that a person needs to find it. */
export interface Illustrated extends Numbered {
  readonly outlook: Outlook | undefined;
  readonly snapshot: Buffer | undefined;
  /** For each finding, its elements by name. */
  readonly subjects: readonly string[];
}

/** By a topic's first finding, for when the same findings go out in a second format. */
const taken = new WeakMap<object, Promise<Buffer>>();

const SEVERITIES = ["error", "warning", "info"];

/**
 * The gravest first, so that a limit on topics or pictures falls on those that matter least.
 * A clash keeps its number from week to week, and the other topics follow on.
 */
export function rankedTopics(results: readonly CheckResult[]): Numbered[] {
  const rank = ({ rule }: Topic): number => SEVERITIES.indexOf(rule.severity);
  const topics = results.flatMap(topicsOf).sort((a, b) => rank(a) - rank(b));
  let last = topics.reduce((most, { issue }) => Math.max(most, issue?.number ?? 0), 0);
  return topics.map((topic) => ({ ...topic, number: topic.issue?.number ?? ++last }));
}

export const titleOf = ({ title, findings, issue }: Topic): string =>
  findings.length > 1 && !issue ? `${title.replace(/\.$/, "")} (${count(findings.length, "element")})` : title;

export const numberedTitle = (topic: Numbered): string => `#${topic.number} ${titleOf(topic)}`;

function inWords(id: string | undefined, labels: ReadonlyMap<string | undefined, Label> | undefined): string[] {
  const [name, category, level, model] = labels?.get(id) ?? [];
  const words = [category, name && `"${name}"`, level && `on ${level}`, model && `in ${model}`, `[${id}]`];
  return id === undefined ? [] : [words.filter(Boolean).join(" ")];
}

export async function illustrate(
  topics: readonly Numbered[],
  snapshots: number,
  { model, call }: Context<"building">,
): Promise<Illustrated[]> {
  const stage = await Stage.of(model, topics, call);
  const ours = await labelsOf(
    model,
    topics.flatMap(({ findings }) => findings.map(({ id }) => id)),
  );
  const theirs = new Map<CheckResult, Map<string | undefined, Label>>();
  for (const result of new Set(topics.map((topic) => topic.result)))
    theirs.set(
      result,
      await labelsOf(
        result.other,
        result.findings.map(({ otherId }) => otherId),
      ),
    );
  const illustrated: Promise<Illustrated>[] = [];
  let drawn = 0;
  for (const topic of topics) {
    const outlook = stage.outlook(topic);
    const key = topic.findings[0] as object;
    const isDrawn = outlook && drawn++ < snapshots;
    if (isDrawn && !taken.has(key)) taken.set(key, encodePngAside(await stage.snapshot(topic, outlook)));
    if (isDrawn) await breathe(call, "Drawing snapshots", drawn / Math.min(snapshots, topics.length));
    const subjects = topic.findings.map(({ id, otherId }) =>
      [...inWords(id, ours), ...inWords(otherId, theirs.get(topic.result))].join(" and "),
    );
    const packing = Promise.resolve(isDrawn ? taken.get(key) : undefined);
    illustrated.push(packing.then((snapshot) => ({ ...topic, outlook, snapshot, subjects })));
  }
  return Promise.all(illustrated);
}
