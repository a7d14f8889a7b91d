// The messages of the pipe, laid out as in docs/bridge.md.
import { Refusal } from "../core/refusal.ts";

export const KIND = { hello: 1, proof: 2, call: 3, cancel: 4, answer: 5, refusal: 6 } as const;
export const MAX_BYTES = 256 << 20;
const MAX_PARTS = 255;
const HEAD_BYTES = 6;
const ROW_BYTES = 5;
/** By type number. Text, which is 0, is bytes too. */
const ARRAYS = [Uint8Array, Uint8Array, Int32Array, Float64Array] as const;

export type Numbers = Uint8Array | Int32Array | Float64Array;
type Part = string | Numbers;

export interface Frame {
  readonly kind: number;
  readonly id: number;
  readonly parts: readonly Part[];
}

function checkSize(bytes: number, limit: number): void {
  if (bytes > limit) throw new Refusal("too_large", `A message may hold at most ${limit} bytes, not ${bytes}.`);
}

/** The pieces to write, in order. Arrays are not copied. */
export function encode({ kind, id, parts }: Frame): Uint8Array[] {
  if (parts.length > MAX_PARTS) throw new Refusal("too_large", `A message may have at most ${MAX_PARTS} parts.`);
  const head = Buffer.alloc(HEAD_BYTES + parts.length * ROW_BYTES);
  head.set([kind, parts.length]);
  head.writeUInt32LE(id, 2);
  const payloads = parts.map((part, at) => {
    const text = typeof part === "string";
    const bytes = text ? Buffer.from(part) : new Uint8Array(part.buffer, part.byteOffset, part.byteLength);
    head[HEAD_BYTES + at * ROW_BYTES] = text ? 0 : ARRAYS.findLastIndex((type) => part instanceof type);
    head.writeUInt32LE(bytes.length, HEAD_BYTES + at * ROW_BYTES + 1);
    return bytes;
  });
  checkSize(
    payloads.reduce((sum, { length }) => sum + length, 0),
    MAX_BYTES,
  );
  return [head, ...payloads];
}

/** Yields each buffer that is to be filled next. */
function* parse(limit: number): Generator<Uint8Array, Frame> {
  const head = Buffer.alloc(HEAD_BYTES);
  yield head;
  const table = Buffer.alloc(head.readUInt8(1) * ROW_BYTES);
  yield table;
  const rows = Array.from({ length: table.length / ROW_BYTES }, (_, at) => ({
    type: table.readUInt8(at * ROW_BYTES),
    size: table.readUInt32LE(at * ROW_BYTES + 1),
  }));
  checkSize(
    rows.reduce((sum, { size }) => sum + size, 0),
    limit,
  );
  const parts: Part[] = [];
  for (const { type, size } of rows) {
    const Items = ARRAYS[type];
    if (!Items || size % Items.BYTES_PER_ELEMENT) {
      throw new Refusal("invalid_input", "The message has a part of no known type.");
    }
    const memory = new ArrayBuffer(size);
    yield new Uint8Array(memory);
    parts.push(type === 0 ? Buffer.from(memory).toString() : new Items(memory));
  }
  return { kind: head.readUInt8(0), id: head.readUInt32LE(2), parts };
}

/** The whole frames in a stream, however it is cut. Half a frame at its end is dropped. `limit` is asked anew for each. */
export async function* decode(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  limit: () => number = () => MAX_BYTES,
): AsyncGenerator<Frame, void> {
  let parser = parse(limit());
  let step = parser.next();
  let filled = 0;
  for await (let chunk of chunks) {
    for (;;) {
      if (step.done) {
        yield step.value;
        parser = parse(limit());
        step = parser.next();
        continue;
      }
      const taken = chunk.subarray(0, step.value.length - filled);
      step.value.set(taken, filled);
      filled += taken.length;
      chunk = chunk.subarray(taken.length);
      if (filled < step.value.length) break;
      filled = 0;
      step = parser.next();
    }
  }
}

/** The frame that a file or the body of a request holds. */
export async function onlyFrame(chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): Promise<Frame> {
  let only: Frame | undefined;
  for await (const frame of decode(chunks)) {
    if (only) throw new Refusal("invalid_input", "There is more than one message.");
    only = frame;
  }
  if (!only) throw new Refusal("invalid_input", "The message is cut short.");
  return only;
}
