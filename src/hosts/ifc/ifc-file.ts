import type { Level } from "../../building/port.ts";
import { clean } from "../../core/answers/units.ts";
import { Categories } from "./categories.ts";
import type { Entities, Maybe } from "./entities.ts";
import { Identities } from "./identity.ts";
import { worldFrame } from "./placement.ts";
import { PropertySets } from "./property-sets.ts";
import { buildingOf, storeyOf } from "./relations.ts";
import { Units } from "./units.ts";

declare module "../../core/documents/model.ts" {
  interface Ports {
    ifc: IfcFile;
  }
}

/** One state of an IFC file, with what has been worked out from it so far. */
export class IfcFile {
  readonly units: Units;
  readonly identities: Identities;
  readonly categories: Categories;
  readonly propertySets: PropertySets;
  readonly #storeys = new Map<number, Maybe>();
  #levels: Map<Maybe, Level> | undefined;

  constructor(
    readonly entities: Entities,
    /** The FILE_SCHEMA label as written. */
    readonly label: string,
    /** What the file is an edit of. */
    earlier?: IfcFile,
  ) {
    this.units = new Units(entities);
    this.identities = new Identities(entities, earlier?.identities);
    this.categories = new Categories(entities);
    this.propertySets = new PropertySets(entities, this.units);
  }

  storeyOf(id: number): Maybe {
    return storeyOf(this.entities, id, this.#storeys);
  }

  /** By record, lowest first. */
  levels(): ReadonlyMap<Maybe, Level> {
    const { entities, identities, units } = this;
    const level = (record: number): [number, Level] => {
      const placed = worldFrame(entities, entities.ref(record, "ObjectPlacement"))?.origin[2];
      const elevation = clean((entities.number(record, "Elevation") ?? placed ?? 0) * units.metres);
      const z = placed === undefined ? elevation : clean(placed * units.metres);
      const name = entities.text(record, "Name") || entities.text(record, "LongName") || identities.idOf(record);
      const within = buildingOf(entities, record);
      const building = within === undefined ? undefined : identities.idOf(within);
      return [
        record,
        { id: identities.idOf(record), name, elevation, building, ...(Math.abs(z - elevation) > 1e-6 && { z }) },
      ];
    };
    this.#levels ??= new Map(
      entities
        .all("IfcBuildingStorey")
        .map(level)
        .sort(([, a], [, b]) => a.elevation - b.elevation),
    );
    return this.#levels;
  }
}
