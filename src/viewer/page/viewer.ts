import { Box3, Plane, Vector3 } from "three";
import type { SceneHeader, SceneSet, SceneThing, SceneTopic } from "../scene.ts";
import { byId, make, tell } from "./dom.ts";
import { boxAround, type Shape, Shapes } from "./shapes.ts";
import { Stage } from "./stage.ts";

/** In pixels. A pointer that moves further between down and up is orbiting, not picking. */
const CLICK_SLOP = 4;
/** Around a finding's place, in the scene's unit. */
const FINDING_MARGIN = 1;

export type Properties = (thing: SceneThing) => Promise<readonly SceneSet[]>;

function grouped<T>(items: readonly T[], keyOf: (item: T) => string): [string, T[]][] {
  const groups = new Map<string, T[]>();
  for (const item of items) (groups.get(keyOf(item)) ?? groups.set(keyOf(item), []).get(keyOf(item)))?.push(item);
  return [...groups];
}

/** Ties the page's controls to the picture. */
export class Viewer {
  readonly #shapes: Shapes;
  readonly #stage: Stage;
  readonly #hidden: Set<string>;
  readonly #level = byId<HTMLSelectElement>("level");
  #topic: SceneTopic | undefined;
  #picked: Shape | undefined;

  constructor(
    private readonly header: SceneHeader,
    geometry: ArrayBuffer,
    private readonly propertiesOf: Properties,
  ) {
    document.title = header.title;
    byId("title").textContent = header.title;
    byId("viewer").hidden = false;
    this.#hidden = new Set(header.hidden);
    this.#shapes = new Shapes(header, geometry);
    this.#stage = new Stage(byId("canvas"), this.#shapes, header.colours);
    this.#listLayers();
    this.#listFindings();
    this.#offerSection();
    this.#offerPicking();
    byId("notes").append(...header.notes.map((note) => make("li", {}, note)));
    byId("fit").onclick = () => this.#jump(undefined);
    byId("menu").onclick = () => byId("viewer").classList.toggle("flipped");
    this.#show();
    this.#stage.frame(this.#stage.bounds, true);
    tell(header.things.length > 0 ? "" : "There is nothing with a shape to show.");
  }

  #visible(): Shape[] {
    const level = this.#level.selectedIndex > 0 && this.#level.value;
    return this.#shapes.all.filter(({ thing }) => !this.#hidden.has(thing.layer) && (!level || thing.level === level));
  }

  #at(places: readonly number[] = []): Shape[] {
    return places.map((place) => this.#shapes.all[place] as Shape);
  }

  #show(): void {
    this.#stage.show({
      visible: this.#visible(),
      own: this.#at(this.#topic?.own),
      other: this.#at(this.#topic?.other),
    });
  }

  #listLayers(): void {
    const { all } = this.#shapes;
    const layers = grouped(all, ({ thing }) => thing.layer).sort(([a], [b]) => a.localeCompare(b));
    for (const [layer, { length }] of layers) {
      const onchange = (): void => {
        if (!this.#hidden.delete(layer)) this.#hidden.add(layer);
        this.#show();
      };
      const box = make("input", { type: "checkbox", checked: !this.#hidden.has(layer), onchange });
      byId("layers").append(make("label", {}, box, layer, length > 1 && make("small", {}, String(length))));
    }
    const levels = grouped(
      all.filter(({ thing }) => thing.level),
      ({ thing }) => thing.level as string,
    )
      .map(([name, shapes]) => ({ name, height: shapes.reduce((sum, { box }) => sum + box.min.z, 0) / shapes.length }))
      .sort((a, b) => a.height - b.height);
    this.#level.append(...levels.map(({ name }) => make("option", { value: name }, name)));
    this.#level.hidden = levels.length < 2;
    this.#level.onchange = () => this.#show();
    const heights = byId<HTMLSelectElement>("heights");
    heights.hidden = all.every(({ thing }) => thing.colour);
    heights.onchange = () => this.#stage.exaggerate(Number(heights.value));
  }

  #listFindings(): void {
    const groups = grouped(this.header.topics, ({ group }) => group);
    byId("findings").hidden = groups.length === 0;
    for (const [place, [group, topics]] of groups.entries()) {
      const buttons = topics.map((topic) => {
        const button = make(
          "button",
          { className: topic.severity, disabled: topic.own.length + topic.other.length === 0 },
          topic.title,
        );
        button.onclick = () => this.#jump(this.#topic === topic ? undefined : topic, button);
        return button;
      });
      byId("findings").append(
        make(
          "details",
          { open: place === 0 },
          make("summary", {}, group, make("small", {}, String(topics.length))),
          buttons,
        ),
      );
    }
  }

  /** With no finding, goes back to the whole model. */
  #jump(topic: SceneTopic | undefined, button?: HTMLElement): void {
    this.#topic = topic;
    document.querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (topic) button?.setAttribute("aria-current", "true");
    const subjects = this.#at(topic && [...topic.own, ...topic.other]);
    const spot = topic?.at && new Box3().setFromArray(topic.at).translate(new Vector3(...this.header.origin).negate());
    this.#show();
    this.#stage.frame(
      topic ? (spot ?? boxAround(subjects)).expandByScalar(FINDING_MARGIN) : boxAround(this.#visible()),
    );
    this.#pick(undefined);
    const pair = topic?.at && subjects.map(({ thing }) => thing.name ?? thing.id).join(" × ");
    tell(topic ? [topic.title, pair].filter(Boolean).join(" ") : "");
  }

  #offerSection(): void {
    const [axis, slider, flip] = [
      byId<HTMLSelectElement>("axis"),
      byId<HTMLInputElement>("slider"),
      byId<HTMLInputElement>("flip"),
    ];
    const update = (): void => {
      const along = axis.selectedIndex - 1;
      byId("cutting").hidden = along < 0;
      this.#stage.cut(undefined);
      if (along < 0) return;
      const { min, max } = this.#stage.bounds;
      const position = min.clone().lerp(max, slider.valueAsNumber).getComponent(along);
      // The first view is from the south-east, so that is the side to take away.
      const side = flip.checked === (along === 1) ? -1 : 1;
      this.#stage.cut(new Plane(new Vector3().setComponent(along, side), -side * position));
      byId("position").textContent =
        `${(position + (this.header.origin[along] as number)).toFixed(2)} ${this.header.unit}`;
    };
    for (const control of [axis, slider, flip]) control.oninput = update;
  }

  #offerPicking(): void {
    const canvas = byId("canvas");
    let down: PointerEvent | undefined;
    canvas.addEventListener("pointerdown", (event) => {
      down = event;
    });
    canvas.addEventListener("click", (event) => {
      if (down && Math.hypot(event.x - down.x, event.y - down.y) <= CLICK_SLOP) this.#pick(this.#stage.pick(event));
    });
    canvas.addEventListener("dblclick", () => this.#picked && this.#stage.frame(this.#picked.box));
    addEventListener("keydown", ({ key }) => key === "Escape" && this.#pick(undefined));
    byId("close").onclick = () => this.#pick(undefined);
  }

  #pick(hit: { shape: Shape; point: Vector3 } | undefined): void {
    this.#picked = hit?.shape;
    this.#stage.mark(hit?.shape.thing.colour ? hit.shape : undefined);
    byId("properties").hidden = !hit;
    if (!hit) return;
    const { thing } = hit.shape;
    const point = hit.point
      .add(new Vector3(...this.header.origin))
      .toArray()
      .map((part) => part.toFixed(3));
    const table = ({ name, rows }: SceneSet): HTMLElement | false =>
      rows.length > 0 &&
      make(
        "table",
        {},
        make("caption", {}, name),
        rows.map(([key, value]) => make("tr", {}, make("th", {}, key), make("td", {}, value))),
      );
    const rows: [string, string][] = [
      ["id", thing.id],
      ["level", thing.level ?? ""],
      [`x, y, z (${this.header.unit})`, point.join(", ")],
    ];
    const head = [
      make("h2", {}, thing.name ?? thing.layer),
      table({ name: thing.layer, rows: rows.filter(([, value]) => value) }),
    ];
    const fill = (sets: readonly SceneSet[]): void => {
      if (this.#picked === hit.shape) byId("sets").replaceChildren(make("div", {}, head, sets.map(table)));
    };
    fill([]);
    this.propertiesOf(thing).then(fill, tell);
  }
}
