"""One job on a DXF file with ezdxf. Prints its time and its result."""

import importlib
import json
import sys
import time
from collections import Counter

job, path = sys.argv[1:3]
start = time.perf_counter()
# A new server loads its code on the first call too.
ezdxf = importlib.import_module("ezdxf")
document = ezdxf.readfile(path)
space = document.modelspace()
if job == "count":
    result = len(Counter(entity.dxf.layer for entity in space))
elif job == "length":
    result = sum(line.dxf.start.distance(line.dxf.end) for line in space.query("LINE"))
else:
    chosen = space.query({"move": "LWPOLYLINE", "erase": "TEXT"}.get(job, "CIRCLE"))[: 1000 if job == "edit" else None]
    for entity in chosen:
        if job == "edit":
            entity.dxf.color = 1
        elif job == "relayer":
            entity.dxf.layer = "L1"
        elif job == "copy":
            space.add_entity(entity.copy().translate(1, 1, 0))
        elif job == "move":
            entity.translate(1, 1, 0)
        else:
            entity.destroy()
    document.saveas(sys.argv[3])
    result = len(chosen)
print(json.dumps({"ms": (time.perf_counter() - start) * 1000, "result": result}))
