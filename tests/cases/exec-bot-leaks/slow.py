import json
import os
import sys
import time

for line in sys.stdin:
    m = json.loads(line)
    if m["type"] == "turn":
        with open(os.environ.get("PIDS", "pids"), "a") as ids:
            ids.write(f"{os.getpid()}\n")
        time.sleep(40)  # stands for a search that overruns its clock
        print(json.dumps(m["legal"][0]), flush=True)
