// A room's doors and windows, and the rooms around it.
import { append, unique } from "../../core/collections.ts";
import type { Call } from "../../core/runtime/call.ts";
import { oncePerCall } from "../geometry/once.ts";
import { type Found, sidesOf } from "../geometry/room-links.ts";
import { realRooms } from "../geometry/rooms.ts";
import { textsOf } from "../lookup.ts";
import type { Read } from "../measures.ts";
import type { BuildingPort } from "../port.ts";
import { statedExternal } from "./exposure.ts";
import { placed, standing } from "./fabric.ts";
import { type Adjoining, adjoiningRooms, floorsOf } from "./floors.ts";
import { passagesAmong } from "./passages.ts";

export interface Filling {
  readonly id: string;
  /** Those that it opens onto. */
  readonly rooms: readonly string[];
  readonly isStated: boolean;
}

/**
 * Those of which the model's word is not whole, as it is with a room at each side, or one room and outdoors.
 * A window may run past a partition or a floor, and so be said to have two rooms on one side. A door only passes a floor.
 */
async function doubtfulAmong(
  port: BuildingPort,
  category: string,
  stated: ReadonlyMap<string, readonly string[]>,
): Promise<string[]> {
  const rooms = category === "Door" ? unique([...stated.values()].flat()) : [];
  const levels = new Map((await textsOf(port, rooms, "level_id")).map((level, row) => [rooms[row], level]));
  const isBetween = (some: readonly string[] = []): boolean =>
    some.length === 2 && !!levels.get(some[0]) && levels.get(some[0]) === levels.get(some[1]);
  const ids = [...stated.keys()].filter((id) => !isBetween(stated.get(id)));
  const external = await statedExternal({ port, ids });
  return ids.filter((id, row) => stated.get(id)?.length !== (external[row]?.value ? 1 : 2));
}

async function fillingsOf(category: string, port: BuildingPort, call: Call): Promise<Filling[]> {
  const ids = await standing(port, [category]);
  const real = new Set(await realRooms(port, call));
  const stated = (await port.related(ids, "rooms")).map((rooms) => rooms.filter((id) => real.has(id)));
  const doubtful = await doubtfulAmong(port, category, new Map(ids.map((id, row) => [id, stated[row] ?? []])));
  const probed = new Map(
    (await sidesOf(port, doubtful, call)).map(({ from, to }, row) => [doubtful[row], unique([...from.ids, ...to.ids])]),
  );
  return ids.map((id, row) => {
    const found = probed.get(id) ?? [];
    return found.length > 0 ? { id, rooms: found, isStated: false } : { id, rooms: stated[row] ?? [], isStated: true };
  });
}

export const doorsOf = oncePerCall((port, call) => fillingsOf("Door", port, call));
const windowsOf = oncePerCall((port, call) => fillingsOf("Window", port, call));

const NOT_A_ROOM: Found = { ids: [] };
const NO_SHAPE: Found = { ids: [], note: "the room has no shape, or is a gross-area space" };

async function forRooms({ port, ids }: Read, found: (room: string) => Found): Promise<Found[]> {
  return (await textsOf(port, ids, "category")).map((category, row) =>
    category === "Room" ? found(ids[row] as string) : NOT_A_ROOM,
  );
}

async function inRooms(
  read: Read,
  fillings: readonly Filling[],
  note?: (room: string) => string | undefined,
): Promise<Found[]> {
  const byRoom = new Map<string, Filling[]>();
  for (const filling of fillings) for (const room of filling.rooms) append(byRoom, room, filling);
  const usual = fillings.some(({ isStated, rooms }) => isStated && rooms.length > 0) ? "space boundaries" : "geometry";
  return forRooms(read, (room) => {
    const own = byRoom.get(room) ?? [];
    const source = own.every(({ isStated }) => isStated) ? usual : "geometry";
    return { ids: own.map(({ id }) => id), source, note: note?.(room) };
  });
}

export const roomDoors = async (read: Read): Promise<Found[]> => inRooms(read, await doorsOf(read.port, read.call));

export async function roomWindows(read: Read): Promise<Found[]> {
  const { port, call } = read;
  const curtains = await standing(port, ["CurtainWall"]);
  const glazed = new Set(curtains.length > 0 ? await roomsBeside(port, curtains, call) : []);
  const note = (room: string): string | undefined =>
    glazed.has(room) ? "it also has a curtain wall, which is not counted" : undefined;
  return inRooms(read, await windowsOf(port, call), note);
}

/** In m. */
const BESIDE = 0.3;

async function roomsBeside(port: BuildingPort, ids: readonly string[], call: Call): Promise<string[]> {
  const floors = await floorsOf(port, call);
  return (await placed(port, ids, call)).flatMap(({ box }) =>
    floors.near([box[0], box[1], box[2] + BESIDE, box[3], box[4], box[5] - BESIDE], BESIDE).map(({ id }) => id),
  );
}

async function linked(read: Read, pairs: readonly (readonly string[])[], source: string): Promise<Found[]> {
  const others = new Map<string, string[]>();
  for (const pair of pairs)
    for (const room of pair) for (const other of pair) if (other !== room) append(others, room, other);
  const order = new Map((await floorsOf(read.port, read.call)).all.map(({ id }, place) => [id, place]));
  return forRooms(read, (room) => {
    const ids = unique(others.get(room) ?? []).sort((a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0));
    return order.has(room) || ids.length > 0 ? { ids, source } : NO_SHAPE;
  });
}

const idsOf = ({ floors }: Adjoining): string[] => floors.map(({ id }) => id);

export async function neighbours(read: Read): Promise<Found[]> {
  return linked(read, (await adjoiningRooms(read.port, read.call)).map(idsOf), "geometry");
}

export async function leadsTo(read: Read): Promise<Found[]> {
  const { port, call } = read;
  const doors = (await doorsOf(port, call)).map(({ rooms }) => rooms);
  const joined = new Set(doors.flatMap((rooms) => [rooms.join(), rooms.toReversed().join()]));
  const doorless = (await adjoiningRooms(port, call)).filter((pair) => !joined.has(idsOf(pair).join()));
  return linked(read, [...doors, ...(await passagesAmong(port, doorless, call)).map(idsOf)], "doors and geometry");
}
