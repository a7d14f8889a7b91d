const MAX_SESSIONS = 256;
const IDLE_MS = 60 * 60_000;

/** The open sessions of clients of the older protocol. Idle ones end, and the least recently used makes room. */
export class Sessions<Transport extends { close(): Promise<void> }> {
  readonly #open = new Map<string, { transport: Transport; used: number }>();

  add(id: string, transport: Transport): void {
    for (const [other, session] of this.#open) {
      if (this.#open.size < MAX_SESSIONS && Date.now() - session.used < IDLE_MS) break;
      this.#open.delete(other);
      void session.transport.close();
    }
    this.#open.set(id, { transport, used: Date.now() });
  }

  get(id: string): Transport | undefined {
    const transport = this.#open.get(id)?.transport;
    if (transport && this.#open.delete(id)) this.#open.set(id, { transport, used: Date.now() });
    return transport;
  }

  delete(id: string): void {
    this.#open.delete(id);
  }
}
