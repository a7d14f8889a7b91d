/** Something for each of many records, by number. Its slots are typed, which is far quicker than a Map of a million. */
export class RecordTable<T> {
  /** Open addressing, in pairs: a record's number, and one more than the place of its value. */
  #slots = new Int32Array(32);
  readonly #values: T[] = [];

  /** The pair that holds this number, or else the empty one where it belongs. */
  #slotOf(id: number): number {
    const slots = this.#slots;
    const mask = slots.length - 2;
    // Neighbours get slots near each other, and are mostly asked for together.
    let slot = (((Math.imul(id >>> 3, 0x9e3779b1) >>> 4) + (id & 7)) << 1) & mask;
    while (slots[slot + 1] !== 0 && slots[slot] !== id) slot = (slot + 2) & mask;
    return slot;
  }

  get(id: number): T | undefined {
    const place = this.#slots[this.#slotOf(id) + 1] as number;
    return place === 0 ? undefined : this.#values[place - 1];
  }

  set(id: number, value: T): T {
    // No record has such a number, though a broken file may refer to one.
    if (id !== (id | 0)) return value;
    if (4 * this.#values.length >= this.#slots.length) this.#grow();
    const slot = this.#slotOf(id);
    const place = this.#slots[slot + 1] || this.#values.length + 1;
    this.#slots[slot] = id;
    this.#slots[slot + 1] = place;
    this.#values[place - 1] = value;
    return value;
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Int32Array(2 * old.length);
    for (let at = 0; at < old.length; at += 2) {
      if (old[at + 1] === 0) continue;
      const slot = this.#slotOf(old[at] as number);
      this.#slots[slot] = old[at] as number;
      this.#slots[slot + 1] = old[at + 1] as number;
    }
  }
}
