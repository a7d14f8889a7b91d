import type { Cell } from "../core/model.ts";
import { type Figure, MEASURES, type Measure, type StatedFigures } from "./port.ts";

/** Stated sizes are nominal (a wall's length is that of its axis), so a figure is impossible only well past them. */
const SLACK = 1.25;
const FLAT = new Set(["Slab", "Ceiling", "Covering", "Plate", "Roof"]);

function product(...factors: (number | null | undefined)[]): number {
  return factors.reduce<number>((total, factor) => total * (factor || Number.POSITIVE_INFINITY), 1);
}

/** The most that a measure can be, given the element's other stated sizes. */
function ceiling(figures: StatedFigures, measure: Measure): number {
  const size = (other: Measure): number | undefined => figures[other]?.[0]?.value;
  const { category } = figures;
  if (category === "Wall") {
    const face = product(size("length"), size("height"));
    if (measure === "area" || measure === "gross_area") return face * SLACK;
    if (measure === "volume") return face * product(size("thickness")) * SLACK ** 2;
  }
  if (category === "Room" || FLAT.has(category)) {
    const outline = Math.max(...[...(figures.gross_area ?? []), ...(figures.area ?? [])].map(({ value }) => value), 0);
    if (measure === "area") return product(size("gross_area")) * SLACK;
    // A room may rise to the roof above its nominal height, and a floor may be thicker than its type.
    if (measure === "volume") return product(outline, size(category === "Room" ? "height" : "thickness")) * 10;
  }
  if (measure === "volume") return product(size("length"), size("width"), size("height")) * 10;
  return Number.POSITIVE_INFINITY;
}

function candidates(figures: StatedFigures, measure: Measure): readonly Figure[] {
  const stated = figures[measure] ?? [];
  if (measure !== "area" || (figures.category !== "Door" && figures.category !== "Window")) return stated;
  // The area that exporters state for a door is often that of all its faces.
  const [width, height] = [figures.width?.[0], figures.height?.[0]];
  return width && height ? [{ value: width.value * height.value, source: "width × height" }] : [];
}

/** The first stated figure that is possible for an element of this size. */
export function statedMeasure(figures: StatedFigures, measure: Measure): Cell {
  const unit = MEASURES[measure];
  const stated = candidates(figures, measure);
  const most = ceiling(figures, measure);
  // No outline is shorter than the circle of the same area.
  const least =
    measure === "perimeter" ? Math.sqrt(4 * Math.PI * (statedMeasure(figures, "area").value as number)) / SLACK : 0;
  const figure = stated.find(({ value }) => value >= least && value <= most);
  const note =
    figure === stated[0] ? undefined : `${stated[0]?.source} is impossible for the element's size and was not used`;
  return figure ? { ...figure, unit, note } : { value: null, unit, note: note ?? "the model states none" };
}
