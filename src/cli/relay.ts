import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { encode, onlyFrame } from "../bridge/frames.ts";
import { LocalPrograms, type Programs } from "../bridge/programs.ts";
import { serveFolder } from "../bridge/relay/folder.ts";
import { relayProof } from "../bridge/relay/http.ts";
import { answer } from "../bridge/relay/relayed.ts";
import { serveStream } from "../bridge/relay/ssh.ts";
import { Refusal } from "../core/refusal.ts";
import type { Settings } from "../core/settings/settings.ts";
import { Gate, HTTP_IS_OFF, type Rejection } from "../mcp/http/gate.ts";
import { storedToken } from "../mcp/http/token.ts";
import { type Flags, settingsOf } from "./options.ts";

type Route = (request: IncomingMessage, response: ServerResponse) => Promise<Rejection | Buffer | string>;

function router(programs: Programs, settings: () => Settings, hosts: readonly string[]): Route {
  const [anyone, holder] = [new Gate(settings, hosts, false), new Gate(settings, hosts, true)];
  const open = new Map<string | null, AbortController>();
  return async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "/", "http://localhost");
    const route = `${request.method} ${pathname}`;
    const rejection = (route === "GET /health" || route === "GET /proof" ? anyone : holder).check(request);
    if (rejection) return rejection;
    const { httpToken, home } = settings();
    if (route === "GET /health") return '{"ok":true}';
    if (route === "GET /proof") return relayProof(httpToken ?? storedToken(home), searchParams.get("nonce") ?? "");
    const name = searchParams.get("name");
    if (route === "POST /cancel") {
      open.get(name)?.abort();
      return "";
    }
    if (route !== "POST /call") return { status: 404, message: "Not found." };
    const abort = new AbortController();
    open.set(name, abort);
    response.on("close", () => {
      abort.abort();
      open.delete(name);
    });
    return Buffer.concat(encode(await answer(programs, await onlyFrame(request), abort.signal)));
  };
}

async function serveHttp(programs: Programs, settings: () => Settings, flags: Flags): Promise<void> {
  if (!settings().httpAllowed) throw new Refusal("permission_denied", HTTP_IS_OFF);
  const host = String(flags.host ?? "127.0.0.1");
  const route = router(programs, settings, [host, ...((flags["allow-host"] as string[] | undefined) ?? [])]);
  const server = createServer(async (request, response) => {
    const result = await route(request, response).catch(
      (): Rejection => ({ status: 400, message: "The body is not one message." }),
    );
    if (typeof result === "string" || Buffer.isBuffer(result)) response.end(result);
    else response.writeHead(result.status, result.headers).end(result.message);
  });
  try {
    await once(server.listen(Number(flags.port ?? 8001), host), "listening");
  } catch (error) {
    throw new Refusal("invalid_input", `The relay cannot listen: ${(error as Error).message}. See --host and --port.`);
  }
  console.error(
    `The relay is listening on ${host}, port ${(server.address() as AddressInfo).port}. \`plumbline token\` prints its token.`,
  );
}

/** Offers this computer's programs by exactly one way in. */
export async function relay(settings: () => Settings, flags: Flags): Promise<void> {
  if ([flags.stdio, flags.http, flags.folder].filter(Boolean).length !== 1) {
    throw new Refusal("invalid_input", "Give one of --stdio, --http and --folder DIR.");
  }
  // A flag that looked like a restriction and had no effect would be worse than none.
  if (Object.keys(settingsOf(flags)).length > 0) {
    throw new Refusal(
      "invalid_input",
      "The relay takes no settings. The programs enforce this computer's settings.json and machine policy.",
    );
  }
  const { home } = settings();
  const programs = new LocalPrograms(home);
  if (flags.stdio) return serveStream(programs, process.stdin, process.stdout);
  return flags.http ? serveHttp(programs, settings, flags) : serveFolder(programs, String(flags.folder), home);
}
