import { unique } from "../../../core/collections.ts";
import type { Model } from "../../../core/documents/model.ts";
import type { Call } from "../../../core/runtime/call.ts";
import { type Camera, FIELD_OF_VIEW } from "../../../formats/bcf/viewpoint.ts";
import { type Box, boxAround, centreOf, sizeOf } from "../../../geometry/box.ts";
import { boundsOf, type Mesh, positionsIn } from "../../../geometry/mesh.ts";
import { boxDepth, grown } from "../../../geometry/proximity.ts";
import { type Frame, frameOf, place, scale, type Vector } from "../../../geometry/transform.ts";
import type { Colour } from "../../../render/colour.ts";
import { DepthBuffer } from "../../../render/depth.ts";
import { type Bitmap, OVERSAMPLING, shade } from "../../../render/shade.ts";
import { bodiesOf, isMissing } from "../../geometry/shapes.ts";
import { textsOf } from "../../lookup.ts";
import type { BuildingPort } from "../../port.ts";
import { COLOURS, type Finding, idsIn, standingIn, type Topic } from "../findings.ts";

const [WIDTH, HEIGHT] = [480, 360];
const SURROUNDINGS: Colour = "#e9e9e6";
/** In m. A view is never closer than this, so that it shows where in the building it is. */
const LEAST_RADIUS = 1.2;
/** More would only make a slower picture. */
const MAX_SURROUNDINGS = 4000;
/** In pixels. Surroundings that are smaller than this, or have more triangles than pixels, would only speckle the backdrop. */
const LEAST_SURROUNDING = 3;

/** Where to stand to see a topic. The frame's z points at the eye. */
export interface Outlook {
  readonly frame: Frame;
  readonly radius: number;
}

function outlookOn(box: Box, reach: number): Outlook {
  const [x, y] = sizeOf(box);
  // From above, and towards the longer side.
  const towardsEye: Vector = x >= y ? [0.45, -0.75, 0.5] : [0.75, -0.45, 0.5];
  const frame = frameOf(centreOf(box), towardsEye, [-towardsEye[1], towardsEye[0], 0]);
  return { frame, radius: Math.max(LEAST_RADIUS, Math.hypot(...sizeOf(box)) * reach) };
}

export const outlookOnElements = (boxes: readonly Box[]): Outlook | undefined =>
  boxes.length > 0 ? outlookOn(boxAround(boxes), 0.5) : undefined;

export function outlookOnSpots(findings: readonly Finding[]): Outlook | undefined {
  const spots = findings.flatMap(({ at }) => (at ? [at] : []));
  return spots.length > 0 ? outlookOn(boxAround(spots), spots.length > 1 ? 0.55 : 0.7) : undefined;
}

/** Rounded, so that a viewpoint is not taken for changed when only the noise in a mesh has. */
export function cameraOf({ frame, radius }: Outlook): Camera {
  const to = (digits: number, [x, y, z]: Vector): Vector => {
    const round = (figure: number): number => Number(figure.toFixed(digits));
    return [round(x), round(y), round(z)];
  };
  const distance = radius / Math.sin((FIELD_OF_VIEW * Math.PI) / 360);
  return {
    eye: to(4, place(frame, [0, 0, distance])),
    direction: to(6, scale(frame.z, -1)),
    up: to(6, frame.y),
    fieldOfView: FIELD_OF_VIEW,
  };
}

const bulk = (mesh: Mesh): number => Math.hypot(...sizeOf(boundsOf(mesh)));

interface Scenery {
  readonly mesh: Mesh;
  readonly box: Box;
  readonly size: number;
  readonly triangles: number;
}

/** Of scenery that is sorted with the largest first. */
function surroundings(scenery: readonly Scenery[], { frame, radius }: Outlook): Mesh[] {
  const region = grown([...frame.origin, ...frame.origin], radius * 1.5);
  const around: Mesh[] = [];
  for (const { mesh, box, size, triangles } of scenery) {
    const pixels = (size * HEIGHT) / (2 * radius);
    if (pixels < LEAST_SURROUNDING || around.length === MAX_SURROUNDINGS) break;
    if (triangles <= pixels ** 2 && boxDepth(region, box) > 0) around.push(mesh);
  }
  return around;
}

function doubled({ width, height, rgb: small }: Bitmap): Bitmap {
  const rgb = new Uint8Array(small.length * 4);
  const stride = width * 6;
  for (let y = 0, from = 0; y < height; y++) {
    const start = 2 * y * stride;
    for (let at = start; at < start + stride; at += 6) {
      rgb[at] = rgb[at + 3] = small[from++] as number;
      rgb[at + 1] = rgb[at + 4] = small[from++] as number;
      rgb[at + 2] = rgb[at + 5] = small[from++] as number;
    }
    rgb.copyWithin(start + stride, start, start + stride);
  }
  return { width: width * 2, height: height * 2, rgb };
}

/** The shapes that the topics of a report are about, and those around them. */
export class Stage {
  readonly #bodies = new Map<Model | undefined, Map<string | undefined, Mesh>>();
  #scenery: Promise<Scenery[]> | undefined;
  #spent: DepthBuffer | undefined;
  #turned = new Float64Array(0);

  private constructor(
    private readonly model: Model,
    /** The models whose shapes are the surroundings. */
    private readonly around: readonly Model[],
    private readonly call: Call,
  ) {}

  static async of(model: Model, topics: readonly Topic[], call: Call): Promise<Stage> {
    const clashing = topics.flatMap(({ result, issue }) => (issue && result.other) || []);
    const stage = new Stage(model, unique([model, ...clashing]), call);
    for (const source of unique([model, ...topics.flatMap(({ result }) => result.other ?? [])])) {
      const port = source.ports.building as BuildingPort;
      const ids = (await port.identify(idsIn(source, model, topics))).flat();
      const bodies = await bodiesOf(port, ids, call);
      stage.#bodies.set(source, new Map(bodies.flatMap((body, row) => (isMissing(body) ? [] : [[ids[row], body]]))));
    }
    return stage;
  }

  /** The shapes on each side of a topic's findings. */
  #subjects(topic: Topic): [Mesh[], Mesh[]] {
    const { result } = topic;
    const findings = standingIn(topic);
    const [ours, theirs] = [this.#bodies.get(this.model), this.#bodies.get(result.other)];
    return [
      unique(findings.flatMap(({ id }) => ours?.get(id) ?? [])),
      unique(findings.flatMap(({ otherId }) => theirs?.get(otherId) ?? [])),
    ];
  }

  /** Undefined for a topic that has nothing to see. */
  outlook(topic: Topic): Outlook | undefined {
    return outlookOnSpots(topic.findings) ?? outlookOnElements(this.#subjects(topic).flat().map(boundsOf));
  }

  /** A picture of the topic's elements in colour, seen through whatever stands in front of them. */
  async snapshot(topic: Topic, { frame, radius }: Outlook): Promise<Bitmap> {
    this.#scenery ??= this.#readScenery();
    const around = surroundings(await this.#scenery, { frame, radius });
    const paint = (
      bitmap: Bitmap,
      groups: readonly (readonly [Mesh[], Colour])[],
      near: number,
      opacity: number,
    ): void => {
      const [width, height] = [bitmap.width * OVERSAMPLING, bitmap.height * OVERSAMPLING];
      const viewport = { left: (-radius * width) / height, top: radius, scale: height / (2 * radius), width, height };
      const [buffer, colours] = [new DepthBuffer(viewport, near, this.#spent), [] as Colour[]];
      this.#spent = buffer;
      for (const [meshes, colour] of groups) {
        for (const { positions, indices } of meshes) {
          buffer.drawMesh(
            { positions: positionsIn(frame, positions, this.#roomFor(positions.length)), indices },
            colours.push(colour) - 1,
          );
        }
      }
      shade({ buffer, colours, opacity }, bitmap, 0, 0);
    };
    // The surroundings are most of the work and are only a backdrop, so they are drawn at half the size.
    const backdrop = { width: WIDTH / 2, height: HEIGHT / 2, rgb: new Uint8Array((WIDTH * HEIGHT * 3) / 4).fill(255) };
    paint(backdrop, [[around, SURROUNDINGS]], radius, 0.55);
    const bitmap = doubled(backdrop);
    const [ours, theirs] = this.#subjects(topic);
    paint(
      bitmap,
      [
        [ours, COLOURS.own],
        [theirs, COLOURS.other],
      ],
      Infinity,
      1,
    );
    // The smaller of a pair is often wholly inside the larger, or behind it.
    const [first, second] = [ours[0], theirs[0]];
    if (first && second)
      paint(bitmap, [bulk(first) < bulk(second) ? [ours, COLOURS.own] : [theirs, COLOURS.other]], Infinity, 0.45);
    return bitmap;
  }

  /** A snapshot turns thousands of meshes, each of which is done with before the next. */
  #roomFor(length: number): Float64Array {
    if (this.#turned.length < length) this.#turned = new Float64Array(2 * length);
    return this.#turned.subarray(0, length);
  }

  /** The largest first. */
  async #readScenery(): Promise<Scenery[]> {
    const found = [];
    for (const model of this.around) {
      const port = model.ports.building as BuildingPort;
      const all = await port.select({});
      const categories = await textsOf(port, all, "category");
      const built = all.filter((_, row) => categories[row] !== "Room");
      found.push(await port.meshes(built, this.call));
    }
    return found
      .flat()
      .flatMap((mesh) =>
        isMissing(mesh) ? [] : { mesh, box: boundsOf(mesh), size: bulk(mesh), triangles: mesh.indices.length / 3 },
      )
      .sort((a, b) => b.size - a.size);
  }
}
