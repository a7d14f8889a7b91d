import { breathe, type Call } from "../../core/call.ts";
import { centreOf } from "../../geometry/box.ts";
import { boundsOf } from "../../geometry/mesh.ts";
import { facingsOf, thinnestAlong } from "../../geometry/mesh-faces.ts";
import { add, dot, type Frame, scale, type Vector } from "../../geometry/transform.ts";
import { textsOf } from "../lookup.ts";
import type { Body, BuildingPort, NoGeometry } from "../port.ts";
import { Rooms } from "./rooms.ts";
import { bodiesOf, isMissing } from "./shapes.ts";
import { formOf } from "./sizes.ts";

/** The rooms that were found for one element, and how. */
export interface Found {
  readonly rooms: readonly string[];
  readonly source?: string;
  readonly note?: string | undefined;
}

export type Sides = Record<"from" | "to", Found>;

/** In m from the middle of the door. The second is for a door at one face of a thick wall. */
const REACHES = [0.4, 0.7];
const NONE: Found = { rooms: [] };

const shapeless = ({ reason }: NoGeometry): Found => ({ rooms: [], note: `no geometry: ${reason}` });

function probe(body: Body | NoGeometry, frame: Frame | undefined, rooms: Rooms): Sides {
  if (isMissing(body)) return { from: shapeless(body), to: shapeless(body) };
  const thin = thinnestAlong(body, facingsOf(body));
  const faces = !!frame && Math.abs(dot(frame.y, thin)) > 0.7;
  const box = boundsOf(body);
  const [x, y, z] = centreOf(box);
  // A tall window's middle may be above the room's ceiling.
  const starts = [z, Math.min(z, box[2] + 0.3)].map((height): Vector => [x, y, height]);
  const unsure = faces ? undefined : "the model does not say which way it faces, so from and to may be swapped";
  const side = (sign: number): Found => {
    const steps = REACHES.map((reach) => scale(faces ? frame.y : thin, reach * sign));
    const points = steps.flatMap((step) => starts.map((start) => add(start, step)));
    const room = points.reduce<string | undefined>((found, point) => found ?? rooms.at(point), undefined);
    return { rooms: room ? [room] : [], source: "probe to each side", note: room ? unsure : (rooms.doubt ?? unsure) };
  };
  return { from: side(-1), to: side(1) };
}

/** The rooms on the two sides of each door or window: the host's own, else found by probing. */
export async function sidesOf(port: BuildingPort, ids: readonly string[], call: Call): Promise<Sides[]> {
  const categories = await textsOf(port, ids, "category");
  const fillings = ids.filter((_, row) => formOf(categories[row] ?? "") === "filling");
  const sides = new Map<string, Sides>();
  const hosts = (room: string | null): Found => ({ rooms: room ? [room] : [], source: "the host" });
  for (const [row, own] of ((await port.sideRooms?.(fillings)) ?? []).entries()) {
    if (own) sides.set(fillings[row] as string, { from: hosts(own.from), to: hosts(own.to) });
  }
  const unknown = fillings.filter((id) => !sides.has(id));
  if (unknown.length > 0) {
    const [rooms, frames] = [await Rooms.of(port, call), await port.frames?.(unknown)];
    for (const [row, body] of (await bodiesOf(port, unknown, call)).entries()) {
      if (row % 500 === 499) await breathe(call, "Finding rooms", row / unknown.length);
      sides.set(unknown[row] as string, probe(body, frames?.[row], rooms));
    }
  }
  return ids.map((id) => sides.get(id) ?? { from: NONE, to: NONE });
}

/** The rooms that each element is in, or directly over or under. */
export async function roomsHolding(port: BuildingPort, ids: readonly string[], call: Call): Promise<Found[]> {
  const rooms = await Rooms.of(port, call);
  const found: Found[] = [];
  for (const [row, body] of (await bodiesOf(port, ids, call)).entries()) {
    if (row % 500 === 499) await breathe(call, "Finding rooms", row / ids.length);
    if (isMissing(body)) found.push(shapeless(body));
    else
      found.push({ rooms: rooms.holding(body).filter((id) => id !== ids[row]), source: "geometry", note: rooms.doubt });
  }
  return found;
}
