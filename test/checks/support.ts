import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "../support/folders.ts";
import { gid, ifcText, smallIfc } from "../support/small-ifc.ts";

/** The rows of a check's answer, as objects. */
export const findings = ({ columns, rows }) =>
  rows.map((row) => Object.fromEntries(columns.map((column, place) => [column, row[place]])));

/** The name that `gid` was given. */
export const nameOf = (id) => id?.slice(1).replace(/_+$/, "") ?? null;

const value = (given) =>
  typeof given === "string" && !given.startsWith("<xs:")
    ? `<simpleValue>${given}</simpleValue>`
    : `<xs:restriction base="xs:string">${[given]
        .flat()
        .map((one) => (one.startsWith("<xs:") ? one : `<xs:enumeration value="${one}"/>`))
        .join("")}</xs:restriction>`;

/** A facet of an IDS. A parameter is a simple value, a list of allowed values, or the markup of a restriction. */
export const facet = (kind, parameters = {}, attributes = "") =>
  `<${kind} ${attributes}>${Object.entries(parameters)
    .map(([name, given]) => `<${name}>${value(given)}</${name}>`)
    .join("")}</${kind}>`;

export const entity = (name) => facet("entity", { name });
export const property = (propertySet, baseName, allowed?, attributes = "") =>
  facet("property", { propertySet, baseName, ...(allowed && { value: allowed }) }, attributes);

export const specification = (name, applicability, ...requirements) =>
  `<specification name="${name}" ifcVersion="IFC2X3 IFC4"><applicability minOccurs="1" maxOccurs="unbounded">${applicability}</applicability><requirements>${requirements.join("")}</requirements></specification>`;

export const idsText = (...specifications) => `<?xml version="1.0" encoding="UTF-8"?>
<ids xmlns="http://standards.buildingsmart.org/IDS" xmlns:xs="http://www.w3.org/2001/XMLSchema">
<info><title>Delivery</title></info>
<specifications>${specifications.join("\n")}</specifications>
</ids>`;

export function fileOf(content, name = "delivery.ids") {
  const path = join(scratch(), name);
  writeFileSync(path, content);
  return path;
}

export const idsFile = (...specifications) => fileOf(idsText(...specifications));

const SIDES = [
  [1, 3, 4, 2],
  [5, 6, 8, 7],
  [1, 2, 6, 5],
  [3, 7, 8, 4],
  [1, 5, 7, 3],
  [2, 4, 8, 6],
];

/**
 * An IFC model, in metres, of boxes given by name as `[minX, minY, minZ, maxX, maxY, maxZ]` or as `{box, …}`. `faces`
 * may spoil a box's list of faces, `turn` turns the model about z, and `more` gives further records.
 */
function boxesText(boxes, { turn = 0, shift = [0, 0, 0], more = () => "" } = {}) {
  const real = (figure) => figure.toFixed(9);
  const numbers = {};
  const records = Object.entries(boxes).map(([name, given], place) => {
    const { box = given, kind = "IFCWALL", faces = (all) => all, label = name } = Array.isArray(given) ? {} : given;
    const at = 100 + place * 10;
    numbers[name] = `#${at}`;
    const corners =
      box &&
      [0, 1, 2, 3, 4, 5, 6, 7].map(
        (bits) => `(${[0, 1, 2].map((axis) => real(box[axis + ((bits >> axis) & 1) * 3]))})`,
      );
    const triangles = faces(SIDES).flatMap(([a, b, c, d]) => [`(${a},${b},${c})`, `(${a},${c},${d})`]);
    const rest = kind === "IFCSPACE" ? "'Room',.ELEMENT.,$,$" : "$,$";
    const element = `#${at}=${kind}('${gid(name)}',$,'${label}',$,'Plain',#9,${box ? `#${at + 1}` : "$"},${rest});`;
    if (!box) return element;
    return `${element}
#${at + 1}=IFCPRODUCTDEFINITIONSHAPE($,$,(#${at + 2}));
#${at + 2}=IFCSHAPEREPRESENTATION(#4,'Body','Tessellation',(#${at + 3}));
#${at + 3}=IFCTRIANGULATEDFACESET(#${at + 4},$,$,(${triangles}),$);
#${at + 4}=IFCCARTESIANPOINTLIST3D((${corners}));`;
  });
  const placed = Object.keys(boxes)
    .filter((name) => !boxes[name].loose)
    .map((name) => numbers[name]);
  return ifcText(`#1=IFCPROJECT('${gid("project")}',$,'Boxes',$,$,$,$,(#4),#2);
#2=IFCUNITASSIGNMENT((#3));
#3=IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.);
#4=IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-05,#13,$);
#5=IFCCARTESIANPOINT((${shift.map(real)}));
#6=IFCDIRECTION((0.,0.,1.));
#7=IFCDIRECTION((${real(Math.cos(turn))},${real(Math.sin(turn))},0.));
#8=IFCAXIS2PLACEMENT3D(#5,#6,#7);
#9=IFCLOCALPLACEMENT($,#8);
#10=IFCBUILDINGSTOREY('${gid("ground")}',$,'Ground',$,$,$,$,$,.ELEMENT.,0.);
#11=IFCRELCONTAINEDINSPATIALSTRUCTURE('${gid("held")}',$,$,$,(${placed}),#10);
#12=IFCCARTESIANPOINT((0.,0.,0.));
#13=IFCAXIS2PLACEMENT3D(#12,$,$);
${records.join("\n")}
${more(numbers)}
`);
}

export const boxesIfc = (boxes, options?) => smallIfc(boxesText(boxes, options), "boxes.ifc");

/** Text that would run, or break out of its place, if it were ever read as markup or as a formula. */
export const HOSTILE = "=1+1</script><img src=x onerror=window.ran=1><script>window.ran=1</script>&amp;";
