// Tags to bytes, as text or binary.
import { ByteWriter, type Stretch } from "../byte-writer.ts";
import { type Dialect, encodeText, SIZES } from "./codec.ts";
import { kindOf, type Tag, type Tags } from "./tags.ts";

function binary([code, value]: Tag, { codeBytes, encoding }: Dialect): string {
  const wide = String.fromCharCode(code & 255, code >> 8);
  const head = codeBytes === 2 ? wide : code < 255 ? wide[0] : `\xff${wide}`;
  const kind = kindOf(code);
  if (kind === "text") return `${head}${encodeText(String(value), encoding)}\0`;
  const bytes = kind === "chunk" ? Buffer.from(`00${value}`, "hex") : Buffer.alloc(SIZES[kind]);
  if (kind === "chunk") bytes[0] = bytes.length - 1;
  else if (kind === "double") bytes.writeDoubleLE(value as number);
  else if (kind === "int64") bytes.writeBigInt64LE(BigInt(value));
  else bytes.writeIntLE(value as number, 0, SIZES[kind]);
  return head + bytes.toString("latin1");
}

export class TagWriter {
  readonly #out = new ByteWriter();
  /** The line of each code that has been written. */
  readonly #codes: string[] = [];

  constructor(private readonly dialect: Dialect) {}

  write(tags: Tags): Stretch {
    const out = this.#out;
    for (let at = 0; at < tags.length; at++) {
      const tag = tags[at] as Tag;
      if (tag.length === 5) out.copy(tag[2], tag[3], tag[4]);
      else if (this.dialect.codeBytes) out.latin1(binary(tag, this.dialect));
      else this.#lines(tag[0], tag[1]);
    }
    return out.take();
  }

  #lines(code: number, value: string | number): void {
    const { newline, encoding } = this.dialect;
    this.#codes[code] ??= String(code).padStart(3) + newline;
    const out = this.#out.latin1(this.#codes[code]);
    if (typeof value === "string") out.latin1(encodeText(value, encoding));
    else out.figure(value);
    if (Number.isSafeInteger(value) && kindOf(code) === "double") out.latin1(".0");
    out.latin1(newline);
  }
}

export function encodeTags(tags: Tags, dialect: Dialect): Buffer {
  const { bytes, start, end } = new TagWriter(dialect).write(tags);
  return bytes.subarray(start, end);
}
