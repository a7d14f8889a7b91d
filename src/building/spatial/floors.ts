// Each room's floor in plan, and where two rooms face each other.
import { cached } from "../../core/collections.ts";
import { breathe } from "../../core/runtime/call.ts";
import type { Box } from "../../geometry/box.ts";
import { BoxIndex } from "../../geometry/box-index.ts";
import { boundsOf, type Mesh } from "../../geometry/mesh.ts";
import {
  anticlockwise,
  contains,
  distance,
  type Edge,
  edgesOf,
  heading,
  inner,
  type Point,
  type Ring,
  reachFrom,
  signedArea,
  simplified,
  step,
} from "../../geometry/outline.ts";
import { encloses, slice } from "../../geometry/slice.ts";
import { oncePerCall } from "../geometry/once.ts";
import { Rooms } from "../geometry/rooms.ts";

export interface Floor {
  readonly id: string;
  readonly box: Box;
  /** Largest first. The room is to the left of every edge, so a hole runs clockwise. */
  readonly rings: readonly Ring[];
}

/** In m above a room's lowest point. The second finds the whole of a floor that has steps in it. */
const CUTS = [0.02, 1];
const SAME_CORNER = 1e-3;

const areaOf = (rings: readonly Ring[]): number => rings.reduce((sum, ring) => sum + signedArea(ring), 0);

/** Where a level plane cuts a mesh. Holes run clockwise. */
export function ringsAt(mesh: Mesh, z: number): Ring[] {
  const rings = slice(mesh, z).flatMap(({ loops }) => {
    const own = loops
      .map((loop) => anticlockwise(simplified(loop.slice(1), SAME_CORNER)))
      .filter(({ length }) => length > 2);
    const isHole = (ring: Ring): boolean =>
      own.filter((other) => other !== ring && contains(other, ring[0] as Point)).length % 2 === 1;
    return own.map((ring) => (isHole(ring) ? ring.toReversed() : ring));
  });
  return rings.sort((a, b) => signedArea(b) - signedArea(a));
}

const known = new WeakMap<Mesh, Ring[]>();

export function floorRings(mesh: Mesh): Ring[] {
  return cached(known, mesh, () => {
    const [, , low, , , high] = boundsOf(mesh);
    const { positions } = mesh;
    const isPrism = positions.every((z, at) => at % 3 < 2 || Math.min(z - low, high - z) < SAME_CORNER);
    const cuts = (isPrism ? CUTS.slice(0, 1) : CUTS).map((rise) =>
      ringsAt(mesh, Math.min(low + rise, (low + high) / 2)),
    );
    return cuts.reduce((best, rings) => (areaOf(rings) > areaOf(best) * 1.001 ? rings : best));
  });
}

export const floorsOf = oncePerCall(async (port, call) => {
  const { rooms } = await Rooms.of(port, call);
  const floors = rooms.map(({ id, box, mesh }): Floor => ({ id, box, rings: floorRings(mesh) }));
  return new BoxIndex(floors.filter(({ rings }) => rings.length > 0));
});

/** A stretch of one room's edge, with another room straight across from it. */
export interface Contact {
  readonly edge: Edge;
  /** Towards the other room. */
  readonly across: Point;
  /** In m. */
  readonly gap: number;
}

export interface Adjoining {
  readonly floors: readonly [Floor, Floor];
  readonly contacts: readonly Contact[];
}

/** In m. */
const THICKEST_WALL = 0.8;
const MOST_OVERLAP = 0.05;
/** In m. Rooms that share less of a wall than this meet only at a corner, or at a ceiling. */
const LEAST_LENGTH = 0.15;
const LEAST_HEIGHT = 0.5;
/** The cosine of 10°. */
const FACING = 0.985;

/** An edge of a room, with its direction. */
interface Side {
  readonly start: Point;
  readonly end: Point;
  readonly along: Point;
}

const sidesOf = ({ rings }: Floor): Side[] =>
  rings.flatMap(edgesOf).map(([start, end]) => ({ start, end, along: heading(start, end) }));

const isNear = ({ start, end }: Side, box: Box): boolean =>
  Math.min(start[0], end[0]) <= box[3] + THICKEST_WALL &&
  Math.max(start[0], end[0]) >= box[0] - THICKEST_WALL &&
  Math.min(start[1], end[1]) <= box[4] + THICKEST_WALL &&
  Math.max(start[1], end[1]) >= box[1] - THICKEST_WALL;

function contactOf({ start, end, along }: Side, other: Side): Contact | undefined {
  if (inner(along, other.along) > -FACING) return undefined;
  const far = reachFrom(start, along, other.start);
  const near = reachFrom(start, along, other.end);
  const from = Math.max(0, near);
  const to = Math.min(distance(start, end), far);
  if (to - from < SAME_CORNER) return undefined;
  const share = ((from + to) / 2 - near) / (far - near);
  const across: Point = [along[1], -along[0]];
  const gap = reachFrom(start, across, other.end) * (1 - share) + reachFrom(start, across, other.start) * share;
  if (gap < -MOST_OVERLAP || gap > THICKEST_WALL) return undefined;
  return { edge: [step(start, along, from), step(start, along, to)], across, gap: Math.max(gap, 0) };
}

const middleOf = ([a, b]: Edge): Point => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

/** Whether no third room lies in the gap. A cupboard may be no deeper than a wall is thick. */
function isDirect({ edge, across, gap }: Contact, around: readonly Floor[]): boolean {
  if (gap < 0.3) return true;
  const middle = step(middleOf(edge), across, gap / 2);
  const holds = ({ box, rings }: Floor): boolean =>
    box[0] <= middle[0] && middle[0] <= box[3] && box[1] <= middle[1] && middle[1] <= box[4] && encloses(rings, middle);
  return !around.some(holds);
}

function contactsBetween(ours: readonly Side[], theirs: readonly Side[], around: readonly Floor[]): Contact[] {
  const contacts: Contact[] = [];
  for (const side of ours) {
    for (const facing of theirs) {
      const contact = contactOf(side, facing);
      if (contact && isDirect(contact, around)) contacts.push(contact);
    }
  }
  return contacts;
}

/** Every pair of rooms with no more than a wall between them. */
export const adjoiningRooms = oncePerCall(async (port, call) => {
  const floors = await floorsOf(port, call);
  const sides = new Map(floors.all.map((floor) => [floor, sidesOf(floor)]));
  const sidesNear = (floor: Floor, { box }: Floor): Side[] =>
    (sides.get(floor) as Side[]).filter((side) => isNear(side, box));
  const pairs: Adjoining[] = [];
  const passed = new Set<Floor>();
  const addPairsOf = (floor: Floor): void => {
    const { box } = floor;
    const around = floors.near(
      [box[0], box[1], box[2] + LEAST_HEIGHT, box[3], box[4], box[5] - LEAST_HEIGHT],
      THICKEST_WALL,
    );
    for (const other of around) {
      if (passed.has(other)) continue;
      const contacts = contactsBetween(sidesNear(floor, other), sidesNear(other, floor), around);
      if (contacts.reduce((sum, { edge }) => sum + distance(edge[0], edge[1]), 0) >= LEAST_LENGTH)
        pairs.push({ floors: [floor, other], contacts });
    }
  };
  for (const floor of floors.all) {
    if (passed.add(floor).size % 500 === 0) await breathe(call, "Finding neighbours", passed.size / floors.all.length);
    addPairsOf(floor);
  }
  return pairs;
});
