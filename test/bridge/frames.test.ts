import fc from "fast-check";
import { expect, test } from "vitest";
import { decode, encode, KIND } from "../../src/bridge/frames.ts";
import { frames, SEEDED } from "./random.ts";

const bytesOf = (all) => Buffer.concat(all.flatMap(encode));

async function read(chunks, limit) {
  const all = [];
  for await (const frame of decode(chunks, limit)) all.push(frame);
  return all;
}

test("frames come out as they went in, wherever the stream is cut", async () => {
  const property = fc.asyncProperty(fc.array(frames), fc.array(fc.nat()), async (sent, places) => {
    const bytes = bytesOf(sent);
    const cuts = [0, ...places.map((place) => place % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
    expect(await read(cuts.slice(1).map((end, at) => bytes.subarray(cuts[at], end)))).toEqual(sent);
  });
  await fc.assert(property, SEEDED);
});

test("a frame that lacks any of its bytes is never delivered", async () => {
  const property = fc.asyncProperty(frames, frames, fc.nat(), async (whole, torn, place) => {
    const rest = bytesOf([torn]);
    expect(await read([bytesOf([whole]), rest.subarray(0, place % rest.length)])).toEqual([whole]);
  });
  await fc.assert(property, SEEDED);
});

test("noise gives frames or a refusal, and nothing else", async () => {
  const property = fc.asyncProperty(fc.uint8Array({ maxLength: 2000, size: "max" }), async (noise) => {
    const ending = await read([noise], () => 4096).then(
      () => "read",
      (error) => error.code,
    );
    expect(["read", "too_large", "invalid_input"]).toContain(ending);
  });
  await fc.assert(property, SEEDED);
});

test("the layout is the documented one", () => {
  const frame = { kind: KIND.call, id: 258, parts: ["é", new Int32Array([-2])] };
  expect(bytesOf([frame]).toString("hex")).toBe("03020201000000020000000204000000c3a9feffffff");
});

test("a size over the limit is refused from the header alone", async () => {
  const [head] = encode({ kind: KIND.call, id: 1, parts: [new Uint8Array(11)] });
  await expect(read([head], () => 10)).rejects.toMatchObject({ code: "too_large" });
});
