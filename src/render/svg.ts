import { distance, type Point } from "../geometry/outline.ts";

type Attributes = Readonly<Record<string, string | number | undefined>>;

export const INK = "#22262b";
export const FAINT = "#7c848d";

/** What the bundled font has no letters for. */
const FOREIGN =
  /(?:[^\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Armenian}\p{sc=Georgian}\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Common}\p{sc=Inherited}]|[\u3000-\u30ff\u{1f000}-\u{1ffff}])+/gu;

/** Text as it can be drawn: on one line, and with an ellipsis for letters that the font lacks. */
const drawable = (text: string): string =>
  text
    .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[\p{Cc}\p{Cs}\p{Cn}]/gu, " ")
    .replace(FOREIGN, "…");

export const hasForeignLetters = (text: string): boolean => text.search(FOREIGN) >= 0;

const escaped = (text: string): string => text.replace(/[<>&"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
const short = (value: number): number => Math.round(value * 100) / 100;

function written(attributes: Attributes): string {
  let markup = "";
  for (const [key, value] of Object.entries(attributes)) {
    if (value !== undefined) markup += ` ${key}="${typeof value === "number" ? short(value) : escaped(value)}"`;
  }
  return markup;
}

/** `content` is markup. Text goes through `text`. */
export function element(name: string, attributes: Attributes, content = ""): string {
  return `<${name}${written(attributes)}>${content}</${name}>`;
}

export function text(words: string, [x, y]: Point, size: number, attributes: Attributes = {}): string {
  return element("text", { x, y, "font-size": size, ...attributes }, escaped(drawable(words)));
}

/** Without the points that are less than a fifth of a pixel off the line from the last one kept to the next. */
function thinned(line: readonly Point[]): Point[] {
  let last = line[0] as Point;
  return line.filter((point, place) => {
    const next = line[place + 1];
    if (place === 0 || !next) return true;
    const detour = distance(last, point) + distance(point, next) - distance(last, next);
    if (detour * (distance(last, next) + detour) < 0.08) return false;
    last = point;
    return true;
  });
}

export function path(lines: readonly (readonly Point[])[], attributes: Attributes, closed = false): string {
  let d = "";
  for (const line of lines) {
    d += "M";
    for (const point of thinned(line)) d += `${short(point[0])} ${short(point[1])} `;
    if (closed) d += "Z";
  }
  return d ? `<path d="${d}"${written({ fill: "none", ...attributes })}/>` : "";
}

/** An estimate for the bundled font, on the generous side. */
export function textWidth(words: string, size: number): number {
  const ems = (letter: string): number =>
    /[ .,:;'|ijlftr()I/-]/.test(letter) ? 0.33 : /[mwMW…]/.test(letter) ? 0.88 : /\p{Lu}/u.test(letter) ? 0.64 : 0.57;
  return [...drawable(words)].reduce((sum, letter) => sum + ems(letter), 0) * size;
}

/** Shortened in the middle, since long names of types often differ only at the end. */
export function fitted(words: string, size: number, room: number): string {
  if (textWidth(words, size) <= room) return words;
  const letters = [...words];
  for (let kept = Math.min(letters.length >> 1, Math.ceil(room / size) * 2); kept > 0; kept--) {
    const shorter = `${letters.slice(0, kept).join("")}…${letters.slice(-kept).join("")}`;
    if (textWidth(shorter, size) <= room) return shorter;
  }
  return "…";
}
