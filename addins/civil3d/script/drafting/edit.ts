// Changes to entities and blocks that are already there.
import { Refusal } from "../../../../src/core/refusal.ts";
import type { DraftingChange } from "../../../../src/drafting/changes.ts";
import { literalMText } from "../../../../src/geometry/drawn/words.ts";
import { RADIANS } from "../../../../src/geometry/outline.ts";
import type { Frame } from "../../../../src/geometry/transform.ts";
import { type Acad, acad, as, clr, type Db, db, type Id, idCollection, idsIn, point3 } from "../api.ts";
import { type Site, sideDatabase } from "../site.ts";
import { setAttribute } from "./draw.ts";
import { isPaper, propertiesOf } from "./read-notes.ts";

export const entityAt = (site: Site, id: Id | string | undefined): Db<"Entity"> =>
  site.open(id ?? "", db("Entity"), "ForWrite");

export function matrixOf({ origin, x, y, z }: Frame): Acad<"Geometry.Matrix3d"> {
  const rows = ([0, 1, 2] as const).flatMap((axis) => [x[axis], y[axis], z[axis], origin[axis]]);
  return acad("Geometry.Matrix3d").new([...rows, 0, 0, 0, 1]);
}

/** With all that they own, such as attributes and vertices. */
function cloned(site: Site, ids: readonly Id[], owner: Id): Db<"IdMapping"> {
  const mapping = db("IdMapping").new();
  site.database.DeepCloneObjects(idCollection(ids), owner, mapping, false);
  return mapping;
}

export function copy({ id, args }: DraftingChange<"copy">, site: Site): void {
  const source = site.id(args.source);
  const made = cloned(site, [source], site.block(args.owner)).Lookup(source).Value;
  entityAt(site, made).TransformBy(matrixOf(args.map));
  site.made(id, made);
}

export function erase({ id }: DraftingChange<"erase">, site: Site): void {
  const entity = entityAt(site, id);
  const viewport = as(entity, db("Viewport"));
  if (viewport && isPaper(site, viewport))
    throw new Refusal("invalid_input", "Erasing a layout's own viewport corrupts the drawing.");
  entity.Erase();
}

export function setAttributes({ id = "", args: { values } }: DraftingChange<"set_attributes">, site: Site): void {
  for (const one of idsIn(site.open(id, db("BlockReference")).AttributeCollection).filter(
    ({ IsErased }) => !IsErased,
  )) {
    const { Tag: tag } = site.open(one, db("AttributeReference"));
    if (!Object.hasOwn(values, tag)) continue;
    const [attribute, text] = [site.open(one, db("AttributeReference"), "ForWrite"), values[tag] as string];
    if (attribute.IsMTextAttribute) {
      const lines = clr.own(attribute.MTextAttribute);
      lines.Contents = literalMText(text);
      attribute.MTextAttribute = lines;
      attribute.UpdateMTextAttribute();
    } else {
      attribute.TextString = text;
      attribute.AdjustAlignment(site.database);
    }
  }
}

/** By their type codes. The program refuses a number of another type. */
const NUMBER_TYPES: Record<number, string> = { 1: "Double", 2: "Int32", 3: "Int16" };

export function setDynamic({ id = "", args: { values } }: DraftingChange<"set_dynamic">, site: Site): void {
  const insert = site.open(id, db("BlockReference"), "ForWrite");
  for (const [name, value] of Object.entries(values)) {
    const property = propertiesOf(insert).find(({ PropertyName, ReadOnly }) => PropertyName === name && !ReadOnly);
    if (!property) throw new Refusal("not_found", `The block has no dynamic property "${name}" that can be set.`);
    const type = NUMBER_TYPES[property.PropertyTypeCode];
    if (type && typeof value !== "number") throw new Refusal("invalid_input", `${name} takes a number.`);
    property.Value = type
      ? clr.box(type, Number(value) * (property.UnitsType === "Angular" ? RADIANS : 1))
      : String(value);
  }
}

export function defineBlock({ args }: DraftingChange<"block_define">, site: Site): void {
  const block = site.addEntry(site.database.BlockTableId, db("BlockTableRecord").new(), args.name);
  block.Origin = point3(args.base_point);
  block.Comments = args.description;
  if (args.handles.length > 0)
    cloned(
      site,
      args.handles.map((handle) => site.id(handle)),
      block.ObjectId,
    );
  for (const attribute of args.attributes) {
    const definition = site.append(db("AttributeDefinition").new(), args.name);
    definition.Prompt = attribute.prompt ?? "";
    setAttribute(site, definition, attribute);
  }
}

export function importBlocks(changes: readonly DraftingChange<"block_import">[], site: Site): void {
  for (const source of new Set(changes.map(({ args }) => args.source))) {
    const other = sideDatabase(source);
    using reading = other.TransactionManager.StartTransaction();
    const blocks = as(reading.GetObject(other.BlockTableId, "ForRead"), db("SymbolTable")) as Db<"SymbolTable">;
    const ids = changes.filter(({ args }) => args.source === source).map(({ args }) => blocks.get_Item(args.name));
    reading.Commit();
    other.WblockCloneObjects(idCollection(ids), site.database.BlockTableId, db("IdMapping").new(), "Ignore", false);
  }
}

export function setDimensionText({ id = "", args }: DraftingChange<"dimension_text">, site: Site): void {
  const dimension = site.open(id, db("Dimension"), "ForWrite");
  dimension.DimensionText = args.text;
  dimension.RecomputeDimensionBlock(true);
}

export function setCells({ id = "", args }: DraftingChange<"table_cells">, site: Site): void {
  const table = site.open(id, db("Table"), "ForWrite");
  table.SuppressRegenerateTable(true);
  for (const { row, col, text } of args.cells) table.Cells.get_Item(row, col).TextString = text;
  table.SuppressRegenerateTable(false);
  table.GenerateLayout();
}
