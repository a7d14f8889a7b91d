import type { Markup } from "../xml/write.ts";
import { Patch } from "./patch.ts";
import { readTree } from "./scan.ts";
import type { Node } from "./tree.ts";

const [OPENING, CLOSING] = ["<LandXML>", "</LandXML>"];

/** An element apart from any file, which can be edited like one that is in a file. */
export async function copyOf(text: string): Promise<{ node: Node; patch: Patch; markup(): Markup }> {
  const { root } = await readTree(Buffer.from(OPENING + text + CLOSING), {});
  const patch = new Patch(root);
  const markup = (): Markup => ({
    markup: patch.encode().toString().slice(OPENING.length, -CLOSING.length),
  });
  return { node: root.children[0] ?? root, patch, markup };
}
