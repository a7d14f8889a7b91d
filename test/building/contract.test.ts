import { test } from "vitest";
import { BUILDING_CONTRACT } from "../../src/building/contract.ts";
import { copyOf } from "../support/folders.ts";
import { corpus, needShared } from "../support/outside.ts";
import { open } from "../support/server.ts";

const SAMPLE = "samples/house.ifc";
const classification = { system: "Uniclass 2015", code: "Pr_30_59_24" };

for (const name of [SAMPLE, "archicad20-fzk-haus.ifc", "revit2021-building.ifc"]) {
  test.for(BUILDING_CONTRACT)(`${name}: $name`, async ({ run }, context) => {
    if (name !== SAMPLE) needShared(context);
    const model = await open(copyOf(name === SAMPLE ? name : corpus(name)));
    await run({ call: model.call.bind(model), doorProperty: "FireRating", classification });
  });
}
