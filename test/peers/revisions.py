"""Prints the elements and rooms that only the second of two files has, and those that only the first has."""

import json
import sys

import ifcopenshell


def ids(path):
    model = ifcopenshell.open(path)
    things = model.by_type("IfcElement") + model.by_type("IfcSpace") + model.by_type("IfcBuildingStorey")
    return {one.GlobalId for one in things if not one.is_a("IfcFeatureElement")}


old, new = ids(sys.argv[1]), ids(sys.argv[2])
print(json.dumps({"added": sorted(new - old), "removed": sorted(old - new)}))
