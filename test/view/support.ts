import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

// The CommonJS copy, since an instance starts only once and a server in this process starts the other.
const { initWasm, Resvg } = createRequire(import.meta.url)("@resvg/resvg-wasm");
const ready = initWasm(readFileSync("node_modules/@resvg/resvg-wasm/index_bg.wasm"));

/** Decoded by resvg, which shares no code with our encoder. */
export async function decode(png) {
  await ready;
  const [width, height] = [png.readUInt32BE(16), png.readUInt32BE(20)];
  const size = `width="${width}" height="${height}"`;
  const image = `<image ${size} image-rendering="optimizeSpeed" href="data:image/png;base64,${png.toString("base64")}"/>`;
  const pixels = Buffer.from(
    new Resvg(`<svg xmlns="http://www.w3.org/2000/svg" ${size}>${image}</svg>`).render().pixels,
  );
  const pixel = (x, y) => {
    const at = (Math.floor(y) * width + Math.floor(x)) * 4;
    return `#${pixels.toString("hex", at, at + 3)}`;
  };
  /** The pixels of the drawing's area, without the title, the legend and the scale bar, whose colour passes. */
  const where = (test) => {
    const found = [];
    for (let y = 52; y < height - 72; y++)
      for (let x = 24; x < width - 250; x++) if (test(pixel(x, y))) found.push([x, y]);
    return found;
  };
  return { size: [width, height], pixel, where };
}

/** A view's answer with its picture. For a plan, `at` gives the colour at model coordinates. */
export async function look(model, request = {}, tool = "view") {
  const { content, isError } = await model.raw(tool, request);
  const answer = JSON.parse(content[0].text);
  if (isError) throw Object.assign(new Error(), answer);
  const picture = content[1] && (await decode(Buffer.from(content[1].data, "base64")));
  const { top_left: [left, top] = [], pixels_per_metre: scale, legend = [] } = answer;
  return {
    ...answer,
    ...picture,
    at: (x, y) => picture.pixel((x - left) * scale, (top - y) * scale),
    counts: Object.fromEntries(legend.map(({ label, count }) => [label, count])),
    colour: (wanted) =>
      legend.map(({ label, color, cut_color }) => label === wanted && (cut_color ?? color)).find(Boolean),
  };
}

/** Width and height, in pixels, of a set of them. */
export function spanOf(pixels) {
  return [0, 1].map((axis) => {
    const sorted = pixels.map((pixel) => pixel[axis]).sort((a, b) => a - b);
    return sorted.at(-1) - sorted[0] + 1;
  });
}
