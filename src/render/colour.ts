/** `#rrggbb` */
export type Colour = string;

export const channelsOf = (colour: Colour): number[] =>
  [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));

export function mix(from: Colour, to: Colour, share: number): Colour {
  const target = channelsOf(to);
  const parts = channelsOf(from).map((part, place) => Math.round(part + ((target[place] as number) - part) * share));
  return `#${parts.map((part) => part.toString(16).padStart(2, "0")).join("")}`;
}

/** For values that have no order. The first six are Okabe and Ito's, which colour-blind readers can tell apart. */
export const DISTINCT: readonly Colour[] = [
  "#0072b2",
  "#e69f00",
  "#009e73",
  "#d55e00",
  "#cc79a7",
  "#56b4e9",
  "#7b4ea3",
  "#b5bd22",
  "#8c564b",
  "#f0e442",
  "#a01346",
  "#7fd6c2",
];

/** From low to high. */
export const GRADED: readonly Colour[] = ["#fdf0a6", "#bfe28a", "#74cbb0", "#5aabd6", "#7b86d0", "#a566b8"];

/** So many colours, evenly spread through these. */
export function ramp(stops: readonly Colour[], steps: number): Colour[] {
  return Array.from({ length: steps }, (_, step) => {
    const along = steps === 1 ? 0.5 : (step / (steps - 1)) * (stops.length - 1);
    const low = Math.min(Math.floor(along), stops.length - 2);
    return mix(stops[low] as Colour, stops[low + 1] as Colour, along - low);
  });
}
