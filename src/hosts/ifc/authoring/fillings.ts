import type { NewFilling } from "../../../building/changes.ts";
import { polar, type Ring } from "../../../geometry/outline.ts";
import { type Frame, frameOf, place } from "../../../geometry/transform.ts";
import { uprightFrame } from "../../../geometry/wall-mesh.ts";
import type { Editor } from "../edit/editor.ts";
import { FILLED, VOIDED } from "../links.ts";
import { addElement, addProduct, borrowedShape } from "./products.ts";
import { deduct, state } from "./quantities.ts";
import { body, extrusion, profile, rectangle, stored } from "./shapes.ts";

type Noun = "Door" | "Window";

/** In m. An opening stands proud of both faces, so that no viewer leaves a skin over it. */
const PROUD = 0.05;
const FRAME_WIDTH = 0.05;
/** As a share of the frame's depth. */
const PANEL_DEPTH = { Door: 0.5, Window: 0.3 };

const box = (left: number, bottom: number, right: number, top: number): Ring => [
  [left, bottom],
  [right, bottom],
  [right, top],
  [left, top],
];

function glaze(editor: Editor, item: number): void {
  const { draft } = editor;
  const style = editor.once("glass", () => {
    const SurfaceColour = draft.add("IfcColourRgb", { Red: 0.6, Green: 0.8, Blue: 0.9 });
    const rendering = draft.add("IfcSurfaceStyleRendering", {
      SurfaceColour,
      Transparency: 0.7,
      ReflectanceMethod: "NOTDEFINED",
    });
    const glass = draft.add("IfcSurfaceStyle", { Name: "Glass", Side: "BOTH", Styles: [rendering] });
    return draft.schema.name === "IFC2X3" ? draft.add("IfcPresentationStyleAssignment", { Styles: [glass] }) : glass;
  });
  draft.add("IfcStyledItem", { Item: item, Styles: [style] });
}

/** A frame with a leaf or a pane in it. The origin is at the bottom of one jamb, midway through the wall. */
function plainShape(editor: Editor, noun: Noun, { width, height, frameDepth }: NewFilling): number {
  const rim = Math.min(FRAME_WIDTH, width / 4, height / 4);
  const upright = (outline: Ring, holes: Ring[], depth: number): number =>
    extrusion(editor, profile(editor, { outline, holes }), depth, frameOf([0, depth / 2, 0], [0, -1, 0]));
  const [outer, inner] = [box(0, 0, width, height), box(rim, noun === "Door" ? 0 : rim, width - rim, height - rim)];
  // A door's frame has no threshold, so it runs up one jamb and down the other.
  const arch = [...outer.slice(1), ...outer.slice(0, 1), ...inner.slice(0, 1), ...inner.slice(1).reverse()];
  const frame = noun === "Door" ? upright(arch, [], frameDepth) : upright(outer, [inner], frameDepth);
  const panel = upright(inner, [], frameDepth * PANEL_DEPTH[noun]);
  if (noun === "Window") glaze(editor, panel);
  return body(editor, frame, panel);
}

function cutOpening(editor: Editor, frame: Frame, { host, width, height, cut }: NewFilling): number {
  const wall = editor.record(host);
  const hole = rectangle(editor, width, cut.depth + 2 * PROUD, [width / 2, 0]);
  const opening = addProduct(editor, {
    className: "IfcOpeningElement",
    parent: editor.draft.ref(wall, "ObjectPlacement"),
    frame,
    representations: [body(editor, extrusion(editor, hole, height))],
    attributes: { Name: "Opening", PredefinedType: "OPENING" },
  });
  const area = width * height;
  editor.attach(opening, VOIDED, wall);
  state(editor, opening, "OpeningElement", {
    Width: width,
    Height: height,
    Depth: cut.depth,
    Area: area,
    Volume: cut.volume,
  });
  deduct(editor, wall, { area, volume: cut.volume });
  return opening;
}

export function createFilling(editor: Editor, noun: Noun, args: NewFilling): number {
  const { width, height, like } = args;
  const centred = uprightFrame(args.at, polar(args.facing - 90));
  const frame = { ...centred, origin: place(centred, [-width / 2, 0, 0]) };
  const opening = cutOpening(editor, frame, args);
  const record = addElement(editor, args, {
    className: `Ifc${noun}`,
    parent: editor.draft.ref(opening, "ObjectPlacement"),
    frame: like?.frame ?? frame,
    representations: like ? borrowedShape(editor, like.element) : [plainShape(editor, noun, args)],
    attributes: { OverallWidth: stored(editor, width), OverallHeight: stored(editor, height) },
  });
  editor.attach(record, FILLED, opening);
  state(editor, record, noun, { Width: width, Height: height, Perimeter: 2 * (width + height), Area: width * height });
  return record;
}
