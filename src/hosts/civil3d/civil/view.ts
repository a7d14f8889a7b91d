import { z } from "zod";
import { siteViewInput } from "../../../civil/operations/view.ts";
import type { CivilPort } from "../../../civil/port.ts";
import { runRead, subjectOf } from "../../../core/registry/handlers.ts";
import { defineRead, type ReadContext, type ReadOperation } from "../../../core/registry/operation.ts";
import { viewInput } from "../../../core/registry/view-input.ts";

const DRAWN = ["level", "color_by", "highlight", "isolate", "zoom"] as const;
const SURVEYED = ["surfaces", "alignment", "station"] as const;

const input = z.strictObject({
  ...viewInput.pick(Object.fromEntries(DRAWN.map((key) => [key, true])) as Record<(typeof DRAWN)[number], true>).shape,
  ...siteViewInput.shape,
});

/** A live drawing has both a site and plain entities, and each has a picture of its own. */
async function viewFor(request: z.output<typeof input>, context: ReadContext<"civil3d">): Promise<ReadOperation> {
  const { ports } = context.model;
  const holds = async (category: "surface" | "alignment"): Promise<boolean> =>
    (await (ports.civil as CivilPort).list(category)).length > 0;
  const asked = (keys: readonly (keyof typeof request)[]): boolean => keys.some((key) => request[key] !== undefined);
  const site =
    asked(SURVEYED) ||
    (request.kind ?? "plan") !== "plan" ||
    (!asked(DRAWN) && ((await holds("surface")) || (await holds("alignment"))));
  const port = site ? "civil" : "drafting";
  const { registry } = context.workspace;
  const [view] = await registry.load(registry.named("document.view").filter((one) => one.port === port));
  return view as ReadOperation;
}

export const liveView = defineRead({
  name: "document.view",
  port: "civil3d",
  description:
    "A picture (PNG) of a live drawing: its site (a map, profile or section) if it has a surface or an alignment; " +
    'its plain entities if not, or with level ("Model" or a layout), color_by, highlight or isolate.',
  input,
  example: { kind: "cut_fill", surfaces: ["EG", "FG"] },
  run: async (request, context) => runRead(await viewFor(request, context), request, { ...context, port: undefined }),
  subject: async (request, context) =>
    subjectOf(await viewFor(request, context), request, { ...context, port: undefined }),
});
