// The viewer as a file of its own. The scene follows this script in the page.
import type { SceneHeader, SceneSet } from "../scene.ts";
import { byId, tell } from "./dom.ts";
import { fromBase64, unzipped } from "./shapes.ts";
import { Viewer } from "./viewer.ts";

async function start(): Promise<void> {
  const block = (id: string): Response => unzipped([fromBase64(byId(id).textContent)]);
  const header: SceneHeader = await block("header").json();
  new Viewer(header, await block("geometry").arrayBuffer(), async ({ sets }) =>
    sets.map((place) => header.sets[place] as SceneSet),
  );
}

addEventListener("DOMContentLoaded", () => start().catch(tell));
