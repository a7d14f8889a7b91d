import fc from "fast-check";
import { expect, test } from "vitest";
import { DepthBuffer } from "../../src/render/depth.ts";
import { shade } from "../../src/render/shade.ts";

const triangle = fc
  .tuple(fc.integer({ min: -10, max: 50 }), fc.array(fc.integer({ min: 0, max: 150 }), { minLength: 9, maxLength: 9 }))
  .map(([shift, figures]) => ({
    positions: Float64Array.from(figures, (one) => shift + one / 10),
    indices: [0, 1, 2],
  }));
const pictures = fc.array(fc.tuple(fc.constantFrom(24, 40), fc.array(triangle, { maxLength: 3 })), { minLength: 2 });

function drawn([size, meshes], spent) {
  const buffer = new DepthBuffer({ left: 0, top: size, scale: 1, width: size, height: size }, Infinity, spent);
  for (const [owner, mesh] of meshes.entries()) buffer.drawMesh(mesh, owner);
  return buffer;
}

function shaded(buffer) {
  const size = buffer.viewport.width / 2;
  const bitmap = { width: size, height: size, rgb: new Uint8Array(3 * size * size).fill(255) };
  shade({ buffer, colours: ["#ff0000", "#00ff00", "#0000ff"], opacity: 1 }, bitmap, 0, 0);
  return bitmap.rgb.join();
}

test("a buffer that is used again, and shaded only where it is drawn on, gives what a new one shaded all over does", () => {
  const property = fc.property(pictures, (all) => {
    let spent: DepthBuffer | undefined;
    for (const picture of all) {
      const fresh = drawn(picture);
      Object.assign(fresh.drawn, { top: 0, left: 0, bottom: picture[0], right: picture[0] });
      spent = drawn(picture, spent);
      expect(shaded(spent)).toBe(shaded(fresh));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
