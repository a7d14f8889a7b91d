import type { IfcView } from "../../building/checks/ids/view.ts";
import { categoryOfClass, classesOfCategory } from "../../building/ifc-classes.ts";
import type {
  Attribute,
  Body,
  BuildingPort,
  Category,
  Classification,
  ElementType,
  GridLine,
  Hinges,
  HostScope,
  HostWarning,
  Level,
  MaterialPart,
  NoGeometry,
  PropertyDefinition,
  PropertyName,
  PropertySet,
  Relation,
  Run,
  StatedFigures,
  Uncut,
  Volume,
} from "../../building/port.ts";
import type { Survey } from "../../building/survey.ts";
import { clean } from "../../core/answers/units.ts";
import { cached, unique } from "../../core/collections.ts";
import type { Answer, Cell } from "../../core/documents/model.ts";
import { breathe, type Call } from "../../core/runtime/call.ts";
import { collectSeldom } from "../../core/runtime/v8.ts";
import type { Box } from "../../geometry/box.ts";
import { boundsOf } from "../../geometry/mesh.ts";
import type { Frame } from "../../geometry/transform.ts";
import { classificationsOf, materialsOf, weighedMaterials } from "./associations.ts";
import { familyOf, READERS } from "./attributes.ts";
import { type Kind, occurrenceClass } from "./categories.ts";
import { georeference } from "./georeference.ts";
import type { IfcFile } from "./ifc-file.ts";
import { Problems } from "./problems.ts";
import { kindOf } from "./property-sets.ts";
import { freePortsOf, related } from "./relations.ts";
import { standardProperties } from "./schema/standard-sets.ts";
import { gridLinesOf, hingesOf, northOf, surveyOf } from "./setting-out.ts";
import type { Shapes } from "./shapes/shapes.ts";
import { statedFigures } from "./stated.ts";

const SUMMARISED_PROBLEMS = 5;
const MANY_ELEMENTS = 1000;
const BREATH_MS = 50;

/** The building port over an IFC file. */
export class IfcPort implements BuildingPort {
  readonly #stated = new Map<number, StatedFigures>();
  #shapes: Promise<Shapes> | undefined;

  constructor(private readonly file: IfcFile) {}

  #someShapes(): Promise<Shapes> {
    this.#shapes ??= import("./shapes/shapes.ts").then(({ Shapes }) => new Shapes(this.file));
    return this.#shapes;
  }

  async loadShapes(): Promise<Shapes> {
    return (await this.#someShapes()).whole();
  }

  /** Works on each element, and lets other requests through meanwhile. */
  async #eachInTurn<T>(
    ids: readonly string[],
    call: Call,
    doing: string,
    read: (id: string) => T | Promise<T>,
  ): Promise<T[]> {
    if (ids.length > MANY_ELEMENTS) collectSeldom();
    const found: T[] = [];
    let rested = performance.now();
    for (const id of ids) {
      const one = read(id);
      found.push(one instanceof Promise ? await one : one);
      if (performance.now() - rested < BREATH_MS) continue;
      await breathe(call, `${doing} ${ids.length} elements`, found.length / ids.length);
      rested = performance.now();
    }
    return found;
  }

  async #eachShape<T>(ids: readonly string[], call: Call, read: (shapes: Shapes, record: number) => T): Promise<T[]> {
    if (ids.length === 0) return [];
    const shapes = await this.#someShapes();
    return this.#eachInTurn(ids, call, "Meshing", (id) =>
      shapes.tried(() => read(shapes, this.file.identities.record(id))),
    );
  }

  #each<T>(ids: readonly string[], read: (record: number) => T): T[] {
    if (ids.length > MANY_ELEMENTS) collectSeldom();
    return ids.map((id) => read(this.file.identities.record(id)));
  }

  async describe(): Promise<Answer> {
    const { entities, label, units } = this.file;
    const [application] = entities.all("IfcApplication");
    const exporter = [entities.text(application, "ApplicationFullName"), entities.text(application, "Version")]
      .join(" ")
      .trim();
    const problems = new Problems(entities)
      .checkFirstOfEachClass()
      .list()
      .map(({ problem }) => problem);
    return {
      project: entities.text(entities.all("IfcProject")[0], "Name"),
      schema: label,
      exporter: unique([exporter, entities.file.header("FILE_NAME")[5]])
        .filter(Boolean)
        .join("; "),
      records: entities.file.records,
      stored_units: units.describe(),
      georeference: georeference(this.file),
      ...(problems.length > 0 && {
        problems: [...problems.slice(0, SUMMARISED_PROBLEMS), "ifc.problems checks every record."],
      }),
    };
  }

  async levels(): Promise<Level[]> {
    return [...this.file.levels().values()];
  }

  async categories(): Promise<readonly Category[]> {
    return this.file.categories.all();
  }

  async select({ categories, levelIds, ids }: HostScope): Promise<string[]> {
    const { file } = this;
    const { identities } = file;
    const storeys = levelIds && this.#each(levelIds, (record) => record);
    const wanted = ({ within }: Kind): boolean => {
      if (categories) return categories.some((name) => within.has(name));
      return !!ids || within.has("Room") || (within.has("Element") && !within.has("FeatureElement"));
    };
    const named = ids && this.#each(ids, (record) => record).filter((record) => wanted(file.categories.of(record)));
    return (named ?? file.categories.select(wanted))
      .filter((record) => !storeys || storeys.includes(file.storeyOf(record) as number))
      .map((record) => identities.idOf(record));
  }

  async identify(ids: readonly string[]): Promise<string[][]> {
    const { identities } = this.file;
    return ids.map((id) => identities.records(id).map((record) => identities.idOf(record)));
  }

  async attribute(ids: readonly string[], name: Attribute): Promise<Cell[]> {
    return this.#each(ids, (record) => READERS[name](this.file, record));
  }

  async properties(ids: readonly string[]): Promise<(readonly PropertySet[])[]> {
    return this.#each(ids, (record) => this.file.propertySets.of(record));
  }

  async propertyNames(): Promise<readonly PropertyName[]> {
    return this.file.propertySets.names();
  }

  async definitions(of: { category: string; class?: string | undefined }): Promise<PropertyDefinition[]> {
    const {
      entities: { schema },
      units,
    } = this.file;
    // The templates name the occurrence's class in one schema and the type's in another, and both apply to both.
    const own = [...classesOfCategory(of.category), ...(of.class ? [of.class] : [])].map(occurrenceClass);
    const classes = new Set(
      [...own, ...own.map((name) => `${name}Type`)].flatMap((name) => [...(schema.find(name)?.lineage ?? [])]),
    );
    return (await standardProperties(schema.name, classes)).map(({ set, name, type, options, narrow }) => ({
      set,
      name,
      options,
      kind: kindOf(schema.type(type)),
      unit: units.of(type).label,
      dataType: schema.type(type).name,
      rank: narrow ? 0 : set.endsWith("Common") ? 2 : 1,
    }));
  }

  async stated(ids: readonly string[]): Promise<StatedFigures[]> {
    return this.#each(ids, (record) => cached(this.#stated, record, () => this.#figures(record)));
  }

  #figures(record: number): StatedFigures {
    const { entities, categories, propertySets, units } = this.file;
    const overall = (measure: "width" | "height", source: string) =>
      ({ measure, source, value: clean((entities.number(record, source) ?? 0) * units.metres), first: true }) as const;
    const layers = materialsOf(entities, record, units.metres).reduce((sum, { thickness = 0 }) => sum + thickness, 0);
    return statedFigures(categories.of(record).category, propertySets.of(record), [
      overall("width", "OverallWidth"),
      overall("height", "OverallHeight"),
      { measure: "thickness", source: "material layers", value: clean(layers), first: false },
    ]);
  }

  async related(ids: readonly string[], relation: Relation): Promise<string[][]> {
    const { entities, identities } = this.file;
    return this.#each(ids, (record) => related(entities, record, relation).map((other) => identities.idOf(other)));
  }

  async freePorts(ids: readonly string[]): Promise<(number | undefined)[]> {
    return this.#each(ids, (record) => freePortsOf(this.file.entities, record));
  }

  async materials(ids: readonly string[]): Promise<MaterialPart[][]> {
    return this.#each(ids, (record) => weighedMaterials(this.file, record));
  }

  async classifications(ids: readonly string[]): Promise<Classification[][]> {
    return this.#each(ids, (record) => classificationsOf(this.file.entities, record));
  }

  async bounds(ids: readonly string[], call: Call): Promise<(Box | NoGeometry)[]> {
    return (await this.meshes(ids, call)).map((body) => ("reason" in body ? body : boundsOf(body)));
  }

  meshes(ids: readonly string[], call: Call): Promise<(Body | NoGeometry)[]> {
    return this.#eachShape(ids, call, (shapes, record) => shapes.body(record));
  }

  uncutMeshes(
    ids: readonly string[],
    matters: (box: Box) => boolean,
    call: Call,
  ): Promise<(Uncut | null | undefined)[]> {
    return this.#eachShape(ids, call, (shapes, record) => shapes.uncutWithin(record, matters));
  }

  volumes(ids: readonly string[], call: Call): Promise<(Volume | NoGeometry)[]> {
    return this.#eachShape(ids, call, (shapes, record) => shapes.volume(record));
  }

  runs(ids: readonly string[], call: Call): Promise<(Run | undefined)[]> {
    return this.#eachShape(ids, call, (shapes, record) => shapes.run(record));
  }

  async frames(ids: readonly string[]): Promise<(Frame | undefined)[]> {
    if (ids.length === 0) return [];
    const shapes = await this.#someShapes();
    return this.#each(ids, (record) => shapes.frame(record));
  }

  async unchangedFrom(base: BuildingPort, ids: readonly string[], call: Call): Promise<boolean[]> {
    if (!(base instanceof IfcPort)) return ids.map(() => false);
    const isUnchanged = (await import("./unchanged.ts")).unchangedTest(this.file.entities, base.file.entities);
    if (!isUnchanged) return ids.map(() => false);
    return this.#eachInTurn(ids, call, "Comparing", (id) =>
      isUnchanged(this.file.identities.record(id), base.file.identities.record(id)),
    );
  }

  async north(): Promise<number | undefined> {
    return northOf(this.file);
  }

  async survey(): Promise<Survey | undefined> {
    return surveyOf(this.file);
  }

  async hinges(ids: readonly string[]): Promise<(Hinges | undefined)[]> {
    return this.#each(ids, (record) => hingesOf(this.file.entities, record));
  }

  async colours(ids: readonly string[]): Promise<(string | undefined)[]> {
    const records = this.#each(ids, (record) => record);
    return (await import("./colours.ts")).coloursOf(this.file.entities, records);
  }

  async gridLines(): Promise<GridLine[]> {
    return gridLinesOf(this.file);
  }

  async ifcView(): Promise<IfcView> {
    return new (await import("./ids-view.ts")).IdsView(this.file);
  }

  async warnings(): Promise<HostWarning[]> {
    const { entities, identities } = this.file;
    const unnamed = entities.all("IfcObjectDefinition").filter((record) => identities.idOf(record)[0] === "#");
    const departures = new Problems(entities).checkFirstOfEachClass().list();
    return [
      ...unnamed.map((record): HostWarning => {
        const message = "Its GlobalId is missing, malformed or shared with another object.";
        return { message, ids: [identities.idOf(record)], severity: "error" };
      }),
      ...departures.map(({ problem }) => ({ message: `${problem}. ifc.problems checks every record.`, ids: [] })),
    ];
  }

  async types(): Promise<ElementType[]> {
    const { entities, identities, categories } = this.file;
    return entities.all("IfcTypeObject").map((record) => {
      const instances = related(entities, record, "instances");
      const [used, alsoUsed] = unique(instances.map((instance) => categories.of(instance).category));
      return {
        id: identities.idOf(record),
        name: entities.text(record, "Name") ?? "",
        family: familyOf(entities, record) ?? familyOf(entities, instances[0]),
        category: (!alsoUsed && used) || categoryOfClass(occurrenceClass(entities.classOf(record)?.name ?? "")),
      };
    });
  }
}
