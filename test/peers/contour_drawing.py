"""Prints, as JSON, what ezdxf's audit finds in a drawing, and the layer, elevation and length of each polyline."""

import json
import sys
from itertools import pairwise

import ezdxf
from ezdxf import path

drawing = ezdxf.readfile(sys.argv[1])
audit = drawing.audit()


def length(polyline):
    return sum(a.distance(b) for a, b in pairwise(path.make_path(polyline).flattening(1e-4)))


lines = [[one.dxf.layer, one.dxf.elevation, length(one)] for one in drawing.modelspace().query("LWPOLYLINE")]
print(json.dumps({"findings": len(audit.errors) + len(audit.fixes), "units": drawing.units, "lines": lines}))
