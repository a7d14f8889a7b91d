// LandXML as a tree that knows where each element's bytes are, so that an edit leaves all the others as they were.
// The XML libraries report no byte positions, and make a string of the whole file first.

import { getEncoding } from "encoding-sniffer";
import iconv from "iconv-lite";
import { Refusal } from "../../core/refusal.ts";
import { Figures } from "../figures.ts";
import { latin1Between } from "../remembering.ts";
import type { Rows } from "./rows.ts";

const ENTITIES: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" };
const [LESS, EQUALS, SPACE] = [60, 61, 32];
const NO_CHILDREN: Node[] = [];

export const isQuote = (byte: number | undefined): boolean => byte === 34 || byte === 39;

const unescaped = (text: string): string =>
  !text.includes("&")
    ? text
    : text.replace(/&(?:#x([\da-f]{1,6})|#(\d{1,7})|(lt|gt|amp|quot|apos));/gi, (all, hex, decimal, name) => {
        const code = hex ? Number.parseInt(hex, 16) : Number(decimal);
        return name ? (ENTITIES[name] ?? all) : code <= 0x10ffff ? String.fromCodePoint(code) : all;
      });

/** By how many digits a number has. */
const LEAST_OF_DIGITS = Array.from({ length: 11 }, (_, digits) => 10 ** (digits - 1));

/** Longer texts go straight to a decoder. */
const SHORT_TEXT = 40;

/** Empty if it has anything but printable ASCII. */
function asciiBetween(bytes: Buffer, from: number, to: number): string {
  for (let at = from; at < to; at++) if (!((bytes[at] as number) >= SPACE && (bytes[at] as number) < 127)) return "";
  return latin1Between(bytes, from, to);
}

/** The file in an encoding whose markup is ASCII. UTF-16 is turned into UTF-8, and back again on saving. */
export class Source {
  readonly bytes: Buffer;
  readonly encoding: string;
  readonly figures: Figures;

  constructor(original: Buffer) {
    this.encoding = getEncoding(original, { defaultEncoding: "utf-8" }).toLowerCase();
    this.bytes = this.wide ? Buffer.from(iconv.decode(original, this.encoding, { stripBOM: false })) : original;
    this.figures = new Figures(this.bytes);
  }

  get wide(): boolean {
    return this.encoding.startsWith("utf-16");
  }

  slice(from: number, to: number): string {
    const short = to - from <= SHORT_TEXT && asciiBetween(this.bytes, from, to);
    if (short) return short;
    if (this.encoding.startsWith("utf-")) return this.bytes.toString("utf8", from, to);
    return iconv.decode(this.bytes.subarray(from, to), this.encoding);
  }

  /** Of an attribute. */
  value(from: number, to: number): string {
    return unescaped(this.slice(from, to));
  }

  /** Of an attribute that is a whole number of up to ten digits, with no zero first. */
  wholeNumber(from: number, to: number): number | undefined {
    const { figures } = this;
    figures.at = from;
    const number = figures.plain();
    // With a sign, a point or a leading zero, it would have fewer digits than letters.
    return figures.at === to && number >= (LEAST_OF_DIGITS[to - from] as number) ? number : undefined;
  }

  /** Puts those up to the next tag in a list and counts them, or gives -1 if anything else is there. `figures` is left at the tag. */
  readNumbers(start: number, numbers: number[]): number {
    const { figures } = this;
    let count = 0;
    for (figures.at = start; figures.more(); count++) {
      numbers[count] = figures.next(LESS);
      if (Number.isNaN(numbers[count])) return -1;
    }
    return count;
  }

  /** Whether this text, of one byte to a letter, stands here. */
  spells(text: string, at: number): boolean {
    for (let place = 0; place < text.length; place++)
      if (this.bytes[at + place] !== text.charCodeAt(place)) return false;
    return true;
  }

  fault(at: number, what: string): Refusal {
    let line = 1;
    for (let end = this.bytes.indexOf(10); end >= 0 && end < at; end = this.bytes.indexOf(10, end + 1)) line++;
    return new Refusal("invalid_file", `It is not well-formed XML: ${what}, at line ${line}.`);
  }
}

export class Node {
  /** Where its closing tag starts, and ends. For `<a/>`, both are `contentStart`. */
  contentEnd: number;
  end: number;
  /** The points of a `Pnts` or the faces of a `Faces`, which are not among its children. */
  rows: Rows | undefined;
  #unfold: (() => void) | undefined;
  #children = NO_CHILDREN;

  constructor(
    readonly source: Source,
    readonly parent: Node | undefined,
    /** With its prefix. */
    readonly tag: string,
    readonly name: string,
    readonly start: number,
    readonly contentStart: number,
  ) {
    this.contentEnd = this.end = contentStart;
  }

  get children(): readonly Node[] {
    const unfold = this.#unfold;
    if (unfold) {
      this.#unfold = undefined;
      unfold();
    }
    return this.#children;
  }

  adopt(child: Node): void {
    if (this.#children === NO_CHILDREN) this.#children = [];
    this.#children.push(child);
  }

  /** Lets go of its children until they are asked for. */
  fold(unfold: () => void): void {
    this.#children = NO_CHILDREN;
    this.#unfold = unfold;
  }

  /** Itself, or the element within it that starts there. */
  descendantAt(start: number): Node | undefined {
    return start === this.start ? this : this.children.find(({ end }) => end > start)?.descendantAt(start);
  }

  /** Only the value that is asked for is made into text, since a file may have a million points. */
  get(attribute: string): string | undefined {
    const { source, contentStart } = this;
    const { bytes } = source;
    for (let at = this.start + this.tag.length; at < contentStart; at++) {
      if (!isQuote(bytes[at])) continue;
      const opening = at++;
      while (at < contentStart && bytes[at] !== bytes[opening]) at++;
      let before = opening - 1;
      while ((bytes[before] as number) <= SPACE || bytes[before] === EQUALS) before--;
      before -= attribute.length;
      if ((bytes[before] as number) <= SPACE && source.spells(attribute, before + 1))
        return source.value(opening + 1, at);
    }
    return undefined;
  }

  /** Their names. */
  get attributes(): string[] {
    const opening = this.source.slice(this.start, this.contentStart);
    return Array.from(opening.matchAll(/\s([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')/g), ([, name = ""]) => name);
  }

  /** Undefined when it is missing or no number. */
  figure(attribute: string): number | undefined {
    const value = Number(this.get(attribute)?.trim() || Number.NaN);
    return Number.isFinite(value) ? value : undefined;
  }

  /** As the file has it, tags and all. */
  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  get words(): string[] {
    const text = this.source.slice(this.contentStart, this.contentEnd);
    return unescaped(text.replace(/<!--.*?-->|<!\[CDATA\[|\]\]>/gs, " ")).match(/[^\s,]+/g) ?? [];
  }

  get numbers(): number[] {
    const { source, contentStart, contentEnd } = this;
    if (contentEnd === contentStart) return [];
    const numbers: number[] = [];
    // Comments and references are left to the general reader.
    const arePlain = source.readNumbers(contentStart, numbers) >= 0 && source.figures.at === contentEnd;
    return arePlain ? numbers : this.words.map(Number);
  }

  child(name: string): Node | undefined {
    return this.children.find((child) => child.name === name);
  }

  /** The elements at the end of a path of names. */
  all(...path: string[]): Node[] {
    return path.reduce<Node[]>(
      (nodes, name) => nodes.flatMap(({ children }) => children.filter((child) => child.name === name)),
      [this],
    );
  }

  /** Whether the other, which may be of another file, stands here byte for byte. */
  repeats({ source, start, end }: Node): boolean {
    const here = this.source.bytes.subarray(this.start, this.start + end - start);
    return source.encoding === this.source.encoding && here.equals(source.bytes.subarray(start, end));
  }

  /** Those of this name at any depth. */
  within(name: string, found: Node[] = []): Node[] {
    for (const child of this.children) {
      if (child.name === name) found.push(child);
      child.within(name, found);
    }
    return found;
  }
}
