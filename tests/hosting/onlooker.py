"""A bot that stands still in a city, and writes the citizens that it sees to a file."""

import json
import sys

with open(sys.argv[1], "a") as notes:
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "tick":
            view = message["view"]
            print(json.dumps([view["tick"], view["citizens"]]), file=notes, flush=True)
            print('{"orders":[{"task":"hold"}]}', flush=True)
