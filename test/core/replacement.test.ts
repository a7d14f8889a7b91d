import { appendFileSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { Replacement } from "../../src/core/files/replacement.ts";
import { scratch } from "../support/folders.ts";

const CONTENT = Buffer.alloc(5e6, "new");

test.for([
  ["one byte wrong", (path) => writeFileSync(path, Buffer.from(CONTENT).fill("x", 4e6, 4e6 + 1))],
  ["its first byte wrong", (path) => writeFileSync(path, Buffer.from(CONTENT).fill("x", 0, 1))],
  ["too little", (path) => writeFileSync(path, CONTENT.subarray(0, -1))],
  ["too much", (path) => appendFileSync(path, "x")],
])("a disk that gives back %s fails the write, though the content passed its check", async ([, damage]) => {
  const folder = scratch();
  const path = join(folder, "model.ifc");
  writeFileSync(path, "old");
  const replacement = await Replacement.lock(path, new AbortController().signal);
  const temporary = join(
    folder,
    readdirSync(folder).find((name) => name.endsWith(".tmp")),
  );
  const writing = replacement.write(CONTENT, async () => {
    await vi.waitUntil(() => statSync(temporary).size === CONTENT.length);
    damage(temporary);
  });
  await expect(writing).rejects.toMatchObject({ code: "write_failed", message: expect.stringContaining("give back") });
  await replacement.release();
  expect([readdirSync(folder), readFileSync(path, "utf8")]).toEqual([["model.ifc"], "old"]);
});
