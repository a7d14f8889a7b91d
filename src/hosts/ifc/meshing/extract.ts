import { referencesBetween } from "../../../formats/step/values.ts";
import type { Entities, Maybe } from "../entities.ts";
import { follow, reverse, VOIDED, WHOLE } from "../links.ts";

/** Representations that are not the thing itself, by identifier and by type. */
const NOT_BODY = /^(axis|box|footprint|annotation|clearance|lighting|profile|cog|plan|surveypoints|reference)$/i;
const NOT_SOLID = /^(boundingbox|curve|point|annotation|geometriccurveset|segment)/i;
const MAX_NESTING = 8;

/** The representations that give a product its shape in three dimensions. */
export function bodyOf(entities: Entities, product: number): number[] {
  const identifier = (shape: number): string => entities.text(shape, "RepresentationIdentifier") ?? "";
  const shapes = entities
    .refs(entities.ref(product, "Representation"), "Representations")
    .filter((shape) => !NOT_SOLID.test(entities.text(shape, "RepresentationType") ?? ""));
  const body = shapes.filter((shape) => identifier(shape).toLowerCase() === "body");
  return body.length > 0 ? body : shapes.filter((shape) => !NOT_BODY.test(identifier(shape))).slice(0, 1);
}

/** Its own openings, and those of the wholes that it is part of: the layers of a wall are cut by the wall's. */
function openingsOf(entities: Entities, product: number): number[] {
  const openings: number[] = [];
  let at: Maybe = product;
  for (let depth = 0; depth < MAX_NESTING && entities.is(at, "IfcElement"); depth++) {
    openings.push(...follow(entities, at, reverse(VOIDED)));
    [at] = follow(entities, at, WHOLE);
  }
  return openings;
}

/**
 * A STEP text that holds the shapes of some products and nothing else, so that the engine's work follows what was
 * asked for and not the size of the file. Geometry is copied byte for byte; products are restated as plain proxies.
 */
export class Extract {
  readonly records: number[] = [];
  /** The products whose shape refers to a record that is not in the file. */
  readonly broken = new Set<number>();
  /** Of the text so far. */
  bytes = 0;
  /** Start and end in the file, in turn. */
  readonly #ranges: number[] = [];
  readonly #lines: string[] = [];
  /** For each record taken, whether all that it refers to was found. */
  readonly #taken = new Map<number, boolean>();
  #lastId: number;

  constructor(private readonly entities: Entities) {
    this.#lastId = entities.file.index.maxId;
    const [project] = entities.all("IfcProject");
    const units = entities.ref(project, "UnitsInContext");
    if (units === undefined) return;
    this.#copy(units);
    this.#write(`IFCPROJECT('',$,$,$,$,$,$,$,#${units})`);
  }

  add(product: number): void {
    const { entities } = this;
    this.records.push(product);
    let whole = this.#product(product, "IFCBUILDINGELEMENTPROXY");
    for (const opening of openingsOf(entities, product)) {
      if (bodyOf(entities, opening).length === 0) continue;
      const cutter = ++this.#lastId;
      whole = this.#product(opening, "IFCOPENINGELEMENT", cutter) && whole;
      this.#write(`IFCRELVOIDSELEMENT('',$,$,$,#${product},#${cutter})`);
    }
    if (!whole) this.broken.add(product);
  }

  #product(product: number, keyword: string, id = product): boolean {
    const body = bodyOf(this.entities, product);
    const [placement] = this.entities.mentioned(product, "ObjectPlacement");
    const shape = this.#write(`IFCPRODUCTDEFINITIONSHAPE($,$,(#${body.join(",#")}))`);
    this.#write(`${keyword}('',$,$,$,$,${placement === undefined ? "$" : `#${placement}`},#${shape},$,$)`, id);
    return [...body, ...(placement === undefined ? [] : [placement])].map((root) => this.#copy(root)).every(Boolean);
  }

  #write(record: string, id = ++this.#lastId): number {
    this.#lines.push(`#${id}=${record};`);
    this.bytes += record.length;
    return id;
  }

  /** Takes a record and all that it refers to. False when some of that is missing, or refers back to itself. */
  #copy(id: number, depth = 0): boolean {
    const known = this.#taken.get(id);
    if (known !== undefined) return known;
    const { file } = this.entities;
    const row = file.rowOf(id);
    if (row < 0 || depth > 2000) return false;
    this.#taken.set(id, false);
    const [start, end] = [file.start(row), file.end(row)];
    this.#ranges.push(start, end);
    this.bytes += end - start;
    let whole = true;
    for (const other of referencesBetween(file.bytes, start + 1, end)) whole = this.#copy(other, depth + 1) && whole;
    this.#taken.set(id, whole);
    return whole;
  }

  /** In a buffer of its own, so that it can be handed to another thread. */
  text(): Uint8Array {
    const { file, schema } = this.entities;
    const header = `FILE_DESCRIPTION((''),'2;1');FILE_NAME('','',(''),(''),'','','');FILE_SCHEMA(('${schema.name}'));`;
    const head = `ISO-10303-21;\nHEADER;\n${header}\nENDSEC;\nDATA;\n`;
    const tail = `${this.#lines.join("\n")}\nENDSEC;\nEND-ISO-10303-21;\n`;
    const ranges = this.#ranges;
    const text = Buffer.allocUnsafeSlow(head.length + this.bytes + ranges.length + tail.length);
    let filled = text.write(head, "latin1");
    const { bytes } = file;
    for (let place = 0; place < ranges.length; place += 2) {
      // Records are short, and a loop copies them faster than a call each does.
      for (let at = ranges[place] as number, end = ranges[place + 1] as number; at < end; at++) {
        text[filled++] = bytes[at] as number;
      }
      text[filled++] = 10;
    }
    return text.subarray(0, filled + text.write(tail, filled, "latin1"));
  }
}
