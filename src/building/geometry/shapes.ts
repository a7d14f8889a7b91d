import type { Call } from "../../core/call.ts";
import { type Box, boxAround } from "../../geometry/box.ts";
import { joinMeshes } from "../../geometry/mesh.ts";
import type { Body, BuildingPort, NoGeometry } from "../port.ts";

const MAX_NESTING = 6;

export const isMissing = (found: object): found is NoGeometry => "reason" in found;

/** Reads each element's geometry. One that has none of its own, such as a stair or an assembly, gets that of its parts. */
async function throughParts<T extends object>(
  port: BuildingPort,
  ids: readonly string[],
  read: (ids: readonly string[]) => Promise<(T | NoGeometry)[]>,
  join: (parts: T[]) => T,
  depth = 0,
): Promise<(T | NoGeometry)[]> {
  const found = [...(await read(ids))];
  const rows = found.flatMap((one, row) => (isMissing(one) && one.absent ? [row] : []));
  if (rows.length === 0 || depth >= MAX_NESTING) return found;
  const wholes = rows.map((row) => ids[row] as string);
  const parts = await port.related(wholes, "parts");
  const theirs = await throughParts(port, parts.flat(), read, join, depth + 1);
  let next = 0;
  for (const [place, row] of rows.entries()) {
    const own = theirs.slice(next, next + (parts[place]?.length ?? 0));
    next += own.length;
    const failed = own.find((one) => isMissing(one) && !one.absent);
    const present = own.filter((one): one is T => !isMissing(one));
    if (failed) found[row] = { reason: "one of its parts could not be meshed" };
    else if (present.length > 0) found[row] = join(present);
  }
  return found;
}

export function boxesOf(port: BuildingPort, ids: readonly string[], call: Call): Promise<(Box | NoGeometry)[]> {
  return throughParts(port, ids, (some) => port.bounds(some, call), boxAround);
}

export function bodiesOf(port: BuildingPort, ids: readonly string[], call: Call): Promise<(Body | NoGeometry)[]> {
  const join = (parts: Body[]): Body => ({
    ...joinMeshes(parts),
    flaw: parts.find(({ flaw }) => flaw)?.flaw,
    approximation: parts.find(({ approximation }) => approximation)?.approximation,
  });
  return throughParts(port, ids, (some) => port.meshes(some, call), join);
}
