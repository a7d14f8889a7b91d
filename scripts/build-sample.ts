// Builds samples/house.ifc from samples/house.plan.json, through the built server as any client would.
import { copyFileSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { WORK, withServer } from "../bench/harness.ts";

const document = join(WORK, "house.ifc");
const steps: unknown = JSON.parse(readFileSync("samples/house.plan.json", "utf8"));
try {
  await withServer(async ({ call }) => {
    const { token, summary, warnings } = await call("plan", { document, steps });
    const { outcome, verified } = await call("apply", { token, summary });
    console.log({ outcome, verified, warnings });
  });
  copyFileSync(document, "samples/house.ifc");
} finally {
  rmSync(WORK, { recursive: true, force: true });
}
