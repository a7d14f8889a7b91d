import { expect, test } from "vitest";
import { Sheet } from "../../src/render/sheet.ts";

const labelsOf = (width, across, unit) =>
  [...new Sheet(width, [0, 0, 0, across, across / 2, 0]).scaleBar(unit).matchAll(/>([^<]+)<\/text>/g)].map(
    ([, label]) => label,
  );

test("a scale bar names only its ends where the labels between would overlap", () => {
  expect(labelsOf(1400, 20, "m")).toEqual(["0", "1", "2", "3", "4", "5 m"]);
  expect(labelsOf(800, 8500, "mm")).toEqual(["0", "2500 mm"]);
});
