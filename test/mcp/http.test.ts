import { statSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listenOnHttp } from "../../src/mcp/http/listen.ts";
import { Services } from "../../src/mcp/services.ts";
import { scratch } from "../support/folders.ts";
import { cli, isolated } from "../support/server.ts";
import { listen } from "../support/transports.ts";

const HELLO = {
  jsonrpc: "2.0",
  id: 1,
  method: "initialize",
  params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "t", version: "1" } },
};

function statusOf(server, { path = "/mcp", method = "POST", body = JSON.stringify(HELLO), ...headers } = {}) {
  const all = {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
    authorization: `Bearer ${server.token()}`,
    ...headers,
  };
  return new Promise((resolve, reject) => {
    const sent = request(server.base + path, { method, headers: all, agent: false }, (response) => {
      resolve(response.statusCode);
      response.destroy();
    });
    sent.on("error", reject).end(method === "POST" ? body : undefined);
  });
}

test("every route needs the token, which is 256 bits in a private file and can be rotated while serving", async () => {
  const server = await listen();
  const first = server.token();
  expect(first).toMatch(/^[\da-f]{64}$/);
  expect(statSync(join(server.home, "http-token")).mode & 0o077).toBe(0);
  for (const route of [{}, { path: "/sse", method: "GET" }, { path: "/messages/?session_id=x" }]) {
    expect(await statusOf(server, { ...route, authorization: "" })).toBe(401);
  }
  expect(await statusOf(server)).toBe(200);
  expect(cli(["token", "--rotate"], { home: server.home }).stdout.trim()).toBe(server.token());
  expect([await statusOf(server, { authorization: `Bearer ${first}` }), await statusOf(server)]).toEqual([401, 200]);
});

test("failed logins are throttled without shutting out the right token", async () => {
  const server = await listen();
  const statuses = [];
  for (let attempt = 0; attempt < 12; attempt++)
    statuses.push(await statusOf(server, { authorization: "Bearer wrong" }));
  expect(statuses).toEqual([...Array(10).fill(401), 429, 429]);
  expect(await statusOf(server)).toBe(200);
});

test("a foreign Host or Origin is refused, and so is a body that is too large or not JSON", async () => {
  const server = await listen({ args: ["--combined", "--allow-host", "tunnel.example"] });
  for (const headers of [
    { host: "evil.example" },
    { host: "localhost.evil.example" },
    { origin: "https://evil.example" },
    { origin: "null" },
  ]) {
    expect(await statusOf(server, headers)).toBe(403);
  }
  for (const headers of [{ host: "tunnel.example" }, { origin: "http://localhost:3000" }])
    expect(await statusOf(server, headers)).toBe(200);
  expect(await statusOf(server, { body: "", "content-length": 5 << 20 })).toBe(413);
  expect(await statusOf(server, { body: " ".repeat((4 << 20) + 1), "transfer-encoding": "chunked" })).toBe(413);
  expect(await statusOf(server, { body: "{" })).toBe(400);
  expect(await statusOf(server, { path: "/messages/?session_id=none" })).toBe(404);
});

test("each flag opens only its own routes", async () => {
  const routes = async (flag) => {
    const server = await listen({ args: [flag] });
    return [await statusOf(server), await statusOf(server, { path: "/sse", method: "GET" })];
  };
  expect([await routes("--streamable-http"), await routes("--sse")]).toEqual([
    [200, 404],
    [404, 200],
  ]);
});

test("the token cannot be turned off for a server that others can reach, and machine policy can turn HTTP off", async () => {
  await expect(listen({ args: ["--sse", "--no-auth", "--allow-host", "tunnel.example"] })).rejects.toThrow(
    "--no-auth is only",
  );
  const services = new Services({
    env: isolated(scratch()),
    machinePolicy: () => [{ origin: "policy.json", raw: { HttpEnabled: 0 } }],
  });
  const options = { streamable: true, sse: false, host: "127.0.0.1", port: 0, allowedHosts: [], authenticate: true };
  await expect(listenOnHttp(services, options)).rejects.toThrow(/^Blocked by organization policy:/);
});
