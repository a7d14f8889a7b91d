import { decodeBuffer } from "encoding-sniffer";
import { Parser } from "saxen";
import { Refusal } from "../../core/refusal.ts";

export type XmlAttributes = Readonly<Record<string, string | undefined>>;

/** Element names come without their prefix, and text with its entities decoded. No DTD is read. */
interface XmlVisitor {
  /** Attributes are parsed only if they are asked for, which must be before this returns. */
  open(name: string, attributes: () => XmlAttributes): void;
  /** An element's text may come in several pieces. */
  text(text: string): void;
  close(name: string): void;
}

export interface XmlElement {
  readonly name: string;
  readonly attributes: XmlAttributes;
  readonly children: XmlElement[];
  text: string;
}

const MAX_DEPTH = 200;

const local = (name: string): string => name.slice(name.indexOf(":") + 1);

/** Walks a document in whatever encoding it declares, without building a tree. */
function readXml(bytes: Buffer, visitor: XmlVisitor): void {
  const refuse = (error: Error, where: () => { line: number }): never => {
    throw new Refusal("invalid_file", `It is not well-formed XML: ${error.message}, at line ${where().line + 1}.`);
  };
  new Parser()
    .on("openTag", (name, attributes, decode) =>
      visitor.open(local(name), () => {
        const found = attributes();
        for (const key in found) found[key] = decode(found[key] as string);
        return found;
      }),
    )
    .on("text", (text, decode) => visitor.text(decode(text)))
    .on("cdata", (text) => visitor.text(text))
    .on("closeTag", (name) => visitor.close(local(name)))
    .on("error", refuse)
    .on("warn", refuse)
    .parse(decodeBuffer(bytes, { defaultEncoding: "utf-8" }));
}

/** The root element of a document that is small enough to hold as a tree. */
export function readXmlTree(bytes: Buffer): XmlElement {
  const top: XmlElement = { name: "", attributes: {}, children: [], text: "" };
  const path = [top];
  const current = (): XmlElement => path.at(-1) as XmlElement;
  readXml(bytes, {
    open(name, attributes) {
      const element = { name, attributes: attributes(), children: [], text: "" };
      current().children.push(element);
      if (path.push(element) > MAX_DEPTH)
        throw new Refusal("invalid_file", `Its elements are nested more than ${MAX_DEPTH} deep.`);
    },
    text(text) {
      current().text += text;
    },
    close: () => void path.pop(),
  });
  const [root] = top.children;
  if (!root) throw new Refusal("invalid_file", "It holds no XML element.");
  return root;
}
