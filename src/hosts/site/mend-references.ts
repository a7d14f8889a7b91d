// What a renaming or a deletion does to the rest of a file: each reference follows, or goes.

import { count, listSome } from "../../core/answers/names.ts";
import { tally, unique } from "../../core/collections.ts";
import { Refusal } from "../../core/refusal.ts";
import type { Mismatch } from "../../core/write/change.ts";
import type { Contents } from "../../formats/landxml/contents.ts";
import { inList, ownerOf, type Reference, References } from "../../formats/landxml/references.ts";
import type { Node } from "../../formats/landxml/tree.ts";
import type { Draft } from "./draft.ts";

const NAMED = ["surface", "alignment", "feature_line", "parcel"] as const;
const DELETED = [
  ...NAMED,
  "profile",
  "sample_line_group",
  "pipe_network",
  "structure",
  "pipe",
  "assembly",
  "corridor",
] as const;

/** The attribute that each of these elements cannot be without. */
const REQUIRED: Readonly<Record<string, string>> = {
  Roadway: "alignmentRefs",
  GradeSurface: "alignmentRef",
  Parcel: "pclRef",
};

/** Attributes that mean nothing without a reference. */
const COMPANIONS: Readonly<Record<string, readonly string[]>> = {
  alignRef: ["alignRefStation", "alignStationName", "alignOffset"],
  planFeatureRef: ["planFeatureRefStation"],
  parcelRef: ["parcelRefStation"],
};

/** What an object's element may hold that no query shows. */
const UNSEEN = ["Superelevation", "Cant", "Watersheds", "Title", "LocationAddress", "Exclusions", "VolumeGeom"];

export interface Mended {
  /** A sentence for each effect. */
  readonly notes: readonly string[];
  /** The elements that go with what is deleted, though they are no objects, counted by name. */
  readonly lost: Readonly<Record<string, number>>;
}

class Mender {
  readonly notes: string[] = [];
  readonly lost: Node[] = [];
  readonly #renamed = new Map<Node, string>();
  readonly #redrawn = new Set<Node>();

  constructor(readonly draft: Draft) {
    for (const { before, after, node } of NAMED.flatMap((category) => draft.edited(category)))
      if (after.name !== before.name) this.#renamed.set(node, after.name);
    for (const { node } of draft.redrawnLines()) for (const old of node.all("CoordGeom")) this.#redrawn.add(old);
    const deleted = DELETED.flatMap((category) => draft.deleted(category));
    draft.remove(deleted);
    for (const node of deleted) {
      const unseen = node.children.filter(({ name }) => UNSEEN.includes(name));
      const counted = Object.entries(tally(unseen.map(({ name }) => name)));
      const told = counted.map(([name, many]) => count(many, `${name} element`));
      if (unseen.length > 0) this.notes.push(`Deleted with the ${ownerOf(node)}: ${told.join(", ")}.`);
      this.lost.push(...unseen);
    }
    if (this.#renamed.size + this.#redrawn.size + deleted.length > 0) this.#mendAll();
  }

  #isGone(node: Node | undefined): boolean {
    return !!node && (this.draft.patch.isRemoved(node) || this.#redrawn.has(node) || this.#isGone(node.parent));
  }

  /** An element that goes with its reference may itself be referred to, so those go first. */
  #mendAll(): void {
    const references = new References(this.draft.file.root);
    const staying = (): Reference[] => references.all.filter(({ node }) => !this.#isGone(node));
    const stranded = (reference: Reference): boolean =>
      REQUIRED[reference.node.name] === reference.attribute &&
      reference.names.every((name) => this.#nameAfter(references, reference, name) === undefined);
    for (let doomed = staying().filter(stranded); doomed.length > 0; doomed = staying().filter(stranded)) {
      for (const { node, names } of doomed) {
        this.notes.push(`The ${ownerOf(node)} cannot be without ${listSome(names)}, so its ${node.name} is deleted.`);
        this.lost.push(node);
      }
      this.draft.remove(doomed.map(({ node }) => node));
    }
    for (const reference of staying()) this.#mend(references, reference);
  }

  /** Undefined when nothing will have the name. One that named nothing before is left as it is. */
  #nameAfter(references: References, { target, isList }: Reference, name: string): string | undefined {
    const named = references.named(target, name);
    const staying = named.filter((node) => !this.#isGone(node));
    if (named.length === 0 || staying.some((node) => !this.#renamed.has(node))) return name;
    const renamed = staying[0] && this.#renamed.get(staying[0]);
    if (renamed !== undefined) return isList ? inList(renamed) : renamed;
    const category = NAMED.find((one) => one === target);
    const isRemade = category && this.draft.list(category).some((one) => one.name === named[0]?.get("name"));
    return isRemade ? name : undefined;
  }

  #mend(references: References, reference: Reference): void {
    const { node, attribute, target, names } = reference;
    const after = names.map((name) => this.#nameAfter(references, reference, name));
    for (const [place, name] of names.entries()) {
      const named = references.named(target, name);
      if (after[place] === undefined && target === "point")
        throw new Refusal("invalid_input", `The file's ${ownerOf(node)} is drawn through "${name}", which would go.`);
      if (after[place] === undefined) this.notes.push(`The ${ownerOf(node)} loses its reference to ${name}.`);
      else if (after[place] !== name) this.notes.push(`The ${ownerOf(node)} refers to ${name} by its new name.`);
      else if (named.length > 0 && named.every((one) => this.#isGone(one)))
        this.notes.push(`The ${ownerOf(node)} will refer to the new ${name}.`);
    }
    if (attribute === undefined || after.every((name, place) => name === names[place])) return;
    const value = after.filter((name) => name !== undefined).join(" ") || undefined;
    const emptied = value === undefined ? (COMPANIONS[attribute] ?? []).map((one) => [one, undefined]) : [];
    this.draft.patch.set(node, { [attribute]: value, ...Object.fromEntries(emptied) });
  }
}

/** Takes the deleted objects out of the draft, and mends every reference to them and to those that are renamed. */
export function mendReferences(draft: Draft): Mended {
  const { notes, lost } = new Mender(draft);
  return { notes: unique(notes), lost: tally(lost.map(({ name }) => name)) };
}

function danglingIn(file: Contents): number {
  const references = new References(file.root);
  const isThere = ({ target }: Reference, name: string): boolean =>
    references.named(target, name).length > 0 || (target === "point" && file.points.idOf(name) !== undefined);
  return references.all.flatMap((reference) => reference.names.filter((name) => !isThere(reference, name))).length;
}

/** From the file as it is read back: whether it has more references that name nothing than it had. */
export function brokenReferences(before: Contents, after: Contents): Mismatch[] {
  const found = danglingIn(after);
  const expected = found > 0 ? danglingIn(before) : 0;
  return found > expected ? [{ id: "file", field: "dangling_references", expected, found }] : [];
}
