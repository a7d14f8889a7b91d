// Which parts of the line between two rooms nothing stands on.
import { cached } from "../../core/collections.ts";
import { boxOf } from "../../geometry/box.ts";
import { BoxIndex } from "../../geometry/box-index.ts";
import type { Mesh } from "../../geometry/mesh.ts";
import { distance, heading, type Point, type Ring, reachFrom, step } from "../../geometry/outline.ts";
import { slice } from "../../geometry/slice.ts";
import type { Uncut } from "../port.ts";
import { CLEAR_AT, type Placed } from "./fabric.ts";
import type { Adjoining, Contact } from "./floors.ts";

/** In m. */
const NARROWEST = 0.5;
/** In m. What only touches the line between two rooms, such as the end of a wall, also bars it. */
export const TOUCH = 0.005;

export type Barrier = Placed & Partial<Uncut>;

/** A rectangle in the gap between two rooms: `from` and `to` along the edge of one, `near` and `far` across from it. */
interface Patch {
  readonly from: number;
  readonly to: number;
  readonly near: number;
  readonly far: number;
}

/** Where the way between two rooms must be clear. */
export function heightsIn({ floors }: Adjoining): readonly [number, number] {
  const z = Math.max(floors[0].box[2], floors[1].box[2]);
  return [z + CLEAR_AT[0], z + CLEAR_AT[1]];
}

/** Around what a ring has in the gap. Undefined if that is nothing. */
function patchOf(ring: Ring, { edge, across, gap }: Contact, along: Point): Patch | undefined {
  const measure = (at: number, way: Point): number => reachFrom(edge[0], way, ring[at % ring.length] as Point);
  const patch = { from: Infinity, to: -Infinity, near: Infinity, far: -Infinity };
  for (let at = 0; at < ring.length; at++) {
    const first = measure(at, across);
    const second = measure(at + 1, across);
    const near = Math.max(Math.min(first, second), -TOUCH);
    const far = Math.min(Math.max(first, second), gap + TOUCH);
    if (near > far) continue;
    const base = measure(at, along);
    const run = measure(at + 1, along) - base;
    const one = first === second ? base : base + (run * (near - first)) / (second - first);
    const other = first === second ? base + run : base + (run * (far - first)) / (second - first);
    patch.from = Math.min(patch.from, one, other);
    patch.to = Math.max(patch.to, one, other);
    patch.near = Math.min(patch.near, near);
    patch.far = Math.max(patch.far, far);
  }
  return patch.from <= patch.to ? patch : undefined;
}

/** What a hole leaves of a patch. A skin that is thinner than a touch is rounding, and is not left. */
function pierced(patch: Patch, hole: Patch): Patch[] {
  const middle = { ...patch, from: Math.max(patch.from, hole.from), to: Math.min(patch.to, hole.to) };
  if (middle.from >= middle.to || hole.near > patch.far || hole.far < patch.near) return [patch];
  return [
    patch.from < hole.from && { ...patch, to: hole.from },
    patch.to > hole.to && { ...patch, from: hole.to },
    patch.near < hole.near - TOUCH && { ...middle, far: hole.near },
    patch.far > hole.far + TOUCH && { ...middle, near: hole.far },
  ].filter((part) => part !== false);
}

/** The parts of a contact that are clear of these. */
function partsClearOf(contact: Contact, along: Point, barred: Patch[]): Contact[] {
  const { edge, across, gap } = contact;
  const length = distance(edge[0], edge[1]);
  const open: Contact[] = [];
  let reached = 0;
  const openUpTo = (end: number): void => {
    if (end - reached >= NARROWEST)
      open.push({ edge: [step(edge[0], along, reached), step(edge[0], along, end)], across, gap });
  };
  for (const { from, to } of barred.sort((a, b) => a.from - b.from)) {
    openUpTo(Math.min(from, length));
    reached = Math.max(reached, to);
  }
  openUpTo(length);
  return open;
}

/** What is left open of each pair. A door bars the way too, being a way of its own. */
export function openAmong(pairs: readonly Adjoining[], barriers: readonly Barrier[]): Adjoining[] {
  const index = new BoxIndex(barriers);
  const cuts = new Map<number, Map<Mesh, Ring[]>>();
  const ringsOf = (mesh: Mesh, height: number): Ring[] =>
    cached(
      cached(cuts, height, () => new Map()),
      mesh,
      () => slice(mesh, height).flatMap(({ loops, strands }) => [...loops, ...strands]),
    );

  function openParts(contact: Contact, height: number): Contact[] {
    const [a, b] = contact.edge;
    const along = heading(a, b);
    const patchesOf = (mesh: Mesh): Patch[] =>
      ringsOf(mesh, height)
        .map((ring) => patchOf(ring, contact, along))
        .filter((patch) => patch !== undefined);
    const line = boxOf([a[0], a[1], height, b[0], b[1], height]);
    const barred: Patch[] = [];
    for (const { mesh, holes = [] } of index.near(line, contact.gap + TOUCH)) {
      let left = patchesOf(mesh);
      for (const hole of holes.flatMap(patchesOf)) left = left.flatMap((patch) => pierced(patch, hole));
      barred.push(...left);
    }
    return partsClearOf(contact, along, barred);
  }

  return pairs.flatMap((pair) => {
    let open = pair.contacts;
    for (const height of heightsIn(pair)) open = open.flatMap((contact) => openParts(contact, height));
    return open.length > 0 ? { floors: pair.floors, contacts: open } : [];
  });
}
