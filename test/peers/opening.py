"""Opens an IFC file with IfcOpenShell, which knows the bare label IFC4X3 only as IFC4X3_ADD2."""

import pathlib

import ifcopenshell


def open_ifc(path):
    content = pathlib.Path(path).read_bytes()
    if b"(('IFC4X3'))" in content[:4000]:
        return ifcopenshell.file.from_string(content.decode().replace("(('IFC4X3'))", "(('IFC4X3_ADD2'))"))
    return ifcopenshell.open(path)
