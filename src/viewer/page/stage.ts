import {
  AmbientLight,
  BackSide,
  type Box3,
  DirectionalLight,
  DoubleSide,
  Group,
  LineBasicMaterial,
  LineSegments,
  type Material,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  type MeshLambertMaterialParameters,
  PerspectiveCamera,
  type Plane,
  Raycaster,
  Scene,
  Sphere,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { SceneHeader } from "../scene.ts";
import { boxAround, type Shape, type Shapes } from "./shapes.ts";

const FIELD_OF_VIEW = 40;
const FROM_SOUTHEAST = new Vector3(0.6, -0.8, 0.6).normalize();

/** What is on show. While a finding has elements, all the others are ghosts. */
export interface Showing {
  readonly visible: readonly Shape[];
  readonly own: readonly Shape[];
  readonly other: readonly Shape[];
}

type PartName = "solid" | "inside" | "glass" | "ghost" | "own" | "other" | "picked" | "lines" | "faint";

const surface = (parameters: MeshLambertMaterialParameters): MeshLambertMaterial =>
  new MeshLambertMaterial({
    flatShading: true,
    side: DoubleSide,
    polygonOffset: true,
    polygonOffsetFactor: 1,
    polygonOffsetUnits: 1,
    ...parameters,
  });
const sheer = (opacity: number) => ({ transparent: true, opacity, depthWrite: false, forceSinglePass: true });

/** The picture: camera, lights and what is drawn. It draws only when something has changed. */
export class Stage {
  readonly bounds: Box3;
  readonly #renderer: WebGLRenderer;
  readonly #scene = new Scene();
  readonly #model = new Group();
  readonly #camera = new PerspectiveCamera(FIELD_OF_VIEW);
  readonly #controls: OrbitControls;
  readonly #parts: Record<PartName, Mesh | LineSegments>;
  #showing: Showing = { visible: [], own: [], other: [] };
  #cut: Plane | undefined;
  #opaque: readonly Shape[] = [];
  #due = false;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly shapes: Shapes,
    colours: SceneHeader["colours"],
  ) {
    this.bounds = boxAround(shapes.all);
    this.#renderer = new WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    const mesh = (material: Material): Mesh => new Mesh(undefined, material);
    this.#parts = {
      solid: mesh(surface({ vertexColors: true })),
      // Where a solid is cut its inside shows, and so looks filled.
      inside: mesh(new MeshBasicMaterial({ color: "#4a4f57", side: BackSide })),
      glass: mesh(surface({ vertexColors: true, ...sheer(0.45) })),
      ghost: mesh(surface({ color: "#b9bec4", ...sheer(0.025) })),
      own: mesh(surface({ color: colours?.own ?? "#000" })),
      other: mesh(surface({ color: colours?.other ?? "#000", ...sheer(0.4) })),
      picked: mesh(new MeshBasicMaterial({ color: "#ffb400", side: DoubleSide, depthTest: false, ...sheer(0.5) })),
      lines: new LineSegments(undefined, new LineBasicMaterial({ color: "#22262b", transparent: true, opacity: 0.4 })),
      faint: new LineSegments(undefined, new LineBasicMaterial({ color: "#22262b", transparent: true, opacity: 0.05 })),
    };
    for (const part of Object.values(this.#parts))
      this.#model.add(Object.assign(part, { frustumCulled: false, visible: false }));
    const [sun, fill] = [new DirectionalLight("#fff", 1.3), new DirectionalLight("#fff", 0.5)];
    sun.position.set(0.35, -0.6, 1);
    fill.position.set(-0.8, 0.4, -0.2);
    this.#scene.add(this.#model, sun, fill, new AmbientLight("#fff", 1.6));
    this.#camera.up.set(0, 0, 1);
    this.#controls = new OrbitControls(this.#camera, canvas);
    this.#controls.zoomToCursor = true;
    this.#controls.listenToKeyEvents(canvas);
    this.#controls.addEventListener("change", () => this.#redraw());
    new ResizeObserver(() => this.#redraw()).observe(canvas);
  }

  #fill(name: PartName, shapes: readonly Shape[]): void {
    const part = this.#parts[name];
    // Only the old indices are freed: the vertices are shared.
    part.geometry.deleteAttribute("position").deleteAttribute("color").dispose();
    part.geometry = this.shapes.geometryOf(shapes, part instanceof LineSegments ? "outline" : "triangles");
    part.visible = shapes.length > 0;
    this.#redraw();
  }

  show(showing: Showing): void {
    this.#showing = showing;
    const { visible, own, other } = showing;
    const marked = new Set([...own, ...other]);
    const [plain, ghosts] = marked.size > 0 ? [[], visible.filter((shape) => !marked.has(shape))] : [visible, []];
    this.#opaque = plain.filter(({ thing }) => !thing.glass);
    this.#fill("solid", this.#opaque);
    this.cut(this.#cut);
    this.#fill(
      "glass",
      plain.filter(({ thing }) => thing.glass),
    );
    this.#fill("ghost", ghosts);
    this.#fill("faint", ghosts);
    this.#fill("own", own);
    this.#fill("other", other);
    this.#fill("lines", [...plain, ...marked]);
  }

  mark(shape: Shape | undefined): void {
    this.#fill("picked", shape ? [shape] : []);
  }

  cut(plane: Plane | undefined): void {
    this.#cut = plane;
    this.#fill(
      "inside",
      plane ? this.#opaque.filter(({ thing, box }) => thing.colour && plane.intersectsBox(box)) : [],
    );
  }

  /** Makes heights look greater, so that flat ground shows its shape. */
  exaggerate(times: number): void {
    this.#model.scale.z = times;
    this.#model.updateMatrixWorld();
    this.#redraw();
  }

  /** Turns to a box, keeping the direction of view unless it is told to start afresh. */
  frame(box: Box3, afresh = false): void {
    if (box.isEmpty()) return;
    const { center, radius } = box.clone().applyMatrix4(this.#model.matrixWorld).getBoundingSphere(new Sphere());
    const direction = afresh ? FROM_SOUTHEAST : this.#camera.getWorldDirection(new Vector3()).negate();
    const narrowing = Math.min(1, this.canvas.clientWidth / this.canvas.clientHeight || 1);
    this.#controls.target.copy(center);
    this.#camera.position
      .copy(center)
      .addScaledVector(direction, Math.max(radius, 0.5) / Math.sin((FIELD_OF_VIEW * Math.PI) / 360) / narrowing);
    this.#controls.update();
    this.#redraw();
  }

  /** What is under the pointer. The elements of a finding come before the ghosts in front of them. */
  pick({ offsetX, offsetY }: MouseEvent): ReturnType<Shapes["hit"]> {
    const caster = new Raycaster();
    const { clientWidth, clientHeight } = this.canvas;
    caster.setFromCamera(new Vector2((offsetX / clientWidth) * 2 - 1, 1 - (offsetY / clientHeight) * 2), this.#camera);
    const ray = caster.ray.applyMatrix4(this.#model.matrixWorld.clone().invert());
    const { visible, own, other } = this.#showing;
    return this.shapes.hit([...own, ...other], ray, this.#cut) ?? this.shapes.hit(visible, ray, this.#cut);
  }

  #redraw(): void {
    if (this.#due) return;
    this.#due = true;
    requestAnimationFrame(() => {
      this.#due = false;
      const { clientWidth, clientHeight } = this.canvas;
      const camera = this.#camera;
      const distance = camera.position.distanceTo(this.#controls.target);
      const reach = camera.position.length() + this.bounds.getSize(new Vector3()).length() * this.#model.scale.z;
      Object.assign(camera, {
        aspect: clientWidth / clientHeight,
        near: distance / 100,
        far: Math.max(reach, distance) * 2,
      });
      camera.updateProjectionMatrix();
      this.#renderer.setSize(clientWidth, clientHeight, false);
      this.#renderer.clippingPlanes = this.#cut ? [this.#cut.clone().applyMatrix4(this.#model.matrixWorld)] : [];
      this.#renderer.render(this.#scene, camera);
    });
  }
}
