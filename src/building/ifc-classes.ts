// How the host-neutral categories are named in IFC.

/** The classes whose host-neutral name is not simply their own without `Ifc`. */
const NEUTRAL: Readonly<Record<string, string>> = {
  IfcSpace: "Room",
  IfcBuildingStorey: "Level",
  IfcOpeningElement: "Opening",
  IfcFurnishingElement: "Furniture",
  IfcPipeSegment: "Pipe",
  IfcDuctSegment: "Duct",
  IfcCableCarrierSegment: "CableTray",
  IfcBuildingElementProxy: "Object",
  // The ancestor of nearly everything keeps its prefix, since its own name is taken.
  IfcObject: "IfcObject",
};

export const categoryOfClass = (className: string): string => NEUTRAL[className] ?? className.replace(/^Ifc/, "");

/** The classes that a category may stand for. */
export function classesOfCategory(category: string): string[] {
  const renamed = Object.keys(NEUTRAL).filter((className) => NEUTRAL[className] === category);
  return [...renamed, category === "Ceiling" ? "IfcCovering" : `Ifc${category}`];
}
