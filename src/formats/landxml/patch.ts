import { ByteWriter, bytewise, joined, type Stretch } from "../byte-writer.ts";
import { escapeXml, type Markup } from "../xml/write.ts";
import type { Node } from "./tree.ts";

interface Splice {
  readonly from: number;
  readonly to: number;
  /** Text is encoded only as it is written. */
  readonly content: Stretch | string;
}

/** Edits to a tree. Every byte that they do not cover is kept. */
export class Patch {
  readonly #splices: Splice[] = [];
  readonly #attributes = new Map<Node, Record<string, string | undefined>>();
  /** What goes into an element that is written `<a/>`. */
  readonly #filling = new Map<Node, string>();
  readonly #removed = new Set<Node>();
  readonly #tags = new ByteWriter();

  constructor(private readonly root: Node) {}

  /** Undefined takes an attribute away. */
  set(node: Node, attributes: Readonly<Record<string, string | number | undefined>>): void {
    const all = this.#attributes.get(node) ?? {};
    for (const [key, value] of Object.entries(attributes)) all[key] = value?.toString();
    this.#attributes.set(node, all);
  }

  setText(node: Node, text: string): void {
    if (node.end === node.contentStart) this.#fill(node, escapeXml(text));
    else this.#splice(node.contentStart, node.contentEnd, escapeXml(text));
  }

  replace(node: Node, { markup }: Markup): void {
    this.#splice(node.start, node.end, markup);
  }

  /** With the line that it is on. */
  remove(node: Node): void {
    let from = node.start;
    while ((node.source.bytes[from - 1] as number) <= 32) from--;
    this.#splice(from, node.end, "");
    this.#removed.add(node);
  }

  isRemoved(node: Node): boolean {
    return this.#removed.has(node);
  }

  /** As its last child, or before the first of those that the schema wants later. */
  add(parent: Node, { markup }: Markup, ...later: string[]): void {
    const next = parent.children.findIndex(({ name }) => later.includes(name));
    const last = next < 0 ? parent.children.at(-1) : parent.children[next - 1];
    const at = last?.end ?? parent.contentStart;
    if (parent.end === parent.contentStart) this.#fill(parent, `\n${markup}`);
    else this.#splice(at, at, `\n${markup}`);
  }

  #fill(node: Node, markup: string): void {
    this.#filling.set(node, (this.#filling.get(node) ?? "") + markup);
    this.set(node, {});
  }

  /** Outside Unicode, what is not ASCII goes in as references, which every encoding can hold. */
  #storable(markup: string): string {
    if (this.root.source.encoding.startsWith("utf-")) return markup;
    return markup.replace(/[^\0-\x7f]/gu, (letter) => `&#${letter.codePointAt(0)};`);
  }

  #splice(from: number, to: number, markup: string): void {
    this.#splices.push({ from, to, content: markup });
  }

  #startTag(node: Node, attributes: Record<string, string | undefined>): Splice {
    // As Latin-1, each byte is one letter and goes back as it came.
    const latin = (markup: string): string => bytewise(this.#storable(markup));
    let text = node.source.bytes.toString("latin1", node.start, node.contentStart);
    for (const [key, value] of Object.entries(attributes)) {
      const pair = value === undefined ? "" : latin(` ${key}="${escapeXml(value)}"`);
      text =
        node.get(key) === undefined
          ? text.replace(/\s*\/?>$/, (closer) => pair + closer)
          : text.replace(/\s+([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')/g, (old, name) => (name === key ? pair : old));
    }
    const filling = this.#filling.get(node);
    if (filling !== undefined) text = `${text.slice(0, -2)}>${latin(filling)}</${node.tag}>`;
    return { from: node.start, to: node.contentStart, content: this.#tags.latin1(text).take() };
  }

  encode(): Buffer {
    const { root } = this;
    const { bytes, encoding, wide } = root.source;
    // What is added has no prefix, so it needs the document's namespace to be the default one.
    if (root.tag !== root.name && this.#splices.length > 0 && !root.get("xmlns")) {
      this.set(root, { xmlns: root.get(`xmlns:${root.tag.split(":")[0]}`) });
    }
    const splices = [...this.#splices, ...[...this.#attributes].map(([node, all]) => this.#startTag(node, all))];
    const empty = ({ from, to }: Splice): number => Number(from === to);
    splices.sort((a, b) => a.from - b.from || empty(b) - empty(a) || b.to - a.to);
    const pieces: (Stretch | string)[] = [];
    let at = 0;
    for (const { from, to, content } of splices) {
      // It lies within something that is already replaced.
      if (from < at) continue;
      if (from > at) pieces.push({ bytes, start: at, end: from });
      if (content) pieces.push(typeof content === "string" ? this.#storable(content) : content);
      at = to;
    }
    pieces.push({ bytes, start: at, end: bytes.length });
    const whole = joined(pieces);
    if (!wide) return whole;
    const little = Buffer.from(whole.toString(), "utf16le");
    return encoding === "utf-16be" ? little.swap16() : little;
  }
}
