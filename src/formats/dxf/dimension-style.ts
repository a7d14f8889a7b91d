// What a dimension style says of how a dimension looks, and how it writes its figure.
import { Refusal } from "../../core/refusal.ts";
import type { Dimensioned, Sizes } from "../../geometry/drawn/dimension.ts";
import type { Draft } from "./draft.ts";
import { allAt, extendedData, handleOf, numberAt, type Tags, textAt } from "./tags.ts";

/** By group code: what a style has for a variable that its record leaves out, where that is not 0. */
const DEFAULTS: Readonly<Record<number, number>> = {
  40: 1,
  41: 0.18,
  42: 0.0625,
  44: 0.18,
  73: 1,
  74: 1,
  140: 0.18,
  141: 0.09,
  144: 1,
  147: 0.09,
  271: 4,
  277: 2,
  278: 46,
};

export const styleVariable = (style: Tags, code: number): number => numberAt(style, code, DEFAULTS[code] ?? 0);

export const isAnnotative = (tags: Tags): boolean => allAt(extendedData(tags, "AcadAnnotative"), 1070)[1] === 1;

/** A figure that is written otherwise than its style says would be a wrong one. */
function requirePlain(style: Tags, angular: boolean): void {
  const is = (code: number): number => styleVariable(style, code);
  const faults = {
    "is annotative": isAnnotative(style),
    "shows tolerances or limits": is(71) || is(72),
    "shows a second unit": !angular && is(170),
    "writes figures that are not decimal": angular ? is(275) : is(277) !== 2,
  };
  const [fault] = Object.entries(faults).find(([, holds]) => holds) ?? [];
  if (!fault) return;
  const cure = "Choose another, make one with cad_styles.dim_create, or open the drawing in Civil 3D.";
  throw new Refusal(
    "unsupported",
    `The style "${textAt(style, 2)}" ${fault}, which cannot be drawn in a file. ${cure}`,
  );
}

const SIGNS: Partial<Record<Dimensioned["kind"], string>> = { radial: "R", diameter: "%%c" };

/** As MTEXT. */
export function figureOf(style: Tags, kind: Dimensioned["kind"], measurement: number): string {
  const is = (code: number): number => styleVariable(style, code);
  const angular = kind === "angular";
  requirePlain(style, angular);
  // A negative factor is for paper space alone.
  const scaled = measurement * (is(144) > 0 ? is(144) : 1);
  const value = angular ? measurement : is(45) > 0 ? Math.round(scaled / is(45)) * is(45) : scaled;
  const decimals = Math.min(Math.max(angular && is(179) >= 0 ? is(179) : is(271), 0), 8);
  const zeros = angular ? is(79) : is(78) >> 2;
  // 1.005 is stored as a little less, and is still to be rounded up.
  let figure = (value * (1 + 1e-14)).toFixed(decimals);
  if (zeros & 2 && decimals > 0) figure = figure.replace(/\.?0*$/, "");
  if (zeros & 1) figure = figure.replace(/^0\./, ".");
  figure = figure.replace(".", () => String.fromCharCode(is(278) || 46));
  if (angular) return `${figure}%%d`;
  const around = textAt(style, 3);
  const [, prefix, suffix = around] = /^(.*?)<>(.*)$/s.exec(around) ?? [];
  return `${prefix || (SIGNS[kind] ?? "")}${figure}${suffix}`;
}

export interface Look extends Omit<Sizes, "text"> {
  readonly height: number;
  readonly textStyle: string;
  /** The size of a plain stroke that stands in for each arrow. 0 for arrows. */
  readonly stroke: number;
  /** At each end. Empty for the usual filled arrow. */
  readonly arrowBlocks: readonly string[];
  readonly hiddenExtensions: readonly boolean[];
  readonly colors: { readonly line: number; readonly extension: number; readonly text: number };
}

export function lookOf(draft: Draft, style: Tags): Look {
  const is = (code: number): number => styleVariable(style, code);
  const size = (code: number): number => Math.abs(is(code)) * (is(40) || 1);
  const behind = (code: number): Tags => {
    const record = draft.find(handleOf(textAt(style, code)));
    return record ? draft.tags(record) : [];
  };
  const arrowBlocks = (is(173) ? [343, 344] : [342, 342]).map((code) => textAt(behind(code), 2));
  return {
    height: numberAt(behind(340), 40) || size(140),
    textStyle: textAt(behind(340), 2, "Standard"),
    gap: size(147),
    arrow: size(41),
    stroke: size(142),
    ticks: size(142) > 0 || /^_(archtick|oblique|dotsmall|integral|none)$/i.test(arrowBlocks[0] ?? ""),
    arrowBlocks,
    offset: size(42),
    beyond: size(44),
    above: is(77) !== 0,
    level: { inside: is(73) !== 0, outside: is(74) !== 0 },
    hiddenExtensions: [is(75) !== 0, is(76) !== 0],
    colors: { line: is(176), extension: is(177), text: is(178) },
  };
}
