"""Prints the pairs of two classes that share space, found by sampling points in IfcOpenShell's meshes."""

import json
import sys

import ifcopenshell
import ifcopenshell.geom
import numpy as np

TOLERANCE = 0.002
RAY = np.array([0.013, 0.021, 1.0])

model = ifcopenshell.open(sys.argv[1])
settings = ifcopenshell.geom.settings()
settings.set("use-world-coords", True)


def triangles(element):
    shape = ifcopenshell.geom.create_shape(settings, element)
    return np.array(shape.geometry.verts).reshape(-1, 3)[np.array(shape.geometry.faces).reshape(-1, 3)]


def inside(mesh, points):
    hits = np.zeros(len(points), int)
    for corners in mesh:
        a, b, c = (corner - points for corner in corners)
        ab = np.cross(a, b)
        side = ab @ RAY
        through = (side * (np.cross(b, c) @ RAY) > 0) & (side * (np.cross(c, a) @ RAY) > 0)
        hits += through & (side * (ab * c).sum(1) > 0)
    return points[hits % 2 == 1]


first, second = ({one.GlobalId: triangles(one) for one in model.by_type(name)} for name in sys.argv[2:4])
random = np.random.default_rng(10)
pairs = []
for a_id, a in first.items():
    for b_id, b in second.items():
        low, high = np.maximum(a.min((0, 1)), b.min((0, 1))), np.minimum(a.max((0, 1)), b.max((0, 1)))
        if (high - low).min() > TOLERANCE and len(inside(b, inside(a, low + random.random((4000, 3)) * (high - low)))):
            pairs.append(f"{a_id} {b_id}")
print(json.dumps(pairs))
