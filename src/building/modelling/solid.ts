import type { Box } from "../../geometry/box.ts";
import { CentreLine } from "../../geometry/centre-line.ts";
import { boundsOf, type Mesh } from "../../geometry/mesh.ts";
import { type Motion, moveFrame, moveMesh, movePoint } from "../../geometry/motion.ts";
import type { Point } from "../../geometry/outline.ts";
import { type Frame, place, type Vector } from "../../geometry/transform.ts";
import type { Cap, End, Strip } from "../../geometry/wall-ends.ts";
import { flat } from "../../geometry/wall-mesh.ts";

/** In m: how far from its planned place the read-back may find an exact shape. */
export const EXACT = 0.002;

/** The shape of an element at one point of a plan. */
export interface Solid {
  /** Only a wall's needs triangles. */
  readonly mesh: Mesh;
  /** How far the host's shape may reach past or fall short of this one. */
  readonly margin: number;
  /** Set when the mesh only stands in for the true shape, so that it shows no openings. */
  readonly rough?: boolean;
  /** Set for a true circle, which a mesh only approaches. */
  readonly round?: boolean;
  readonly frame?: Frame | undefined;
  readonly wall?: Wall | undefined;
}

export interface Wall {
  /** Unknown for a wall in the model that is not straight. `datum` is where distances along it start. */
  readonly strip: (Strip & { readonly datum: Point }) | undefined;
  /** Whether it is known to be as thick as its strip everywhere but at its ends. */
  readonly uniform?: boolean | undefined;
  /** Openings that the mesh does not show, and those that it shows but the plan has closed. */
  readonly cuts: readonly Cut[];
  readonly closed: readonly Cut[];
  /** Of a wall that the plan makes, until it is cut, moved or copied: later walls may still trim it. */
  readonly ends?: Readonly<Record<End, { readonly cap: Cap; readonly joined: boolean }>> | undefined;
}

export interface Cut {
  /** The door or window in it. */
  readonly id: string;
  /** The middle of its bottom edge. */
  readonly at: Vector;
  readonly width: number;
  readonly height: number;
}

export const cloud = (points: readonly Vector[]): Mesh => ({
  positions: new Float64Array(points.flat()),
  indices: new Uint32Array(),
});

/** The corners of a box that is given within a frame. */
export const boxIn = (frame: Frame, [x0, y0, z0, x1, y1, z1]: Box): Mesh =>
  cloud([x0, x1].flatMap((x) => [y0, y1].flatMap((y) => [z0, z1].map((z) => place(frame, [x, y, z])))));

export const extentOf = ({ mesh }: Solid): Box => boundsOf(mesh);

function moveWall(motion: Motion, { strip, uniform, cuts, closed }: Wall): Wall {
  const moved = (point: Point): Point => flat(movePoint(motion, [...point, 0]));
  const moveCut = (cut: Cut): Cut => ({ ...cut, at: movePoint(motion, cut.at) });
  const turn = motion.kind === "mirror" ? -1 : 1;
  return {
    strip: strip && {
      line: new CentreLine(moved(strip.line.start), moved(strip.line.end), strip.line.arc && strip.line.arc * turn),
      thickness: strip.thickness,
      datum: moved(strip.datum),
    },
    uniform,
    cuts: cuts.map(moveCut),
    closed: closed.map(moveCut),
  };
}

export function moveSolid(motion: Motion, solid: Solid): Solid {
  const [minX, minY, , maxX, maxY] = extentOf(solid);
  // A stand-in for the true shape says little of how far that reaches once it is turned.
  const slack = solid.rough && motion.kind !== "move" ? Math.min(maxX - minX, maxY - minY) / 2 : 0;
  return {
    ...solid,
    mesh: moveMesh(motion, solid.mesh),
    margin: solid.margin + slack,
    frame: solid.frame && moveFrame(motion, solid.frame),
    wall: solid.wall && moveWall(motion, solid.wall),
  };
}
