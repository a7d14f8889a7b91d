import { asRefusal } from "../../core/refusal.ts";
import type { BuildingPort, PropertySet } from "../port.ts";

/** Every property of each element. Where a host finds that too much, none, and a note that says so. */
export async function allProperties(
  port: BuildingPort,
  ids: readonly string[],
): Promise<{ sets: (readonly PropertySet[])[]; notes: string[] }> {
  try {
    return { sets: await port.properties(ids), notes: [] };
  } catch (error) {
    const { code, message } = asRefusal(error);
    if (code !== "too_large") throw error;
    return { sets: [], notes: [`Properties were left out. ${message}`] };
  }
}
