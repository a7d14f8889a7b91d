"""Prints what IfcOpenShell's geometry engine makes of each product: {GlobalId: {volume, bounds}}, in metres.

Further arguments are the GlobalIds to mesh. Without them, it meshes every product that has a body.
"""

import json
import sys

import ifcopenshell.geom
import numpy
from opening import open_ifc

model = open_ifc(sys.argv[1])
settings = ifcopenshell.geom.settings()
settings.set("use-world-coords", True)
settings.set("mesher-linear-deflection", 0.0001)
settings.set("mesher-angular-deflection", 0.1)


def body_of(product):
    representations = product.Representation.Representations if product.Representation else []
    return next((one for one in representations if one.RepresentationIdentifier == "Body"), None)


def measure(product):
    shape = ifcopenshell.geom.create_shape(settings, product, body_of(product))
    points = numpy.array(shape.geometry.verts).reshape(-1, 3)
    a, b, c = (points - points[0])[numpy.array(shape.geometry.faces).reshape(-1, 3)].transpose(1, 0, 2)
    volume = abs(numpy.sum(a * numpy.cross(b, c))) / 6
    return {"volume": volume, "bounds": [*points.min(axis=0), *points.max(axis=0)]}


products = [model.by_guid(guid) for guid in sys.argv[2:]] or model.by_type("IfcProduct")
print(json.dumps({product.GlobalId: measure(product) for product in products if body_of(product)}))
