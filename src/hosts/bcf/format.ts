import { randomUUID } from "node:crypto";
import { AUTHOR } from "../../building/checks/report/marks.ts";
import { cached, tally, unique } from "../../core/collections.ts";
import type { Edit, FileContent, FileFormat, FileModel } from "../../core/files/format.ts";
import { Refusal } from "../../core/refusal.ts";
import type { Change } from "../../core/write/change.ts";
import { Bcf } from "../../formats/bcf/bcf.ts";
import { MAX_BCF_BYTES, readBcf } from "../../formats/bcf/read.ts";
import type { Signature, Topic } from "../../formats/bcf/topic.ts";
import { PLAIN_VIEW } from "../../formats/bcf/viewpoint.ts";
import type { TopicArguments } from "./changes.ts";
import { FIELDS, findTopic, topicTable } from "./topics.ts";

const SHOWN_FAULTS = 10;

function setField(topic: Topic, args: TopicArguments, signature: Signature): void {
  if ("text" in args) topic.set(args.field, args.text);
  else if (args.field === "labels") topic.labels = args.texts;
  else if (args.field === "comments") for (const text of args.texts) topic.addComment(text, randomUUID(), signature);
  else if (args.field === "elements") {
    const replaced = topic.views.slice(0, 1);
    const { camera, clippingPlanes, showsSpaces } = replaced[0]?.viewpoint ?? PLAIN_VIEW;
    const viewpoint = {
      ...PLAIN_VIEW,
      clippingPlanes,
      selected: args.components,
      camera: args.camera ?? camera,
      showsSpaces: args.showsSpaces ?? showsSpaces,
    };
    topic.replaceViews(replaced, [{ guid: randomUUID(), viewpoint, snapshot: replaced[0]?.snapshot }]);
  }
}

const factsOf = (topic: Topic | undefined): string =>
  JSON.stringify(topic && Object.values(FIELDS).map((read) => read(topic)));

function edit(original: Bcf, changes: readonly Change[]): Edit {
  const bcf = original.copy();
  const created = new Map<string, string>();
  const date = new Date();
  for (const change of changes) {
    const { id = "" } = change;
    const args = change.args as TopicArguments;
    const signature = { author: args.author ?? AUTHOR, date };
    if (args.field === "new") {
      bcf.add({ ...args, type: "Issue", guid: cached(created, id, () => randomUUID()) }, signature);
      continue;
    }
    const topic = findTopic(bcf, created.get(id) ?? id);
    setField(topic, args, signature);
    if (!created.has(id)) topic.sign(signature);
  }
  return {
    created: Object.fromEntries(created),
    encode: async () => Buffer.from(bcf.zipped()),
    inspect: ({ ports }) => ({
      changed: [...original.topics].flatMap(([guid, topic]) =>
        factsOf(topic) === factsOf(ports.bcf?.topics.get(guid)) ? [] : guid,
      ),
      damage: [],
    }),
  };
}

async function load({ bytes, revision }: FileContent): Promise<FileModel> {
  const { bcf, lost } = await readBcf(bytes);
  const topics = [...bcf.topics.values()];
  const viewpoints = topics.reduce((sum, { views }) => sum + views.length, 0);
  return {
    revision,
    units: {},
    caveats: [...lost, ...bcf.faults, ...topics.flatMap(({ faults }) => faults)].slice(0, SHOWN_FAULTS),
    elements: topicTable(bcf),
    ports: { bcf },
    summary: async () => ({
      version: bcf.version,
      categories: { topic: topics.length },
      viewpoints,
      statuses: tally(topics.map((topic) => topic.text("status"))),
      assigned_to: tally(topics.map((topic) => topic.text("assigned_to"))),
      models: unique(topics.flatMap(({ modelFiles }) => modelFiles)),
    }),
    review(changes) {
      if (changes.length === 0 || lost.length === 0) return [];
      throw new Refusal("invalid_file", `Writing it would lose what cannot be unpacked. ${lost[0]}`);
    },
    edit: async (changes) => edit(bcf, changes),
  };
}

export const bcfFormat: FileFormat = {
  maxBytes: MAX_BCF_BYTES,
  load,
  blank: async (_, { schema }) => Buffer.from(Bcf.blank(schema === "3.0" ? "3.0" : "2.1").zipped()),
};
