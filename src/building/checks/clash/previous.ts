// The clashes that an earlier report's BCF holds. They are read from its viewpoints, which every BCF program keeps.
import { basename } from "node:path";
import { readWhole } from "../../../core/files/disk.ts";
import { asRefusal } from "../../../core/refusal.ts";
import type { Bcf } from "../../../formats/bcf/bcf.ts";
import { MAX_BCF_BYTES, readBcf } from "../../../formats/bcf/read.ts";
import type { Topic } from "../../../formats/bcf/topic.ts";
import { type Component, keyOf, keyOfPair, type Viewpoint } from "../../../formats/bcf/viewpoint.ts";
import { COLOURS } from "../findings.ts";
import { AUTHOR, OWN_TEXT } from "../report/marks.ts";

export type Pair = readonly [Component, Component];

/** A clash topic of the earlier report. */
export interface Earlier {
  readonly topic: Topic;
  /** Undefined when it has none of its own. */
  readonly number: number | undefined;
  readonly pairs: readonly Pair[];
  /** Set when that report already found its clashes gone. */
  readonly wasResolved: boolean;
}

export interface Previous {
  readonly bcf: Bcf;
  readonly topics: readonly Earlier[];
  readonly lastNumber: number;
  readonly notes: readonly string[];
}

function sidesIn({ coloured }: Viewpoint): (readonly Component[])[] {
  return [COLOURS.own, COLOURS.other].map((wanted) =>
    coloured.flatMap(({ colour, components }) => (colour === wanted ? components : [])),
  );
}

const crossed = ([red = [], blue = []]: readonly (readonly Component[])[]): Pair[] =>
  red.length === 1 || blue.length === 1 ? red.flatMap((a) => blue.map((b): Pair => [a, b])) : [];

/** The first viewpoint shows all that still clash. Where that leaves open which meets which, others show each red one. */
function pairsOf({ views }: Topic): Pair[] {
  const viewpoints = views.flatMap(({ viewpoint }) => viewpoint ?? []);
  const [overview, ...others] = viewpoints.map(sidesIn).filter((sides) => sides.every(({ length }) => length > 0));
  if (!overview) {
    const selected = viewpoints[0]?.selected ?? [];
    return crossed([selected.slice(0, 1), selected.slice(1)]);
  }
  const shown = new Set(overview.flat().map(keyOf));
  const pairs = crossed(overview).length > 0 ? crossed(overview) : others.flatMap(crossed);
  const standing = pairs.filter((pair) => pair.every((one) => shown.has(keyOf(one))));
  return [...new Map(standing.map((pair) => [keyOfPair(pair), pair])).values()];
}

/** Another program's clashes were found by other rules, so they are never judged here. */
function isOwnClash(topic: Topic): boolean {
  const isClash = /^clash$/i.test(topic.text("type") ?? "") || topic.labels.some((one) => /^clash$/i.test(one));
  return isClash && (topic.text("author") === AUTHOR || OWN_TEXT.test(topic.text("description") ?? ""));
}

/** Some programs number topics afresh, so the title comes first. */
function numberOf(topic: Topic): number | undefined {
  const number = Number(/^#(\d{1,9}) /.exec(topic.text("title") ?? "")?.[1] ?? topic.text("index"));
  return Number.isInteger(number) && number > 0 ? number : undefined;
}

export async function readPrevious(path: string): Promise<Previous> {
  const name = basename(path);
  const { bcf, lost } = await readBcf((await readWhole(path, MAX_BCF_BYTES)).bytes).catch((error) => {
    throw asRefusal(error).within(name);
  });
  const taken = new Set<number | undefined>();
  const topics = [...bcf.topics.values()].filter(isOwnClash).map((topic) => {
    const number = taken.has(numberOf(topic)) ? undefined : numberOf(topic);
    taken.add(number);
    return { topic, number, pairs: pairsOf(topic), wasResolved: topic.labels.some((one) => /^resolved$/i.test(one)) };
  });
  const faults = [...lost, ...bcf.faults, ...topics.flatMap(({ topic }) => topic.faults)];
  const notes = faults.slice(0, 5).map((fault) => `${name}: ${fault} Clashes that it held may be taken for new.`);
  if (topics.length === 0) notes.push(`${name} holds no clash that Plumbline reported, so every finding is new.`);
  return { bcf, topics, notes, lastNumber: topics.reduce((most, { number = 0 }) => Math.max(most, number), 0) };
}
