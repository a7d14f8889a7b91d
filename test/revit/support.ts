import { expect, onTestFinished } from "vitest";
import { scratch } from "../support/folders.ts";
import { start } from "../support/server.ts";
import { startRevit } from "./stand-in/revit.ts";

export async function playRevit(home, options?) {
  const revit = await startRevit(home, options);
  onTestFinished(() => {
    revit.program.stop();
    expect(revit.program.faults).toEqual([]);
  });
  return revit;
}

/** The built server, and a stand-in Revit behind the real pipe. Any misuse of Revit's API fails the test. */
export async function withRevit({ args = [], env = {}, home = scratch(), cwd = scratch(), ...options } = {}) {
  const [revit, server] = await Promise.all([playRevit(home, options), start({ args, env, home, cwd })]);
  return { revit, server, cwd, home, document: revit.active, model: server.on("revit:active") };
}

/** The stand-in's element for an id in an answer. */
export const elementOf = (document, id) => document.elements.get(BigInt(id));

export const idsOf = async (model, query) => (await model.rows({ ...query, fields: ["id"] })).map(({ id }) => id);
export const marked = async (model, mark) =>
  (await idsOf(model, { category: "Door", where: [{ field: "number", op: "=", value: mark }] }))[0];

export const near = (numbers, digits = 3) => numbers.map((one) => expect.closeTo(one, digits));
