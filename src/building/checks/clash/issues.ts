// Makes numbered topics of clashes, and follows those of an earlier report into this one.
import { count, listSome } from "../../../core/answers/names.ts";
import { append, groupBy, unique } from "../../../core/collections.ts";
import type { Model } from "../../../core/documents/model.ts";
import type { Context } from "../../../core/registry/operation.ts";
import { guidFor } from "../../../formats/bcf/guid.ts";
import { keyOf, keyOfPair } from "../../../formats/bcf/viewpoint.ts";
import type { BuildingPort } from "../../port.ts";
import { componentNamed, componentsOf, locate } from "../components.ts";
import type { Finding, Issue } from "../findings.ts";
import { isAccepted, isDone } from "../report/marks.ts";
import { type Group, groupsOf, MAX_GROUPED } from "./grouping.ts";
import type { Test } from "./matrix.ts";
import type { Clash } from "./pairs.ts";
import { Places } from "./places.ts";
import type { Earlier, Previous } from "./previous.ts";
import { titlesOf } from "./titles.ts";

/** What one run of the check has found. */
export interface Run {
  readonly clashes: readonly Clash[];
  readonly tests: readonly Test[];
  readonly other: Model;
  readonly previous: Previous | undefined;
  /** False when a model is missing or may be misplaced, so that not finding a clash proves nothing. */
  readonly isConclusive: boolean;
}

/** The clashes of one topic, before it has a number and a title. */
interface Draft extends Omit<Group, "key"> {
  readonly guid: string;
  readonly clashes: Clash[];
  readonly earlier: Earlier | undefined;
}

const portOf = (model: Model): BuildingPort => model.ports.building as BuildingPort;

/** Gives each clash the key by which a BCF knows its pair. */
async function pairKeys({ clashes, other }: Run, model: Model): Promise<(clash: Clash) => string> {
  const idsOn = (side: "a" | "b"): string[] => clashes.map((clash) => clash[side].id);
  const ours = await componentsOf(portOf(model), other === model ? [...idsOn("a"), ...idsOn("b")] : idsOn("a"));
  const theirs = other === model ? ours : await componentsOf(portOf(other), idsOn("b"));
  return ({ a, b }) => keyOfPair([ours.get(a.id) ?? componentNamed(a.id), theirs.get(b.id) ?? componentNamed(b.id)]);
}

/** The same clash or group has the same GUID in any revision, whatever that file is called. */
function guidOf({ key, clashes: [first, second] }: Group, repeat: number): string {
  const subject = first && !second ? [first.a.id, first.b.id].sort() : [first?.test.name, first?.test.grouping, key];
  return guidFor(JSON.stringify(["check.clash", first?.rule, subject, ...(repeat > 0 ? [repeat] : [])]));
}

const isOpen = ({ topic, wasResolved }: Earlier): boolean =>
  !wasResolved && !isAccepted(topic.text("status")) && !isDone(topic.text("status"));

/** A known clash stays in its topic. A new one joins the open topic of its group, so it is never accepted unseen. */
function draftsOf(
  groups: readonly Group[],
  earlierOf: (clash: Clash) => Earlier | undefined,
  previous?: Previous,
): Draft[] {
  const drafts = new Map<string, Draft>();
  const bare = new Map(previous?.topics.flatMap((one) => (one.pairs.length === 0 ? [[one.topic.guid, one]] : [])));
  const isTaken = (guid: string): boolean => drafts.has(guid) || (!!previous?.bcf.topics.has(guid) && !bare.has(guid));
  const start = (guid: string, { heading }: Group, earlier: Earlier | undefined): Draft => {
    const draft = drafts.get(guid) ?? { guid, heading, earlier, clashes: [] };
    drafts.set(guid, draft);
    return draft;
  };
  for (const group of groups) {
    const fresh: Clash[] = [];
    let open: Draft | undefined;
    for (const clash of group.clashes) {
      const earlier = earlierOf(clash);
      const draft = earlier && start(earlier.topic.guid, group, earlier);
      (draft?.clashes ?? fresh).push(clash);
      if (earlier && isOpen(earlier)) open ??= draft;
    }
    for (const clash of fresh) {
      if (!open || open.clashes.length >= MAX_GROUPED) {
        let repeat = 0;
        while (isTaken(guidOf({ ...group, clashes: fresh }, repeat))) repeat++;
        const guid = guidOf({ ...group, clashes: fresh }, repeat);
        open = start(guid, group, bare.get(guid));
      }
      open.clashes.push(clash);
    }
  }
  return [...drafts.values()];
}

type Unmatched = Pick<Finding, "id" | "otherId"> & { readonly earlier: Earlier; readonly isResolved: boolean };

/** The earlier pairs that were not found again. One is resolved only if it was tested, or an element is gone. */
async function unmatchedIn(run: Run, found: ReadonlySet<string>, model: Model): Promise<Unmatched[]> {
  const missed = (run.previous?.topics ?? [])
    .filter(({ wasResolved }) => !wasResolved)
    .flatMap((earlier) => earlier.pairs.flatMap((pair) => (found.has(keyOfPair(pair)) ? [] : { earlier, pair })));
  const components = missed.flatMap(({ pair }) => pair);
  const ours = await locate(portOf(model), components);
  const theirs = run.other === model ? ours : await locate(portOf(run.other), components);
  const sides = new Map(
    unique(run.tests.flatMap(({ a, b }) => [a, b])).map((side) => [side, new Set(side.solids.map(({ id }) => id))]),
  );
  const covers = ({ a, b }: Test, first: number, second: number): boolean =>
    !!ours[first]?.some((id) => sides.get(a)?.has(id)) && !!theirs[second]?.some((id) => sides.get(b)?.has(id));
  return missed.map(({ earlier, pair }, row) => {
    const red = 2 * row;
    const blue = red + 1;
    const isGone = [red, blue].some((place) => !ours[place]?.length && !theirs[place]?.length);
    const needsClearance = earlier.topic.labels.includes("clearance");
    const isTested = run.tests.some(
      (test) => (test.clearance || !needsClearance) && (covers(test, red, blue) || covers(test, blue, red)),
    );
    return {
      earlier,
      id: ours[red]?.[0] ?? keyOf(pair[0]),
      otherId: theirs[blue]?.[0] ?? keyOf(pair[1]),
      isResolved: run.isConclusive && (isGone || isTested),
    };
  });
}

/** People's status stands, but for an open topic whose clashes have all gone, and a resolved one that is back. */
function statusOf(earlier: Earlier | undefined, stands: boolean): string {
  const status = earlier?.topic.text("status") ?? "Open";
  if (!earlier || isAccepted(status)) return status;
  if (!stands) return isDone(status) ? status : "Resolved";
  return earlier.wasResolved && isDone(status) ? "Open" : status;
}

export async function findingsOf(
  run: Run,
  context: Context<"building">,
): Promise<{ findings: Finding[]; notes: string[] }> {
  const { model, call } = context;
  const { clashes, other, previous } = run;
  const places = await Places.of(clashes.length > 0 ? [portOf(model), portOf(other)] : [], call);
  const keyFor = previous ? await pairKeys(run, model) : () => "";
  const known = new Map(previous?.topics.flatMap((earlier) => earlier.pairs.map((pair) => [keyOfPair(pair), earlier])));
  const drafts = draftsOf(
    await groupsOf(clashes, places, other, context),
    (clash) => known.get(keyFor(clash)),
    previous,
  );
  const titles = await titlesOf(drafts, places, model, other);
  const unmatched = groupBy(await unmatchedIn(run, new Set(clashes.map(keyFor)), model), ({ earlier }) => earlier);

  let last = previous?.lastNumber ?? 0;
  const issueOf = (guid: string, title: string, earlier: Earlier | undefined, stands: boolean, test?: Test): Issue => ({
    guid,
    title,
    number: earlier?.number ?? ++last,
    status: statusOf(earlier, stands),
    assignedTo: earlier ? earlier.topic.text("assigned_to") : test?.assigned_to,
    priority: earlier ? earlier.topic.text("priority") : test?.priority,
    comments: earlier?.topic.comments ?? [],
  });
  const issues = new Map<Earlier | undefined, Issue>();
  const bySize = new Map<number, Finding[]>();
  for (const [row, { guid, earlier, clashes: some }] of drafts.entries()) {
    const issue = issueOf(guid, titles[row] ?? "", earlier, true, some[0]?.test);
    issues.set(earlier, issue);
    for (const clash of some) {
      const { a, b, test, size, ...finding } = clash;
      const isKnown = earlier && !earlier.wasResolved && (earlier.pairs.length === 0 || known.has(keyFor(clash)));
      const state = previous && (isKnown ? "active" : "new");
      append(bySize, size, { ...finding, id: a.id, otherId: b.id, test: test.name, issue, state });
    }
  }
  const gone = [...unmatched].flatMap(([earlier, pairs]) => {
    const title = earlier.topic.text("title")?.replace(/^#\d+ /, "") ?? "";
    const stands = pairs.some(({ isResolved }) => !isResolved);
    const issue = issues.get(earlier) ?? issueOf(earlier.topic.guid, title, earlier, stands);
    return pairs.map(({ id, otherId, isResolved }): Finding => {
      const verdict = isResolved
        ? ({ rule: "resolved", state: "resolved", message: "They no longer clash." } as const)
        : ({ rule: "not_retested", state: "active", message: "This run could not test them." } as const);
      return { ...verdict, id, otherId, issue };
    });
  });
  const unmended = drafts.flatMap(({ earlier }) => {
    const issue = earlier && issues.get(earlier);
    return issue && isDone(issue.status) ? `#${issue.number}` : [];
  });
  const warning = `Marked as done, but still clashing: ${count(unmended.length, "topic")} (${listSome(unmended, 10)}). The status Accepted lets a clash stay.`;
  return {
    findings: [...[...bySize].sort(([p], [q]) => q - p).flatMap(([, alike]) => alike), ...gone],
    notes: [...(previous?.notes ?? []), ...(unmended.length > 0 ? [warning] : [])],
  };
}
