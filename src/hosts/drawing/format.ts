import { extname } from "node:path";
import { ONLY_IN_CIVIL_3D } from "../../civil/live-only.ts";
import { count } from "../../core/answers/names.ts";
import type { Edit, FileContent, FileFormat, FileModel } from "../../core/files/format.ts";
import { Refusal } from "../../core/refusal.ts";
import type { Call } from "../../core/runtime/call.ts";
import { expectGarbage, letHeapGrow } from "../../core/runtime/v8.ts";
import { type Change, namedBy } from "../../core/write/change.ts";
import type { PlanMemory } from "../../core/write/plan-state.ts";
import { civilCaveats, draftingModel, missingObjects } from "../../drafting/model.ts";
import { idOf, KINDS, type Kind } from "../../drafting/port.ts";
import { DxfFile, type DxfRecord } from "../../formats/dxf/file.ts";
import { INSERTION_UNITS, newDrawing } from "../../formats/dxf/new-drawing.ts";
import { numberAt } from "../../formats/dxf/tags.ts";
import { convertDwg } from "./dwg.ts";
import { type Editing, runHandlers } from "./handlers.ts";
import { DrawingPort, READ_ONLY } from "./port.ts";
import type { Redrawn } from "./redraw.ts";

const LARGE_BYTES = 8e6;

const isDwg = (name: string): boolean => extname(name).toLowerCase() === ".dwg";

/** Whether two records have the same bytes, but for a handle that the second has been given. */
function sameBytes(before: DxfFile, old: DxfRecord, after: DxfFile, now: DxfRecord): boolean {
  const same = (start: number, end: number, from: number, to: number): boolean =>
    before.bytes.compare(after.bytes, from, to, start, end) === 0;
  if (!old.unnumbered) return same(old.start, old.end, now.start, now.end);
  const [was, is] = [before.handlePlace(old), after.handlePlace(now)];
  return same(old.start, was.from, now.start, is.from) && same(was.to, old.end, is.to, now.end);
}

/** What was there before and is gone or reads otherwise, but for planned entities, worked out from the two files. */
function changedBetween(before: DrawingPort, after: DrawingPort, planned: ReadonlySet<string>): string[] {
  const differs = (one: unknown, other: unknown): boolean => JSON.stringify(one) !== JSON.stringify(other);
  const entities = before.file.entities
    .filter((old) => {
      const now = after.file.byHandle.get(old.handle);
      if (now && now.unchangedTo === now.end) return false;
      // What the plan names may change, and is for the read-back to judge.
      if (planned.has(old.handle)) return false;
      if (now && sameBytes(before.file, old, after.file, now)) return false;
      return differs(before.entity(old.handle), after.entity(old.handle));
    })
    .map(({ handle }) => handle);
  const named = (Object.keys(KINDS) as Kind[]).flatMap((kind) => {
    const now = new Map(after.list(kind).map((item) => [item.name, item]));
    return before.list(kind).flatMap((item) => (differs(item, now.get(item.name)) ? idOf(kind, item.name) : []));
  });
  return [...entities, ...named];
}

function edit(port: DrawingPort, changes: readonly Change[], { draft, created }: Editing): Edit {
  return {
    created,
    encode: async () => draft.encoded(),
    inspect(after) {
      const [written, expected] = [after.ports.drafting as DrawingPort, draft.entities.length];
      const { length: found } = written.file.entities;
      const damage = found === expected ? [] : [{ id: "file", field: "entities", expected, found }];
      return { changed: changedBetween(port, written, namedBy(changes)), damage };
    },
  };
}

/** Reviewing a plan makes its changes, to see whether they can be made. Applying it uses what was made. */
function editor(port: DrawingPort, revision: string): Pick<FileModel, "review" | "edit"> {
  const key = ["draft", revision];
  return {
    async review(changes, memory) {
      if (changes.length === 0) return [];
      const { warnings } = await memory.recall(key, () => runHandlers(port, changes));
      const { length: size } = port.file.unnumbered;
      const numbering = `${count(size, "entity has", "entities have")} no handle in this file. Writing it stores the ones shown here.`;
      return [...warnings, ...(size > 0 ? [numbering] : [])];
    },
    edit: async (changes, memory) => edit(port, changes, await memory.take(key, () => runHandlers(port, changes))),
  };
}

/** A DWG is never changed, so its only edit is the DXF that it is saved as. */
function converter(
  port: DrawingPort,
  unit: string,
  revision: string,
): Pick<FileModel, "review" | "edit" | "lostInSaving"> {
  const redrawn = (memory: PlanMemory): Promise<Redrawn> =>
    memory.recall(["redrawn", revision], async () => new (await import("./redraw.ts")).Redrawn(port, unit));
  return {
    review: () => [],
    lostInSaving: async (memory) => (await redrawn(memory)).warnings(),
    async edit(_, memory) {
      const drawing = await redrawn(memory);
      return {
        created: {},
        encode: async () => drawing.bytes,
        inspect: (after) => ({ changed: [], damage: drawing.mismatches(after.ports.drafting as DrawingPort) }),
      };
    },
  };
}

async function load({ name, bytes, revision, earlier }: FileContent, call: Call): Promise<FileModel> {
  if (bytes.length > LARGE_BYTES) letHeapGrow();
  const dwg = isDwg(name) ? await convertDwg(bytes, call.signal) : undefined;
  const before = (earlier?.ports.drafting as DrawingPort | undefined)?.file;
  const port = new DrawingPort(new DxfFile(dwg ? Buffer.from(dwg.dxf) : bytes, before), dwg?.version);
  if (bytes.length > LARGE_BYTES) expectGarbage();
  const unit = INSERTION_UNITS[numberAt(port.file.variable("$INSUNITS"), 70)];
  const model = draftingModel(port, unit ?? "unit");
  return {
    ...model,
    async summary(call) {
      const [missing] = missingObjects(port.file.entities);
      return { ...(await model.summary(call)), ...(missing && { missing }) };
    },
    revision,
    unpackedBytes: dwg?.dxf.length ?? 0,
    ports: { drafting: port },
    lacks: {
      civil3d: ONLY_IN_CIVIL_3D,
      civil: "Only Civil 3D can read its objects in a drawing file. Export them as LandXML, or open it there.",
    },
    caveats: [...civilCaveats(port.file.entities), ...(dwg?.caveats ?? [])],
    ...(dwg ? converter(port, unit ?? "", revision) : editor(port, revision)),
  };
}

export const dxfFormat: FileFormat = {
  maxBytes: 1e9,
  load,
  async blank(_, { schema, units }) {
    if (schema !== undefined && !/^(AC1032|R?2018)$/i.test(schema))
      throw new Refusal("invalid_input", "A new DXF is release 2018. Leave out schema.");
    return newDrawing({ units });
  },
};

export const dwgFormat: FileFormat = {
  maxBytes: 200e6,
  readOnly: READ_ONLY,
  savesAs: [".dxf"],
  load,
  blank: () =>
    Promise.reject(
      new Refusal("unsupported", "A DWG file cannot be written. Make a .dxf, which every CAD program opens."),
    ),
};
