import { promisify } from "node:util";
import { deflate, deflateSync, gzipSync } from "node:zlib";
import type { Bitmap } from "./shade.ts";

const SIGNATURE = Buffer.from([137, 80, 78, 71, 13, 10, 26, 10]);

/** Node 20 has no crc32 of its own, but gzip ends with the same sum. */
function crc32(bytes: Buffer): number {
  const stored = gzipSync(bytes, { level: 0 });
  return stored.readUInt32LE(stored.length - 8);
}

function chunk(type: string, data: Buffer): Buffer {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  bytes.writeUInt32BE(data.length, 0);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

/** Each row begins with a zero, for no filter: drawings are runs of flat colour, and pack best as they are. */
function rowsOf({ width, height, rgb }: Bitmap): Buffer {
  const stride = width * 3;
  const rows = Buffer.alloc((stride + 1) * height);
  for (let row = 0; row < height; row++)
    rows.set(rgb.subarray(row * stride, (row + 1) * stride), row * (stride + 1) + 1);
  return rows;
}

function fileOf({ width, height }: Bitmap, packed: Buffer): Buffer {
  // The size, then eight bits for each of red, green and blue.
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0]);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  return Buffer.concat([SIGNATURE, chunk("IHDR", header), chunk("IDAT", packed), chunk("IEND", Buffer.alloc(0))]);
}

const PACKING = { level: 3, chunkSize: 1 << 16 };

export const encodePng = (bitmap: Bitmap): Buffer => fileOf(bitmap, deflateSync(rowsOf(bitmap), PACKING));

/** Another thread packs it, while this one draws the next. */
export const encodePngAside = async (bitmap: Bitmap): Promise<Buffer> =>
  fileOf(bitmap, await promisify(deflate)(rowsOf(bitmap), PACKING));
