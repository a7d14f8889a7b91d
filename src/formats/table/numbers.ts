export type DecimalMark = "." | ",";

const pattern = (mark: string, thousands: string): RegExp =>
  new RegExp(
    `^[-+]?(?:[1-9]\\d{0,2}([${thousands}'’\\s])\\d{3}(?:\\1\\d{3})*|\\d+|(?=[${mark}]\\d))(?:[${mark}]\\d*)?(?:e[-+]?\\d+)?$`,
    "i",
  );

const PATTERNS = [
  [".", pattern(".", ",")],
  [",", pattern(",", ".")],
] as const;

/** What a number in a text table may mean under each decimal mark. `1,234` has two readings, `1,5` one and `abc` none. */
export function readingsOf(cell: string): { mark: DecimalMark; value: number }[] {
  const text = cell.trim().replace("−", "-");
  return PATTERNS.filter(([, shape]) => shape.test(text)).map(([mark]) => ({
    mark,
    value: Number(text.replace(mark === "." ? /[,'’\s]/g : /[.'’\s]/g, "").replace(",", ".")),
  }));
}
