import json
import sys
import time

time.sleep(1.5)  # stands for loading weights; every move after that is instant
for line in sys.stdin:
    m = json.loads(line)
    if m["type"] == "turn":
        print(json.dumps(m["legal"][0]), flush=True)
