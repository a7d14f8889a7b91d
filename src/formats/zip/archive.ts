// A ZIP archive by its directory. Libraries unpack and repack, which respells names and drops comments; this keeps every byte.
import { promisify } from "node:util";
import { deflateRaw, inflateRaw } from "node:zlib";
import CRC32 from "crc-32";
import { Refusal } from "../../core/refusal.ts";

const SIGNATURE = { local: 0x04034b50, central: 0x02014b50, end: 0x06054b50, end64: 0x06064b50, locator: 0x07064b50 };
const FIXED_BYTES = { local: 30, central: 46, end: 22, locator: 20 };
/** Stands in a 32-bit field whose value is in the entry's ZIP64 extra field. */
const IN_ZIP64 = 0xffffffff;
const FLAG = { encrypted: 0x1, sizesFollowData: 0x8 };
const METHOD = { stored: 0, deflated: 8 };
/** Where a directory record keeps these, in the order in which ZIP64 lists them. */
const WIDE_FIELDS = { size: 24, packedSize: 20, offset: 42 };
type WideField = keyof typeof WIDE_FIELDS;

export interface ZipEntry {
  /** For finding it. An old archive does not say how its names are encoded. */
  readonly name: string;
  /** Unpacked. */
  readonly size: number;
  /** Its record in the directory. */
  readonly record: Buffer;
}

const damaged = (why: string): Refusal => new Refusal("invalid_file", `The archive is truncated or damaged (${why}).`);
const crcOf = (bytes: Buffer): number => CRC32.buf(bytes) >>> 0;

/** The place of a field in a directory record, and whether it has 64 bits there. */
function placeOf(record: Buffer, field: WideField): { at: number; wide: boolean } {
  const moved = Object.values(WIDE_FIELDS).filter((at) => record.readUInt32LE(at) === IN_ZIP64);
  if (!moved.includes(WIDE_FIELDS[field])) return { at: WIDE_FIELDS[field], wide: false };
  let extra = FIXED_BYTES.central + record.readUInt16LE(28);
  while (record.readUInt16LE(extra) !== 1) extra += 4 + record.readUInt16LE(extra + 2);
  return { at: extra + 4 + 8 * moved.indexOf(WIDE_FIELDS[field]), wide: true };
}

function fieldOf(record: Buffer, field: WideField): number {
  const { at, wide } = placeOf(record, field);
  return wide ? Number(record.readBigUInt64LE(at)) : record.readUInt32LE(at);
}

function setField(record: Buffer, field: WideField, value: number): void {
  const { at, wide } = placeOf(record, field);
  if (wide) record.writeBigUInt64LE(BigInt(value), at);
  else record.writeUInt32LE(value, at);
}

export class ZipArchive {
  readonly entries: ZipEntry[] = [];
  readonly #directoryAt: number;
  readonly #endAt: number;

  constructor(private readonly bytes: Buffer) {
    this.#endAt = bytes.lastIndexOf("PK\x05\x06", -FIXED_BYTES.end, "latin1");
    if (this.#endAt < 0) throw damaged("it has no directory");
    try {
      const locatorAt = this.#endAt - FIXED_BYTES.locator;
      const isZip64 = locatorAt >= 0 && bytes.readUInt32LE(locatorAt) === SIGNATURE.locator;
      const end64At = isZip64 ? Number(bytes.readBigUInt64LE(locatorAt + 8)) : undefined;
      this.#directoryAt = end64At ? Number(bytes.readBigUInt64LE(end64At + 48)) : bytes.readUInt32LE(this.#endAt + 16);
      for (let at = this.#directoryAt; at < (end64At ?? this.#endAt); ) at += this.#readEntry(at);
    } catch (error) {
      throw error instanceof RangeError ? damaged("its directory points outside it") : error;
    }
  }

  /** Gives the length of the record. */
  #readEntry(at: number): number {
    const { bytes } = this;
    if (bytes.readUInt32LE(at) !== SIGNATURE.central) throw damaged("its directory cannot be read");
    const nameEnd = FIXED_BYTES.central + bytes.readUInt16LE(at + 28);
    const length = nameEnd + bytes.readUInt16LE(at + 30) + bytes.readUInt16LE(at + 32);
    const record = bytes.subarray(at, at + length);
    const name = record.toString("utf8", FIXED_BYTES.central, nameEnd);
    const offset = fieldOf(record, "offset");
    if (bytes.readUInt32LE(offset) !== SIGNATURE.local) throw damaged(`${name} is not where the directory says`);
    this.entries.push({ name, size: fieldOf(record, "size"), record });
    return length;
  }

  #dataAt({ record }: ZipEntry): number {
    const at = fieldOf(record, "offset");
    return at + FIXED_BYTES.local + this.bytes.readUInt16LE(at + 26) + this.bytes.readUInt16LE(at + 28);
  }

  /** An entry's content, once it agrees with the size and checksum that the archive states. */
  async read(entry: ZipEntry): Promise<Buffer> {
    const { name, size, record } = entry;
    const method = record.readUInt16LE(10);
    if (record.readUInt16LE(8) & FLAG.encrypted)
      throw new Refusal("invalid_file", `${name} is locked with a password.`);
    if (method !== METHOD.stored && method !== METHOD.deflated) {
      throw new Refusal(
        "invalid_file",
        `${name} is packed by an unusual method (${method}). Zip it again with Deflate.`,
      );
    }
    const start = this.#dataAt(entry);
    const packed = this.bytes.subarray(start, start + fieldOf(record, "packedSize"));
    // One chunk that is larger than the content is handed over as it is, where several would be copied into one.
    const inOnePiece = { chunkSize: size + 64, maxOutputLength: size + 1 };
    const content =
      method === METHOD.stored
        ? packed
        : await promisify(inflateRaw)(packed, inOnePiece).catch((error: Error) => {
            throw damaged(`${name}: ${error.message}`);
          });
    if (content.length === size && crcOf(content) === record.readUInt32LE(16)) return content;
    throw damaged(`${name} does not match its CRC checksum`);
  }

  /** The archive with new content in one entry. The others keep their bytes, names and order, and the comment stays. */
  async replacing(entry: ZipEntry, content: Buffer): Promise<Buffer> {
    const { bytes } = this;
    const packed = await promisify(deflateRaw)(content, { level: 4, chunkSize: 1 << 20 });
    const start = fieldOf(entry.record, "offset");
    const offsets = this.entries.map(({ record }) => fieldOf(record, "offset"));
    const end = offsets.reduce((next, at) => (at > start ? Math.min(next, at) : next), this.#directoryAt);
    const header = localHeader(entry.record, content, packed);
    const growth = header.length + packed.length - (end - start);
    const records = this.entries.map((one, place) => {
      const record = Buffer.from(one.record);
      const offset = offsets[place] ?? 0;
      if (offset > start) setField(record, "offset", offset + growth);
      if (one !== entry) return record;
      // The two kinds of header agree from the version up to the checksum.
      header.copy(record, 6, 4, 18);
      setField(record, "size", content.length);
      setField(record, "packedSize", packed.length);
      return record;
    });
    const endsAt = this.#directoryAt + records.reduce((sum, { length }) => sum + length, 0);
    const ends = this.#movedEnds(endsAt, growth);
    return Buffer.concat([
      bytes.subarray(0, start),
      header,
      packed,
      bytes.subarray(end, this.#directoryAt),
      ...records,
      ends,
    ]);
  }

  /** All that follows the directory, for a directory that has moved. */
  #movedEnds(from: number, growth: number): Buffer {
    const ends = Buffer.from(this.bytes.subarray(from));
    const endAt = this.#endAt - from;
    if (ends.readUInt32LE(endAt + 16) !== IN_ZIP64) ends.writeUInt32LE(this.#directoryAt + growth, endAt + 16);
    if (ends.readUInt32LE(0) !== SIGNATURE.end64) return ends;
    ends.writeBigUInt64LE(BigInt(this.#directoryAt + growth), 48);
    ends.writeBigUInt64LE(BigInt(from + growth), endAt - FIXED_BYTES.locator + 8);
    return ends;
  }
}

/** For deflated content, with the name and the date of a directory record. */
function localHeader(record: Buffer, content: Buffer, packed: Buffer): Buffer {
  const nameLength = record.readUInt16LE(28);
  const header = Buffer.alloc(FIXED_BYTES.local + nameLength);
  header.writeUInt32LE(SIGNATURE.local, 0);
  header.writeUInt16LE(Math.max(20, record.readUInt16LE(6)), 4);
  header.writeUInt16LE(record.readUInt16LE(8) & ~FLAG.sizesFollowData, 6);
  header.writeUInt16LE(METHOD.deflated, 8);
  record.copy(header, 10, 12, 16);
  header.writeUInt32LE(crcOf(content), 14);
  header.writeUInt32LE(packed.length, 18);
  header.writeUInt32LE(content.length, 22);
  header.writeUInt16LE(nameLength, 26);
  record.copy(header, FIXED_BYTES.local, FIXED_BYTES.central, FIXED_BYTES.central + nameLength);
  return header;
}
