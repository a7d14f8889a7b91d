// Where one can walk from a room into the next without a door: through an opening, or with nothing between.

import { unique } from "../../core/collections.ts";
import type { Call } from "../../core/runtime/call.ts";
import { type Box, boxOf } from "../../geometry/box.ts";
import { BoxIndex } from "../../geometry/box-index.ts";
import { boundsOf } from "../../geometry/mesh.ts";
import { heading, step } from "../../geometry/outline.ts";
import type { BuildingPort } from "../port.ts";
import { placed, standing, WALLS } from "./fabric.ts";
import { type Adjoining, type Contact, floorsOf } from "./floors.ts";
import { type Barrier, heightsIn, openAmong, TOUCH } from "./open-parts.ts";

/** In m. */
const HIGHEST_STEP = 0.45;
/** In m. Rooms that are further apart have something between them. */
const THINNEST_WALL = 0.03;

type Bounding = ReadonlyMap<string | undefined, readonly string[]>;

const isThin = ({ gap }: Contact): boolean => gap < THINNEST_WALL;

/** What the model says bounds both rooms. */
function sharedBy({ floors }: Adjoining, bounding: Bounding): readonly string[] {
  const theirs = bounding.get(floors[1].id) ?? [];
  return bounding.get(floors[0].id)?.filter((id) => theirs.includes(id)) ?? [];
}

/** The pairs that the model does not show to be parted by whole walls. */
async function perhapsOpen(port: BuildingPort, pairs: readonly Adjoining[], bounding: Bounding): Promise<Adjoining[]> {
  const walls = new Set(await standing(port, ["Wall"]));
  const shared = pairs.map((pair) => sharedBy(pair, bounding).filter((id) => walls.has(id)));
  const ids = unique(shared.flat());
  const [openings, hosted] = [await port.related(ids, "openings"), await port.related(ids, "hosted")];
  const pierced = new Set(ids.filter((_, row) => (openings[row]?.length ?? 0) > (hosted[row]?.length ?? 0)));
  return pairs.filter(
    ({ contacts }, row) => !shared[row]?.length || shared[row].some((id) => pierced.has(id)) || contacts.some(isThin),
  );
}

/** In m. A wall at the end of a stretch is not in it. */
const PAST_THE_END = 4 * TOUCH;

/** A test of whether a box reaches in between any of these pairs, less an `inset` at each end of a stretch. */
function reachesBetween(pairs: readonly Adjoining[], inset = 0): (box: Box) => boolean {
  const stretches = new BoxIndex(
    pairs.flatMap((pair) =>
      pair.contacts.map(({ edge, across, gap }) => {
        const [low, high] = heightsIn(pair);
        const along = heading(...edge);
        const ends = [step(edge[0], along, inset), step(edge[1], along, -inset)];
        return { box: boxOf(ends.flatMap((end) => [...end, low, ...step(end, across, gap), high])) };
      }),
    ),
  );
  return (box) => stretches.near(box, TOUCH).length > 0;
}

/** Those that may stand between the pairs. The rest of the model need not be meshed. */
async function barriersAmong(
  port: BuildingPort,
  ids: readonly string[],
  pairs: readonly Adjoining[],
  call: Call,
): Promise<Barrier[]> {
  const isBetween = reachesBetween(pairs);
  const uncut = (await port.uncutMeshes?.(ids, isBetween, call)) ?? [];
  const others = await placed(
    port,
    ids.filter((_, row) => uncut[row] === undefined),
    call,
  );
  const own = uncut.flatMap((one, row) => (one ? { id: ids[row] as string, ...one, box: boundsOf(one.mesh) } : []));
  return [...own, ...others].filter(({ box }) => isBetween(box));
}

/** What these elements, with their doors and windows, leave open of the pairs. */
async function past(
  port: BuildingPort,
  ids: readonly string[],
  pairs: readonly Adjoining[],
  call: Call,
): Promise<Adjoining[]> {
  if (pairs.length === 0) return [];
  const barriers = await barriersAmong(port, ids, pairs, call);
  const gaps = openAmong(pairs, barriers);
  const isInGap = reachesBetween(gaps, PAST_THE_END);
  const hosted = await port.related(
    barriers.flatMap(({ id, box }) => (isInGap(box) ? id : [])),
    "hosted",
  );
  return openAmong(gaps, await placed(port, hosted.flat(), call));
}

/** A stair's own railing climbs with it, and so parts no two rooms on one level. */
async function levelRailings(port: BuildingPort): Promise<string[]> {
  const railings = await standing(port, ["Railing"]);
  const stairs = new Set(railings.length > 0 ? await standing(port, ["Stair"]) : []);
  const wholes = stairs.size > 0 ? await port.related(railings, "parent") : [];
  return railings.filter((_, row) => !wholes[row]?.some((id) => stairs.has(id)));
}

async function looseFillings(port: BuildingPort): Promise<string[]> {
  const fillings = await standing(port, ["Door", "Window"]);
  const hosts = await port.related(fillings, "host");
  return fillings.filter((_, row) => hosts[row]?.length === 0);
}

/**
 * Of these pairs of rooms, those that are open to each other, with the stretches that are. They are sifted by what
 * bounds both rooms, then either, then no room at all, so that most of a model's walls need not be read.
 */
export async function passagesAmong(port: BuildingPort, given: readonly Adjoining[], call: Call): Promise<Adjoining[]> {
  const isLevel = ({ floors: [one, other] }: Adjoining): boolean => Math.abs(one.box[2] - other.box[2]) <= HIGHEST_STEP;
  const rooms = (await floorsOf(port, call)).all.map(({ id }) => id);
  const bounding = new Map((await port.related(rooms, "boundaries")).map((some, row) => [rooms[row], some]));
  const untried = new Set([...(await standing(port, [...WALLS, "Column"])), ...(await levelRailings(port))]);
  const among = (ids: readonly string[]): string[] => ids.filter((id) => untried.delete(id));
  const pairs = await perhapsOpen(port, given.filter(isLevel), bounding);
  const unshared = await past(port, among(pairs.flatMap((pair) => sharedBy(pair, bounding))), pairs, call);
  // Rooms that touch have no room for a wall, unless rooms are drawn to the middle of their walls, when most touch.
  const stopAtWalls = given.filter(({ contacts }) => contacts.some(isThin)).length < given.length / 2;
  const roomy = unshared.filter(({ contacts }) => !stopAtWalls || !contacts.every(isThin));
  const own = roomy.flatMap(({ floors }) => floors.flatMap(({ id }) => bounding.get(id) ?? []));
  const unbounded = await past(port, among(own), unshared, call);
  const isStated = unbounded.every(({ floors }) => floors.every(({ id }) => bounding.get(id)?.length));
  const bounds = new Set(isStated ? [...bounding.values()].flat() : []);
  const rest = [...untried].filter((id) => !bounds.has(id));
  return past(port, [...rest, ...(await looseFillings(port))], unbounded, call);
}
