"""Plays Pig: rolls until the pot holds its target, or enough to win. Usage: pig.py [TARGET]"""

import json
import sys

target: int = int(sys.argv[1]) if len(sys.argv) > 1 else 20

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "turn":
        table = message["view"]
        enough: int = min(target, 100 - table["banked"][table["turn"]])
        print(json.dumps("hold" if table["pot"] >= max(enough, 1) else "roll"), flush=True)
