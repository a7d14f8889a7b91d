import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { Selection } from "../../scripts/api/selection.ts";
import { keys, stubs } from "../../scripts/api/stubs.ts";
import { scratch } from "../support/folders.ts";
import { shared as inShared, needShared } from "../support/outside.ts";
import { plumbline } from "./cli.ts";
import { onRuntimes } from "./dotnet.ts";

const usageOf = (name) => JSON.parse(readFileSync(`test/bridge/usage/${name}.json`, "utf8"));
const select = (usage) => new Selection(usage, (name) => inShared("api", `${name}.jsonl.gz`));

/** The compiler reports each expected error that does not come. */
const CODE = {
  revit: `
    const DB = "Autodesk.Revit.DB";
    declare const document: Api.Autodesk_Revit_DB_Document;
    using transaction = clr.type(\`\${DB}.Transaction\`).new(document, "Name");
    const collector = clr.type(\`\${DB}.FilteredElementCollector\`).new(document);
    for (const element of collector.OfClass(clr.type(\`\${DB}.WallType\`))) {
      if (clr.is(element, clr.type(\`\${DB}.WallType\`))) element.Name = element.Name + element.Width;
      const mark = element.get_Parameter("ALL_MODEL_MARK");
      mark.Set("A") && mark["Set(Double)"](3) && (element.Id.Value ?? element.Id.IntegerValue);
      // @ts-expect-error ambiguous
      mark.Set(3);
      // @ts-expect-error guessed
      element.Title;
      // @ts-expect-error not in every year
      element.Id.Value.toString();
      // @ts-expect-error no such value
      element.get_Parameter("MARK");
      // @ts-expect-error not a document
      clr.type(\`\${DB}.Transaction\`).new(element);
    }
    const [loaded, family] = document["LoadFamily(String,out Family)"]("a.rfa");
    loaded && family.Name.length;`,
  civil3d: `
    declare const alignment: Api.Autodesk_Civil_DatabaseServices_Alignment;
    declare const surface: Api.Autodesk_Civil_DatabaseServices_TinSurface;
    const [, station, offset] = alignment.StationOffset(1, 2);
    alignment.StyleName = alignment.StyleName + station * offset;
    for (const vertex of surface.Vertices) {
      // @ts-expect-error a struct
      vertex.Location.X = vertex.Location.X + 1;
    }
    // @ts-expect-error a number must be boxed
    clr.type("Autodesk.AutoCAD.DatabaseServices.TypedValue").new(70, 1);`,
};

test.for(Object.keys(CODE))("the declarations for %s accept right code and refuse guesses", (name, context) => {
  needShared(context);
  const folder = scratch();
  copyFileSync(`test/bridge/usage/${name}.json`, join(folder, "api.json"));
  execFileSync("npm", ["run", "-s", "api", "--", join(folder, "api.json"), inShared("api"), folder]);
  const prelude = `import type * as Api from "./api.generated.ts";
    declare const clr: import(${JSON.stringify(resolve("addins/bridge/script/clr.ts"))}).Clr<Api.Types>;`;
  writeFileSync(join(folder, "use.ts"), prelude + CODE[name]);
  const config = { extends: resolve("tsconfig.json"), compilerOptions: { types: [] }, include: ["use.ts"] };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(config));
  expect(spawnSync("npx", ["tsc", "-p", folder], { encoding: "utf8" })).toMatchObject({ stdout: "", status: 0 });
});

test("a member that is not in the index is refused, with the nearest that is", (context) => {
  needShared(context);
  const usage = { ...usageOf("revit"), uses: { "Autodesk.Revit.DB.Wall": ["Widht"] } };
  expect(() => select(usage)).toThrow(/Widht is no member of .*Wall.*Width/);
});

onRuntimes(({ shared }) => {
  test("the command line lists add-ins, looks a type up, and suggests one for a typo", async () => {
    const { home, id } = shared();
    expect(await plumbline(home, "addins")).toMatchObject({ programs: [{ id, profile: "standard" }] });
    const { members } = await plumbline(home, "addins", "standin", "Shapes");
    expect(members).toContain("static Void StationOffset(Double east, ref Double station, ref Double offset)");
    expect((await plumbline(home, "addins", id, "Shaeps")).candidates[0]).toBe("StandIn.Shapes");
  });

  test("an index written from a running program feeds the generators, whose keys the binder finds", async () => {
    const folder = scratch();
    const file = join(folder, "own.jsonl.gz");
    await plumbline(shared().home, "addins", "standin", "--out", file, "--root", folder);
    const types = String(gunzipSync(readFileSync(file)))
      .trim()
      .split("\n")
      .map(JSON.parse);
    const names = ({ members }) => members.map(({ name }) => name.replace(".ctor", "new"));
    const uses = Object.fromEntries(types.map((type) => [type.name, names(type)]));
    const all = keys(new Selection({ format: 1, indexes: ["own"], years: [2026], uses }, () => file), 2026);
    expect(all).toContainEqual(["StandIn.Shapes", "Sum(IList<Double[]>)"]);
    expect(all).toContainEqual(["StandIn.ElementType", "get_Name()"]);
    expect(await shared().call("api.missing", all)).toEqual([]);
  });
});

onRuntimes(
  ({ own }) => {
    test.for(Object.keys(CODE))(
      "the binder resolves every used member of %s in each year's stubs",
      async (name, context) => {
        needShared(context);
        const selection = select(usageOf(name));
        const folder = scratch();
        for (const year of selection.usage.years) {
          writeFileSync(join(folder, `Api${year}.cs`), stubs(selection, year));
          expect(
            spawnSync("mcs", ["-target:library", `Api${year}.cs`], { cwd: folder, encoding: "utf8" }),
          ).toMatchObject({ stderr: "", status: 0 });
          const program = await own({ api: [join(folder, `Api${year}.dll`)] });
          expect(keys(selection, year).length).toBeGreaterThan(15);
          const value = ["Autodesk.Revit.DB.ElementId", "get_Value()"];
          const missing = await program.call("api.missing", [...keys(selection, year), value]);
          expect(missing).toEqual(name === "revit" && year >= 2024 ? [] : [value]);
          await program.stop();
        }
      },
    );
  },
  ["net48"],
);
