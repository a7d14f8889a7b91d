import { decode } from "../view/support.ts";

/** How many of a PNG's pixels, of every third row and column, have red, green and blue that pass the test. */
export async function pixelsLike(png, test) {
  const {
    size: [width, height],
    pixel,
  } = await decode(Buffer.from(png));
  let found = 0;
  for (let y = 0; y < height; y += 3)
    for (let x = 0; x < width; x += 3) if (test([...Buffer.from(pixel(x, y).slice(1), "hex")])) found++;
  return found;
}

export const isRed = ([red, green, blue]) => red > blue + 80 && red > green + 60;
export const isBlue = ([red, , blue]) => blue > red + 50;
