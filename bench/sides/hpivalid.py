"""Prints every minimal key of a CSV file, as found by Desbordante, which is AGPL and so runs only here."""

import json
import os
import resource
import sys

import desbordante

path = sys.argv[1]
search = desbordante.ucc.algorithms.HPIValid()
search.load_data(table=(path, ",", True))
search.execute()
with open(path, encoding="utf-8") as file:
    names = file.readline().strip().split(",")
print(json.dumps({"keys": [[names[index] for index in key.indices] for key in search.get_uccs()]}))

peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
os.write(3, json.dumps({"peakBytes": peak if sys.platform == "darwin" else peak * 1024}).encode())
