"""Prints what bcf-client finds in a BCF file, or openpyxl in a workbook."""

import json
import sys

import openpyxl
from bcf.v2.bcfxml import BcfXml


def topic_of(handler):
    topic = handler.topic
    found = {"guid": topic.guid, "title": topic.title, "type": topic.topic_type, "description": topic.description}
    for view in handler.viewpoints.values():
        info = view.visualization_info
        camera = info.perspective_camera
        found["selected"] = [one.ifc_guid or one.authoring_tool_id for one in info.components.selection.component]
        found["snapshot"] = view.snapshot and view.snapshot[1:4].decode()
        for name in ["camera_view_point", "camera_direction", "camera_up_vector"] if camera else []:
            found[name] = [getattr(getattr(camera, name), axis) for axis in "xyz"]
    return found


path = sys.argv[1]
if path.endswith(".xlsx"):
    book = openpyxl.load_workbook(path)
    formulas = sum(cell.data_type == "f" for sheet in book for row in sheet for cell in row)
    print(json.dumps({"formulas": formulas, **{sheet.title: list(sheet.values) for sheet in book}}))
else:
    with BcfXml.load(path) as bcf:
        topics = sorted(bcf.topics.values(), key=lambda handler: handler.topic.index)
        print(json.dumps({"version": bcf.version.version_id, "topics": [topic_of(one) for one in topics]}))
