// What is drawn from civil objects: profile views, section views and 3D polylines.

import { z } from "zod";
import { lookShape, newName, place, selected, selShape } from "../../../civil/input.ts";
import { groupOf } from "../../../civil/sections.ts";
import { pathOf, SAG } from "../../../civil/sources.ts";
import type { PlanContext, WriteOperation } from "../../../core/registry/operation.ts";
import { defineWrite } from "../../../core/registry/operation.ts";
import { isClosed, straightened } from "../../../geometry/road/path.ts";
import { planOf } from "../../../geometry/terrain/tin.ts";
import { nativeChange, nativeFacts } from "./native-changes.ts";

const profileView = defineWrite({
  name: "profile.create_view",
  port: "civil3d",
  effect: "edit",
  description: "A profile view of an alignment, in the drawing.",
  input: z.strictObject({
    alignment: z.string(),
    insert: place,
    new_name: newName.optional(),
    style: lookShape.style,
    band_set: z.string().optional(),
  }),
  example: { alignment: "Road", insert: [0, -200] },
  async plan({ style, band_set, ...args }, { site, newId: id }) {
    const alignment = await site.find("alignment", args.alignment);
    const name = args.new_name ?? `${alignment.name} profile`;
    await site.claim("profile_view", name);
    const native = { name, style, band_set, alignment: alignment.id, insert: planOf(args.insert) };
    const expected = { name, alignment: alignment.name, ...(style && { style }) };
    return {
      summary: `create the profile view ${name}`,
      changes: [
        nativeChange("create_profile_view", id, native, {
          creates: true,
          expected,
          object: { category: "profile_view", id, name, style },
        }),
      ],
    };
  },
});

const sectionViews = defineWrite({
  name: "sections.create_section_views",
  port: "civil3d",
  effect: "edit",
  description: "Section views of a sample line group, in the drawing.",
  input: z.strictObject({ alignment: z.string(), group: z.string(), insert: place }),
  example: { alignment: "Road", group: "Sections", insert: [0, -400] },
  async plan(args, { site }) {
    const [group, alignment] = await groupOf(site, args.group, args.alignment);
    const had = Number(group.extra?.section_view_groups ?? 0);
    const facts = {
      before: nativeFacts({ section_view_groups: had }),
      expected: nativeFacts({ section_view_groups: had + 1 }),
    };
    const object = { ...group, extra: { ...group.extra, section_view_groups: had + 1 } };
    return {
      summary: `create section views of ${group.name}`,
      changes: [nativeChange("create_section_views", group.id, { insert: planOf(args.insert) }, { ...facts, object })],
      warnings:
        group.lines[0]?.station === alignment.start
          ? ["Civil 3D may leave out the line at the very start of the alignment."]
          : [],
    };
  },
});

const polyline = defineWrite({
  name: "feature_line.export_polyline3d",
  port: "civil3d",
  effect: "edit",
  description: "Copies a feature line as a 3D polyline. Arcs become chords.",
  input: z.strictObject({ ...selShape, layer: z.string().optional() }),
  example: { name: "Kerb" },
  async plan({ layer, ...sel }, context) {
    const { site } = context;
    const { id, name } = await site.find("feature_line", selected(sel));
    const path = await pathOf(site, id);
    const [closed, points] = [isClosed(path), straightened(path, SAG)];
    const draw = (await context.workspace.registry.find("entities.draw", context.model)) as WriteOperation;
    const args = draw.input.parse({
      layer,
      items: [{ type: "polyline3d", closed, points: closed ? points.slice(0, -1) : points }],
    });
    const step = await draw.plan(args, { ...context, port: context.model.ports.drafting } as PlanContext);
    return { ...step, summary: `copy the feature line ${name} as a 3D polyline` };
  },
});

export const viewOperations = [profileView, sectionViews, polyline];
