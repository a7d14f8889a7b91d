// What the declarations, the facades and the shipped chain can be held to without the program.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { onRuntimes, patiently } from "../bridge/dotnet.ts";
import { draw, get } from "../drafting/support.ts";
import { scratch } from "../support/folders.ts";
import { needShared, shared } from "../support/outside.ts";
import { start } from "../support/server.ts";
import { BUNDLE, launchCivil3d } from "./launch.ts";
import { COMMANDS } from "./stand-in/civil3d.ts";

const text = (path) => readFileSync(path, "utf8");
const LINE = { type: "line", from: [0, 0], to: [3, 4] };

/** Generates the declarations again in a scratch folder, with each year's stubs. */
function generated() {
  const folder = scratch();
  for (const name of ["api.json", "uses"])
    cpSync(join("addins/civil3d", name), join(folder, name), { recursive: true });
  execFileSync("npm", ["run", "-s", "api", "--", join(folder, "api.json"), shared("api"), folder]);
  return folder;
}

test("the committed declarations are what the signature indexes give", (context) => {
  needShared(context);
  const folder = generated();
  const body = (path) => text(path).replace(/^import .*/m, "");
  for (const name of ["api.generated.ts", "api.generated.json"])
    expect(body(join("addins/civil3d", name)) === body(join(folder, name)), name).toBe(true);
});

test("the stand-in starts a command for the same calls as the loader", () => {
  const loader = text("addins/civil3d/Loader/App.cs");
  const cases = [...loader.matchAll(/"([\w.]+)" => (\w+),/g)].map(([, method, name]) => [
    method,
    new RegExp(`${name} = "(\\w+)"`).exec(loader)[1],
  ]);
  expect(Object.fromEntries(cases)).toEqual(COMMANDS);
});

onRuntimes(
  ({ own }) => {
    test("the binder resolves every member that the add-in uses, in each year's stubs", async (context) => {
      needShared(context);
      const folder = generated();
      for (const year of JSON.parse(text("addins/civil3d/api.json")).years) {
        const built = spawnSync("mcs", ["-target:library", `${year}.cs`, `-out:Api${year}.dll`], {
          cwd: folder,
          encoding: "utf8",
        });
        expect(built).toMatchObject({ status: 0, stderr: expect.not.stringContaining("error") });
        const [program, keys] = [
          await own({ api: [join(folder, `Api${year}.dll`)] }),
          JSON.parse(text(join(folder, `${year}.keys.json`))),
        ];
        expect(keys.length).toBeGreaterThan(800);
        expect(await program.call("api.missing", keys)).toEqual([]);
        await program.stop();
      }
    });

    test("all that the facades declare is in the index, in the same assembly, since before 2024", async (context) => {
      needShared(context);
      const index = String(gunzipSync(readFileSync(shared("api/autocad.jsonl.gz"))))
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));
      const program = await own({ api: ["out/facade/net48/Acdbmgd.dll", "out/facade/net48/accoremgd.dll"] });
      const declared = await program.call(
        "api.describe",
        (await program.call("api.types")).filter((name) => name.startsWith("Autodesk.")),
      );
      const signature = ({ kind, name, type, params = [], value, ...member }) =>
        [kind, name, type, !!member.static, value, ...params.map((one) => one.type)].join(" ");
      expect(declared.length).toBeGreaterThan(15);
      for (const { name, assembly, kind, members } of declared) {
        const real = index.find((type) => type.name === name);
        expect([real.assembly, real.kind, Math.min(...real.years) <= 2024], name).toEqual([assembly, kind, true]);
        expect(real.members.map(signature), name).toEqual(expect.arrayContaining(members.map(signature)));
      }
    });
  },
  ["net48"],
);

onRuntimes(({ runtime }) => {
  async function chain(env = {}) {
    const home = scratch();
    const [civil3d, server] = await Promise.all([launchCivil3d(runtime, home), start({ home, env })]);
    onTestFinished(async () => {
      await civil3d.stop();
      expect((await civil3d.exited)[0]).toBe(0);
    });
    return { user: civil3d.tell, server, model: server.on("civil3d:active") };
  }

  test("the bundle's manifest names this build, and no facade is shipped", () => {
    expect(text(`${BUNDLE}/PackageContents.xml`)).toContain(`ModuleName="./Contents/${runtime}/Plumbline.Civil3D.dll"`);
    expect(
      ["Acdbmgd.dll", "accoremgd.dll"].filter((name) => existsSync(join(BUNDLE, "Contents", runtime, name))),
    ).toEqual([]);
  });

  test("client, pipe, loader, Jint and script: each apply is one command, and reads are none", async () => {
    const { user, server, model } = await chain();
    await expect(model.call("summary")).rejects.toMatchObject({
      code: "not_found",
      message: expect.stringMatching(/No drawing/),
    });
    await user("open");
    expect((await server.call("status")).programs).toMatchObject([{ host: "civil3d", version: "2026", busy: false }]);
    await model.change(["layers.create", { new_name: "Straße", color: 3, transparency: 40, lineweight: 0.35 }]);
    const [line, arch] = await draw(
      model,
      { ...LINE, layer: "Straße" },
      {
        type: "polyline",
        points: [
          [0, 0],
          [2, 0],
        ],
        bulges: [1],
        color: 1,
      },
    );
    expect(await get(model, line)).toMatchObject({ layer: "Straße", length: 5 });
    expect(await get(model, arch)).toMatchObject({ color: 1, length: expect.closeTo(Math.PI, 5) });
    expect((await model.read("entities.selection")).rows).toMatchObject([{ handle: arch }]);
    await user("draw");
    expect((await model.call("query", { category: "entity" })).total).toBe(3);
    // This program has no circles.
    await expect(draw(model, LINE, { type: "circle", center: [0, 0], radius: 1 })).rejects.toMatchObject({
      outcome: "rolled_back",
    });
    expect((await model.call("query", { category: "entity" })).total).toBe(3);
    expect(await user("undo-list")).toBe("PLUMBLINE_APPLY|PLUMBLINE_APPLY|PLUMBLINE_APPLY");
    expect((await model.read("civil3d.probe", { types: ["Polyline"] })).rows).toContainEqual({
      signature: "Double GetBulgeAt(Int32 index)",
    });
    expect((await model.read("civil3d.probe", { find: "layertabler" })).rows).toEqual([
      { type: "Autodesk.AutoCAD.DatabaseServices.LayerTableRecord" },
    ]);
    expect((await model.read("civil3d.probe", { find: "layertabler", assembly: "accoremgd" })).rows).toEqual([]);
  });

  test("a surface's triangles cross the pipe", async () => {
    const { user, model } = await chain();
    await user("open");
    await user("surface", "20");
    expect(await model.read("surface.sample_elevation", { name: "EG", points: [[10.5, 4]] })).toMatchObject({
      rows: [expect.arrayContaining([expect.closeTo(100.29, 6)])],
    });
  });

  test("the person's command makes it busy and is left alone, and the ribbon's switches hold", async () => {
    const { user, model } = await chain();
    await user("open");
    const plan = await model.plan(["entities.draw", { items: [LINE] }]);
    await user("command", "PLINE");
    await expect(model.apply(plan)).rejects.toMatchObject({ code: "busy", dialog: "the command PLINE" });
    await user("command", "");
    expect(await user("click", "Pause")).toMatch(/\|Pause: on\|Approval: off\|Full access: off\|Code: off$/);
    await expect(model.call("query")).rejects.toMatchObject({ code: "permission_denied" });
    await user("type", "PLUMBLINE_PAUSE");
    await expect.poll(() => user("switch-workspace"), patiently).toMatch(/Pause: off/);
    // Nobody is there to say yes.
    expect(await user("click", "Full access")).toMatch(/Full access: off/);
    await user("click", "Approval");
    await expect(draw(model, LINE)).rejects.toMatchObject({ code: "permission_denied" });
    expect(await user("undo-list")).toBe("");
  });
});
