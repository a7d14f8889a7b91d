// What LandXML has no place for is kept in Feature elements, which other programs pass over. This is version 1 of that.
import { createHash } from "node:crypto";
import type { Category } from "../../land/objects.ts";
import { type Markup, tag } from "../xml/write.ts";
import type { Patch } from "./patch.ts";
import type { Node } from "./tree.ts";

/** On the element that it describes. */
export const OWN = "plumbline.1";
/**
 * In `Project`. The schema allows no network without a pipe, and no structure without one, so they wait there.
 * One that has lost its pipes keeps what it was as `element`, and is that again when it gets one.
 */
export const WAITING_NETWORK = "plumbline.network.1";
export const WAITING_STRUCTURE = "plumbline.structure.1";

/** In `Project` too. `definition` holds JSON, as `land/road-design.ts` gives it. */
export const DEFINED = { assembly: "plumbline.assembly.1", corridor: "plumbline.corridor.1" };

export type Properties = Readonly<Record<string, string | number | undefined>>;

export const featuresOf = (node: Node, code: string): Node[] =>
  node.all("Feature").filter((one) => one.get("code") === code);

export function propertiesOf(feature: Node | undefined): Record<string, string | undefined> {
  return Object.fromEntries(feature?.all("Property").map((one) => [one.get("label"), one.get("value")]) ?? []);
}

export const ownOf = (node: Node): Record<string, string | undefined> => propertiesOf(featuresOf(node, OWN)[0]);

/** Undefined when there is nothing to keep. */
export function feature(properties: Properties, code = OWN, inner?: Markup): Markup | undefined {
  const given = Object.entries(properties).filter(([, value]) => value !== undefined);
  return given.length > 0
    ? tag(
        "Feature",
        { code },
        given.map(([label, value]) => tag("Property", { label, value })),
        inner,
      )
    : undefined;
}

/** Undefined takes a property away. Once for each element, after whatever else is added to it. */
export function setOwn(patch: Patch, node: Node, properties: Properties): void {
  const [old] = featuresOf(node, OWN);
  const before = ownOf(node);
  if (Object.entries(properties).every(([key, value]) => before[key] === value?.toString())) return;
  const markup = feature({ ...before, ...properties });
  if (old) patch.replace(old, markup ?? { markup: "" });
  else if (markup) patch.add(node, markup);
}

/** An id that outlasts a new export of the same design. An object that is renamed keeps its first one, as `id`. */
export function naturalId(category: Category, name: string, parent = ""): string {
  return `${category.replace("point_", "")}-${createHash("sha1").update(`${parent}\n${name}`).digest("hex").slice(0, 8)}`;
}

export interface Title<C extends Category> {
  readonly category: C;
  /** Another object of the file may have it already. */
  readonly id: string;
  readonly name: string;
  readonly description: string | undefined;
}

/** What every object has. */
export function titleIn<C extends Category>(
  category: C,
  node: Node,
  parent?: string,
  name = node.get("name") ?? "",
): Title<C> {
  const id = ownOf(node).id ?? naturalId(category, name, parent);
  return { category, id, name, description: node.get("desc") || undefined };
}
