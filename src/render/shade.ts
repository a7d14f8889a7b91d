import { type Colour, channelsOf } from "./colour.ts";
import type { DepthBuffer } from "./depth.ts";
import type { Facets } from "./facets.ts";

/** Red, green and blue for each pixel, row by row. */
export interface Bitmap {
  readonly width: number;
  readonly height: number;
  readonly rgb: Uint8Array;
}

/** A depth buffer has this many pixels each way for one of the picture, which smooths the edges. */
export const OVERSAMPLING = 2;
const LIGHT = [-0.35, 0.55, 0.76] as const;
const WHITE = 0xffffff;

/** Whether a line belongs between two neighbouring pixels. */
const divides = (facets: Facets, a: number, b: number, x: number, y: number): boolean =>
  a !== b && (a === 0 || b === 0 || facets.ownerOf(a) !== facets.ownerOf(b) || !facets.areFlush(a, b, x, y));

/** By facet number, packed as 0xrrggbb. A face that is square to the eye has exactly its owner's colour. */
function litColours(facets: Facets, colours: readonly Colour[]): Uint32Array {
  const channels = new Map([...new Set(colours)].map((colour) => [colour, channelsOf(colour)]));
  const byOwner = colours.map((colour) => channels.get(colour) as number[]);
  const lit = new Uint32Array(facets.count + 1).fill(WHITE);
  for (let facet = 1; facet <= facets.count; facet++) {
    const light = 1 + 0.36 * (facets.facing(facet, LIGHT) - LIGHT[2]);
    const parts = byOwner[facets.ownerOf(facet)] as number[];
    let packed = 0;
    for (let channel = 0; channel < 3; channel++)
      packed = (packed << 8) | Math.min(255, ((parts[channel] as number) * light + 0.5) | 0);
    lit[facet] = packed;
  }
  return lit;
}

const darkened = (packed: number): number => ((packed >> 2) & 0x3f3f3f) + 0x141414;

export interface Layer {
  readonly buffer: DepthBuffer;
  /** By owner. */
  readonly colours: readonly Colour[];
  /** Below 1, what is already on the bitmap shows through. */
  readonly opacity: number;
}

/** Paints a depth buffer, with its outlines, at this place of the bitmap. Returns the owners that can be seen. */
export function shade({ buffer, colours, opacity }: Layer, bitmap: Bitmap, left: number, top: number): Set<number> {
  const { pixels, facets } = buffer;
  const { width, height } = buffer.viewport;
  const { rgb } = bitmap;
  const lit = litColours(facets, colours);
  const seen = new Uint8Array(lit.length);
  const sample = (pixel: number, x: number, y: number): number => {
    const here = pixels[pixel] as number;
    const right = pixels[pixel + 1] as number;
    const below = pixels[pixel + width] as number;
    seen[here] = 1;
    const lined = divides(facets, here, right, x, y) || divides(facets, here, below, x, y);
    return lined ? darkened(lit[here || right || below] as number) : (lit[here] as number);
  };
  // An outline lies just before what it goes round.
  const { drawn } = buffer;
  const [firstX, firstY] = [Math.max(drawn.left - 2, 0) & ~1, Math.max(drawn.top - 2, 0) & ~1];
  const [endX, endY] = [Math.min(drawn.right, width - 2), Math.min(drawn.bottom, height - 2)];
  for (let y = firstY; y < endY; y += 2) {
    let at = ((top + y / 2) * bitmap.width + left + firstX / 2) * 3;
    for (let x = firstX, pixel = y * width + x; x < endX; x += 2, pixel += 2, at += 3) {
      const here = pixels[pixel] as number;
      const plain = isPlain(pixels, pixel, width);
      if (plain && here === 0) continue;
      seen[here] = 1;
      const a = plain ? (lit[here] as number) : sample(pixel, x, y);
      if (plain && opacity === 1) {
        rgb[at] = a >> 16;
        rgb[at + 1] = a >> 8;
        rgb[at + 2] = a;
        continue;
      }
      const b = plain ? a : sample(pixel + 1, x + 1, y);
      const c = plain ? a : sample(pixel + width, x, y + 1);
      const d = plain ? a : sample(pixel + width + 1, x + 1, y + 1);
      for (let channel = 0, shift = 16; channel < 3; channel++, shift -= 8) {
        const sum = ((a >> shift) & 255) + ((b >> shift) & 255) + ((c >> shift) & 255) + ((d >> shift) & 255);
        rgb[at + channel] = (sum / 4) * opacity + (rgb[at + channel] as number) * (1 - opacity) + 0.5;
      }
    }
  }
  return facets.ownersOf(seen);
}

/** Whether a block of four pixels, and the neighbours that they are compared with, all show one facet. */
function isPlain(pixels: Uint32Array, pixel: number, width: number): boolean {
  const here = pixels[pixel];
  const second = pixel + width;
  return (
    pixels[pixel + 1] === here &&
    pixels[pixel + 2] === here &&
    pixels[second] === here &&
    pixels[second + 1] === here &&
    pixels[second + 2] === here &&
    pixels[second + width] === here &&
    pixels[second + width + 1] === here
  );
}
