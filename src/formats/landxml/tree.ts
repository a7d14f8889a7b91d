// LandXML as a tree that knows where each element's bytes are, so that an edit leaves all the others as they were.
// The XML libraries report no byte positions, and make a string of the whole file first.
import { getEncoding } from "encoding-sniffer";
import { Refusal } from "../../core/refusal.ts";
import { Rows } from "./rows.ts";

const ENTITIES: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" };
const MAX_DEPTH = 200;
const [LESS, GREATER, SLASH] = [60, 62, 47];
const NO_CHILDREN: Node[] = [];

const unescaped = (text: string): string =>
  text.replace(/&(?:#x([\da-f]{1,6})|#(\d{1,7})|(lt|gt|amp|quot|apos));/gi, (all, hex, decimal, name) => {
    const code = hex ? Number.parseInt(hex, 16) : Number(decimal);
    return name ? (ENTITIES[name] ?? all) : code <= 0x10ffff ? String.fromCodePoint(code) : all;
  });

/** The file in an encoding whose markup is ASCII. UTF-16 is turned into UTF-8, and back again on saving. */
export class Source {
  readonly bytes: Buffer;
  readonly encoding: string;
  readonly #decoder: TextDecoder | undefined;

  constructor(original: Buffer) {
    this.encoding = getEncoding(original, { defaultEncoding: "utf-8" }).toLowerCase();
    const decoder = this.encoding === "utf-8" ? undefined : new TextDecoder(this.encoding, { ignoreBOM: true });
    this.bytes = this.wide ? Buffer.from(decoder?.decode(original) ?? "") : original;
    this.#decoder = this.wide ? undefined : decoder;
  }

  get wide(): boolean {
    return this.encoding.startsWith("utf-16");
  }

  slice(from: number, to: number): string {
    return this.#decoder?.decode(this.bytes.subarray(from, to)) ?? this.bytes.toString("utf8", from, to);
  }

  fault(at: number, what: string): Refusal {
    let line = 1;
    for (let end = this.bytes.indexOf(10); end >= 0 && end < at; end = this.bytes.indexOf(10, end + 1)) line++;
    return new Refusal("invalid_file", `It is not well-formed XML: ${what}, at line ${line}.`);
  }
}

export class Node {
  children = NO_CHILDREN;
  /** Where its closing tag starts, and ends. For `<a/>`, both are `contentStart`. */
  contentEnd: number;
  end: number;
  /** The points of a `Pnts` or the faces of a `Faces`, which are not among its children. */
  rows: Rows | undefined;
  #attributes: Record<string, string> | undefined;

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

  get(attribute: string): string | undefined {
    if (!this.#attributes) {
      this.#attributes = {};
      const pairs = this.source
        .slice(this.start, this.contentStart)
        .matchAll(/\s([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)')/g);
      for (const [, key, double, single] of pairs) this.#attributes[key as string] = unescaped(double ?? single ?? "");
    }
    return this.#attributes[attribute];
  }

  /** Undefined when it is missing or no number. */
  figure(attribute: string): number | undefined {
    const value = Number(this.get(attribute)?.trim() || Number.NaN);
    return Number.isFinite(value) ? value : undefined;
  }

  get words(): string[] {
    const text = this.source.slice(this.contentStart, this.contentEnd);
    return unescaped(text.replace(/<!--.*?-->|<!\[CDATA\[|\]\]>/gs, " ")).match(/[^\s,]+/g) ?? [];
  }

  get numbers(): number[] {
    return this.words.map(Number);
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

  /** Those of this name at any depth. */
  within(name: string, found: Node[] = []): Node[] {
    for (const child of this.children) {
      if (child.name === name) found.push(child);
      child.within(name, found);
    }
    return found;
  }
}

class Scanner {
  readonly top: Node;
  #open: Node;
  #depth = 0;
  /** So that half a million elements share one copy of their name. */
  readonly #names = new Map<string, [tag: string, name: string]>();

  constructor(private readonly source: Source) {
    this.top = this.#open = new Node(source, undefined, "", "", 0, 0);
  }

  /** Reads the markup at the next `<`, and gives the place after it. -1 at the end. */
  step(from: number): number {
    const { bytes } = this.source;
    const at = bytes.indexOf(LESS, this.#open.rows?.readFrom(from) ?? from);
    if (at < 0) {
      if (this.#open !== this.top) throw this.source.fault(bytes.length, `it ends inside <${this.#open.tag}>`);
      return -1;
    }
    if (bytes[at + 1] === SLASH) return this.#close(at);
    return bytes[at + 1] === 33 || bytes[at + 1] === 63 ? this.#skip(at) : this.#start(at);
  }

  #past(closer: string, at: number): number {
    const found = this.source.bytes.indexOf(closer, at, "latin1");
    if (found < 0) throw this.source.fault(at, `it ends before a closing ${closer}`);
    return found + closer.length;
  }

  #skip(at: number): number {
    const opening = this.source.bytes.toString("latin1", at, at + 4);
    const end = this.#past(opening === "<!--" ? "-->" : opening === "<![C" ? "]]>" : ">", at + 2);
    if (opening === "<!DO" && this.source.slice(at, end).includes("[")) {
      throw new Refusal(
        "invalid_file",
        "It declares entities of its own (a DTD), which LandXML does not use and Plumbline does not read.",
      );
    }
    return end;
  }

  #start(start: number): number {
    const { bytes } = this.source;
    let at = start + 1;
    while ((bytes[at] as number) > 32 && bytes[at] !== GREATER && bytes[at] !== SLASH) at++;
    const spelt = bytes.toString("latin1", start + 1, at);
    for (let quote = 0; quote !== 0 || bytes[at] !== GREATER; at++) {
      const byte = bytes[at];
      if (byte === undefined || byte === LESS) throw this.source.fault(start, `<${spelt.slice(0, 40)} is not closed`);
      if (byte === quote) quote = 0;
      else if (quote === 0 && (byte === 34 || byte === 39)) quote = byte;
    }
    if (!this.#names.has(spelt)) this.#names.set(spelt, [spelt, spelt.slice(spelt.indexOf(":") + 1)]);
    const parent = this.#open;
    const node = new Node(this.source, parent, ...(this.#names.get(spelt) as [string, string]), start, at + 1);
    if (parent.children === NO_CHILDREN) parent.children = [];
    parent.children.push(node);
    if (bytes[at - 1] === SLASH) return at + 1;
    if (++this.#depth > MAX_DEPTH) throw this.source.fault(start, `elements are nested more than ${MAX_DEPTH} deep`);
    if (parent.name === "Definition" && (node.name === "Pnts" || node.name === "Faces")) {
      const end = bytes.indexOf(`</${node.tag}`, at, "latin1");
      node.rows = new Rows(
        bytes,
        node.name === "Pnts" ? "P" : "F",
        node.tag.length - node.name.length,
        (end < 0 ? bytes.length : end) - at,
      );
    }
    this.#open = node;
    return at + 1;
  }

  #close(start: number): number {
    const node = this.#open;
    const end = this.source.bytes.indexOf(GREATER, start) + 1;
    if (end === 0) throw this.source.fault(start, `it ends inside <${node.tag}>`);
    const spelt = this.source.bytes.toString("latin1", start + 2, end - 1).trim();
    if (!node.parent || spelt !== node.tag)
      throw this.source.fault(start, `</${spelt.slice(0, 40)}> does not close <${node.tag}>`);
    node.contentEnd = start;
    node.end = end;
    const { rows } = node.parent;
    if (rows?.letter === node.name)
      rows.add(node.figure(node.name === "P" ? "id" : "i") ?? Number.NaN, node.numbers, node.words.length);
    this.#open = node.parent;
    this.#depth--;
    return end;
  }
}

const BYTES_IN_A_ROUND = 8e6;

/** The `LandXML` element. `pause` is awaited now and then, with the fraction that is read. */
export async function readTree(bytes: Buffer, pause?: (fraction: number) => Promise<void>): Promise<Node> {
  const source = new Source(bytes);
  const scanner = new Scanner(source);
  for (let at = 0, paused = 0; at >= 0; at = scanner.step(at)) {
    if (at - paused < BYTES_IN_A_ROUND) continue;
    await pause?.(at / source.bytes.length);
    paused = at;
  }
  const [root] = scanner.top.children;
  if (root?.name === "LandXML") return root;
  throw new Refusal(
    "invalid_file",
    root ? `It is XML, but not LandXML: its root element is <${root.name}>.` : "It holds no XML element.",
  );
}
