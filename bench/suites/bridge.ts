import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { launch, RUNTIMES } from "../../test/bridge/launch.ts";
import { duration, type Result, type Suite, timed, WORK, within } from "../harness.ts";

const POINTS = 1_000_000;

export const suite: Suite = async function* () {
  execFileSync("npm", ["run", "-s", "build:bridge"]);
  for (const runtime of RUNTIMES) {
    // Mono stands in for .NET Framework's behaviour, not for its speed.
    const judge = (work: string, ms: number, limit: number): Result =>
      runtime === "net48"
        ? { work: `${work} (net48 on Mono)`, measured: duration(ms), target: "" }
        : within(`${work} (net8.0)`, ms, limit);
    const program = await launch(runtime, join(WORK, runtime));
    try {
      const echo = (): Promise<unknown> => program.call("echo", { id: 1 });
      await timed(200, echo);
      yield judge("A call through pipe, policy, queue and Jint", (await timed(2001, echo)).ms, 2);

      const { ms, value } = await timed(7, () => program.send({ method: "points", args: { count: POINTS } }));
      if (value.arrays[0]?.length !== 3 * POINTS) throw new Error("Points are missing.");
      yield judge("1 million points out through the bulk reader", ms, 300);

      await program.user("dialog", "Save reminder");
      const busy = await timed(3, () => echo().catch((error) => error.code));
      if (busy.value !== "busy") throw new Error("The dialog did not make the program busy.");
      yield judge("Busy behind a dialog", busy.ms, 2000);
    } finally {
      await program.stop();
    }
  }
};
