import { expect, test } from "vitest";
import { CIVIL_CONTRACT } from "../../src/civil/contract.ts";
import { hasShared } from "../support/outside.ts";
import { newSite, schemaFaults } from "./support.ts";

const parts = { network: {}, structure: { size: "1200 mm" }, pipe: { size: "300 mm", thickness: 0.05 } };

test.for(CIVIL_CONTRACT)("LandXML: $name", async ({ run }, context) => {
  const site = await newSite();
  await run({ call: site.call.bind(site), parts });
  if (hasShared) expect(schemaFaults(context, site.document)).toEqual([]);
});
