import { expect, onTestFinished } from "vitest";
import { start } from "../support/server.ts";
import { StandIn } from "./stand-in/archicad.ts";

/** A stand-in for this test. The test fails if the server did to it anything that could harm a real Archicad. */
export async function standIn(options?) {
  const app = await StandIn.start(options);
  onTestFinished(async () => {
    await app.stop();
    expect(app.faults).toEqual([]);
  });
  return app;
}

export const portsOf = (...apps) => ({ PLUMBLINE_ARCHICAD_PORTS: apps.map(({ port }) => port).join(",") });

/** A stand-in, and a client of the built server on its project. `id` gives an element's GUID by its Element ID. */
export async function archicad(options?, { env, ...server } = {}) {
  const app = await standIn(options);
  const model = (await start({ ...server, env: { ...portsOf(app), ...env } })).on(`archicad:${app.port}`);
  const element = (label) => app.project.labelled(label);
  return { app, model, element, id: (label) => element(label).guid, script: (code) => model.call("script", { code }) };
}

export const refusal = (promise) =>
  promise.then(
    (answer) => expect.unreachable(`It answered ${JSON.stringify(answer)}`),
    (error) => error,
  );
