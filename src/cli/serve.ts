import { extname } from "node:path";
import { Refusal } from "../core/refusal.ts";
import { EngineThread } from "../mcp/engine/thread.ts";
import type { Services } from "../mcp/services.ts";
import { type Flags, settingsOf } from "./options.ts";

export async function serve(services: Services, files: readonly string[], flags: Flags): Promise<void> {
  const stray = files.find((file) => !extname(file));
  if (stray !== undefined)
    throw new Refusal("invalid_input", `"${stray}" is neither a command nor a file. See plumbline --help.`);
  for (const problem of services.settings().problems) console.error(`Only reading is allowed: ${problem}.`);
  services.engine = new EngineThread({ flags: settingsOf(flags), files }, () => !!services.settings().toolset);
  // The engine loads the product while this thread loads the protocol and greets the client.
  services.engine.wake();
  const { listenOnStdio } = await import("../mcp/stdio.ts");

  const streamable = !!(flags["streamable-http"] || flags.combined);
  const sse = !!(flags.sse || flags.combined);
  if (!streamable && !sse) return listenOnStdio(services);
  const { listenOnHttp } = await import("../mcp/http/listen.ts");
  await listenOnHttp(services, {
    streamable,
    sse,
    host: String(flags.host ?? "127.0.0.1"),
    port: Number(flags.port ?? 8000),
    allowedHosts: (flags["allow-host"] as string[] | undefined) ?? [],
    authenticate: !flags["no-auth"],
  });
}
