// A view as a PNG with its answer: a title, the drawing with a key to its right, and a scale bar below.
import { Area } from "../../render/area.ts";
import { coordinates, keyMarks, northArrow, scaleBar } from "../../render/furniture.ts";
import { fitted } from "../../render/lettering.ts";
import { FAINT, type Mark, rectangle, text, WHITE } from "../../render/marks.ts";
import { encodePng } from "../../render/png.ts";
import type { Bitmap } from "../../render/shade.ts";
import type { Answer } from "../documents/model.ts";
import { foreignFonts } from "./fonts.ts";
import { sharedOverlay } from "./overlay.ts";
import { type Blank, type Drawing, isBlank, type Subject } from "./subject.ts";

const WIDTH = 1400;
const LEFT = 24;
const TOP = 52;
const BOTTOM = 72;
const KEY_WIDTH = 250;
/** Between what is drawn and the edge of its area. Grid bubbles go there. */
const PADDING = 46;
const MIN_HEIGHT = 440;

function areaFor(subject: Subject, width: number): { area: Area; bitmap: Bitmap } {
  const { withSymbols: extent = subject.extent, gutter = 0 } = subject;
  const across = Math.max(extent[3] - extent[0], 0.05);
  const up = Math.max(extent[4] - extent[1], 0.05);
  const room = width - LEFT - KEY_WIDTH;
  const tallest = Math.round(width * 0.85) - TOP - BOTTOM;
  const scale = Math.min((room - 2 * PADDING - gutter) / across, (tallest - 2 * PADDING) / up);
  const size = { width: room, height: Math.max(MIN_HEIGHT, Math.ceil(up * scale) + 2 * PADDING), scale };
  const height = size.height + TOP + BOTTOM;
  const bitmap = { width, height, rgb: new Uint8Array(width * height * 3).fill(255) };
  return { area: new Area([width, height], [LEFT, TOP], size, subject, bitmap), bitmap };
}

/** Blanks whatever reaches beyond the area. A clip path would take several times as long. */
function margins({ page, viewport: { width, height } }: Area): Mark[] {
  const blank = { fill: WHITE };
  return [
    rectangle([0, 0], page[0], TOP, blank),
    rectangle([0, TOP], LEFT, height, blank),
    rectangle([LEFT + width, TOP], KEY_WIDTH, height, blank),
    rectangle([0, TOP + height], page[0], BOTTOM, blank),
  ];
}

function furniture({ title, unit, origin }: Subject, { key, north, caption }: Drawing, area: Area): Mark[] {
  const [width, height] = area.page;
  const room = width - 2 * LEFT;
  return [
    text(fitted(title, 20, room * 0.6), [LEFT, 33], 20),
    text(fitted(caption, 13, room * 0.38), [width - LEFT, 33], 13, { anchor: "end", fill: FAINT }),
    rectangle([LEFT, 43], room, 1, { fill: "#c9ced4" }),
    ...keyMarks(key, [width - KEY_WIDTH + 16, TOP + 24], KEY_WIDTH - 16 - LEFT, height - 180),
    ...(origin ? coordinates(area, origin) : []),
    ...(north ? northArrow([width - KEY_WIDTH / 2, height - 66], north) : []),
    ...(unit === undefined
      ? []
      : scaleBar([LEFT + 8, height - 30], area.viewport.width / 3.2, area.viewport.scale, unit)),
  ];
}

export async function pictureOf(produce: () => Promise<Subject | Blank>, width = WIDTH): Promise<Answer> {
  // It loads while the view is worked out.
  const overlay = sharedOverlay();
  const subject = await produce();
  if (isBlank(subject)) return subject.facts;
  const { area, bitmap } = areaFor(subject, width);
  const drawing = await subject.draw(area);
  const marks = [...drawing.marks, ...margins(area), ...(drawing.around ?? []), ...furniture(subject, drawing, area)];
  const { fonts, lacking } = await foreignFonts(marks);
  (await overlay)(
    marks,
    bitmap,
    fonts.map(({ bytes }) => bytes),
  );
  const legend = drawing.key.flatMap(({ line, value, ...entry }) => (entry.color ? [entry] : []));
  const further = subject.continued?.length ?? 0;
  const more = further > 0 && `This is the first of ${further + 1} pages. sheets.export gives them all.`;
  const notes = [...drawing.notes, more, ...lacking].filter(Boolean);
  const about = { ...subject.facts, title: subject.title, ...drawing.facts, legend };
  return { ...about, ...(notes.length > 0 && { notes }), png: encodePng(bitmap) };
}
