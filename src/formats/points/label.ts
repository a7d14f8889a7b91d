/** A point's number or name. A spreadsheet may have written a number as `12.0`. */
export function labelIn(cell = ""): string {
  const label = cell.trim();
  return label.endsWith("0") ? label.replace(/^(\d+)[.,]0$/, "$1") : label;
}
