import Delaunator from "delaunator";
import { Face, Mesh, Solid, triple } from "./basics.ts";
import { Element, HostObjAttributes } from "./elements.ts";

class Surface extends Element {
  solids() {
    return [new Solid([new Face(new Mesh(this.data.corners, this.data.triangles))])];
  }
}

export class ToposolidType extends HostObjAttributes {}

/** It is given points, and makes triangles of its own. */
export class Toposolid extends Surface {
  static Create(document, _, points, type, level) {
    const corners = points.map(triple);
    const triangles = [...Delaunator.from(corners).triangles].reverse();
    return document.add(Toposolid, "OST_Topography", { type: type.key, level: level.key, corners, triangles });
  }
}

export class DirectShape extends Surface {
  static IsValidCategoryId = () => true;
  static CreateElement = (document, { key }) => document.add(DirectShape, document.categoryName(key), {});
  SetShape([{ Vertices, corners }]) {
    Object.assign(this.edit(), { corners: Vertices.map(triple), triangles: corners });
  }
}

export class TessellatedFace {
  constructor(public points) {}
}

export class TessellatedShapeBuilder {
  Target;
  Fallback;
  points = [];
  OpenConnectedFaceSet() {}
  CloseConnectedFaceSet() {}
  AddFace({ points }) {
    this.points.push(...points.map(triple));
  }
  Build() {
    this.mesh = new Mesh(this.points, [...this.points.keys()]);
  }
  GetBuildResult() {
    return { GetGeometricalObjects: () => [this.mesh] };
  }
}
