import { expect, test } from "vitest";
import { CIVIL_CONTRACT } from "../../src/civil/contract.ts";
import { PartsList } from "./stand-in/civil/styles.ts";
import { withCivil3d } from "./support.ts";

// The first year lacks members that later ones have.
test.for(CIVIL_CONTRACT.map((one, place) => ({ ...one, year: /profile/.test(one.name) ? 2024 : 2024 + (place % 4) })))(
  "civil, $year: $name",
  async ({ run, year }) => {
    const { model } = await withCivil3d({ year });
    await run({ call: model.call.bind(model) });
  },
);

test("the pipe case takes whatever parts the drawing has, and says so when it has none", async () => {
  const { run } = CIVIL_CONTRACT.find(({ name }) => name.includes("network"));
  const { model, document, database } = await withCivil3d();
  const [list] = database.all(PartsList);
  const { families } = list;
  document.edit(() => Object.assign(list, { families: [] }));
  await expect(run({ call: model.call.bind(model) })).rejects.toMatchObject({
    code: "unsupported",
    message: expect.stringContaining("No parts list"),
  });
  document.edit(() => Object.assign(list, { Name: "Office", families }).families[0].sizes.shift());
  await run({ call: model.call.bind(model) });
  expect(await model.rows({ category: "pipe", fields: ["diameter"] })).toEqual([{ diameter: 0.45 }]);
});
