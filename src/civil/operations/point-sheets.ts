import { basename } from "node:path";
import { z } from "zod";
import { count } from "../../core/answers/names.ts";
import { type Output, overwriteInput, planOutput, writeOutput } from "../../core/files/output.ts";
import { encodingInput, separatorInput, visitTableFile, writeTableFile } from "../../core/operations/files.ts";
import { Refusal } from "../../core/refusal.ts";
import { defineWrite } from "../../core/registry/operation.ts";
import { TABLE_EXTENSIONS } from "../../formats/table/table.ts";
import { type CogoPoint, samePlace } from "../../land/objects.ts";
import { pointFilterShape, pointFormat } from "../input.ts";
import { siteOf } from "../planned-site.ts";
import { editPoints } from "../point-edits.ts";
import { ReturnedSheet, sheetOf } from "../point-sheet.ts";
import { labelOf, type PointFilter, pointsNamed, somePoints } from "../points.ts";

const outputShape = { output: z.string(), ...pointFilterShape, overwrite: overwriteInput };

const exportCsv = defineWrite({
  name: "points.export_csv",
  port: "civil",
  effect: "output",
  description: "Writes COGO points to a survey point file, with no header.",
  input: z.strictObject({ ...outputShape, format: pointFormat.default("PNEZD") }),
  example: { output: "stakeout.csv", group: "Stakes", format: "PENZD" },
  async plan({ output: path, overwrite, ...args }, context) {
    const verb = `export ${count((await somePoints(context.site, args)).length, "point")} as ${args.format} to`;
    return planOutput({ kind: "export_points", verb, path, overwrite, extensions: [".csv", ".txt"], args }, context);
  },
  async perform(change, context) {
    const args = change.args as Output & PointFilter & { format: string };
    const { readPoints, rowsOfText, writePoints } = await import("../../formats/points/point-file.ts");
    const points = (await somePoints(siteOf(context.port), args)).map((point) => ({
      label: labelOf(point),
      at: point.at,
      description: point.description,
    }));
    const written = await writeOutput(args, writePoints(points, args.format), context, async (bytes) => {
      const found = readPoints(rowsOfText(bytes.toString().replace(/^\ufeff/, "")), { format: args.format }).points;
      const wrong = points.find(({ at }, row) => !samePlace(at, found[row]?.at ?? [NaN, NaN, NaN]));
      if (wrong)
        throw new Refusal(
          "verification_failed",
          `Point ${wrong.label} did not read back as written, so no file was kept.`,
        );
    });
    return { ...written, points: points.length, units: context.port.unit };
  },
});

const exportEditable = defineWrite({
  name: "points.export_editable_csv",
  port: "civil",
  effect: "output",
  description:
    "Writes COGO points to a CSV or XLSX sheet whose coordinates and descriptions can be edited, and applied with points.apply_csv.",
  input: z.strictObject({ ...outputShape, separator: separatorInput }),
  example: { output: "points.xlsx", group: "Topo" },
  async plan({ output: path, overwrite, ...args }, context) {
    const verb = `export ${count((await somePoints(context.site, args)).length, "point")} for editing to`;
    return planOutput({ kind: "export_points", verb, path, overwrite, extensions: TABLE_EXTENSIONS, args }, context);
  },
  async perform(change, context) {
    const args = change.args as Output & PointFilter & { separator?: "," | ";" };
    const sheet = sheetOf(await somePoints(siteOf(context.port), args), context.port.unit);
    return writeTableFile(args, { ...sheet, quietColumns: [5] }, { separator: args.separator }, context);
  },
});

const applyCsv = defineWrite({
  name: "points.apply_csv",
  port: "civil",
  effect: "edit",
  readsOnlyItsDocument: true,
  alsoReads: "file",
  description:
    "Applies the edits made in a sheet from points.export_editable_csv. Refuses if a point has changed since. A row that is removed deletes nothing.",
  input: z.strictObject({ file: z.string(), encoding: encodingInput, ...pointFilterShape }),
  example: { file: "points.xlsx" },
  async plan(args, { site, paths }) {
    const [path, points, { unit }] = [paths.input(args.file), await site.byId("cogo_point"), site];
    const wanted =
      (args.group ?? args.numbers) === undefined ? undefined : (await pointsNamed(site, args)).map(({ id }) => id);
    const sheet = new ReturnedSheet({ points, unit, wanted: wanted && new Set(wanted) });
    await visitTableFile(path, args.encoding, (cells, row) => sheet.take(cells, row));
    const edits = sheet.edits(basename(args.file));
    const pairs = edits.map((edit) => {
      const before = points.get(edit.id) as CogoPoint;
      return { before, after: { ...before, ...edit } };
    });
    return editPoints(site, `edit ${count(edits.length, "point")} from ${basename(args.file)}`, pairs);
  },
});

export const pointSheetOperations = [exportCsv, exportEditable, applyCsv];
