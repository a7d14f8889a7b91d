// Drives the built server with a real MCP client, as an assistant would. What it writes goes to out/.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { render } from "../src/cli/output.ts";
import type { Answer } from "../src/core/model.ts";

const [HOUSE, COPY, PICTURE] = ["samples/house.ifc", "out/house-rated.ifc", "out/fire-ratings.png"];
/** Every door gets the first rating. Then the entrance door gets the second. */
const RATINGS = [
  { FireRating: "EI30", where: [] },
  { FireRating: "EI60", where: [{ field: "type", op: "starts_with", value: "Entrance" }] },
];

type Ask = (title: string, tool: string, args: Answer) => Promise<Answer>;

/** Runs work against a server process of its own, printing each answer. */
async function withServer(work: (ask: Ask) => Promise<void>): Promise<void> {
  const client = new Client({ name: "demo", version: "1" }, { versionNegotiation: { mode: "auto" } });
  const args = [resolve(process.env.PLUMBLINE_DIST ?? "dist", "cli.js")];
  const env = { PLUMBLINE_HOME: resolve("out/state"), PLUMBLINE_ARCHICAD_PORTS: "none" };
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env }));
  try {
    await work(async (title, name, input) => {
      const {
        content: [text, image],
        isError,
      } = await client.callTool({ name, arguments: input });
      assert.ok(text?.type === "text" && !isError, JSON.stringify(text));
      const answer = JSON.parse(text.text) as Answer;
      console.log(`\n=== ${title} (${name})\n${render(answer, false, false)}`);
      return { ...answer, png: image?.type === "image" ? Buffer.from(image.data, "base64") : undefined };
    });
  } finally {
    await client.close();
  }
}

mkdirSync("out", { recursive: true });
rmSync(COPY, { force: true });
const original = readFileSync(HOUSE);

await withServer(async (ask) => {
  await ask("Room areas by floor", "query", { document: HOUSE, category: "Room", group_by: ["level"], sum: ["area"] });
  const rate = RATINGS.map(({ FireRating, where }) => ({
    operation: "elements.set_properties",
    args: { filter: { category: "Door", where }, values: { FireRating } },
  }));
  const steps = [...rate, { operation: "document.save", args: { path: COPY } }];
  const { token, summary } = await ask("A plan to set fire ratings, in a copy", "plan", { document: HOUSE, steps });
  await ask("Apply it", "apply", { token, summary });
});

await withServer(async (ask) => {
  const query = { document: COPY, category: "Door", group_by: ["FireRating"] };
  const { rows } = await ask("Read back from disk by a new server", "query", query);
  assert.deepEqual(
    (rows as string[][]).map(([rating]) => rating),
    RATINGS.map(({ FireRating }) => FireRating),
  );
  const view = { document: COPY, level: "Ground floor", color_by: "FireRating", highlight: { category: "Door" } };
  writeFileSync(PICTURE, (await ask("The ground floor, coloured by fire rating", "view", view)).png as Buffer);
});

assert.ok(readFileSync(HOUSE).equals(original));
console.log(`Wrote ${COPY} and ${PICTURE}. ${HOUSE} is unchanged.`);
