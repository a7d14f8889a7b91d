// Finds the elements of a LandXML file in its bytes.
import { Refusal } from "../../core/refusal.ts";
import { PointBlock } from "./point-block.ts";
import { Rows } from "./rows.ts";
import { isQuote, Node, Source } from "./tree.ts";

const MAX_DEPTH = 200;
const [LESS, GREATER, SLASH] = [60, 62, 47];
/** The elements that are nearly all of a large file. */
const BULKY = ["Definition", "CgPoints"];

export interface Tree {
  /** The `LandXML` element. */
  readonly root: Node;
  /** The outermost elements that hold a surface's triangles, or points. */
  readonly bulky: readonly Node[];
  /** What each of the latter holds, in the file's order. */
  readonly pointBlocks: ReadonlyMap<Node, PointBlock>;
}

class Scanner {
  readonly bulky: Node[] = [];
  readonly pointBlocks = new Map<Node, PointBlock>();
  /** For each of those that was passed over, the earlier one with the same bytes. */
  readonly twins = new Map<Node, Node>();
  readonly source: Source;
  #open: Node;
  #depth = 0;
  /** So that half a million elements share one copy of their name. */
  readonly #names = new Map<string, [tag: string, name: string]>();
  #last: [tag: string, name: string] = ["", ""];
  #inBulk: Node | undefined;
  /** Set while that is a block of points. */
  #inBlock: PointBlock | undefined;

  /** `earlier` is given to read a whole file, and left out to find every element of some part of it. */
  constructor(
    private readonly top: Node,
    private readonly earlier?: Pick<Tree, "bulky" | "pointBlocks">,
  ) {
    this.source = top.source;
    this.#open = top;
  }

  /** Reads the markup at the next `<`, and gives the place after it. -1 at the end. */
  step(from: number): number {
    const { bytes } = this.source;
    const at = bytes.indexOf(LESS, this.#pastRows(from));
    if (at < 0) {
      if (this.#open !== this.top) throw this.source.fault(bytes.length, `it ends inside <${this.#open.tag}>`);
      return -1;
    }
    if (bytes[at + 1] === SLASH) return this.#close(at);
    return bytes[at + 1] === 33 || bytes[at + 1] === 63 ? this.#skip(at) : this.#start(at);
  }

  /** The many small elements of a surface or a block of points have quicker readers of their own. */
  #pastRows(from: number): number {
    const { rows, tag } = this.#open;
    const block = tag === "CgPoints" ? this.#inBlock : undefined;
    return rows?.readFrom(from) ?? block?.readFrom(from, this.#inBulk as Node) ?? from;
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

  #nameAt(from: number, to: number): [tag: string, name: string] {
    if (this.#last[0].length === to - from && this.source.spells(this.#last[0], from)) return this.#last;
    const spelt = this.source.bytes.toString("latin1", from, to);
    this.#last = this.#names.get(spelt) ?? [spelt, spelt.slice(spelt.indexOf(":") + 1)];
    this.#names.set(spelt, this.#last);
    return this.#last;
  }

  #passedOver(node: Node): boolean {
    const twin = this.earlier?.bulky.find((other) => node.repeats(other));
    if (!twin) return false;
    this.twins.set(node, twin);
    node.contentEnd = twin.contentEnd + node.start - twin.start;
    node.end = twin.end + node.start - twin.start;
    node.fold(unfolding(node));
    const block = this.earlier?.pointBlocks.get(twin);
    if (block) this.pointBlocks.set(node, block);
    return true;
  }

  #start(start: number): number {
    const { bytes } = this.source;
    let at = start + 1;
    while ((bytes[at] as number) > 32 && bytes[at] !== GREATER && bytes[at] !== SLASH) at++;
    const [tag, name] = this.#nameAt(start + 1, at);
    for (let quote = 0; quote !== 0 || bytes[at] !== GREATER; at++) {
      const byte = bytes[at];
      if (byte === undefined || byte === LESS) throw this.source.fault(start, `<${tag.slice(0, 40)} is not closed`);
      if (byte === quote) quote = 0;
      else if (quote === 0 && isQuote(byte)) quote = byte;
    }
    const parent = this.#open;
    const node = new Node(this.source, parent, tag, name, start, at + 1);
    if (!this.#isPoint(node)) parent.adopt(node);
    if (this.earlier && !this.#inBulk && BULKY.includes(name)) {
      this.bulky.push(node);
      if (this.#passedOver(node)) return node.end;
      this.#inBulk = node;
      if (name === "CgPoints") this.#inBlock = new PointBlock();
    }
    if (bytes[at - 1] === SLASH) {
      this.#ended(node);
      return at + 1;
    }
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

  #closingEnd({ tag, parent }: Node, start: number): number {
    const { source } = this;
    const usual = start + tag.length + 3;
    if (parent && source.bytes[usual - 1] === GREATER && source.spells(tag, start + 2)) return usual;
    const end = source.bytes.indexOf(GREATER, start) + 1;
    if (end === 0) throw source.fault(start, `it ends inside <${tag}>`);
    const spelt = source.bytes.toString("latin1", start + 2, end - 1).trim();
    if (parent && spelt === tag) return end;
    throw source.fault(start, `</${spelt.slice(0, 40)}> does not close <${tag}>`);
  }

  #close(start: number): number {
    const node = this.#open;
    const end = this.#closingEnd(node, start);
    node.contentEnd = start;
    node.end = end;
    this.#ended(node);
    const { rows } = node.parent as Node;
    if (rows?.letter === node.name)
      rows.add(node.figure(node.name === "P" ? "id" : "i") ?? Number.NaN, node.numbers, node.words.length);
    this.#open = node.parent as Node;
    this.#depth--;
    return end;
  }

  #isPoint({ name, parent }: Node): boolean {
    return !!this.#inBlock && name === "CgPoint" && parent?.name === "CgPoints";
  }

  #ended(node: Node): void {
    const [bulk, block] = [this.#inBulk, this.#inBlock];
    if (bulk && (this.#isPoint(node) || node.name === "CgPoints")) block?.take(node, bulk);
    if (node !== bulk) return;
    this.#inBulk = this.#inBlock = undefined;
    if (!block) return;
    this.pointBlocks.set(node, block);
    node.fold(unfolding(node));
  }

  get isAtTop(): boolean {
    return this.#open === this.top;
  }
}

/** Apart from the scanner, so that it does not keep the earlier file in memory. */
const unfolding = (node: Node) => (): void => {
  const [scanner, { contentStart, end }] = [new Scanner(node), node];
  for (let at = contentStart; at < end; ) at = scanner.step(at);
};

const topOf = (source: Source): Node => new Node(source, undefined, "", "", 0, 0);

/** The element that starts there, on its own. */
export function elementAt(source: Source, start: number): Node {
  const top = topOf(source);
  const scanner = new Scanner(top);
  for (let at = scanner.step(start); !scanner.isAtTop; ) at = scanner.step(at);
  return top.children[0] as Node;
}

const BYTES_IN_A_ROUND = 8e6;
/** Each is compared with every other, which a file of many small ones is not worth. */
const MOST_COMPARED = 300;
const NOTHING = { bulky: [], pointBlocks: new Map() };

export interface Scanning {
  /** Awaited now and then, with the fraction that is read. */
  readonly pause?: ((fraction: number) => Promise<void>) | undefined;
  /** Bulky elements that have the very bytes of one in this tree are passed over, and given with it as `twins`. */
  readonly earlier?: Tree | undefined;
}

export async function readTree(
  bytes: Buffer,
  { pause, earlier }: Scanning,
): Promise<Tree & { twins: ReadonlyMap<Node, Node> }> {
  const source = new Source(bytes);
  const top = topOf(source);
  const scanner = new Scanner(top, earlier && earlier.bulky.length <= MOST_COMPARED ? earlier : NOTHING);
  for (let at = 0, paused = 0; at >= 0; at = scanner.step(at)) {
    if (at - paused < BYTES_IN_A_ROUND) continue;
    await pause?.(at / source.bytes.length);
    paused = at;
  }
  const [root] = top.children;
  const { bulky, pointBlocks, twins } = scanner;
  if (root?.name === "LandXML") return { root, bulky, pointBlocks, twins };
  throw new Refusal(
    "invalid_file",
    root ? `It is XML, but not LandXML: its root element is <${root.name}>.` : "It holds no XML element.",
  );
}
