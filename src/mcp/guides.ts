import { readFile } from "node:fs/promises";
import { ProtocolError, ProtocolErrorCode, ResourceNotFoundError, type Server } from "@modelcontextprotocol/server";
import { bundledFile } from "../core/runtime/bundled.ts";
import { VIEWER_URI } from "../viewer/scene.ts";
import type { Services } from "./services.ts";

interface Resource {
  readonly uri: string;
  readonly name: string;
  readonly description: string;
  readonly mimeType: string;
  text(services: Services): Promise<string>;
}

const RESOURCES: readonly Resource[] = [
  {
    uri: "plumbline://reference/operations",
    name: "Operation reference",
    description: "Every operation that this server offers, with its signature and an example.",
    mimeType: "text/markdown",
    text: async (services) => (await import("../core/registry/reference.ts")).reference(await services.offered()),
  },
  {
    uri: "plumbline://reference/script",
    name: "Script declarations",
    description: "TypeScript declarations of all that a script can call.",
    mimeType: "text/x-typescript",
    text: async (services) => (await import("../script/declarations.ts")).declarations(await services.offered()),
  },
  {
    uri: VIEWER_URI,
    name: "3D viewer",
    description: "The page that a client shows with the result of view.",
    mimeType: "text/html;profile=mcp-app",
    text: () => readFile(bundledFile("viewer-app.html"), "utf8"),
  },
];

const PROMPTS = [
  {
    name: "room-schedule",
    description: "A room schedule by floor, with totals.",
    text:
      "Make a room schedule. Query category Room with the fields number, name, level and area, sorted by level and number; " +
      "then again with group_by level and sum area. Show both. Say which source the areas come from, and name any room that " +
      "has none. Offer to write it to a spreadsheet with schedule.export.",
  },
  {
    name: "model-check",
    description: "A first check of a model's structure and data.",
    text:
      "Check this model. Begin with summary and report its problems. Then read check.health and check.clash, and check.ids if " +
      "the user has an IDS file. Report findings with counts and ids, the most serious first, and say what was not tested. " +
      "Change nothing; offer fixes as a plan, and a report (HTML, XLSX or BCF) with check.report.",
  },
  {
    name: "earthworks",
    description: "Cut and fill between two surfaces.",
    text:
      "Work out the earthworks. Call summary to list the surfaces, and ask which is the existing ground and which the design if " +
      "the names leave any doubt. Read surface.volumes_report with the ground as base and the design as comparison; it also takes " +
      "a second document, a boundary, a datum, and cut and fill factors. Report cut, fill and net with their units, the area that " +
      "they cover, and every note. Then show the map with view, kind cut_fill. For a road, sections.quantities gives the figures by " +
      "station. If the document has no surfaces, or they do not overlap, say so rather than estimate.",
  },
];

const DOCUMENT = { name: "document", description: "A file's path, or an id from status.", required: false };

/** Resources for the reference, and prompts for the common jobs. */
export function serveGuides(server: Server, services: Services): void {
  server.setRequestHandler("resources/list", () => ({
    resources: RESOURCES.map(({ text: _, ...resource }) => resource),
  }));
  server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates: [] }));
  server.setRequestHandler("resources/read", async ({ params: { uri } }) => {
    const resource = RESOURCES.find((one) => one.uri === uri);
    if (!resource) throw new ResourceNotFoundError(uri);
    return { contents: [{ uri, mimeType: resource.mimeType, text: await resource.text(services) }] };
  });
  server.setRequestHandler("prompts/list", () => ({
    prompts: PROMPTS.map(({ name, description }) => ({ name, description, arguments: [DOCUMENT] })),
  }));
  server.setRequestHandler("prompts/get", ({ params }) => {
    const prompt = PROMPTS.find(({ name }) => name === params.name);
    if (!prompt) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no prompt ${params.name}.`);
    const document = params.arguments?.document;
    const text = document ? `${prompt.text}\n\nThe document is ${JSON.stringify(document)}.` : prompt.text;
    return { description: prompt.description, messages: [{ role: "user", content: { type: "text", text } }] };
  });
}
