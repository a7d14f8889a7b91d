import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { type JSONRPCMessage, parseJSONRPCMessage, type Transport } from "@modelcontextprotocol/server";
import { createServer } from "../server.ts";
import type { Services } from "../services.ts";
import type { Rejection } from "./gate.ts";
import { Sessions } from "./sessions.ts";

const KEEP_ALIVE_MS = 25_000;

/** The HTTP+SSE transport of protocol revision 2024-11-05: answers go down one stream, and requests come as posts. */
class SseTransport implements Transport {
  readonly sessionId = randomUUID();
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;

  constructor(private readonly stream: ServerResponse) {}

  async start(): Promise<void> {
    const { stream } = this;
    stream.writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-store" });
    stream.write(`event: endpoint\ndata: /messages/?session_id=${this.sessionId}\n\n`);
    const keepAlive = setInterval(() => this.#write(": keep-alive\n\n"), KEEP_ALIVE_MS);
    stream.once("close", () => {
      clearInterval(keepAlive);
      this.onclose?.();
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#write(`event: message\ndata: ${JSON.stringify(message)}\n\n`);
  }

  #write(text: string): void {
    if (!this.stream.writableEnded) this.stream.write(text);
  }

  async close(): Promise<void> {
    this.stream.end();
  }
}

export class SseEndpoint {
  readonly #sessions = new Sessions<SseTransport>();

  constructor(private readonly services: Services) {}

  async open(response: ServerResponse): Promise<void> {
    const transport = new SseTransport(response);
    this.#sessions.add(transport.sessionId, transport);
    response.once("close", () => this.#sessions.delete(transport.sessionId));
    await createServer(this.services).connect(transport);
  }

  post(sessionId: string, body: unknown, response: ServerResponse): Rejection | undefined {
    const transport = this.#sessions.get(sessionId);
    if (!transport) return { status: 404, message: "There is no such session. Open /sse again." };
    try {
      transport.onmessage?.(parseJSONRPCMessage(body));
    } catch {
      return { status: 400, message: "The body is not a JSON-RPC message." };
    }
    response.writeHead(202).end("Accepted");
    return undefined;
  }
}
