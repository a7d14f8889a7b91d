// One handler for each kind of change that can be made in a DXF file.

import { listSome } from "../../core/answers/names.ts";
import { groupBy, unique } from "../../core/collections.ts";
import { Refusal } from "../../core/refusal.ts";
import { type Change, isNewId } from "../../core/write/change.ts";
import type { DraftingChanges, DraftingKind } from "../../drafting/changes.ts";
import { DIMENSION_VARIABLES, isCivilObject, type Reference } from "../../drafting/port.ts";
import { Draft } from "../../formats/dxf/draft.ts";
import { erase, type KnockOn } from "../../formats/dxf/erase.ts";
import type { DxfFile, DxfRecord } from "../../formats/dxf/file.ts";
import { movedEntity } from "../../formats/dxf/move-entity.ts";
import {
  copyTags,
  defineBlock,
  moveWhole,
  renameLayer,
  restyledWhole,
  vacateLayer,
  withAttributeValues,
  withText,
} from "../../formats/dxf/rewrite.ts";
import {
  addDimensionStyle,
  loadLinetype,
  requireVersion,
  writeLayer,
  writeTextStyle,
} from "../../formats/dxf/symbols.ts";
import type { Tags } from "../../formats/dxf/tags.ts";
import { addDimension } from "../../formats/dxf/write-dimension.ts";
import { bodyOf, entityTags } from "../../formats/dxf/write-entity.ts";
import { TABLES } from "./named.ts";
import { type DrawingPort, liveOnly } from "./port.ts";
import { recordsFor } from "./unused.ts";

const ANNOTATIVE = "Some of it is annotative. Where it stands at its other annotation scales does not move.";

const KNOCK_ONS: Readonly<Record<KnockOn["effect"], string>> = {
  detached: "A hatch whose boundary is erased stays, and stops being associative",
  left_group: "What is erased leaves its groups",
  emptied_group: "A group that is left empty is removed",
  unlinked: "What is tied to something that goes stays, without that tie",
};

export class Editing {
  readonly draft: Draft;
  readonly created: Record<string, string> = {};
  /** Removed together at the end, since what points at them is looked for once. */
  readonly erased: DxfRecord[] = [];
  readonly warnings = new Set<string>();
  readonly purged: Reference[] = [];

  constructor(file: DxfFile) {
    this.draft = new Draft(file);
  }

  record(id: string): DxfRecord {
    return this.draft.find((isNewId(id) && this.created[id]) || id) as DxfRecord;
  }
}

function variableTags(draft: Draft, settings: DraftingChanges["style_set"]["settings"]): Tags {
  return Object.entries(DIMENSION_VARIABLES).flatMap(([name, code]): Tags => {
    const value = settings[name];
    if (value === undefined) return [];
    if (code >= 340)
      return [[code, draft.entry(name === "dimblk" ? "BLOCK_RECORD" : "STYLE", String(value))?.handle ?? "0"]];
    return [
      [code, name === "dimpost" ? String(value) : name === "dimdsep" ? String(value).charCodeAt(0) : Number(value)],
    ];
  });
}

type Handlers = { readonly [K in DraftingKind]?: (args: DraftingChanges[K], editing: Editing, id: string) => void };

const HANDLERS: Handlers = {
  layer_set: (layer, { draft }) => writeLayer(draft, layer),
  layer_rename: ({ name, new_name }, { draft }) => renameLayer(draft, name, new_name),
  layer_vacate: ({ name, to }, { draft }) => vacateLayer(draft, name, to),
  set_current({ kind, name }, { draft }) {
    if (kind === "layer") draft.setVariable("$CLAYER", [[8, name]]);
    else if (kind === "text_style") draft.setVariable("$TEXTSTYLE", [[7, name]]);
    else throw liveOnly("the program takes a current style's settings into the drawing's own");
  },
  style_set({ kind, name, from, settings }, { draft }) {
    if (kind === "text_style") writeTextStyle(draft, name, settings);
    else
      addDimensionStyle(draft, name, from, variableTags(draft, settings), settings.annotative as boolean | undefined);
  },
  dimension(one, { draft, created }, id) {
    created[id] = addDimension(draft, one).handle;
  },
  linetype_load({ name, file }, { draft }) {
    if (file !== undefined && !/^acad(iso)?\.lin$/i.test(file)) throw liveOnly("the program reads linetype files");
    loadLinetype(draft, name);
  },
  draw({ shape, styling, owner }, { draft, created }, id) {
    created[id] = draft.addEntity(entityTags(draft, bodyOf(draft, shape), styling, owner), owner).handle;
  },
  restyle: (styling, editing, id) =>
    editing.draft.update(editing.record(id), (tags) => restyledWhole(editing.draft, tags, styling)),
  transform({ map }, editing, id) {
    if (moveWhole(editing.draft, editing.record(id), map)) editing.warnings.add(ANNOTATIVE);
  },
  copy({ source, map, owner }, editing, id) {
    const { draft } = editing;
    editing.created[id] = draft.addEntity(
      movedEntity(copyTags(draft, editing.record(source), owner), map),
      owner,
    ).handle;
  },
  erase(_, editing, id) {
    const record = editing.record(id);
    if (isCivilObject(record.type)) throw liveOnly(`other Civil 3D objects may depend on ${id}`);
    editing.erased.push(record);
  },
  set_text: ({ text }, editing, id) =>
    editing.draft.update(editing.record(id), (tags) => withText(editing.draft, tags, text)),
  set_attributes: ({ values }, editing, id) =>
    editing.draft.update(editing.record(id), (tags) => withAttributeValues(editing.draft, tags, values)),
  block_define: ({ handles, ...block }, editing) =>
    defineBlock(
      editing.draft,
      block,
      handles.map((id) => editing.record(id)),
    ),
  purge(reference, { draft, purged }) {
    draft.entries(TABLES[reference.kind] ?? "").delete(reference.name.toUpperCase());
    purged.push(reference);
  },
};

/** AutoCAD refuses a whole file from before release 2000 for one name that is long or holds a space. */
function requireStorable(draft: Draft, name: unknown): void {
  if (typeof name === "string" && !/^[\p{L}\d$_-]{1,31}$/u.test(name))
    requireVersion(draft, "AC1015", `the name "${name}": only 31 letters, digits, $, - and _`);
}

/** Makes the changes in a draft. The file stays as it is. */
export function runHandlers(port: DrawingPort, changes: readonly Change[]): Editing {
  const { file } = port;
  const editing = new Editing(file);
  const { draft, erased, purged } = editing;
  // A layer that only its entities name would go with the last of them.
  for (const { name } of changes.length > 0 ? port.list("layer") : [])
    if (!draft.entry("LAYER", name)) writeLayer(draft, { name });
  for (const { kind, id = "", args, before, expected } of changes) {
    const handler = HANDLERS[kind as DraftingKind];
    if (!handler) throw new Refusal("unsupported", `A change of the kind ${kind} cannot be made in a drawing file.`);
    if (expected.name !== before.name) requireStorable(draft, expected.name);
    handler(args as never, editing, id);
  }
  const effects = erase(draft, [...erased, ...recordsFor(file, purged).flat()]);
  for (const [effect, alike] of groupBy(effects, (one) => one.effect)) {
    const named = unique(alike.map(({ record }) => `${record.type} ${record.handle}`));
    editing.warnings.add(`${KNOCK_ONS[effect]}: ${listSome(named, 10)}.`);
  }
  return editing;
}
