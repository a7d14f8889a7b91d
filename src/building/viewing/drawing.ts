import { breathe, type Call } from "../../core/call.ts";
import { groupBy } from "../../core/collections.ts";
import { type Box, boxOf } from "../../geometry/box.ts";
import { type Mesh, positionsIn } from "../../geometry/mesh.ts";
import { type Cut, slice } from "../../geometry/slice.ts";
import { mix } from "../../render/colour.ts";
import { DepthBuffer } from "../../render/depth.ts";
import { type Bitmap, OVERSAMPLING, shade } from "../../render/shade.ts";
import type { Sheet } from "../../render/sheet.ts";
import { path } from "../../render/svg.ts";
import { isMissing } from "../geometry/shapes.ts";
import type { Body, BuildingPort, NoGeometry } from "../port.ts";
import type { Camera } from "./camera.ts";
import type { Colouring } from "./colouring.ts";
import type { Paint, Scene, Thing } from "./scene.ts";

/** A thing as the camera sees it. */
export interface Figure {
  readonly thing: Thing;
  readonly body: Body;
  readonly paint: Paint;
  /** In the view's coordinates, as are `extent` and `cuts`. */
  readonly mesh: Mesh;
  readonly extent: Box;
  readonly cuts: readonly Cut[];
  /** Whether it is a room that is drawn as an area, not as a block. */
  readonly isArea: boolean;
}

/** In m above a room's floor: over its finishes, and under its furniture. */
const ROOM_FILL_HEIGHT = 0.12;
const HIDDEN_OPACITY = 0.45;

export async function figuresOf(
  camera: Camera,
  { paintOf }: Colouring,
  call: Call,
): Promise<{ figures: Figure[]; failures: Scene["failures"] }> {
  const figures: Figure[] = [];
  const failures: Scene["failures"][number][] = [];
  for (const [shape, things] of groupBy(camera.things, (thing) => thing.shape)) {
    const ids = things.map(({ id }) => id);
    const bodies = "positions" in shape ? [shape] : await (shape as BuildingPort).meshes(ids, call);
    for (const [row, thing] of things.entries()) {
      if (row % 4000 === 3999) await breathe(call, "Projecting", row / things.length);
      const body = bodies[row] as Body | NoGeometry;
      if (isMissing(body)) failures.push({ ...thing, ...body });
      else figures.push(figureOf(thing, body, paintOf(thing), camera));
    }
  }
  return { figures, failures };
}

function figureOf(thing: Thing, body: Body, paint: Paint, { frame, kind, cuts }: Camera): Figure {
  const mesh = { ...body, positions: positionsIn(frame, body.positions) };
  const extent = boxOf(mesh.positions);
  const isArea = thing.category === "Room" && (kind === "plan" || kind === "section");
  // A room is outlined at its floor, where a sloping ceiling has not yet narrowed it.
  const height = isArea && kind === "plan" ? extent[2] + Math.min(0.01, (extent[5] - extent[2]) / 2) : 0;
  const crosses = (cuts || isArea) && extent[2] <= height && extent[5] > height;
  return { thing, body, paint, mesh, extent, isArea, cuts: crosses ? slice(mesh, height) : [] };
}

/** Paints what lies beyond the cut. What was asked for also shows faintly through whatever hides it. */
export async function paintSurfaces(
  figures: readonly Figure[],
  camera: Camera,
  { sheet, bitmap, call }: { sheet: Sheet; bitmap: Bitmap; call: Call },
): Promise<Set<Figure>> {
  const { scale, width, height } = sheet.viewport;
  const viewport = {
    ...sheet.viewport,
    scale: scale * OVERSAMPLING,
    width: width * OVERSAMPLING,
    height: height * OVERSAMPLING,
  };
  const colours = figures.map(({ paint }) => paint.surface);
  const isKeyed = ({ paint }: Figure): boolean => paint.order !== undefined;
  // Rooms that are only the background must not cover floors that have a colour to show.
  const fillsRooms = !figures.some((one) => isKeyed(one) && /^(Slab|Covering)$/.test(one.thing.category));
  const seen = new Set<Figure>();
  const layer = async (wanted: (figure: Figure) => boolean, near: number, opacity: number): Promise<void> => {
    // Of two surfaces in one plane the first stays, so what was asked for goes first.
    const owners = [...figures.keys()].filter((owner) => wanted(figures[owner] as Figure));
    owners.sort((a, b) => Number(!figures[a]?.thing.subject) - Number(!figures[b]?.thing.subject));
    if (owners.length === 0) return;
    const buffer = new DepthBuffer(viewport, near, -Infinity);
    for (const [place, owner] of owners.entries()) {
      if (place % 4000 === 3999) await breathe(call, "Drawing", place / owners.length);
      const figure = figures[owner] as Figure;
      const loops = figure.cuts.flatMap((cut) => cut.loops);
      if (!figure.isArea) buffer.drawMesh(figure.mesh, owner);
      else if (loops.length === 0) continue;
      else if (camera.kind === "plan" && (fillsRooms || isKeyed(figure))) {
        buffer.drawSheet(
          loops,
          Math.min(near, figure.extent[2] + ROOM_FILL_HEIGHT + (isKeyed(figure) ? 0.01 : 0)),
          owner,
        );
      } else if (isKeyed(figure) && figure.paint.label !== "Room") buffer.drawSheet(loops, -0.01, owner);
    }
    for (const owner of shade({ buffer, colours, opacity }, bitmap, ...sheet.corner))
      seen.add(figures[owner] as Figure);
  };
  const near = camera.cuts ? 0 : Infinity;
  await layer(({ thing }) => !thing.ghost, near, 1);
  // A plan also shows what was asked for and hangs above its cut.
  const overhead = camera.kind === "plan" ? Infinity : near;
  const showsThrough = ({ thing, isArea, cuts }: Figure): boolean =>
    !!thing.subject &&
    (thing.ghost ||
      (!isArea && cuts.length === 0 && !(camera.kind === "plan" && seen.has(figureByThing.get(thing) as Figure))));
  const figureByThing = new Map(figures.map((figure) => [figure.thing, figure]));
  await layer(showsThrough, overhead, HIDDEN_OPACITY);
  return seen;
}

/** The cut faces, as markup. What was asked for comes last, so that nothing covers it. */
export function cutMarkup(figures: readonly Figure[], sheet: Sheet): string {
  const rank = ({ thing, paint }: Figure): number =>
    (thing.subject ? 4 : 0) + (paint.order === undefined ? 0 : 2) + (/^(Wall|Column)$/.test(thing.category) ? 1 : 0);
  const cut = figures.filter(({ cuts, isArea }) => cuts.length > 0 && !isArea).sort((a, b) => rank(a) - rank(b));
  const inPixels = (lines: Cut["loops"]): Cut["loops"] => lines.map((line) => line.map(sheet.pixelOf));
  const drawn = cut.flatMap(({ cuts, paint, thing: { subject, ghost } }) => {
    const line = {
      stroke: subject ? paint.cut : mix(paint.cut, "#000000", 0.35),
      "stroke-width": subject ? 1.6 : 0.7,
      "stroke-linejoin": "round",
      "stroke-dasharray": ghost ? "5 3" : undefined,
    };
    const fill = { fill: paint.cut, "fill-rule": "evenodd", "fill-opacity": ghost ? 0.3 : undefined };
    return cuts.map(
      ({ loops, strands }) => path(inPixels(loops), { ...line, ...fill }, true) + path(inPixels(strands), line),
    );
  });
  return drawn.join("");
}
