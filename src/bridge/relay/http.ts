// The server's end of the relay over HTTP.
import { createHmac, randomBytes } from "node:crypto";
import { type IncomingMessage, request as plain } from "node:http";
import { request as secure } from "node:https";
import { buffer } from "node:stream/consumers";
import { encode, onlyFrame } from "../frames.ts";
import { callFrame, lost, PATIENCE_MS, refuseIfAborted, replyOf, unsent } from "../messages.ts";
import { sameProof } from "../pipe.ts";
import type { Channel } from "./relayed.ts";

const PROOF_BYTES = 32;

/** Shows that the relay has the token, without giving it away. */
export const relayProof = (token: string, nonce: string): Buffer =>
  createHmac("sha256", token).update(`relay\n${nonce}`).digest();

/** Node's own client follows no redirect and, unlike `fetch`, has no time limit of its own. */
function exchange(url: URL, timeoutMs: number, post?: { token: string; body: Uint8Array }): Promise<IncomingMessage> {
  const options = post && { method: "POST", headers: { authorization: `Bearer ${post.token}` } };
  const request = url.protocol === "https:" ? secure : plain;
  return new Promise((resolve, reject) => {
    request(url, { ...options, signal: AbortSignal.timeout(timeoutMs) }, resolve)
      .on("error", reject)
      .end(post?.body);
  });
}

async function requireProof(base: URL, token: string): Promise<void> {
  const nonce = randomBytes(32).toString("hex");
  const response = await exchange(new URL(`proof?nonce=${nonce}`, base), PATIENCE_MS).catch((error) => {
    throw unsent("not_found", `No relay answered at ${base.origin} (${error.code}).`);
  });
  const fits = response.statusCode === 200 && Number(response.headers["content-length"]) === PROOF_BYTES;
  if (fits && sameProof(relayProof(token, nonce), await buffer(response))) return;
  response.destroy();
  throw unsent(
    "permission_denied",
    `${base.origin} (status ${response.statusCode}) did not prove that it has the token, so it was not sent.`,
  );
}

export function overHttp(base: URL, token: string): Channel {
  return {
    async call(call, signal) {
      const body = Buffer.concat(encode(callFrame(1, call)));
      await requireProof(base, token);
      refuseIfAborted(signal);
      const name = randomBytes(16).toString("hex");
      const post = (path: string, body: Uint8Array, timeoutMs: number): Promise<IncomingMessage> =>
        exchange(new URL(`${path}?name=${name}`, base), timeoutMs, { token, body });
      const cancel = (): void =>
        void post("cancel", new Uint8Array(), PATIENCE_MS).then(
          (response) => response.resume(),
          () => {},
        );
      signal?.addEventListener("abort", cancel);
      const reply = await post("call", body, call.timeoutMs + PATIENCE_MS)
        .then((response) =>
          response.statusCode === 200
            ? onlyFrame(response)
            : Promise.reject(new Error(`status ${response.resume().statusCode}`)),
        )
        .catch((error) => Promise.reject(lost(call.method, error.message)))
        .finally(() => signal?.removeEventListener("abort", cancel));
      return replyOf(reply);
    },
  };
}
