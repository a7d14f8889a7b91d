import fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { checkSheets, readSheets } from "../../src/formats/table/table.ts";

const rowsOf = async (text) => (await readSheets(Buffer.from(text), ".csv"))[0].rows;

test("a long CSV reads whole, wherever its chunks cut a quoted cell", async () => {
  const cells = fc.stringMatching(/^a[a", \n]{0,12}$/);
  const some = fc.sample(fc.tuple(cells, cells, cells), { seed: 1, numRuns: 500 });
  for (let shift = 1; shift < 40; shift++) {
    const rows = [["x".repeat(shift), "y", "z"], ...Array(20).fill(some).flat()];
    expect(JSON.stringify(await rowsOf(`${Papa.unparse(rows)}\r\n`))).toBe(JSON.stringify(rows));
  }
});

test.each(['"open,b', '"a"b",c'])("%s far down a CSV is named by its row", async (bad) => {
  const good = "aaaa,bbbb\n".repeat(50_000);
  await expect(rowsOf(`${good}${bad}\n${good}`)).rejects.toThrow("Row 50001 has a quotation mark");
});

test("a blank does not read back as zero", async () => {
  const sheets = [{ name: "", rows: [["a", 0]] }];
  await checkSheets(Buffer.from("a,0"), ".csv", sheets);
  await expect(checkSheets(Buffer.from("a, "), ".csv", sheets)).rejects.toThrow("Row 1, column 2");
});
