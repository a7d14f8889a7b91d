import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { portsOf, standIn } from "../archicad/support.ts";
import { playCivil3d } from "../civil3d/support.ts";
import { template } from "../revit/stand-in/projects.ts";
import { playRevit } from "../revit/support.ts";
import { computer } from "./support.ts";

const LONG = { timeout: 300_000 };

async function reportOf({ ask }, target) {
  const answer = await ask("selftest", target);
  expect(answer).toHaveProperty("report");
  const text = readFileSync(answer.report, "utf8");
  const { cases, ...report } = JSON.parse(text);
  return { ...report, text, status: answer.status, others: cases.filter(({ status }) => status !== "passed") };
}

test.for(["ifc", "dxf", "landxml"])("a new %s file passes its contract", LONG, async (kind) => {
  const report = await reportOf(computer(), kind);
  expect(report).toMatchObject({ format: 1, passed: true, status: 0, others: [] });
  expect(report.totals.passed).toBeGreaterThan(8);
});

test("an empty Revit project passes and is left empty, and the report names no file", LONG, async () => {
  const user = computer();
  await playRevit(user.home, { fill: template, path: "/clients/Secret Tower.rvt" });
  const report = await reportOf(user, "revit");
  expect(report).toMatchObject({ passed: true, program: { host: "revit", version: "2026" } });
  expect(report.others).toMatchObject([{ name: "an element can be classified", status: "unsupported" }]);
  expect(report.text).not.toMatch(/Secret|clients/);
  expect((await user.ask("query", "revit:active")).total).toBe(0);
});

test("a project that holds anything is refused untouched", async () => {
  const user = computer();
  const revit = await playRevit(user.home);
  expect(await user.ask("selftest", "revit")).toMatchObject({
    code: "invalid_input",
    message: expect.stringContaining("not empty"),
  });
  expect(revit.active.undoList).toEqual([]);
});

test("an empty Archicad project passes, but for what Archicad cannot do, and a fault is reported", LONG, async () => {
  const app = await standIn();
  app.project.elements.clear();
  const user = computer(portsOf(app));
  const report = await reportOf(user, "archicad");
  expect(report.others.map(({ status, name }) => `${status}: ${name}`)).toEqual([
    "unsupported: a wall takes its door to another level",
    "unsupported: undo takes back the last write",
  ]);
  app.canEdit = (element) => element.type !== "Zone";
  expect(await reportOf(user, "archicad")).toMatchObject({ passed: false, status: 3 });
});

test("an empty drawing in Civil 3D passes", LONG, async () => {
  const user = computer();
  await playCivil3d(user.home);
  const report = await reportOf(user, "civil3d");
  expect([report.stopped, report.others]).toEqual([undefined, []]);
  expect(report.passed).toBe(true);
});
