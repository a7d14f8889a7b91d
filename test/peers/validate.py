"""Prints IfcOpenShell's validation errors for an IFC file, as a JSON list. With --rules, EXPRESS rules count too."""

import json
import sys

import ifcopenshell.validate
from opening import open_ifc

logger = ifcopenshell.validate.json_logger()
ifcopenshell.validate.validate(open_ifc(sys.argv[1]), logger, express_rules="--rules" in sys.argv)


def describe(statement):
    instance = statement.get("instance")
    record = f"#{instance.id()} {instance.is_a()}" if hasattr(instance, "is_a") else instance
    return f"{record} {statement.get('attribute')}: {str(statement['message']).strip().splitlines()[0]}"


print(json.dumps([describe(statement) for statement in logger.statements]))
