import { createHash } from "node:crypto";

/** A UUID of version 5's form, which is the same for the same key. */
export function guidFor(key: string): string {
  const hex = createHash("sha1").update(key).digest("hex");
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-5$3-8$4-$5");
}
