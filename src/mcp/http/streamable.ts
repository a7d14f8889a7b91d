import { randomUUID } from "node:crypto";
import { toNodeHandler } from "@modelcontextprotocol/node";
import {
  createMcpHandler,
  isLegacyRequest,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { createServer } from "../server.ts";
import type { Services } from "../services.ts";
import { Sessions } from "./sessions.ts";

/** `/mcp`. New clients are stateless. Old ones get a session, without which they could neither cancel nor be asked. */
export function streamableHandler(services: Services): ReturnType<typeof toNodeHandler> {
  const modern = createMcpHandler(() => createServer(services));
  const sessions = new Sessions<WebStandardStreamableHTTPServerTransport>();

  async function legacy(request: Request, parsedBody: unknown): Promise<Response> {
    const id = request.headers.get("mcp-session-id");
    if (id !== null) {
      const gone = { jsonrpc: "2.0", id: null, error: { code: -32001, message: "Session not found" } };
      return sessions.get(id)?.handleRequest(request, { parsedBody }) ?? Response.json(gone, { status: 404 });
    }
    const transport: WebStandardStreamableHTTPServerTransport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (started) => sessions.add(started, transport),
      onsessionclosed: (ended) => sessions.delete(ended),
    });
    await createServer(services).connect(transport);
    return transport.handleRequest(request, { parsedBody });
  }

  return toNodeHandler({
    fetch: async (request, options) =>
      (await isLegacyRequest(request, options?.parsedBody))
        ? legacy(request, options?.parsedBody)
        : modern.fetch(request, options),
  });
}
