"""pyRevit runs this at each load, on Revit's main thread."""
import os

import plumbline_routes
import plumbline_session
from pyrevit import HOST_APP
from pyrevit.coreutils.logger import get_logger

session = plumbline_session.attach(os.path.join(os.path.dirname(__file__), "bin"), HOST_APP.uiapp)
session.Python = plumbline_session.run_python
refusal = plumbline_routes.register(session)
if refusal:
    get_logger("Plumbline").warning(refusal)
