import { distance, type Point } from "../outline.ts";
import { countUpTo } from "../sorted.ts";
import { advance, directionAt, type Piece, type Pose, piecesOf, type Segment, sharpest } from "./segment.ts";

/** How far beyond an end a place still counts as on the route: stations are typed with few decimals. */
export const END_SLACK = 1e-3;

interface Placed extends Piece {
  /** Of its segment's start. */
  readonly station: number;
}

export interface Beside {
  readonly station: number;
  /** Positive to the right. */
  readonly offset: number;
}

/** Segments end to end. Its stations run on unbroken from the first, whatever station equations call them. */
export class Route {
  readonly end: number;
  readonly #pieces: Placed[] = [];
  readonly #stations: Float64Array;
  readonly #tree: Branch | undefined;

  constructor(
    readonly segments: readonly Segment[],
    readonly start = 0,
  ) {
    let station = start;
    for (const segment of segments) {
      for (const piece of piecesOf(segment)) this.#pieces.push({ ...piece, station });
      station += segment.length;
    }
    this.end = station;
    this.#stations = Float64Array.from(this.#pieces, (piece) => piece.station + piece.from);
    this.#tree = this.#pieces.length > 0 ? branchOf(this.#pieces) : undefined;
  }

  holds(station: number): boolean {
    return this.#pieces.length > 0 && station >= this.start - END_SLACK && station <= this.end + END_SLACK;
  }

  /** For a station that it holds. */
  poseAt(station: number): Pose {
    const piece = this.#pieces[Math.max(countUpTo(this.#stations, station) - 1, 0)] as Placed;
    const along = station - piece.station;
    return { at: advance(piece.segment, piece.start, piece.from, along), direction: directionAt(piece.segment, along) };
  }

  /** The nearest place on the route. Undefined for a point that lies beyond an end. */
  nearest(x: number, y: number): Beside | undefined {
    const best = this.#tree && nearestIn(this.#tree, x, y, undefined);
    return best && this.holds(best.station + best.ahead) ? best : undefined;
  }

  /** Stations close enough together that the chords between them stay within `sag` of the route. */
  chordStations(sag: number, from = this.start, to = this.end): number[] {
    const stations = this.#pieces.flatMap((piece) => {
      const length = piece.to - piece.from;
      const chords = Math.ceil(length * Math.sqrt(sharpest(piece.segment) / (8 * sag))) || 1;
      return Array.from({ length: chords }, (_, chord) => piece.station + piece.from + (length * chord) / chords);
    });
    return [from, ...stations.filter((station) => station > from + 1e-9 && station < to - 1e-9), to];
  }

  line(sag: number): Point[] {
    return this.#pieces.length === 0 ? [] : this.chordStations(sag).map((station) => this.poseAt(station).at);
  }
}

/** A circle around some pieces that follow each other, and either its two halves or its one piece. */
interface Branch {
  readonly x: number;
  readonly y: number;
  readonly radius: number;
  readonly piece: Placed;
  readonly halves: readonly [Branch, Branch] | undefined;
}

function branchOf(pieces: readonly Placed[]): Branch {
  const [piece, half] = [pieces[0] as Placed, pieces.length >> 1];
  const [[ax, ay], [bx, by]] = [piece.start, (pieces.at(-1) as Placed).end];
  const [x, y] = [(ax + bx) / 2, (ay + by) / 2];
  if (half === 0) return { x, y, radius: (piece.to - piece.from) / 2, piece, halves: undefined };
  const halves = [branchOf(pieces.slice(0, half)), branchOf(pieces.slice(half))] as const;
  return {
    x,
    y,
    radius: Math.max(...halves.map((one) => Math.hypot(one.x - x, one.y - y) + one.radius)),
    piece,
    halves,
  };
}

interface Foot extends Beside {
  readonly gap: number;
  /** How far the point lies past the end of the piece, or before its start if negative. */
  readonly ahead: number;
}

function gapTo(branch: Branch, x: number, y: number): number {
  const dx = x - branch.x;
  const dy = y - branch.y;
  return Math.sqrt(dx * dx + dy * dy) - branch.radius;
}

function nearestIn(branch: Branch, x: number, y: number, best: Foot | undefined): Foot {
  const { halves } = branch;
  if (!halves) {
    const foot = footOn(branch.piece, x, y);
    return best && best.gap <= foot.gap ? best : foot;
  }
  const first = gapTo(halves[0], x, y);
  const second = gapTo(halves[1], x, y);
  if (best && Math.min(first, second) >= best.gap) return best;
  const found = nearestIn(halves[second < first ? 1 : 0], x, y, best);
  return Math.max(first, second) >= found.gap ? found : nearestIn(halves[second < first ? 0 : 1], x, y, found);
}

function footOn(piece: Placed, x: number, y: number): Foot {
  const { segment, start, end, from, to } = piece;
  const within = (along: number): number => Math.min(Math.max(along, from), to);
  const chord = distance(start, end) || 1;
  let along = within(from + ((x - start[0]) * (end[0] - start[0]) + (y - start[1]) * (end[1] - start[1])) / chord);
  for (let round = 0; ; round++) {
    const at = advance(segment, start, from, along);
    const direction = directionAt(segment, along);
    const ahead = (x - at[0]) * Math.cos(direction) + (y - at[1]) * Math.sin(direction);
    const right = (x - at[0]) * Math.sin(direction) - (y - at[1]) * Math.cos(direction);
    // The foot on the circle that touches here. For an arc that is the answer, and for a spiral very near it.
    const curvature = (directionAt(segment, along + 1e-3) - direction) / 1e-3;
    const step = curvature === 0 ? ahead : Math.atan2(ahead * curvature, 1 + right * curvature) / curvature;
    const next = within(along + step);
    if (Math.abs(next - along) < 2e-8 || round === 12) {
      const gap = Math.sqrt(ahead * ahead + right * right);
      return { station: piece.station + along, offset: right < 0 ? -gap : gap, gap, ahead };
    }
    along = next;
  }
}
