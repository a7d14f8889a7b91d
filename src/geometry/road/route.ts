import { distance, type Point } from "../outline.ts";
import { countUpTo } from "../terrain/contours.ts";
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
  /** A circle around each piece: x, y and radius. */
  readonly #circles: Float64Array;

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
    this.#circles = Float64Array.from(
      this.#pieces.flatMap(({ start: a, end: b, from, to }) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2, (to - from) / 2]),
    );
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
    const circles = this.#circles;
    const gapTo = (piece: number): number =>
      Math.sqrt((x - (circles[piece * 3] as number)) ** 2 + (y - (circles[piece * 3 + 1] as number)) ** 2) -
      (circles[piece * 3 + 2] as number);
    let first = 0;
    for (let piece = 1, least = gapTo(0); piece < this.#pieces.length; piece++) {
      const gap = gapTo(piece);
      if (gap < least) {
        first = piece;
        least = gap;
      }
    }
    if (this.#pieces.length === 0) return undefined;
    let best = footOn(this.#pieces[first] as Placed, x, y);
    for (let piece = 0; piece < this.#pieces.length; piece++) {
      if (piece === first || gapTo(piece) >= best.gap) continue;
      const foot = footOn(this.#pieces[piece] as Placed, x, y);
      if (foot.gap < best.gap) best = foot;
    }
    return this.holds(best.station + best.ahead) ? best : undefined;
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

/** `ahead` is how far the point lies past the end of the piece, or before its start if negative. */
function footOn(piece: Placed, x: number, y: number): Beside & { gap: number; ahead: number } {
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
