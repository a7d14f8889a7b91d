// The IFC benchmark's jobs, done with web-ifc: ifc-work.mjs count|properties|edit FILE [OUTPUT].
// It reads the relationships once and each property once, which is far quicker than web-ifc's own property helpers.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";

const ifc = createRequire(import.meta.url)("web-ifc");
const [job, path, output] = process.argv.slice(2);
const api = new ifc.IfcAPI();
await api.Init();

const idsOf = (model, type) => [...api.GetLineIDsWithType(model, type, true)];
const linesOf = (model, type) => idsOf(model, type).map((id) => api.GetLine(model, id));
const targets = (handles) => (handles ?? []).map(({ value }) => value);

function count(model) {
  const walls = new Set(idsOf(model, ifc.IFCWALL));
  const counts = {};
  for (const { RelatedElements, RelatingStructure } of linesOf(model, ifc.IFCRELCONTAINEDINSPATIALSTRUCTURE)) {
    const found = targets(RelatedElements).filter((id) => walls.has(id)).length;
    const level = api.GetLine(model, RelatingStructure.value).Name.value;
    if (found > 0) counts[level] = (counts[level] ?? 0) + found;
  }
  return counts;
}

/** Each property set that relationships of one kind give these objects, with how many of them have it. */
function setsThrough(model, objects, kind, setsIn) {
  return linesOf(model, kind).flatMap((relationship) => {
    const owners = targets(relationship.RelatedObjects).filter((id) => objects.has(id)).length;
    return owners > 0 ? targets(setsIn(relationship)).map((id) => ({ owners, set: api.GetLine(model, id) })) : [];
  });
}

const setsOf = (model, objects) =>
  setsThrough(model, objects, ifc.IFCRELDEFINESBYPROPERTIES, (one) => [one.RelatingPropertyDefinition]);

const inheritedSetsOf = (model, objects) =>
  setsThrough(
    model,
    objects,
    ifc.IFCRELDEFINESBYTYPE,
    (one) => api.GetLine(model, one.RelatingType.value).HasPropertySets,
  );

/** A predefined set, such as a door's lining, holds its values itself, after the attributes that every set has. */
const valuesIn = ({ expressID, type, GlobalId, OwnerHistory, Name, Description, ...values }) =>
  Object.values(values).filter((value) => value != null).length;

function properties(model) {
  const objects = new Set([...idsOf(model, ifc.IFCELEMENT), ...idsOf(model, ifc.IFCSPACE)]);
  for (const id of idsOf(model, ifc.IFCFEATUREELEMENT)) objects.delete(id);
  const read = new Map();
  let values = 0;
  for (const { owners, set } of [...setsOf(model, objects), ...inheritedSetsOf(model, objects)]) {
    const held = set.HasProperties ?? set.Quantities;
    for (const id of targets(held)) if (!read.has(id)) read.set(id, api.GetLine(model, id));
    values += owners * (held ? held.length : valuesIn(set));
  }
  return values;
}

const doorSets = (model) =>
  setsOf(model, new Set(idsOf(model, ifc.IFCDOOR)))
    .map(({ set }) => set)
    .filter(({ Name }) => Name.value === "Pset_DoorCommon");

function edit(model) {
  for (const set of doorSets(model)) {
    const [name, value] = [
      api.CreateIfcType(model, ifc.IFCIDENTIFIER, "FireRating"),
      api.CreateIfcType(model, ifc.IFCLABEL, "EI30"),
    ];
    const property = api.CreateIfcEntity(model, ifc.IFCPROPERTYSINGLEVALUE, name, null, value, null);
    api.WriteLine(model, property);
    const others = set.HasProperties.filter((handle) => api.GetLine(model, handle.value).Name.value !== "FireRating");
    set.HasProperties = [...others, new ifc.Handle(property.expressID)];
    api.WriteLine(model, set);
  }
  writeFileSync(output, api.SaveModel(model));
  api.CloseModel(model);
  const written = api.OpenModel(readFileSync(output));
  return doorSets(written).filter(({ HasProperties }) =>
    targets(HasProperties).some((id) => api.GetLine(written, id).NominalValue?.value === "EI30"),
  ).length;
}

console.log(JSON.stringify({ count, properties, edit }[job](api.OpenModel(readFileSync(path)))));
