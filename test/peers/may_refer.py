"""From IfcOpenShell's schemas, the attributes by which one kind of record may refer to another, as a JSON list.

may_refer.py HOLDER,HOLDER TARGET,TARGET. Subtypes count on both sides.
"""

import json
import sys

from ifcopenshell import ifcopenshell_wrapper as kernel

holders, targets = (set(names.split(",")) for names in sys.argv[1:3])


def lineage(entity):
    return {entity.name()} | lineage(entity.supertype()) if entity else set()


def entities_in(kind):
    """The classes that a type admits, through lists, selects and definitions."""
    if isinstance(kind, kernel.entity):
        return [kind]
    if isinstance(kind, kernel.select_type):
        return [entity for option in kind.select_list() for entity in entities_in(option)]
    if isinstance(kind, kernel.aggregation_type):
        return entities_in(kind.type_of_element())
    if isinstance(kind, (kernel.named_type, kernel.type_declaration)) and hasattr(kind, "declared_type"):
        return entities_in(kind.declared_type())
    return []


def admits_target(entity):
    return bool(lineage(entity) & targets) or any(admits_target(subtype) for subtype in entity.subtypes())


found = [
    f"{name} {entity.name()}.{attribute.name()}"
    for name in ("IFC2X3", "IFC4", "IFC4X3_ADD2")
    for entity in kernel.schema_by_name(name).entities()
    if lineage(entity) & holders
    for attribute in entity.all_attributes()
    if any(admits_target(one) for one in entities_in(attribute.type_of_attribute()))
]
print(json.dumps(found))
