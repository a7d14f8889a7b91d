// Networks and structures that have no pipe, for which the schema has no place. They wait in `Project`.
import { copyOf } from "../../formats/landxml/copy.ts";
import {
  feature,
  type Properties,
  propertiesOf,
  WAITING_NETWORK,
  WAITING_STRUCTURE,
} from "../../formats/landxml/own.ts";
import type { Node } from "../../formats/landxml/tree.ts";
import { coordinates } from "../../formats/landxml/write.ts";
import type { Markup } from "../../formats/xml/write.ts";
import type { PipeNetwork, Structure } from "../../land/objects.ts";
import type { Draft } from "./draft.ts";

export const isWaiting = (node: Node | undefined): boolean => node?.name === "Feature";

/** The element that it was before it had to wait, if it ever was one. */
export async function formerly(node: Node | undefined): Promise<Awaited<ReturnType<typeof copyOf>> | undefined> {
  const { element } = isWaiting(node) ? propertiesOf(node) : {};
  return element ? copyOf(element) : undefined;
}

/** What a plan leaves with no pipe, of the networks and structures that the file has as elements. */
export function strandedIn(draft: Draft): Set<PipeNetwork | Structure> {
  const stranded = new Set<PipeNetwork | Structure>();
  const losing = new Set(draft.touched("pipe").map(({ before, after }) => !after && before.network));
  for (const network of draft.list("pipe_network").filter(({ id }) => losing.has(id))) {
    const pipes = draft.list("pipe").filter((pipe) => pipe.network === network.id);
    // By the names that the file has for them, or by id from a new pipe.
    const joined = new Set(
      pipes.flatMap(({ id, from, to }) => {
        const node = draft.nodeOf(id);
        return node ? [node.get("refStart"), node.get("refEnd")] : [from, to];
      }),
    );
    if (pipes.length === 0) stranded.add(network);
    for (const structure of draft.list("structure")) {
      const node = structure.network === network.id ? draft.nodeOf(structure.id) : undefined;
      if (node && !isWaiting(node) && !joined.has(node.get("name")) && !joined.has(structure.id))
        stranded.add(structure);
    }
  }
  return stranded;
}

async function without(node: Node, paths: readonly string[][], centre?: string): Promise<string | undefined> {
  if (isWaiting(node)) return propertiesOf(node).element;
  const { node: copy, patch, markup } = await copyOf(node.text);
  for (const part of paths.flatMap((path) => copy.all(...path))) patch.remove(part);
  // The point that it was placed by may be erased meanwhile.
  const referring = copy.all("Center").find((one) => one.get("pntRef") !== undefined && one.words.length === 0);
  if (referring && centre) {
    patch.set(referring, { pntRef: undefined });
    patch.setText(referring, centre);
  }
  return markup().markup;
}

async function structureProperties(draft: Draft, structure: Structure, node?: Node): Promise<Properties> {
  const { name, description, at, rim, sump, sumpDepth, family, size, diameter, width, length, thickness } = structure;
  const element = node && (await without(node, [["Invert"]], coordinates(at)));
  const place = { x: at[0], y: at[1], rim, sump, sump_depth: sumpDepth };
  return {
    network: draft.object(structure.network)?.name,
    name,
    description,
    ...place,
    family,
    size,
    diameter,
    width,
    length,
    thickness,
    element,
  };
}

const MEMBERS = [
  ["Structs", "Struct"],
  ["Pipes", "Pipe"],
];

async function networkProperties(draft: Draft, network: PipeNetwork, node?: Node): Promise<Properties> {
  const { name, description, type = node ? undefined : "storm", surface } = network;
  const element = node && (await without(node, MEMBERS));
  return { name, description, type, surface: surface && draft.real(surface), element };
}

export async function waitingMarkup(draft: Draft, object: PipeNetwork | Structure): Promise<Markup> {
  const node = draft.nodeOf(object.id);
  const own = feature(draft.identity(object));
  return object.category === "structure"
    ? (feature(await structureProperties(draft, object, node), WAITING_STRUCTURE, own) as Markup)
    : (feature(await networkProperties(draft, object, node), WAITING_NETWORK, own) as Markup);
}
