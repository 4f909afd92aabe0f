import json
import sys

for line in sys.stdin:
    m = json.loads(line)
    if m["type"] == "turn":
        move = json.dumps(m["legal"][0])
        print(move)  # a forgotten debugging line
        print(move, flush=True)
