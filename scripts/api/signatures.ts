// The used members as data, for whatever must know them while running.
import type { UsedApi } from "../../src/bridge/api.ts";
import { groupBy, unique } from "../../src/core/collections.ts";
import type { Part, Selection } from "./selection.ts";

/** JSON with a line for each member, so that a change reads well in a diff. */
export function signatures(selection: Selection): string {
  const types = [...selection.types.values()];
  const parts = types.flatMap((type) => selection.parts(type));
  const members: UsedApi["members"] = [...groupBy(parts, ({ owner, key }) => `${owner} ${key}`).values()].map(
    (same) => {
      const { owner, key, returns, params, member, ...part } = same[0] as Part;
      return {
        owner,
        key,
        ...(part.static && { static: true }),
        ...(params.length > 0 && { params: params.map(({ by, type }) => (by ? `${by} ${type}` : type)) }),
        returns,
        ...(member.value !== undefined && { value: member.value }),
        years: unique(same.flatMap(({ years }) => years)).sort(),
      };
    },
  );
  const kinds: UsedApi["types"] = types.map((type) => ({
    name: type.name,
    kind: type.kind,
    kin: unique(selection.chain(type).flatMap(({ name, interfaces = [] }) => [name, ...interfaces])).slice(1),
    years: selection.yearsOf(type),
  }));
  const lines = (items: readonly object[]): string => items.map((item) => JSON.stringify(item)).join(",\n");
  return `{"types":[\n${lines(kinds)}\n],"members":[\n${lines(members)}\n]}\n`;
}
