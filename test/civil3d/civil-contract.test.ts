import { test } from "vitest";
import { CIVIL_CONTRACT } from "../../src/civil/contract.ts";
import { withCivil3d } from "./support.ts";

const parts = {
  network: { parts_list: "Standard" },
  structure: { size: "1200 dia" },
  pipe: { family: "Concrete Pipe", size: "300 mm Concrete Pipe" },
};

// The first year lacks members that later ones have.
test.for(CIVIL_CONTRACT.map((one, place) => ({ ...one, year: /profile/.test(one.name) ? 2024 : 2024 + (place % 4) })))(
  "civil, $year: $name",
  async ({ run, year }) => {
    const { model } = await withCivil3d({ year });
    await run({ call: model.call.bind(model), parts });
  },
);
