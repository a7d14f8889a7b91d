import { expect, onTestFinished } from "vitest";
import { scratch } from "../support/folders.ts";
import { start } from "../support/server.ts";
import { startCivil3d } from "./stand-in/civil3d.ts";

/** Whatever would crash the real program, or misuses its API, fails the test. */
export async function playCivil3d(home, options?) {
  const civil3d = await startCivil3d(home, options);
  onTestFinished(() => {
    civil3d.program.stop();
    expect(civil3d.program.faults).toEqual([]);
  });
  return civil3d;
}

/** The built server, and a stand-in Civil 3D behind the real pipe. `model` is a session on its active drawing. */
export async function withCivil3d({ args = [], env = {}, home = scratch(), cwd = scratch(), ...options } = {}) {
  const [civil3d, server] = await Promise.all([playCivil3d(home, options), start({ args, env, home, cwd })]);
  const document = civil3d.active;
  return { civil3d, server, cwd, home, document, database: document?.Database, model: server.on("civil3d:active") };
}
