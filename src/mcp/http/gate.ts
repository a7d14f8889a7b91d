import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { ORGANIZATION } from "../../core/policy/rules.ts";
import type { Settings } from "../../core/settings/settings.ts";
import { storedToken } from "./token.ts";

const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];
const MAX_FAILURES = 10;
const THROTTLE_SECONDS = 60;

export const HTTP_IS_OFF = `${ORGANIZATION} HTTP is turned off on this machine.`;
export const isLoopback = (host: string): boolean => LOOPBACK.includes(host) || host === "::1";

export interface Rejection {
  readonly status: number;
  readonly message: string;
  readonly headers?: Record<string, string>;
}

const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
const hostnameOf = (url: string): string => (URL.canParse(url) ? new URL(url).hostname : "");

/** Decides, before any body is read, whether a request may reach the server. */
export class Gate {
  readonly #hosts: ReadonlySet<string>;
  /** Failed logins by address, within the current minute. */
  #failures = new Map<string, number>();
  #since = 0;

  constructor(
    private readonly settings: () => Settings,
    allowedHosts: readonly string[],
    private readonly authenticate: boolean,
  ) {
    this.#hosts = new Set([...LOOPBACK, ...allowedHosts.map((host) => hostnameOf(`http://${host}`)).filter(Boolean)]);
  }

  check(request: IncomingMessage): Rejection | undefined {
    const { host = "", origin } = request.headers;
    if (!this.settings().httpAllowed) return { status: 403, message: HTTP_IS_OFF };
    // A web page can reach loopback under its own name (DNS rebinding), or from its own origin.
    if (!this.#hosts.has(hostnameOf(`http://${host}`)))
      return { status: 403, message: "This Host is not allowed. See --allow-host." };
    if (origin !== undefined && !this.#hosts.has(hostnameOf(origin)))
      return { status: 403, message: "This Origin is not allowed." };
    return this.authenticate ? this.#checkToken(request) : undefined;
  }

  /** The right token always passes: all local clients share one address, so a lock-out would let any of them shut out the rest. */
  #checkToken({ headers, socket }: IncomingMessage): Rejection | undefined {
    const { httpToken, home } = this.settings();
    const [, given = ""] = /^Bearer +(\S+)$/i.exec(headers.authorization ?? "") ?? [];
    if (timingSafeEqual(digest(given), digest(httpToken ?? storedToken(home)))) return undefined;
    if (Date.now() - this.#since > THROTTLE_SECONDS * 1000) [this.#failures, this.#since] = [new Map(), Date.now()];
    const address = socket.remoteAddress ?? "";
    const failures = (this.#failures.get(address) ?? 0) + 1;
    this.#failures.set(address, failures);
    if (failures > MAX_FAILURES)
      return { status: 429, message: "Too many failed logins.", headers: { "retry-after": String(THROTTLE_SECONDS) } };
    return {
      status: 401,
      message: "A bearer token is required. `plumbline token` prints it.",
      headers: { "www-authenticate": "Bearer" },
    };
  }
}
