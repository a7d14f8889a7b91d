import type { Level } from "../../../building/port.ts";
import type { Client } from "../wire/client.ts";
import type { OrError } from "../wire/errors.ts";
import type { Guid } from "../wire/shapes.ts";

export interface Story {
  /** 0 is the ground floor, and basements are negative. It is no position in a list. */
  readonly index: number;
  readonly level: number;
  readonly name: string;
  readonly dispOnSections?: boolean;
}

export const storyId = (index: number): string => `story:${index}`;
export const isStoryId = (id: string): boolean => id.startsWith("story:");
export const storyIndex = (id: string): number => Number(id.slice("story:".length));

/** A story need not have a name. */
export const levelOf = ({ index, level, name }: Story): Level => ({
  id: storyId(index),
  name: name || `Story ${index}`,
  elevation: level,
});

interface NavigatorItem {
  readonly navigatorItemId: Guid;
  readonly type: string;
  readonly children?: readonly { readonly navigatorItem: NavigatorItem }[];
}

const storyItems = ({ navigatorItemId, type, children = [] }: NavigatorItem): Guid[] =>
  type === "StoryItem" ? [navigatorItemId] : children.flatMap(({ navigatorItem }) => storyItems(navigatorItem));

async function fromNavigator(client: Client): Promise<Story[]> {
  type Entry = OrError<{ storyNavigatorItem: { name: string; floorLevel: number; floorNumber: number } }>;
  const { navigatorTree } = await client.send<{ navigatorTree: { rootItem: NavigatorItem } }>(
    "API.GetNavigatorItemTree",
    { navigatorTreeId: { type: "ProjectMap" } },
  );
  const entries = await client.each<Guid, Entry>(
    "API.GetStoryNavigatorItems",
    "navigatorItems",
    storyItems(navigatorTree.rootItem),
    (batch) => ({ navigatorItemIds: batch.map((navigatorItemId) => ({ navigatorItemId })) }),
  );
  return entries
    .flatMap((entry) => (entry.error ? [] : [entry.storyNavigatorItem]))
    .map(({ name, floorLevel, floorNumber }) => ({ name, level: floorLevel, index: floorNumber }));
}

/** Lowest first. */
export async function readStories(client: Client, warn: (caveat: string) => void): Promise<Story[]> {
  if (client.has("1.1.5")) {
    return (await client.send<{ stories: Story[] }>("GetStories")).stories.sort((a, b) => a.index - b.index);
  }
  if (client.release.archicad >= 26) return (await fromNavigator(client)).sort((a, b) => a.index - b.index);
  warn("Archicad 25 gives its stories only through Tapir, so no level is known.");
  return [];
}
