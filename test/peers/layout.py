"""Prints what no mesh shows: the middle of each wall's axis, how its layers lie, and the ends of each grid line."""

import json
import sys

import ifcopenshell.geom
import numpy
from ifcopenshell.util import element, placement, representation, unit
from opening import open_ifc

model = open_ifc(sys.argv[1])
settings = ifcopenshell.geom.settings()
settings.set("use-world-coords", True)
settings.set("dimensionality", ifcopenshell.ifcopenshell_wrapper.CURVES)


def describe(wall):
    axis = ifcopenshell.geom.create_shape(settings, wall, representation.get_representation(wall, "Model", "Axis"))
    points = numpy.array(axis.geometry.verts).reshape(-1, 3)[:, :2]
    from_ends = [numpy.linalg.norm(points - end, axis=1) for end in (points[0], points[-1])]
    usage = element.get_material(wall)
    return {
        "middle": list(points[numpy.argmax(numpy.minimum(*from_ends))]),
        "layers": [layer.Material.Name for layer in usage.ForLayerSet.MaterialLayers],
        "sense": usage.DirectionSense,
        "offset": usage.OffsetFromReferenceLine,
    }


def ends(grid, axis):
    matrix = placement.get_local_placement(grid.ObjectPlacement)
    points = [(matrix @ [*point.Coordinates, 0, 1])[:2] for point in axis.AxisCurve.Points]
    return list(numpy.concatenate(points) * unit.calculate_unit_scale(model))


walls = {wall.Name: describe(wall) for wall in model.by_type("IfcWall")}
grid = {axis.AxisTag: ends(one, axis) for one in model.by_type("IfcGrid") for axis in one.UAxes + one.VAxes}
print(json.dumps({"walls": walls, "grid": grid}))
