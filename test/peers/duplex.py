"""Prints IfcOpenShell's answers to the questions about the duplex in test/measure/questions.test.ts."""

import json
import sys

import ifcopenshell.geom
from ifcopenshell.util import element, shape
from opening import open_ifc

model = open_ifc(sys.argv[1])
settings = ifcopenshell.geom.settings()
settings.set("use-world-coords", True)


def measure(product, how):
    meshed = ifcopenshell.geom.create_shape(settings, product)
    return how(meshed.geometry)


def middle(product):
    points = measure(product, shape.get_vertices)
    return (points.min(axis=0) + points.max(axis=0)) / 2


def is_over(product, point):
    """Whether a triangle of the product lies over the point, within a storey's height."""
    for corners in measure(product, lambda mesh: shape.get_vertices(mesh)[shape.get_faces(mesh)]):
        a, b, c = corners - point
        sides = [p[0] * q[1] - p[1] * q[0] for p, q in ((a, b), (b, c), (c, a))]
        if 0 < a[2] < 3 and (min(sides) > 0 or max(sides) < 0):
            return True
    return False


rooms = {room.Name: room for room in model.by_type("IfcSpace")}
walls = [wall for wall in model.by_type("IfcWall") if "Exterior" in wall.ObjectType]
footings = model.by_type("IfcFooting")
layers = element.get_material(walls[0]).ForLayerSet.MaterialLayers
thickness = sum(layer.LayerThickness for layer in layers)
insulation = next(layer.LayerThickness for layer in layers if "Insulation" in layer.Material.Name)
stair = min(model.by_type("IfcStairFlight"), key=lambda flight: abs(middle(flight)[0] - middle(rooms["A105"])[0]))

answers = {
    "height_a203": [measure(rooms["A203"], shape.get_z)],
    "door_width": [model.by_guid("1hOSvn6df7F8_7GcBWlRGQ").OverallWidth],
    "elevations": sorted(storey.Elevation for storey in model.by_type("IfcBuildingStorey")),
    "window_area": sum(window.OverallWidth * window.OverallHeight for window in model.by_type("IfcWindow")),
    "footing_depths": list({round(measure(footing, shape.get_z), 4) for footing in footings}),
    "wall_thickness": [thickness],
    "insulation_thickness": insulation,
    "insulation_volume": sum(element.get_pset(wall, "PSet_Revit_Dimensions", "Volume") for wall in walls) * insulation / thickness,
    "footing_volume": sum(measure(footing, shape.get_volume) for footing in footings),
    "interior_doors": sum(not element.get_pset(door, "Pset_DoorCommon", "IsExternal") for door in model.by_type("IfcDoor")),
    "rooms_a": sum(name.startswith("A") for name in rooms),
    "bedrooms": sum("Bedroom" in room.LongName for room in rooms.values()),
    "risers": [element.get_pset(element.get_aggregate(stair), "Pset_StairCommon", "NumberOfRiser")],
    "ceiling_a102": [one.GlobalId for one in model.by_type("IfcCovering") if is_over(one, middle(rooms["A102"]))],
}
print(json.dumps(answers))
