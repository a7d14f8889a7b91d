// BIM Collaboration Format 2.1: a zip with a folder for each topic.
import { createHash } from "node:crypto";
import { type Zippable, zipSync } from "fflate";
import type { Vector } from "../../geometry/transform.ts";
import { type Markup, tag, xmlDocument } from "../xml/write.ts";

export interface Component {
  readonly ifcGuid: string | undefined;
  readonly authoringToolId: string;
  /** `#rrggbb` */
  readonly colour: string;
}

export interface BcfTopic {
  /** The same key gives the same GUID, so that a second import updates the topic instead of repeating it. */
  readonly key: string;
  readonly type: string;
  readonly title: string;
  readonly labels: readonly string[];
  readonly description: string;
  readonly components: readonly Component[];
  /** In m, in the model's coordinates. */
  readonly camera: { readonly eye: Vector; readonly direction: Vector; readonly up: Vector } | undefined;
  readonly snapshot: Uint8Array | undefined;
}

export interface Bcf {
  readonly author: string;
  readonly date: Date;
  /** The names of the models. */
  readonly files: readonly string[];
  readonly topics: readonly BcfTopic[];
}

/** In degrees: the widest that BCF 2.1 allows. */
export const FIELD_OF_VIEW = 60;

/** A UUID of version 5's form. */
function guidOf(key: string): string {
  const hex = createHash("sha1").update(key).digest("hex");
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-5$3-8$4-$5");
}

const text = (name: string, value: string | number): Markup => tag(name, {}, value);
const vector = (name: string, [x, y, z]: Vector): Markup => tag(name, {}, text("X", x), text("Y", y), text("Z", z));

const component = ({ ifcGuid, authoringToolId }: Component): Markup =>
  tag("Component", { IfcGuid: ifcGuid }, authoringToolId !== ifcGuid && text("AuthoringToolId", authoringToolId));

function viewpointOf({ components, camera }: BcfTopic, guid: string): Markup {
  const colours = [...new Set(components.map(({ colour }) => colour))].map((colour) =>
    tag(
      "Color",
      { Color: colour.slice(1).toUpperCase() },
      components.filter((one) => one.colour === colour).map(component),
    ),
  );
  return tag(
    "VisualizationInfo",
    { Guid: guid },
    components.length > 0 &&
      tag(
        "Components",
        {},
        tag("Selection", {}, components.map(component)),
        tag("Visibility", { DefaultVisibility: true }),
        tag("Coloring", {}, colours),
      ),
    camera &&
      tag(
        "PerspectiveCamera",
        {},
        vector("CameraViewPoint", camera.eye),
        vector("CameraDirection", camera.direction),
        vector("CameraUpVector", camera.up),
        text("FieldOfView", FIELD_OF_VIEW),
      ),
  );
}

export function writeBcf({ author, date, files, topics }: Bcf): Buffer {
  const file = (root: Markup): Uint8Array => Buffer.from(xmlDocument(root));
  const header = tag(
    "Header",
    {},
    files.map((name) => tag("File", { isExternal: true }, text("Filename", name))),
  );
  const entries: Zippable = {
    "bcf.version": file(tag("Version", { VersionId: "2.1" }, text("DetailedVersion", "2.1"))),
  };
  for (const [index, topic] of topics.entries()) {
    const { key, snapshot } = topic;
    const [guid, viewGuid] = [guidOf(key), guidOf(`${key} viewpoint`)];
    const hasView = !!topic.camera || topic.components.length > 0;
    const about = tag(
      "Topic",
      { Guid: guid, TopicType: topic.type, TopicStatus: "Open" },
      text("Title", topic.title),
      text("Index", index),
      topic.labels.map((label) => text("Labels", label)),
      text("CreationDate", date.toISOString()),
      text("CreationAuthor", author),
      text("Description", topic.description),
    );
    const views =
      hasView &&
      tag(
        "Viewpoints",
        { Guid: viewGuid },
        text("Viewpoint", "viewpoint.bcfv"),
        snapshot && text("Snapshot", "snapshot.png"),
      );
    entries[guid] = {
      "markup.bcf": file(tag("Markup", {}, header, about, views)),
      ...(hasView && { "viewpoint.bcfv": file(viewpointOf(topic, viewGuid)) }),
      ...(snapshot && { "snapshot.png": [snapshot, { level: 0 }] }),
    };
  }
  return Buffer.from(zipSync(entries));
}
