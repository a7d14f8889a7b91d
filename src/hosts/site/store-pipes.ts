import { clean } from "../../core/units.ts";
import { feature, WAITING_NETWORK, WAITING_STRUCTURE } from "../../formats/landxml/own.ts";
import type { Node } from "../../formats/landxml/tree.ts";
import { sizeFactor } from "../../formats/landxml/units.ts";
import { block, coordinates, lines, titleOf } from "../../formats/landxml/write.ts";
import { type Markup, tag } from "../../formats/xml/write.ts";
import type { Part, Pipe, PipeNetwork, Structure } from "../../geometry/site.ts";
import type { Draft } from "./draft.ts";

const isWaiting = (node: Node | undefined): boolean => node?.name === "Feature";

function shapeMarkup(
  { file }: Draft,
  name: string,
  list: Node | undefined,
  { diameter = 0, family, thickness }: Part,
): Markup {
  return tag(name, {
    diameter: clean(diameter / sizeFactor(file.root, list, "diameterUnit")),
    material: family,
    thickness,
  });
}

const invertsMarkup = ({ id }: Structure, pipes: readonly Pipe[]): Markup[] =>
  pipes.flatMap(({ name: refPipe, from, to, path: { points } }) => [
    ...(from === id ? [tag("Invert", { elev: points[0]?.[2], flowDir: "out", refPipe })] : []),
    ...(to === id ? [tag("Invert", { elev: points.at(-1)?.[2], flowDir: "in", refPipe })] : []),
  ]);

function structMarkup(draft: Draft, list: Node | undefined, structure: Structure, inverts: readonly Markup[]): Markup {
  const { at, rim, sump, size, sumpDepth, diameter } = structure;
  return block(
    "Struct",
    { ...titleOf(structure), elevRim: rim, elevSump: sump },
    tag("Center", {}, coordinates(at)),
    diameter ? shapeMarkup(draft, "CircStruct", list, structure) : tag("Connection", {}),
    inverts,
    feature({ size, sump_depth: sumpDepth }),
  );
}

function pipeMarkup(draft: Draft, list: Node | undefined, pipe: Pipe): Markup {
  const ends = { refStart: draft.object(pipe.from)?.name, refEnd: draft.object(pipe.to)?.name };
  return block(
    "Pipe",
    { ...titleOf(pipe), ...ends },
    shapeMarkup(draft, "CircPipe", list, pipe),
    feature({ size: pipe.size }),
  );
}

function waitingMarkup(
  network: PipeNetwork,
  { name, at: [x, y], rim, sump, sumpDepth, family, size, diameter, thickness }: Structure,
): Markup {
  const properties = {
    network: network.name,
    name,
    x,
    y,
    rim,
    sump,
    sump_depth: sumpDepth,
    family,
    size,
    diameter,
    thickness,
  };
  return feature(properties, WAITING_STRUCTURE) as Markup;
}

/** Gives the markup of a network that is new among `PipeNetworks`, and of what must wait in `Project`. */
function storeNetwork(draft: Draft, network: PipeNetwork): { ready: Markup[]; waiting: Markup[] } {
  const { patch } = draft;
  const node = draft.nodeOf(network.id);
  const [structList, pipeList] = [node?.child("Structs"), node?.child("Pipes")];
  const pipes = draft.fresh("pipe").filter((pipe) => pipe.network === network.id);
  const [structs, waiting] = [[] as Markup[], [] as Markup[]];
  for (const structure of draft.list("structure").filter((one) => one.network === network.id)) {
    const [old, inverts] = [draft.nodeOf(structure.id), invertsMarkup(structure, pipes)];
    if (inverts.length === 0) {
      if (!old) waiting.push(waitingMarkup(network, structure));
    } else if (old && !isWaiting(old)) {
      patch.add(old, lines(inverts), "StructFlow", "Feature");
      if (structure.sump !== old.figure("elevSump")) patch.set(old, { elevSump: structure.sump });
    } else {
      if (old) patch.remove(old);
      structs.push(structMarkup(draft, structList, structure, inverts));
    }
  }
  const pipesMarkup = pipes.map((pipe) => pipeMarkup(draft, pipeList, pipe));
  const { name, description, type = "storm" } = network;
  const surface = network.surface && draft.real(network.surface);
  if (node && !isWaiting(node)) {
    for (const [list, name, members] of [
      [structList, "Structs", structs],
      [pipeList, "Pipes", pipesMarkup],
    ] as const) {
      if (members.length > 0)
        patch.add(list ?? node, list ? lines(members) : block(name, {}, members), "Pipes", "Feature");
    }
  } else if (pipes.length > 0) {
    if (node) patch.remove(node);
    const parts = [block("Structs", {}, structs), block("Pipes", {}, pipesMarkup), feature({ surface })];
    return { ready: [block("PipeNetwork", { ...titleOf(network), pipeNetType: type }, parts)], waiting };
  } else if (!node) waiting.unshift(feature({ name, description, type, surface }, WAITING_NETWORK) as Markup);
  return { ready: [], waiting };
}

export function storePipes(draft: Draft): void {
  for (const { before, after, node } of draft.touched("pipe")) {
    const inverts = after ? [] : (node?.parent?.parent?.all("Structs", "Struct", "Invert") ?? []);
    for (const invert of inverts) if (invert.get("refPipe") === before?.name) draft.patch.remove(invert);
  }
  const ids = new Set([
    ...draft.fresh("pipe_network").map(({ id }) => id),
    ...[...draft.fresh("structure"), ...draft.fresh("pipe")].map(({ network }) => network),
  ]);
  const stored = [...ids].map((id) => storeNetwork(draft, draft.object<"pipe_network">(id) as PipeNetwork));
  draft.collect(
    "PipeNetworks",
    stored.flatMap(({ ready }) => ready),
  );
  const waiting = stored.flatMap((one) => one.waiting);
  const project = draft.file.root.child("Project");
  if (project && waiting.length > 0) draft.patch.add(project, lines(waiting));
  else draft.collect("Project", waiting);
}
