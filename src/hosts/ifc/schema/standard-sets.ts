import type { SchemaName } from "./schema.ts";

/** By set name: the classes that it applies to, and each property's type or allowed values. */
type Templates = Readonly<
  Record<string, readonly (string | Readonly<Record<string, string | readonly unknown[] | undefined>>)[]>
>;

const TEMPLATES: Record<SchemaName, () => Promise<{ default: Templates }>> = {
  IFC2X3: () => import("./ifc2x3-psets.generated.json"),
  IFC4: () => import("./ifc4-psets.generated.json"),
  IFC4X3: () => import("./ifc4x3-psets.generated.json"),
};

export interface StandardProperty {
  readonly set: string;
  readonly name: string;
  readonly type: string;
  readonly options: readonly string[] | undefined;
  /** Whether the set is only for some predefined types of the class, such as flooring among coverings. */
  readonly narrow: boolean;
}

/** The properties that buildingSMART defines for any of these classes. */
export async function standardProperties(
  schema: SchemaName,
  classes: ReadonlySet<string>,
): Promise<StandardProperty[]> {
  return Object.entries((await TEMPLATES[schema]()).default).flatMap(([set, [applicable, properties]]) => {
    const targets = String(applicable)
      .split(",")
      .filter((target) => classes.has(target.split("/")[0] as string));
    if (targets.length === 0) return [];
    const narrow = targets.every((target) => target.includes("/"));
    return Object.entries(properties as object).map(([name, type]) =>
      typeof type === "string"
        ? { set, name, type, options: undefined, narrow }
        : { set, name, type: "IFCLABEL", options: type.map(String), narrow },
    );
  });
}
