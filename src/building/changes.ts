import type { Value } from "../core/model.ts";
import type { Change } from "../core/write/change.ts";
import type { ValueKind } from "./port.ts";

/** The arguments of each kind of change to a building. A host's table has one handler for each kind that it can make. */
export interface BuildingChanges {
  /** A null value clears it. Figures are in the units that the port reads. */
  set_property: { set: string; name: string; value: Value } & Pick<ValueKind, "dataType" | "unit" | "options">;
  set_attribute: { attribute: "name" | "number" | "description"; value: string | null };
  /** A null code takes the element out of that system. */
  classify: { system: string; code: string | null; name?: string | undefined };
  set_type: { type: string };
  /** The element stays where it is. */
  set_level: { level: string };
  /** Each dependent has a change of its own. */
  delete: null;
}

export type BuildingChange<Kind extends keyof BuildingChanges = keyof BuildingChanges> = Change<
  BuildingChanges[Kind]
> & {
  readonly kind: Kind;
  readonly id: string;
};
