"""What ezdxf finds in a DXF file: its audit, and the entities of model space as it measures them."""

import json
import math
import sys
from collections import Counter
from itertools import pairwise

import ezdxf
from ezdxf import bbox, path

CURVES = {"LINE", "ARC", "CIRCLE", "ELLIPSE", "LWPOLYLINE", "POLYLINE", "SPLINE"}
TEXTS = {"TEXT", "MTEXT", "ATTDEF", "ATTRIB"}


def leaves(entity):
    if entity.dxftype() != "INSERT":
        return [entity]
    inserts = entity.multi_insert() if entity.mcount > 1 else [entity]
    return [leaf for insert in inserts for child in insert.virtual_entities() for leaf in leaves(child)]


def length(entity):
    """Of the exact curve where ezdxf has one, since its paths only approximate arcs."""
    kind = entity.dxftype()
    if kind == "LINE":
        return entity.dxf.start.distance(entity.dxf.end)
    if kind == "CIRCLE":
        return math.tau * entity.dxf.radius
    if kind == "ARC":
        return math.radians(entity.construction_tool().angle_span) * entity.dxf.radius
    if kind in ("LWPOLYLINE", "POLYLINE"):
        return sum(length(piece) for piece in entity.virtual_entities())
    points = list(entity.flattening(1e-5))
    return sum(a.distance(b) for a, b in pairwise(points))


def described(entity):
    kind = entity.dxftype()
    facts = {"type": kind, "layer": entity.dxf.layer, "color": entity.dxf.color}
    if kind == "ACAD_TABLE":
        # ezdxf keeps a table as bare tags.
        common = entity.xtags.get_subclass("AcDbEntity")
        facts.update(layer=common.get_first_value(8), color=common.get_first_value(62, 256))
    parts = leaves(entity)
    meshed = kind == "POLYLINE" and (entity.is_poly_face_mesh or entity.is_polygon_mesh)
    fitted = kind == "SPLINE" and not entity.control_points
    wide = any(getattr(part, "has_width", False) for part in parts)
    if not fitted and not wide and all(part.dxftype() in CURVES | {"HATCH", "POINT", "SOLID", "3DFACE"} for part in parts):
        box = bbox.extents(parts)
        if box.has_data and not (kind == "INSERT" and entity.attribs):
            facts["bounds"] = [*box.extmin, *box.extmax]
    if kind in CURVES and not meshed and not fitted:
        facts["length"] = length(entity)
        if kind != "CIRCLE" and (kind != "ARC" or entity.dxf.extrusion.z > 0):
            facts["start"] = list(path.make_path(entity).start)
    if kind in TEXTS:
        facts["text"] = entity.plain_text()
    if kind == "INSERT":
        facts["attributes"] = {one.dxf.tag: one.dxf.text for one in entity.attribs}
    if kind == "DIMENSION" and entity.dxf.hasattr("actual_measurement"):
        facts["stated"] = entity.dxf.actual_measurement
    if kind == "DIMENSION":
        # ezdxf measures an aligned one along a rotation, which AutoCAD does not store for it.
        aligned = entity.dimtype == 1
        measurement = entity.dxf.defpoint2.distance(entity.dxf.defpoint3) if aligned else entity.get_measurement()
        facts["measured"] = measurement if isinstance(measurement, float) else list(measurement)
        facts["drawn"] = Counter(part.dxftype() for part in entity.get_geometry_block() or [])
    return facts


document = ezdxf.readfile(sys.argv[1])
audit = document.audit()
result = {
    "audit": [finding.message for finding in [*audit.errors, *audit.fixes]],
    "layers": {layer.dxf.name: layer.dxf.color for layer in document.layers},
    "entities": {entity.dxf.handle: described(entity) for entity in document.modelspace()},
}
print(json.dumps(result))
