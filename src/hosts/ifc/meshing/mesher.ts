import type { Body, NoGeometry } from "../../../building/port.ts";
import type { Call } from "../../../core/call.ts";
import { unique } from "../../../core/collections.ts";
import { Refusal } from "../../../core/refusal.ts";
import type { Entities } from "../entities.ts";
import { bodyOf, Extract } from "./extract.ts";
import type { Delivery } from "./messages.ts";
import { MAX_WORKERS, runOrder, warmUp } from "./workers.ts";

const ORDER_BYTES = 1_500_000;
/** A further worker has to load and warm up its own engine, which pays only when this many products wait for it. */
const PRODUCTS_PER_WORKER = 2500;
const BROKEN = "its shape refers to a record that is missing, or to itself";

/** The meshes of one state of a file. Each product is meshed once, when it is first asked for. */
export class Mesher {
  readonly #known = new Map<number, Body | NoGeometry>();

  constructor(private readonly entities: Entities) {}

  async meshes(records: readonly number[], call: Call): Promise<(Body | NoGeometry)[]> {
    const waiting = unique(records).filter((record) => !this.#known.has(record) && this.#hasBody(record));
    const total = waiting.length;
    let done = 0;
    waiting.reverse();
    const work = async (): Promise<void> => {
      while (waiting.length > 0) {
        call.progress(`Meshing ${total} elements`, done / total);
        const extract = new Extract(this.entities);
        while (waiting.length > 0 && extract.bytes < ORDER_BYTES) extract.add(waiting.pop() as number);
        await this.#mesh(extract, call);
        done += extract.records.length;
      }
    };
    if (total > 0) warmUp();
    await Promise.all(Array.from({ length: Math.min(MAX_WORKERS, Math.ceil(total / PRODUCTS_PER_WORKER)) }, work));
    return records.map((record) => this.#known.get(record) as Body | NoGeometry);
  }

  #hasBody(record: number): boolean {
    const { entities } = this;
    if (bodyOf(entities, record).length > 0) return true;
    const [shape] = entities.mentioned(record, "Representation");
    const named = shape === undefined ? [] : [shape, ...entities.mentioned(shape, "Representations")];
    const lost = named.some((one) => !entities.classOf(one));
    this.#known.set(record, lost ? { reason: BROKEN } : { reason: "it has no 3D shape", absent: true });
    return false;
  }

  async #mesh(extract: Extract, call: Call): Promise<void> {
    for (const record of extract.broken) this.#known.set(record, { reason: BROKEN });
    const records = extract.records.filter((record) => !extract.broken.has(record));
    const result = await runOrder({ text: extract.text(), records }, call.signal);
    if (!("reason" in result)) return this.#keep(records, result);
    const culprit = records[result.place];
    if (culprit === undefined) throw new Refusal("internal_error", `No geometry could be read: ${result.reason}.`);
    this.#known.set(culprit, { reason: result.reason });
    for (const rest of [records.slice(0, result.place), records.slice(result.place + 1)]) {
      const retry = new Extract(this.entities);
      for (const record of rest) retry.add(record);
      if (rest.length > 0) await this.#mesh(retry, call);
    }
  }

  #keep(records: readonly number[], delivery: Delivery): void {
    let [position, index] = [0, 0];
    for (const [place, { solids, complaint, ...sizes }] of delivery.products.entries()) {
      const positions = delivery.positions.subarray(position, position + sizes.positions);
      const indices = delivery.indices.subarray(index, index + sizes.indices);
      position += sizes.positions;
      index += sizes.indices;
      const flaw = complaint?.replace(/\s+\d+\s*$/, "").slice(0, 120);
      const reason = `the geometry engine made nothing of its shape${flaw ? ` (${flaw})` : ""}`;
      this.#known.set(records[place] as number, indices.length > 0 ? { positions, indices, solids, flaw } : { reason });
    }
  }
}
