import type { Box } from "../geometry/box.ts";
import type { Point } from "../geometry/outline.ts";
import { toThousandths } from "../geometry/rounding.ts";
import type { Colour } from "./colour.ts";
import type { Viewport } from "./depth.ts";
import { element, FAINT, fitted, INK, path, text, textWidth } from "./svg.ts";

export interface LegendEntry {
  readonly label: string;
  readonly color: Colour;
  /** Where it is cut, if that differs. */
  readonly cut_color?: Colour;
  readonly count: number;
}

const [LEFT, TOP, BOTTOM, LEGEND] = [24, 52, 72, 250];
/** Between what is drawn and the edge of its area. Grid bubbles and coordinates go there. */
const PADDING = 46;
const LEGEND_ROW = 22;
const MIN_HEIGHT = 440;

/** The largest of 1, 2, 5, 10, 20… that is not above this. */
function roundBelow(value: number): number {
  const decade = 10 ** Math.floor(Math.log10(value));
  return Number((decade * ([5, 2].find((step) => decade * step <= value) ?? 1)).toPrecision(1));
}

const figure = (value: number): string => String(toThousandths(value));

/** The page: a title, the area of the drawing with a legend to its right, and a scale bar below. */
export class Sheet {
  readonly height: number;
  /** The top left corner of the drawing's area, in pixels. */
  readonly corner: Point = [LEFT, TOP];
  readonly viewport: Viewport;

  /** `extent` is what must be seen, in the view's coordinates. `gutter` is extra room on its left, in pixels. */
  constructor(
    readonly width: number,
    extent: Box,
    gutter = 0,
  ) {
    const [across, up] = [Math.max(extent[3] - extent[0], 0.05), Math.max(extent[4] - extent[1], 0.05)];
    const areaWidth = width - LEFT - LEGEND;
    const tallest = Math.round(width * 0.85) - TOP - BOTTOM;
    const scale = Math.min((areaWidth - 2 * PADDING - gutter) / across, (tallest - 2 * PADDING) / up);
    const areaHeight = Math.max(MIN_HEIGHT, Math.ceil(up * scale) + 2 * PADDING);
    this.height = areaHeight + TOP + BOTTOM;
    this.viewport = {
      left: (extent[0] + extent[3]) / 2 - (areaWidth + gutter) / 2 / scale,
      top: (extent[1] + extent[4]) / 2 + areaHeight / 2 / scale,
      scale,
      width: areaWidth,
      height: areaHeight,
    };
  }

  readonly pixelOf = ([x, y]: Point): Point => {
    const { left, top, scale } = this.viewport;
    return [LEFT + (x - left) * scale, TOP + (top - y) * scale];
  };

  /** Blanks whatever reaches beyond the drawing's area. A clip path would take several times as long. */
  margins(): string {
    const { width, height } = this.viewport;
    const blanks = [
      { x: 0, y: 0, width: this.width, height: TOP },
      { x: 0, y: TOP, width: LEFT, height },
      { x: LEFT + width, y: TOP, width: LEGEND, height },
      { x: 0, y: TOP + height, width: this.width, height: BOTTOM },
    ];
    return blanks.map((blank) => element("rect", { ...blank, fill: "#ffffff" })).join("");
  }

  title(title: string, subtitle: string): string {
    const room = this.width - 2 * LEFT;
    return (
      text(fitted(title, 20, room * 0.6), [LEFT, 33], 20) +
      text(fitted(subtitle, 13, room * 0.38), [this.width - LEFT, 33], 13, { "text-anchor": "end", fill: FAINT }) +
      element("rect", { x: LEFT, y: 43, width: room, height: 1, fill: "#c9ced4" })
    );
  }

  legend(heading: string, entries: readonly LegendEntry[]): string {
    const [x, y] = [this.width - LEGEND + 16, TOP + 22];
    const rows = entries.map(({ label, color, cut_color = color, count }, row) => {
      const base = y + (row + 1) * LEGEND_ROW + 4;
      return (
        element("rect", { x, y: base - 12, width: 16, height: 14, fill: color, stroke: INK, "stroke-width": 0.6 }) +
        element("rect", { x: x + 0.3, y: base - 11.7, width: 8, height: 13.4, fill: cut_color }) +
        text(fitted(label, 12, LEGEND - 100), [x + 23, base], 12) +
        text(String(count), [this.width - LEFT, base], 12, { "text-anchor": "end", fill: FAINT })
      );
    });
    return rows.length > 0
      ? text(fitted(heading, 14, LEGEND - 85), [x, y], 14) +
          text("in view", [this.width - LEFT, y], 11, { "text-anchor": "end", fill: FAINT }) +
          rows.join("")
      : "";
  }

  scaleBar(unit = "m"): string {
    const { scale, width } = this.viewport;
    const step = roundBelow(width / 16 / scale);
    const y = this.height - 30;
    const isCrowded = textWidth(`${figure(5 * step)} ${unit}`, 11) > step * scale * 1.2;
    const parts = [0, 1, 2, 3, 4, 5].map((part) => {
      const x = LEFT + 8 + part * step * scale;
      const block = { x, y, width: step * scale, height: 6, fill: part % 2 ? "#ffffff" : INK, stroke: INK };
      const label = text(`${figure(part * step)}${part === 5 ? ` ${unit}` : ""}`, [x, y + 20], 11, {
        "text-anchor": "middle",
      });
      return (isCrowded && part % 5 ? "" : label) + (part < 5 ? element("rect", block) : "");
    });
    return parts.join("");
  }

  /** `direction` is in the view's coordinates. */
  northArrow([dx, dy]: Point, caption: string): string {
    const [x, y] = [this.width - LEGEND / 2, this.height - 66];
    const length = Math.hypot(dx, dy);
    const at = (ahead: number, aside: number): Point => [
      x + (dx * ahead + dy * aside) / length,
      y - (dy * ahead - dx * aside) / length,
    ];
    const [letterX, letterY] = at(32, 0);
    return (
      element("circle", { cx: x, cy: y, r: 21, fill: "none", stroke: FAINT }) +
      path([[at(21, 0), at(-15, 9), at(-8, 0), at(-15, -9)]], { fill: INK }, true) +
      text("N", [letterX, letterY + 5], 14, { "text-anchor": "middle" }) +
      text(caption, [x, y + 56], 11, { "text-anchor": "middle", fill: FAINT })
    );
  }

  /** Model coordinates along the bottom and the left of a plan whose own origin is at `origin`. */
  coordinates(origin: Point): string {
    const { left, top, scale, width, height } = this.viewport;
    const step = roundBelow(190 / scale);
    const ticks = (from: number, pixels: number): number[] =>
      Array.from(
        { length: Math.ceil(pixels / scale / step) },
        (_, tick) => (Math.ceil(from / step) + tick) * step,
      ).filter((value) => (value - from) * scale > 30 && (value - from) * scale < pixels - 30);
    const style = { "text-anchor": "middle", fill: FAINT };
    const below = ticks(left + origin[0], width).map((value) => {
      const [x] = this.pixelOf([value - origin[0], 0]);
      const tick = element("rect", { x: x - 0.5, y: TOP + height, width: 1, height: 6, fill: FAINT });
      return tick + text(`x ${figure(value)}`, [x, TOP + height + 17], 10, style);
    });
    const beside = ticks(top - height / scale + origin[1], height).map((value) => {
      const [, y] = this.pixelOf([0, value - origin[1]]);
      const tick = element("rect", { x: LEFT - 4, y: y - 0.5, width: 6, height: 1, fill: FAINT });
      return tick + text(`y ${figure(value)}`, [0, 0], 10, { ...style, transform: `translate(15 ${y}) rotate(-90)` });
    });
    return [...below, ...beside].join("");
  }
}
