// AutoCAD's 255 indexed colours.
const FIRST = [0, 0xff0000, 0xffff00, 0x00ff00, 0x00ffff, 0x0000ff, 0xff00ff, 0xffffff, 0x808080, 0xc0c0c0];
const GREYS = [51, 91, 132, 173, 214, 255];
const BRIGHTNESS = [255, 204, 153, 127, 76];

/** From 10 to 249 there are 24 hues, each in five brightnesses, each full and pale. */
export function indexedColor(index: number): number {
  if (index < 10) return FIRST[index] ?? 0;
  if (index >= 250) return (GREYS[index - 250] ?? 0) * 0x010101;
  const [hue, value] = [(Math.floor(index / 10) - 1) / 4, BRIGHTNESS[(index % 10) >> 1] as number];
  const channel = (offset: number): number => {
    const sector = (offset + hue) % 6;
    return Math.floor(value * (1 - (index % 2 ? 0.5 : 1) * Math.max(0, Math.min(sector, 4 - sector, 1))));
  };
  return (channel(5) << 16) | (channel(3) << 8) | channel(1);
}

export function nearestIndex(rgb: number): number {
  const gap = (index: number): number =>
    Math.hypot(...[16, 8, 0].map((shift) => ((indexedColor(index) >> shift) & 255) - ((rgb >> shift) & 255)));
  let best = 1;
  for (let index = 2; index < 256; index++) if (gap(index) < gap(best)) best = index;
  return best;
}

export const hexOf = (rgb: number): string => `#${(rgb & 0xffffff).toString(16).padStart(6, "0").toUpperCase()}`;
export const rgbOf = (hex: string): number => Number.parseInt(hex.slice(1), 16);

/** AutoCAD stores transparency as an opacity from 0 to 255. */
export const opacityOf = (percent: number): number => Math.floor((255 * (100 - percent)) / 100);
export const percentClear = (opacity: number): number => Math.round(100 - (opacity * 100) / 255);
