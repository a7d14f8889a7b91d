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
    for entity in space.query("CIRCLE")[:1000]:
        entity.dxf.color = 1
    document.saveas(sys.argv[3])
    result = 0
print(json.dumps({"ms": (time.perf_counter() - start) * 1000, "result": result}))
