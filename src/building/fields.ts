import type { Call } from "../core/call.ts";
import { unique } from "../core/collections.ts";
import { type Cell, EMPTY, type Value } from "../core/model.ts";
import { fold } from "../core/names.ts";
import { type Box, centreOf } from "../geometry/box.ts";
import { boxCell, coordinate, measured } from "./geometry/measured.ts";
import { boxesOf } from "./geometry/shapes.ts";
import { textsOf } from "./lookup.ts";
import { statedMeasure } from "./measures.ts";
import {
  ATTRIBUTES,
  type Attribute,
  type BuildingPort,
  MEASURES,
  type Measure,
  type NoGeometry,
  RELATIONS,
  type Relation,
  type StatedFigures,
} from "./port.ts";

/** One read of some elements. Fields that need the same data fetch it once. */
export class Batch {
  #stated: Promise<StatedFigures[]> | undefined;
  #boxes: Promise<(Box | NoGeometry)[]> | undefined;

  constructor(
    readonly port: BuildingPort,
    readonly ids: readonly string[],
    readonly call: Call,
  ) {}

  stated(): Promise<StatedFigures[]> {
    this.#stated ??= this.port.stated(this.ids);
    return this.#stated;
  }

  boxes(): Promise<(Box | NoGeometry)[]> {
    this.#boxes ??= boxesOf(this.port, this.ids, this.call);
    return this.#boxes;
  }
}

export interface Field {
  readonly description: string;
  read(batch: Batch): Promise<readonly Cell[]>;
}

const MEASURE_DESCRIPTIONS: Record<Measure, string> = {
  area: "Net floor area of a room; one face of a wall or slab, net of openings; width × height of a door or window.",
  gross_area: "Area before deductions.",
  volume: "Net volume.",
  length: "Length.",
  width: "Overall width.",
  height: "Overall height.",
  thickness: "Thickness of a wall, slab or covering.",
  perimeter: "Perimeter.",
};

/** Holds ids, and also matches a filter by the name or number of what they stand for. */
function relationField(relation: Relation): Field {
  return {
    description: `${RELATIONS[relation]} Ids; ${relation}.name and the like read their fields.`,
    async read({ port, ids }) {
      const related = await port.related(ids, relation);
      const others = unique(related.flat());
      const [names, numbers] = [await textsOf(port, others, "name"), await textsOf(port, others, "number")];
      const aliases = new Map(others.map((id, row) => [id, [names[row], numbers[row]].filter((text) => text != null)]));
      return related.map((value) => ({ value, aliases: value.flatMap((id) => aliases.get(id) ?? []) }));
    },
  };
}

function boxField(description: string, read: (box: Box) => Value): Field {
  return { description, read: async (batch) => (await batch.boxes()).map((box) => boxCell(box, read)) };
}

function measuredField(description: string, measure: Measure): Field {
  return { description, read: ({ port, ids, call }) => measured(port, ids, measure, call) };
}

function entries<Key extends string>(table: Record<Key, string>, make: (key: Key) => Field): [string, Field][] {
  return (Object.keys(table) as Key[]).map((key) => [key, make(key)]);
}

/** The built-in fields. Any other name is a property. */
export const FIELDS: ReadonlyMap<string, Field> = new Map<string, Field>([
  ["id", { description: "Stable id.", read: async ({ ids }) => ids.map((value) => ({ value })) }],
  ...entries(ATTRIBUTES, (name: Attribute) => ({
    description: ATTRIBUTES[name],
    read: ({ port, ids }) => port.attribute(ids, name),
  })),
  ...entries(MEASURES, (measure) => ({
    description: MEASURE_DESCRIPTIONS[measure],
    read: async (batch) => (await batch.stated()).map((figures) => statedMeasure(figures, measure)),
  })),
  [
    "measured_area",
    measuredField("Always from geometry: one face of a wall, slab or roof, else the footprint.", "area"),
  ],
  ["measured_volume", measuredField("Always from geometry, and only from a closed mesh.", "volume")],
  ["bounds", boxField("[minX, minY, minZ, maxX, maxY, maxZ] in model coordinates.", (box) => box.map(coordinate))],
  ["x", boxField("The centre of its bounds in plan.", (box) => coordinate(centreOf(box)[0]))],
  ["y", boxField("The centre of its bounds in plan.", (box) => coordinate(centreOf(box)[1]))],
  ["z", boxField("Its lowest point.", (box) => coordinate(box[2]))],
  [
    "material",
    {
      description: "The name of its material, or a list when it has several.",
      read: async ({ port, ids }) =>
        (await port.materials(ids)).map((parts) => oneOrList(unique(parts.map(({ name }) => name)))),
    },
  ],
  [
    "classification",
    {
      description: "Its classification codes. classification.Uniclass reads one system.",
      read: (batch) => classificationCodes(batch),
    },
  ],
  ...entries(RELATIONS, relationField),
]);

function oneOrList(values: readonly string[]): Cell {
  return values.length === 0 ? EMPTY : { value: values.length === 1 ? (values[0] as string) : values };
}

export async function classificationCodes({ port, ids }: Batch, system?: string): Promise<Cell[]> {
  return (await port.classifications(ids)).map((all) => {
    const some = all.filter((one) => system === undefined || fold(one.system) === fold(system));
    return { ...oneOrList(some.map(({ code }) => code)), aliases: some.flatMap(({ name }) => name ?? []) };
  });
}
