import { buildingModel } from "../../building/model.ts";
import { count } from "../../core/answers/names.ts";
import type { Edit, FileContent, FileFormat, FileModel } from "../../core/files/format.ts";
import { Refusal } from "../../core/refusal.ts";
import { breathe, type Call } from "../../core/runtime/call.ts";
import { optimiseLightly, prepareHeapFor } from "../../core/runtime/v8.ts";
import { StepFile } from "../../formats/step/file.ts";
import { applyPatch, type StepPatch } from "../../formats/step/patch.ts";
import { scan } from "../../formats/step/scan.ts";
import { surveyMismatches } from "./authoring/map-conversion.ts";
import { blankText } from "./blank.ts";
import { hasCivilObjects } from "./civil/terrain.ts";
import { MAX_BYTES, pack, type Unpacked, unpack } from "./container.ts";
import type { Editor } from "./edit/editor.ts";
import { inspect } from "./edit/inspect.ts";
import { sweep } from "./edit/sweep.ts";
import { Entities } from "./entities.ts";
import { draftOf } from "./handlers/index.ts";
import { IfcFile } from "./ifc-file.ts";
import { IfcPort } from "./port.ts";
import { IfcSchema, schemaOfLabel } from "./schema/schema.ts";

export async function readIfc(text: Buffer, name: string, call: Call, earlier?: IfcFile): Promise<IfcFile> {
  prepareHeapFor(text.length);
  optimiseLightly();
  const pause = (fraction: number): Promise<void> => breathe(call, `Reading ${name}`, fraction);
  const step = new StepFile(text, await scan(text, pause, earlier?.entities.file));
  const [label] = step.header("FILE_SCHEMA").flat();
  if (typeof label !== "string") throw new Refusal("invalid_file", "Its header names no schema (FILE_SCHEMA).");
  const schema = await IfcSchema.load(schemaOfLabel(label));
  const classes = await schema.classesOf(step.index.typeNames);
  return new IfcFile(new Entities(step, schema, classes, earlier?.entities), label, earlier);
}

async function load({ name, bytes, revision, earlier }: FileContent, call: Call): Promise<FileModel> {
  const { text, archive } = await unpack(bytes);
  const file = await readIfc(text, name, call, earlier?.ports.ifc as IfcFile | undefined);
  const port = new IfcPort(file);
  const { length: faults } = file.entities.file.faults;
  const model: FileModel = {
    ...buildingModel(port),
    revision,
    unpackedBytes: archive ? text.length : 0,
    ports: { building: port, ifc: file },
    caveats:
      faults > 0
        ? [`${count(faults, "record")} could not be read, so answers may be incomplete. ifc.problems lists them.`]
        : [],
    async review(changes, memory) {
      const editor = await memory.recall(["draft", revision], () => draftOf(file, changes));
      if (editor.displaced.size > 0)
        await (await import("./edit/holes.ts")).checkHoles(editor, () => port.loadShapes());
      return [...editor.warnings];
    },
    edit: async (changes, memory) =>
      edit(file, await memory.take(["draft", revision], () => draftOf(file, changes)), archive),
  };
  return hasCivilObjects(file) ? (await import("./civil/model.ts")).withCivil(model, file, port) : model;
}

/** Apart from `edit`, so that the draft is not held in memory while the result is read back. */
function patchFor({ draft, created }: Editor): Pick<Edit, "created"> & { patch: StepPatch } {
  sweep(draft);
  const ids = [...created].map(([name, record]) => [name, draft.text(record, "GlobalId") ?? `#${record}`]);
  return { created: Object.fromEntries(ids), patch: draft.toPatch() };
}

function edit(file: IfcFile, editor: Editor, archive: Unpacked["archive"]): Edit {
  const { created, patch } = patchFor(editor);
  const { survey } = editor;
  return {
    created,
    encode: (name) => pack(applyPatch(file.entities.file, patch), name, archive),
    inspect(after) {
      const written = after.ports.ifc as IfcFile;
      const { changed, damage } = inspect(file, written, patch);
      return { changed, damage: [...damage, ...(survey ? surveyMismatches(survey, written) : [])] };
    },
  };
}

export const ifcFormat: FileFormat = {
  maxBytes: MAX_BYTES,
  load,
  blank: async (path, options) => pack(await blankText(path, options), path),
};
