import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "../support/folders.ts";
import { hasShared, python, shared } from "../support/outside.ts";
import { open } from "../support/server.ts";

export const drawing = (name) => shared("corpus/dwg", name);
const stored = hasShared ? JSON.parse(readFileSync(drawing("expected.json"), "utf8")) : {};
export const EXPECTED = stored.files ?? stored;

/** A session on a new, empty DXF file. */
export async function blank(units = "m") {
  const session = await open(join(scratch(), "new.dxf"));
  await session.change(["document.create", { units }]);
  return session;
}

/** A text DXF from codes and values in turn. */
export function dxfFile(tags, { encoding = "latin1", name = "made.dxf" } = {}) {
  const path = join(scratch(), name);
  writeFileSync(path, Buffer.from(`${tags.flat(Infinity).join("\n")}\n`, encoding));
  return path;
}

export const entitiesOnly = (...entities) => [0, "SECTION", 2, "ENTITIES", entities, 0, "ENDSEC", 0, "EOF"];

/** Every row of every page of a listing. */
export async function everyRow(session, operation, args = {}) {
  const all = [];
  let cursor: string | undefined;
  do {
    const { rows, next } = await session.read(operation, { ...args, cursor });
    all.push(...rows);
    cursor = next;
  } while (cursor);
  return all;
}

export const draw = async (session, ...items) =>
  Object.values((await session.change(["entities.draw", { items }])).created);

export const get = async (session, handle) => (await session.read("entities.get", { handles: [handle] })).rows[0];

/** What ezdxf finds in a file: its audit, and each entity of model space as it measures it. */
export const byEzdxf = (path) => python("drawing.py", path);
