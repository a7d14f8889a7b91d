import { groupBy, unique } from "../../../core/collections.ts";
import type { Model } from "../../../core/documents/model.ts";
import { Bcf } from "../../../formats/bcf/bcf.ts";
import { guidFor } from "../../../formats/bcf/guid.ts";
import type { Signature, Topic, View } from "../../../formats/bcf/topic.ts";
import { type Component, PLAIN_VIEW, type Version, type Viewpoint } from "../../../formats/bcf/viewpoint.ts";
import type { BuildingPort } from "../../port.ts";
import { componentsOf } from "../components.ts";
import { COLOURS, type Finding, idsIn, standingIn } from "../findings.ts";
import { labelsOf } from "../rows.ts";
import { type Illustrated, type Numbered, numberedTitle, titleOf } from "./content.ts";
import { AUTHOR, OWN_TEXT, ownText } from "./marks.ts";
import { cameraOf, type Outlook, outlookOnSpots } from "./stage.ts";

/** For each side. The standard asks for no more than a thousand in one viewpoint. */
const MAX_COMPONENTS = 500;
const DESCRIBED_FINDINGS = 30;
const MAX_TITLE = 200;
const TYPES = { error: "Error", warning: "Warning", info: "Info" };
/** The labels that say how a clash stands, which each report sets afresh. */
const PASSING_LABELS = /^(new|active|resolved|clash|clearance|possible)$/i;

export interface BcfRequest {
  readonly topics: readonly Illustrated[];
  readonly model: Model;
  /** The name of the document, and then those of the models that a BCF program must have open. */
  readonly title: string;
  readonly files: readonly string[];
  /** Of a new BCF. One that follows on from an earlier report keeps that one's. */
  readonly version: Version;
  readonly previous: Bcf | undefined;
}

interface Known {
  readonly components: ReadonlyMap<string, Component>;
  readonly rooms: ReadonlySet<string | undefined>;
}

function descriptionOf({ rule, title, findings, subjects }: Illustrated, heading: string): string {
  const lines = findings.slice(0, DESCRIBED_FINDINGS).map(({ message }, row) => {
    const text = [subjects[row], message !== title && message].filter(Boolean).join(": ");
    return text && `${row + 1}. ${text}`;
  });
  const more = findings.length - lines.length;
  return ownText([heading, rule.about ?? "", ...lines, more > 0 ? `… and ${more} more.` : ""].filter(Boolean));
}

function headingOf(topic: Illustrated): string {
  const { issue, result, rule } = topic;
  const prefix = result.check === "check.ids" ? `${rule.rule}: ` : "";
  const whole = (issue ? numberedTitle(topic) : prefix + titleOf(topic)).replace(/\s+/g, " ");
  return whole.length > MAX_TITLE ? `${whole.slice(0, MAX_TITLE - 1)}…` : whole;
}

function viewpointOf(findings: readonly Finding[], outlook: Outlook | undefined, sides: readonly Known[]): Viewpoint {
  const ids = [findings.map(({ id }) => id), findings.map(({ otherId }) => otherId)];
  const coloured = [COLOURS.own, COLOURS.other].map((colour, side) => ({
    colour,
    components: unique(ids[side] ?? [])
      .flatMap((id) => sides[side]?.components.get(id ?? "") ?? [])
      .slice(0, MAX_COMPONENTS),
  }));
  return {
    ...PLAIN_VIEW,
    selected: unique(coloured.flatMap(({ components }) => components)),
    coloured: coloured.filter(({ components }) => components.length > 0),
    showsSpaces: ids.some((some, side) => some.some((id) => sides[side]?.rooms.has(id))),
    camera: outlook && cameraOf(outlook),
  };
}

/** One for the whole topic and, where several elements meet several others, one for each of the red ones. */
function viewsOf(topic: Illustrated, guid: string, sides: readonly Known[], version: Version): View[] {
  const standing = standingIn(topic);
  const overview = viewpointOf(standing, topic.outlook, sides);
  const isTangled = topic.issue && overview.coloured.every(({ components }) => components.length > 1);
  const details = isTangled ? [...groupBy(standing, ({ id }) => id).values()] : [];
  const isValid = ({ camera, selected }: Viewpoint): boolean => !!camera || (version !== "3.0" && selected.length > 0);
  return [overview, ...details.map((some) => viewpointOf(some, outlookOnSpots(some) ?? topic.outlook, sides))]
    .filter(isValid)
    .map((viewpoint, place) => ({
      guid: guidFor(JSON.stringify([guid, viewpoint])),
      viewpoint,
      snapshot: place === 0 ? topic.snapshot : undefined,
    }));
}

const isOwnView = ({ viewpoint }: View): boolean =>
  !!viewpoint?.coloured.some(({ colour }) => colour === COLOURS.own || colour === COLOURS.other);

/** What people have written stays: a title of their own, and their part of the description. */
function describe(target: Topic, topic: Illustrated): void {
  const heading = headingOf(topic);
  const said = target.text("description") ?? "";
  const own = descriptionOf(topic, heading);
  if (said.split("\n").includes(target.text("title") ?? "")) target.set("title", heading);
  target.set("description", OWN_TEXT.test(said) ? said.replace(OWN_TEXT, () => own) : `${said}\n\n${own}`.trim());
}

function track(target: Topic, topic: Illustrated, bcf: Bcf, signature: Signature, isNew: boolean): void {
  const { issue, rule, findings } = topic;
  const states = new Set(findings.map(({ state }) => state));
  const state = (["new", "active", "resolved"] as const).find((one) => states.has(one));
  const own = [rule.rule, findings[0]?.test, state].flatMap((label) => (label ? bcf.spelling("labels", label) : []));
  target.labels = unique([...own, ...target.labels.filter((label) => !issue || !PASSING_LABELS.test(label))]);
  if (!issue) return;
  target.set("assigned_to", issue.assignedTo);
  target.set("priority", issue.priority);
  const before = target.text("status");
  if (isNew || (before ?? "Open") === issue.status) return;
  target.set("status", bcf.spelling("status", issue.status));
  const news = state === "resolved" ? "Its clashes are gone." : "It clashes again.";
  const text = `${news} The status was ${before}.`;
  target.addComment(text, guidFor(JSON.stringify([issue.guid, text, signature.date])), signature);
}

/** `file` is the name of the document that was checked. */
export const topicGuid = ({ issue, result, rule, title }: Numbered, file: string): string =>
  issue?.guid ?? guidFor(JSON.stringify([result.check, rule.rule, [file, title]]));

export async function bcfReport({ topics, model, title, files, version, previous }: BcfRequest): Promise<Bcf> {
  const known = new Map<Model | undefined, Known>();
  for (const source of unique([model, ...topics.flatMap(({ result }) => result.other ?? [])])) {
    const ids = idsIn(source, model, topics);
    const labels = await labelsOf(source, ids);
    known.set(source, {
      components: await componentsOf(source.ports.building as BuildingPort, ids),
      rooms: new Set(ids.filter((id) => labels.get(id)?.[1] === "Room")),
    });
  }
  const bcf = previous?.copy() ?? Bcf.blank(version);
  const signature = { author: AUTHOR, date: new Date() };
  for (const topic of topics) {
    const { result, rule, issue, findings } = topic;
    if (findings.every((one) => one.rule === "not_retested")) continue;
    const guid = topicGuid(topic, title);
    const earlier = bcf.topics.get(guid);
    const type = issue ? "Clash" : TYPES[rule.severity];
    const target = earlier ?? bcf.add({ guid, type, files, title: headingOf(topic) }, signature);
    track(target, topic, bcf, signature, !earlier);
    if (!earlier || issue) target.set("index", String(topic.number));
    if (findings.some(({ state }) => state !== "resolved")) {
      describe(target, topic);
      const sides = [model, result.other].flatMap((source) => known.get(source) ?? []);
      const views = viewsOf(topic, guid, sides, bcf.version);
      const isSame = views.every((view, place) => view.guid === target.views[place]?.guid);
      const gainsPicture = topic.snapshot && !target.views[0]?.snapshot;
      if (!isSame || gainsPicture) target.replaceViews(target.views.filter(isOwnView), views);
    }
    if (earlier?.isEdited) earlier.sign(signature);
  }
  return bcf;
}
