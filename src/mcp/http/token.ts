import { randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { tokenPath } from "../../core/settings/settings.ts";

function read(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  // A token that others could read is a secret no longer. On Windows, the profile folder's own permissions protect it.
  const exposed = process.platform !== "win32" && (stats?.mode ?? 0) & 0o077;
  const token = stats && !exposed ? readFileSync(path, "utf8").trim() : "";
  return /^[\da-f]{64}$/.test(token) ? token : undefined;
}

/** The 256-bit bearer token, from a file that only this user can read. It is read anew each time, so rotation needs no restart. */
export function storedToken(home: string, rotate = false): string {
  const path = tokenPath(home);
  const stored = rotate ? undefined : read(path);
  if (stored) return stored;
  const token = randomBytes(32).toString("hex");
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const temporary = `${path}.${process.pid}`;
  writeFileSync(temporary, `${token}\n`, { mode: 0o600 });
  renameSync(temporary, path);
  return token;
}
