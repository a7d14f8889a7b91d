import { test } from "vitest";
import { DRAFTING_CONTRACT } from "../../src/drafting/contract.ts";
import { withCivil3d } from "./support.ts";

test.for(DRAFTING_CONTRACT)("drafting: $name", async ({ run }) => run((await withCivil3d()).model));
