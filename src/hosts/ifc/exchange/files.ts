// From a request to the bytes of a new model, and from those to a file that has been read back.
import { basename } from "node:path";
import { type Named, placingIn } from "../../../building/federation/placing.ts";
import type { BuildingPort } from "../../../building/port.ts";
import { count } from "../../../core/answers/names.ts";
import type { Answer } from "../../../core/documents/model.ts";
import { type Output, writeOutput } from "../../../core/files/output.ts";
import { selectToChange } from "../../../core/query/select.ts";
import { Refusal } from "../../../core/refusal.ts";
import type { Context } from "../../../core/registry/operation.ts";
import type { PlanMemory } from "../../../core/write/plan-state.ts";
import { polar } from "../../../geometry/outline.ts";
import { type Frame, frameOf, WORLD } from "../../../geometry/transform.ts";
import { pack, unpack } from "../container.ts";
import { readIfc } from "../format.ts";
import type { IfcFile } from "../ifc-file.ts";
import { extract } from "./extract.ts";
import { merge } from "./merge.ts";
import type { ExtractRequest, MergeRequest } from "./operations.ts";

type Making = Context<"ifc"> & { readonly memory: PlanMemory };

export interface Made {
  readonly bytes: Buffer;
  /** Those that it must have, by their ids there. */
  readonly elements: readonly string[];
  /** From this row on, its records are not simply a source's, and every reference of theirs is checked. */
  readonly checkFrom: number;
  /** The other files that it is made of, and their revisions. */
  readonly paths?: readonly string[];
  readonly sources?: readonly string[];
  readonly warnings: readonly string[];
}

export function extracted({ filter }: ExtractRequest, context: Making): Promise<Made> {
  const { port, model, memory } = context;
  return memory.recall(["extract", filter, model.revision], async (): Promise<Made> => {
    const { ids, warnings } = await selectToChange(filter, context);
    if (ids.length === 0)
      throw new Refusal("not_found", "No element matches the filter, so there is nothing to extract.");
    const bytes = extract(
      port.entities,
      ids.map((id) => port.identities.record(id)),
    );
    return { bytes, elements: ids, checkFrom: 0, warnings: [...model.caveats, ...warnings] };
  });
}

async function shiftFor(
  given: MergeRequest["files"][number],
  base: Named,
  other: Named,
): Promise<{ frame: Frame; note?: string }> {
  if (typeof given !== "string") return { frame: frameOf(given.origin, WORLD.z, [...polar(given.rotation), 0]) };
  const { frame, doubt } = await placingIn(base, other);
  if (doubt)
    return { frame: WORLD, note: `${doubt} It keeps its own coordinates. Give its origin, or georeference both.` };
  // A placement cannot stretch, and two projections' scales differ by millimetres over a building.
  return frame
    ? { frame: frameOf(frame.origin, WORLD.z, frame.x), note: "It is placed by the georeferences of both files." }
    : { frame: WORLD };
}

export async function merged({ files }: MergeRequest, context: Making): Promise<Made> {
  const { port, model, memory, call } = context;
  const names = files.map((given) => (typeof given === "string" ? given : given.file));
  const models = await Promise.all(names.map((name) => context.open(name)));
  const sources = models.map(({ revision }) => revision);
  return memory.recall(["merge", files, model.revision, sources], async (): Promise<Made> => {
    let bytes = port.entities.file.bytes;
    let elements: readonly string[] = [];
    const warnings = [...model.caveats];
    for (const [place, given] of files.entries()) {
      const name = basename(names[place] ?? "");
      const other = models[place]?.ports.ifc;
      if (!other) throw new Refusal("unsupported", `${name} is not an IFC file.`);
      if (other.entities.schema !== port.entities.schema)
        throw new Refusal(
          "unsupported",
          `${name} is ${other.label} and this file is ${port.label}. Export both in one schema.`,
        );
      const { frame, note } = await shiftFor(
        given,
        { name: context.document.title, port: model.ports.building as BuildingPort },
        { name, port: models[place]?.ports.building as BuildingPort },
      );
      const result = merge(place === 0 ? port : await readIfc(bytes, name, call), other, frame);
      const { shared, renamed, sharedLevels } = result;
      bytes = result.bytes;
      elements = [...elements, ...result.added];
      const notes = [
        ...(models[place]?.caveats ?? []),
        note,
        other.units.metres !== port.units.metres && "Its measures are converted to this file's units.",
        sharedLevels > 0 && `Joined to a level of the same name and height: ${count(sharedLevels, "level")}.`,
        shared > 0 && `Already there with the same id and place, and kept once: ${count(shared, "element")}.`,
        renamed > 0 && `Given a new id, since another element has theirs: ${count(renamed, "element")}.`,
      ];
      warnings.push(...notes.filter(Boolean).map((one) => `${name}: ${one}`));
    }
    const paths = names.map((name) => context.paths.input(name));
    return { bytes, elements, checkFrom: port.entities.file.records, paths, sources, warnings };
  });
}

function danglingIn({ entities: { file } }: IfcFile, from: number): number {
  let dangling = 0;
  for (let row = from; row < file.records; row++)
    for (const id of file.references(row)) if (file.rowOf(id) < 0) dangling++;
  return dangling;
}

export async function writeModel(
  output: Output,
  { bytes, elements, checkFrom }: Made,
  context: Making,
): Promise<Answer> {
  const name = basename(output.path);
  let about: Answer = {};
  const written = await writeOutput(output, await pack(bytes, name), context, async (readBack) => {
    const file = await readIfc((await unpack(readBack)).text, name, context.call);
    const lost = elements.find((id) => file.identities.records(id).length === 0);
    if (lost)
      throw new Refusal("verification_failed", `${lost} is missing from what was written, so no file was kept.`);
    const dangling = danglingIn(file, checkFrom);
    const notes =
      dangling > 0
        ? [`${count(dangling, "reference")} lead to no record. ifc.problems lists them, here and in the source.`]
        : [];
    about = { elements: elements.length, records: file.entities.file.records, ...(dangling > 0 && { notes }) };
  });
  return { ...written, ...about };
}
