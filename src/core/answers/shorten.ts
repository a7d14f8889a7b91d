import type { Answer } from "../documents/model.ts";

interface Part {
  readonly holder: Record<string, unknown>;
  readonly key: string;
  readonly size: number;
  readonly path: string;
}

const sizeOf = (value: unknown): number => JSON.stringify(value)?.length ?? 0;

/** Follows the largest member down for as long as it makes up most of what holds it. */
function bulkOf(holder: Record<string, unknown>, above: string): Part {
  let [key, size] = ["", 0];
  for (const name of Object.keys(holder)) {
    const member = holder[name];
    // Near enough, and there may be a great many.
    const own = typeof member === "string" && member.length < 100 ? member.length + 2 : sizeOf(member);
    if (own > size) [key, size] = [name, own];
  }
  const value = holder[key];
  const inner =
    typeof value === "object" && value !== null
      ? bulkOf(value as Record<string, unknown>, `${above}${key}.`)
      : undefined;
  return inner && inner.size > size / 2 ? inner : { holder, key, size, path: `${above}${key}` };
}

/** The last resort for an answer that cannot be paged: shortens its bulkiest parts until it fits, and says which. */
export function shorten(json: string, budget: number): string {
  if (json.length <= budget) return json;
  const answer = JSON.parse(json) as Answer;
  const lengths = new Map<string, number>();
  const cut: Record<string, string> = typeof answer.cut === "object" ? { ...answer.cut } : {};
  for (let excess = json.length - budget; excess > 0; excess = sizeOf({ ...answer, cut }) - budget) {
    const { holder, key, size, path } = bulkOf(answer, "");
    const value = holder[key];
    const items = typeof value === "string" || Array.isArray(value) ? value : Object.keys(value ?? {});
    if (items.length === 0 || lengths.size > 50)
      return JSON.stringify({ cut: `The answer has ${json.length} characters. Ask for less.` });
    const kept = items.slice(0, Math.floor(items.length * Math.max(0.05, 0.95 - excess / size)));
    holder[key] =
      items === value ? kept : Object.fromEntries((kept as string[]).map((name) => [name, (value as Answer)[name]]));
    lengths.set(path, lengths.get(path) ?? items.length);
    cut[path] = `${kept.length} of ${lengths.get(path)} shown`;
  }
  return JSON.stringify({ ...answer, cut });
}
