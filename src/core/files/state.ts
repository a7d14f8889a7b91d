import { createHash } from "node:crypto";
import { join } from "node:path";

/** Where one document's state of some kind lives in Plumbline's own folder. */
export function stateFolder(home: string, kind: string, identity: string): string {
  return join(home, kind, createHash("sha256").update(identity).digest("hex").slice(0, 24));
}
