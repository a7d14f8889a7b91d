import type { Cell } from "../../core/model.ts";
import { parseBoolean } from "../../core/query/conditions.ts";
import { Refusal } from "../../core/refusal.ts";
import { parseFigure } from "../../core/units.ts";
import { type DecimalMark, readingsOf } from "../../formats/table/numbers.ts";
import type { TableCell } from "../../formats/table/table.ts";
import type { ValueInput } from "../property-values.ts";
import { cellText, LIST_SEPARATOR, toCell } from "./baseline.ts";
import type { Schedule, SheetColumn, SheetRow } from "./sheet.ts";

/** A cell that a person has changed. */
export interface CellEdit {
  readonly row: SheetRow;
  readonly column: number;
  readonly value: ValueInput;
}

const isFigure = ({ unit }: SheetColumn, now: Cell): boolean =>
  typeof now.value === "number" || (unit !== undefined && now.value === null);

/** Compares three states of a schedule: as exported, as the sheet has it now, and as the model has it now. */
export class Comparison {
  readonly #mark: DecimalMark | undefined;

  /** `model` gives a row's cells as they are now, or nothing if its element is gone. */
  constructor(
    private readonly schedule: Schedule,
    private readonly model: (row: SheetRow) => readonly Cell[] | undefined,
  ) {
    this.#mark = this.#decimalMark();
  }

  /** The figures that are still as exported show how this sheet writes a decimal mark. */
  #decimalMark(): DecimalMark | undefined {
    for (const row of this.schedule.rows) {
      for (const [place, { key }] of this.schedule.columns.entries()) {
        const cell = row.cells[place];
        if (typeof cell !== "string" || typeof this.model(row)?.[place]?.value !== "number") continue;
        const [only, other] = readingsOf(cell).filter(({ value }) => row.baseline?.was(key, value));
        if (only && !other) return only.mark;
      }
    }
    return undefined;
  }

  /** All that a cell may stand for. Text stays text where the model holds text. */
  #meanings(cell: TableCell, now: Cell | undefined): TableCell[] {
    if (typeof now?.value === "string" || typeof cell !== "string") return [cell];
    const figures = readingsOf(cell).filter(({ mark }) => mark === (this.#mark ?? mark));
    const truth = typeof now?.value === "number" ? undefined : parseBoolean(cell);
    const withUnit = now?.unit && figures.length === 0 ? parseFigure(cell.normalize("NFKC"), now.unit) : undefined;
    if (withUnit !== undefined) return [cell, toCell(withUnit)];
    return [cell, ...figures.map(({ value }) => toCell(value)), ...(truth === undefined ? [] : [truth])];
  }

  /** The row's edits, and the columns in which the model has meanwhile gone its own way. */
  of(row: SheetRow): { edits: CellEdit[]; movedOn: string[] } {
    const { baseline, cells } = row;
    const current = this.model(row);
    const edits: CellEdit[] = [];
    const movedOn: string[] = [];
    for (const [place, column] of this.schedule.columns.entries()) {
      const [cell = null, now = { value: null }] = [cells[place], current?.[place]];
      const meanings = this.#meanings(cell, now);
      if (current && meanings.some((one) => cellText(one) === cellText(toCell(now.value)))) continue;
      const exported = baseline?.has(column.key);
      if (exported && !baseline?.was(column.key, toCell(now.value))) movedOn.push(column.field);
      // In a column that the person added, a blank says nothing. In one that was exported, it clears.
      const edited = exported ? !meanings.some((one) => baseline?.was(column.key, one)) : cellText(cell) !== "";
      if (edited) edits.push({ row, column: place, value: this.#valueOf(cell, column, now, row) });
    }
    return { edits, movedOn };
  }

  #valueOf(cell: TableCell, column: SheetColumn, now: Cell, row: SheetRow): ValueInput {
    const text = cellText(cell);
    if (text === "") return null;
    if (Array.isArray(now.value)) return text.split(LIST_SEPARATOR.trim()).map((item) => item.trim());
    if (typeof cell === "boolean" || !isFigure(column, now)) return typeof cell === "string" ? text : cell;
    const readings = typeof cell === "number" ? [cell] : readingsOf(text).map(({ value }) => value);
    const [figure, other] =
      new Set(readings).size > 1
        ? readingsOf(text)
            .filter(({ mark }) => mark === (this.#mark ?? mark))
            .map(({ value }) => value)
        : readings.slice(0, 1);
    if (other !== undefined) {
      throw new Refusal(
        "ambiguous",
        `Row ${row.number}, ${column.field}: "${text}" may be ${figure} or ${other}. Write it with more or fewer decimals.`,
      );
    }
    if (figure === undefined) return text;
    return column.unit ? `${figure} ${column.unit}` : figure;
  }
}
