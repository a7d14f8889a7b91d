// Closed sets of loops, and what planes leave of them. Clipping makes and drops loops by the million, so their corners
// lie in one array that is used like a stack.
import type { Box } from "../box.ts";
import { lengthened } from "../scratch.ts";
import type { Plane } from "./cutters.ts";
import type { Polyhedron } from "./polyhedron.ts";

/** Where each loop starts and ends in the stack, in turn. Loops may overlap, as they count with their signs. */
export type Loops = readonly number[];

/** A stack that one large solid has grown past this is given back. */
const MOST_KEPT = 1 << 18;

/** x, y, z in turn. */
let stack = new Float64Array(0);
let top = 0;
/** Where in the stack each edge starts and ends that the current cut has left on its plane. */
const edges: number[] = [];
let edgeEnds = 0;

function makeRoom(numbers: number): void {
  if (top + numbers > stack.length) stack = lengthened(stack, top + numbers);
}

/** Give this to `dropSince` once the loops made after it are of no more use. */
export const mark = (): number => top;

export function dropSince(marked: number): void {
  top = marked;
}

/** The loops of a solid. All earlier ones are dropped. */
export function loopsOf({ positions, corners, ends }: Polyhedron): Loops {
  top = 0;
  if (stack.length > MOST_KEPT) stack = new Float64Array(MOST_KEPT);
  makeRoom(3 * corners.length);
  const points = stack;
  for (let at = 0; at < corners.length; at++) {
    const corner = (corners[at] as number) * 3;
    points[3 * at] = positions[corner] as number;
    points[3 * at + 1] = positions[corner + 1] as number;
    points[3 * at + 2] = positions[corner + 2] as number;
  }
  const loops: number[] = [];
  for (let at = 0; at < ends.length; at++) {
    loops.push(top, 3 * (ends[at] as number));
    top = 3 * (ends[at] as number);
  }
  return loops;
}

/** What is behind a plane, closed again where it was cut. */
export function behind(loops: Loops, plane: Plane): Loops {
  const kept: number[] = [];
  const x = plane[0];
  const y = plane[1];
  const z = plane[2];
  const offset = plane[3];
  edgeEnds = 0;
  for (let loop = 0; loop < loops.length; loop += 2) {
    const points = stack;
    const start = loops[loop] as number;
    const end = loops[loop + 1] as number;
    let inside = -1;
    let isCut = false;
    for (let at = start; at < end; at += 3) {
      const along = x * (points[at] as number) + y * (points[at + 1] as number) + z * (points[at + 2] as number);
      if (along > offset) isCut = true;
      else inside = at;
    }
    if (inside < 0) continue;
    if (isCut) kept.push(top, addClipped(start, end, inside, plane));
    else kept.push(start, end);
  }
  if (edgeEnds > 0) kept.push(top, addCap());
  return kept;
}

function addCopy(at: number): void {
  const points = stack;
  points[top] = points[at] as number;
  points[top + 1] = points[at + 1] as number;
  points[top + 2] = points[at + 2] as number;
  top += 3;
}

/** Adds what is behind the plane of a loop that has the corner `inside` there, and gives its end. */
function addClipped(start: number, end: number, inside: number, plane: Plane): number {
  makeRoom(2 * (end - start));
  const points = stack;
  const x = plane[0];
  const y = plane[1];
  const z = plane[2];
  let from = inside;
  let before = 0;
  // The first round only finds the height of the corner that it starts from.
  for (let to = inside, left = end - start; left >= 0; left -= 3, to = to + 3 === end ? start : to + 3) {
    const height =
      x * (points[to] as number) + y * (points[to + 1] as number) + z * (points[to + 2] as number) - plane[3];
    if (height > 0 !== before > 0) {
      // Written so that the two loops that share an edge get the very same point.
      for (let axis = 0; axis < 3; axis++) {
        const mixed = (points[to + axis] as number) * before - (points[from + axis] as number) * height;
        points[top + axis] = mixed / (before - height);
      }
      if (before > 0) {
        edges[edgeEnds++] = top;
        edges[edgeEnds++] = top - 3;
      }
      top += 3;
    }
    if (height <= 0 && left < end - start) addCopy(to);
    from = to;
    before = height;
  }
  return top;
}

const isSamePoint = (points: Float64Array, a: number, b: number): boolean =>
  points[a] === points[b] && points[a + 1] === points[b + 1] && points[a + 2] === points[b + 2];

/** Adds one loop through all the edges. Where none goes on from the last, it returns to its start and out to the next. */
function addCap(): number {
  makeRoom(5 * edgeEnds + 3);
  const points = stack;
  const start = top;
  addCopy(edges[0] as number);
  for (let left = edgeEnds; left > 0; left -= 2) {
    let next = left - 2;
    while (next >= 0 && !isSamePoint(points, edges[next] as number, top - 3)) next -= 2;
    if (next < 0) {
      next = 0;
      addCopy(start);
      addCopy(edges[0] as number);
    }
    addCopy(edges[next + 1] as number);
    edges[next] = edges[left - 2] as number;
    edges[next + 1] = edges[left - 1] as number;
  }
  return top;
}

export function volumeIn(loops: Loops): number {
  if (loops.length === 0) return 0;
  const points = stack;
  const first = loops[0] as number;
  const x = points[first] as number;
  const y = points[first + 1] as number;
  const z = points[first + 2] as number;
  let sum = 0;
  for (let loop = 0; loop < loops.length; loop += 2) {
    const start = loops[loop] as number;
    const ax = (points[start] as number) - x;
    const ay = (points[start + 1] as number) - y;
    const az = (points[start + 2] as number) - z;
    for (let at = start + 3; at + 3 < (loops[loop + 1] as number); at += 3) {
      const bx = (points[at] as number) - x;
      const by = (points[at + 1] as number) - y;
      const bz = (points[at + 2] as number) - z;
      const cx = (points[at + 3] as number) - x;
      const cy = (points[at + 4] as number) - y;
      const cz = (points[at + 5] as number) - z;
      sum += ax * (by * cz - bz * cy) + ay * (bz * cx - bx * cz) + az * (bx * cy - by * cx);
    }
  }
  return sum / 6;
}

export function boxAroundLoops(loops: Loops): Box {
  const points = stack;
  const box: [...Box] = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
  for (let loop = 0; loop < loops.length; loop += 2) {
    for (let at = loops[loop] as number; at < (loops[loop + 1] as number); at += 3) {
      for (let axis = 0; axis < 3; axis++) {
        const value = points[at + axis] as number;
        if (value < (box[axis] as number)) box[axis] = value;
        if (value > (box[axis + 3] as number)) box[axis + 3] = value;
      }
    }
  }
  return box;
}
