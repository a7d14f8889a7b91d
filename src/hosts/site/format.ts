// A LandXML file as a civil document.

import { basename, extname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Native, resultOf } from "../../civil/changes.ts";
import { ONLY_IN_CIVIL_3D } from "../../civil/live-only.ts";
import { civilModel } from "../../civil/model.ts";
import { CATEGORIES, type CivilPort } from "../../civil/port.ts";
import { listSome } from "../../core/answers/names.ts";
import { cached, tally } from "../../core/collections.ts";
import type { Answer } from "../../core/documents/model.ts";
import type { Edit, FileContent, FileFormat, FileModel } from "../../core/files/format.ts";
import { Refusal } from "../../core/refusal.ts";
import { breathe, type Call } from "../../core/runtime/call.ts";
import { letHeapGrow, prepareHeapFor } from "../../core/runtime/v8.ts";
import { VERSION } from "../../core/runtime/version.ts";
import type { Change } from "../../core/write/change.ts";
import { CARRIED, type Carried, carried, statedUnits } from "../../formats/landxml/carry.ts";
import type { Contents } from "../../formats/landxml/contents.ts";
import { followersWith, readLandXml } from "../../formats/landxml/read.ts";
import type { Node } from "../../formats/landxml/tree.ts";
import { NO_UNIT, unitOf } from "../../formats/landxml/units.ts";
import { documentOf } from "../../formats/landxml/write.ts";
import type { Vector } from "../../geometry/transform.ts";
import { type Alignment, type Category, type SiteObject, type SiteObjects, samePlace } from "../../land/objects.ts";
import { Draft } from "./draft.ts";
import { brokenReferences, mendReferences } from "./mend-references.ts";
import { store, storeKnockOns } from "./store.ts";
import { strandedIn } from "./waiting.ts";

const HELD = CATEGORIES.filter((category) => category !== "profile_view" && category !== "site");
/** What a file may hold that is kept on saving, and not otherwise read. */
const UNMODELLED = ["Survey", "Roadways", "Monuments", "GradeModel", "Superelevation", "Cant", "Watersheds"];

class LandXmlPort implements CivilPort {
  readonly categories = HELD;
  readonly computes = false;
  readonly unit: string;
  readonly coordinateSystem: string | undefined;
  readonly #lists = new Map<Category, readonly SiteObject[]>();

  constructor(readonly file: Contents) {
    const system = file.root.child("CoordinateSystem");
    const epsg = system?.get("epsgCode");
    this.unit = unitOf(file.root);
    this.coordinateSystem = epsg
      ? `EPSG:${epsg}`
      : system?.get("horizontalCoordinateSystemName") || system?.get("name") || undefined;
  }

  async list<C extends Category>(category: C): Promise<readonly SiteObjects[C][]> {
    return cached(this.#lists, category, () => this.file.list(category)) as SiteObjects[C][];
  }

  drawnThrough(places: ReadonlyMap<string, Vector>): SiteObject[] {
    return followersWith(this.file, places);
  }

  lostWith(deletions: readonly Change[]): Readonly<Record<string, number>> {
    return mendReferences(new Draft(this.file, deletions)).lost;
  }

  async carriedWith(alignments: readonly Alignment[]): Promise<Carried> {
    const names = new Set(alignments.map(({ name }) => name));
    const elements = alignments.map(({ id }) => {
      const held = this.file.nodeOf(id)?.children.filter(({ name }) => CARRIED.includes(name)) ?? [];
      return [id, held.map((node) => carried(node, names))] as const;
    });
    return { elements: new Map(elements), units: statedUnits(this.file.root) };
  }

  async about(): Promise<Answer> {
    const { root } = this.file;
    const [application, version] = [root.child("Application"), root.get("version") ?? ""];
    const owners: Node[] = [root, ...root.all("Alignments", "Alignment"), ...root.all("Surfaces", "Surface")];
    const kept = tally(
      owners.flatMap(({ children }) => children.map(({ name }) => name)).filter((name) => UNMODELLED.includes(name)),
    );
    return {
      format: /inframodel/i.test(root.get("xmlns") ?? "") ? "InfraModel" : `LandXML ${version}`,
      written_by: [application?.get("name"), application?.get("version")].filter(Boolean).join(" ") || null,
      ...(Object.keys(kept).length > 0 && { kept_but_not_read: kept }),
    };
  }
}

/** Refuses what only Civil 3D can store. */
function refuseNative(changes: readonly Change[]): void {
  for (const change of changes) {
    const result = resultOf(change);
    if (!result)
      throw new Refusal(
        "unsupported",
        `A LandXML file has no place for ${change.kind.replaceAll("_", " ")}. Open the drawing in Civil 3D for that.`,
      );
    const { layer, style } = result.put[0] ?? {};
    const { site, label_set, parts_list } = change.args as Native & { parts_list?: string };
    const [given] =
      Object.entries({ layer, style, site, label_set, parts_list }).find(([, value]) => value !== undefined) ?? [];
    if (given)
      throw new Refusal(
        "unsupported",
        `A LandXML file holds no ${given.replace("_", " ")}, which is Civil 3D's own. Leave ${given} out.`,
      );
  }
}

const MOST_NOTES = 40;

const isAddition = ({ creates, kind }: Change): boolean => creates === true || kind === "create_points";

/** A draft with what the changes do to the rest of the file. Reviewing a plan makes it, and applying the plan finishes it. */
function begun(file: Contents, changes: readonly Change[]): { draft: Draft; warnings: string[] } {
  refuseNative(changes);
  const draft = new Draft(file, changes);
  const stranded = [...strandedIn(draft)].map(({ name }) => name);
  const notes = storeKnockOns(draft);
  const warnings = [
    stranded.length > 0 &&
      `Left with no pipe, which LandXML does not allow: ${listSome(stranded, 5)}. The file keeps them, but other programs will not see them until they have a pipe again.`,
    ...notes.slice(0, MOST_NOTES),
    notes.length > MOST_NOTES &&
      `There are ${notes.length - MOST_NOTES} more such effects. Plan fewer at a time to see each.`,
  ].filter((text) => text !== false);
  return { draft, warnings };
}

const fileOf = ({ ports }: FileModel): Contents => (ports.civil as LandXmlPort).file;

/** Whether one thing is drawn through another is no part of either, and nor is having gone out of date. */
function isSame(before: SiteObject, after: SiteObject | undefined): boolean {
  const passing = { followsPoints: undefined, ...(after?.isStale && { isStale: true, problem: undefined }) };
  if (before.category !== "cogo_point" || after?.category !== "cogo_point")
    return isDeepStrictEqual({ ...before, ...passing }, { ...after, ...passing });
  return (
    samePlace(before.at, after.at) &&
    before.number === after.number &&
    before.name === after.name &&
    before.description === after.description &&
    before.extra?.full_description === after.extra?.full_description
  );
}

function changedIds(before: Contents, after: Contents): string[] {
  const changed: string[] = [];
  for (const { objects } of before.points === after.points ? [before] : [before.points, before])
    for (const object of objects.values) if (!isSame(object, after.object(object.id))) changed.push(object.id);
  return changed;
}

async function edit(draft: Draft, changes: readonly Change[]): Promise<Edit> {
  const { file } = draft;
  await store(draft);
  return {
    created: draft.created,
    encode: async () => draft.encode(),
    inspect: (after) => ({
      changed: changedIds(file, fileOf(after)),
      damage: changes.every(isAddition) ? [] : brokenReferences(file, fileOf(after)),
    }),
  };
}

const MANY_POINTS_BYTES = 2e6;

/** From the first block of points to the end of the last. */
function bytesOfPoints(bytes: Buffer): number {
  const first = bytes.indexOf("CgPoints");
  return first < 0 ? 0 : bytes.lastIndexOf("CgPoints") - first;
}

async function load({ name, bytes, revision, earlier }: FileContent, call: Call): Promise<FileModel> {
  // Triangles are held in typed arrays, but each point is an object.
  if (bytesOfPoints(bytes) > MANY_POINTS_BYTES) letHeapGrow();
  else prepareHeapFor(bytes.length);
  const file = await readLandXml(bytes, {
    earlier: earlier && fileOf(earlier),
    pause: (fraction) => breathe(call, `Reading ${name}`, fraction),
  });
  const port = new LandXmlPort(file);
  const model = civilModel(port);
  const key = ["draft", revision];
  return {
    ...model,
    views: { ...model.views, site: model.views?.civil },
    revision,
    ports: { civil: port, site: port },
    lacks: {
      civil3d: ONLY_IN_CIVIL_3D,
      drafting: "LandXML holds no layers or entities. exchange.export_dxf makes a drawing of it.",
    },
    caveats:
      port.unit === NO_UNIT ? ["The file states no unit, so its figures have none and cannot be converted."] : [],
    review: async (changes, memory) => (await memory.recall(key, () => begun(file, changes))).warnings,
    edit: async (changes, memory) => edit((await memory.take(key, () => begun(file, changes))).draft, changes),
  };
}

export const landXmlFormat: FileFormat = {
  maxBytes: 2e9,
  load,
  async blank(path, { name = basename(path, extname(path)), schema, units, crs }) {
    if (schema !== undefined && !/1\.2$/.test(schema))
      throw new Refusal("invalid_input", "A new LandXML file is always of version 1.2.");
    return documentOf({ name, unit: units, coordinateSystem: crs, version: VERSION });
  },
};
