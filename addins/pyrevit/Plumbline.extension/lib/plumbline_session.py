"""Loads the same bridge as the add-in, and runs the Python that has passed its gate."""
import os
import sys

import clr
from pyrevit import DB, HOST_APP, revit
from pyrevit.coreutils.assmutils import load_asm_file
from System import Environment


def attach(folder, application):
    """Starts the bridge, unless the add-in or an earlier load has. The year does not tell the runtime."""
    build = os.path.join(folder, "net48" if Environment.Version.Major < 5 else "net8.0")
    for name in ("Plumbline.Loader.dll", "Plumbline.Revit.dll"):
        assembly = load_asm_file(os.path.join(build, name))
        if assembly is None:
            raise ImportError("{0} cannot be loaded from {1}.".format(name, build))
        clr.AddReference(assembly)
    from Plumbline.Revit import App

    return App.Attach(application)


class Printed(list):
    write = list.append

    def flush(self):
        pass


def run_python(source, document):
    """Returns what the code prints. The bridge has a transaction open, and rolls it back if this raises."""
    printed, usual = Printed(), sys.stdout
    sys.stdout = printed
    try:
        scope = {"doc": document, "uidoc": HOST_APP.uiapp.ActiveUIDocument, "DB": DB, "revit": revit}
        eval(compile(source, "<assistant>", "exec"), scope)
    finally:
        sys.stdout = usual
    return "".join(printed)
