import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { createServer } from "./server.ts";
import type { Services } from "./services.ts";

export function listenOnStdio(services: Services): void {
  serveStdio(() => createServer(services), { onerror: (error) => console.error(error.message) });
}
