import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { launchRevit } from "../../test/revit/launch.ts";
import { duration, median, type Served, type Suite, timed, WORK, within, withServer } from "../harness.ts";

const DOORS = 100_000;
const FIELDS = ["Kennzeichen", "Kommentare", "Brüstungshöhe", "Rating", "Accessible"];
const document = "revit:active";

/** Grouping by all five makes the server read every value, and one row proves that it did. */
async function readAll(server: Served): Promise<void> {
  const { total } = await server.call("query", { document, category: "Door", group_by: FIELDS, limit: 1 });
  if (total !== DOORS) throw new Error(`It read ${total} doors.`);
}

export const suite: Suite = async function* () {
  execFileSync("npm", ["run", "-s", "build:bridge"]);
  const home = join(WORK, "revit");
  const revit = await launchRevit("net8.0", home, { doors: DOORS });
  const served = <T>(work: (server: Served) => Promise<T>): Promise<T> => withServer(work, { PLUMBLINE_HOME: home });
  try {
    await served((server) => server.call("status"));
    await revit.call("model.documents");
    const starting = Number(await revit.tell("longest"));
    const times: number[] = [];
    for (let run = 0; run < 5; run++)
      times.push(await served(async (server) => (await timed(1, () => readAll(server))).ms));
    yield within("100,000 elements × 5 parameters, by a fresh server", median(times), 2000);
    yield { work: "The first of those, by a fresh add-in too", measured: duration(times[0] as number), target: "" };
    yield within("The longest that any of them held the main thread", Number(await revit.tell("longest")), 100);
    yield { work: "The main thread held once, as the add-in starts", measured: duration(starting), target: "" };

    const mixed = await served(async (server) => {
      const endings = new Set<string>();
      for (let turns = 1; turns < 60; turns += 6) {
        await revit.tell("edit-after", String(turns));
        const ending = server.call("query", { document, category: "Door", group_by: ["Rating"] });
        endings.add(
          await ending.then(
            ({ total }) => (total === 1 ? "whole" : "mixed"),
            ({ message }) => JSON.parse(message).code,
          ),
        );
      }
      await revit.tell("edit-after", "-1");
      return endings;
    });
    const met = mixed.has("busy") && !mixed.has("mixed");
    yield {
      work: "Ten reads with an edit by the user at some point",
      measured: [...mixed].join(" or "),
      target: "never mixed",
      met,
    };

    const edit = await served(async (server) => {
      const filter = { category: "Door", where: [{ field: "Kennzeichen", op: "starts_with", value: "D99" }] };
      const steps = [{ operation: "elements.set_properties", args: { filter, values: { Rating: "A" } } }];
      const { token, summary } = await server.call("plan", { document, steps });
      return timed(1, () => server.call("apply", { token, summary }));
    });
    yield { work: "Applying one parameter to 1,111 of them, read back", measured: duration(edit.ms), target: "" };
  } finally {
    await revit.stop();
  }
};
