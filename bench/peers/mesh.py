"""Meshes a whole model with IfcOpenShell on every core, and prints how long that took once the file was open."""

import json
import os
import sys
import time

import ifcopenshell
import ifcopenshell.geom

model = ifcopenshell.open(sys.argv[1])
threads = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
start = time.perf_counter()
# Openings are cut from their hosts, but not meshed in their own right: a picture does not need them either.
shapes = ifcopenshell.geom.iterator(ifcopenshell.geom.settings(), model, threads, exclude=["IfcOpeningElement"])
count = 0
more = shapes.initialize()
while more:
    shapes.get()
    count += 1
    more = shapes.next()
print(json.dumps({"ms": (time.perf_counter() - start) * 1000, "shapes": count, "threads": threads}))
