import { defineRead } from "../../core/operation.ts";
import { viewInput } from "../../core/view-input.ts";

export const view = defineRead({
  name: "document.view",
  port: "building",
  description:
    "A picture (PNG) and its legend: a floor plan with room labels, a section, an elevation or a 3D view. " +
    "It can colour by any field, highlight or isolate a selection, and preview a plan's token.",
  input: viewInput,
  example: { kind: "plan", level: "Level 1", color_by: "FireRating", highlight: { category: "Door" } },
  run: async (request, context) => (await import("../viewing/picture.ts")).picture(request, context),
});
