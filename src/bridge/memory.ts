/** What has been read of a program's document in its latest known state. */
export class Memory {
  revision = "";
  #data = new Map<string, unknown>();

  /** Empty, unless the document is still as it was. */
  at(revision: string): Map<string, unknown> {
    if (revision !== this.revision) [this.revision, this.#data] = [revision, new Map()];
    return this.#data;
  }
}
