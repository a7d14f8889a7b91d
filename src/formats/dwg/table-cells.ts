import * as Cad from "@node-projects/acad-ts";

const NEAR = 1e-6;

const distinct = (values: number[]): number[] =>
  values.sort((a, b) => a - b).filter((value, at) => at === 0 || value - (values[at - 1] as number) > NEAR);

/** A table's cells, from the rules and text of the block that shows it. A merged cell's text goes to its first. */
export function cellsOf({ block }: Cad.TableEntity): string[][] {
  const entities = [...(block?.entities ?? [])];
  // With y downwards, as rows are counted.
  const rules = entities
    .filter((one) => one instanceof Cad.Line)
    .map(({ startPoint: a, endPoint: b }) => ({
      left: Math.min(a.x, b.x),
      right: Math.max(a.x, b.x),
      top: -Math.max(a.y, b.y),
      bottom: -Math.min(a.y, b.y),
    }));
  const [upright, level] = [
    rules.filter(({ left, right }) => right - left < NEAR),
    rules.filter(({ top, bottom }) => bottom - top < NEAR),
  ];
  const [xs, ys] = [distinct(upright.map(({ left }) => left)), distinct(level.map(({ top }) => top))];
  const rows = ys.slice(1).map(() => xs.slice(1).map(() => ""));
  for (const { insertPoint, value } of entities.filter((one) => one instanceof Cad.MText)) {
    const [x, y] = [insertPoint.x, -insertPoint.y];
    const lefts = upright.filter((rule) => rule.left <= x && rule.top <= y && rule.bottom >= y).map(({ left }) => left);
    const tops = level.filter((rule) => rule.top <= y && rule.left <= x && rule.right >= x).map(({ top }) => top);
    const place = (edges: readonly number[], passed: readonly number[]): number =>
      edges.findIndex((edge) => edge > Math.max(...passed) - NEAR);
    const [row, column] = [rows[place(ys, tops)], place(xs, lefts)];
    if (row?.[column] !== undefined) row[column] += value;
  }
  return rows;
}
