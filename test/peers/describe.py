"""Prints what IfcOpenShell reads for every object and type of an IFC file, as JSON by GlobalId."""

import json
import sys

from ifcopenshell.util import classification, element, placement
from opening import open_ifc


def describe(item):
    occurrence = item.is_a("IfcObject")
    container = element.get_container(item) if item.is_a("IfcProduct") else None
    its_type = element.get_type(item) if occurrence else None
    placed = getattr(item, "ObjectPlacement", None)
    local = placed and placed.is_a("IfcLocalPlacement")
    sets = element.get_psets(item)
    return {
        "name": item.Name,
        "type": its_type and its_type.GlobalId,
        "container": container and container.GlobalId,
        "placement": (placement.get_local_placement(placed).round(4) + 0).tolist() if local else None,
        "codes": sorted(str(reference[1]) for reference in classification.get_references(item) if not reference.is_a("IfcClassification")),
        "properties": {f"{name}.{key}": value for name, values in sets.items() for key, value in values.items() if key != "id"},
    }


model = open_ifc(sys.argv[1])
objects = [item for item in model.by_type("IfcObjectDefinition") if not item.is_a("IfcProject")]
print(json.dumps({item.GlobalId: describe(item) for item in objects}, default=str))
