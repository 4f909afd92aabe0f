"""A Carcassonne bot that builds cities.

bastide match carcassonne --bots "exec:python3 examples/bot.py",random --games 10
"""

import json
import sys
from typing import Any

WORTH = {"city": 3, "cloister": 2, "garden": 2, "road": 1, "field": -1}


def worth(move: dict[str, Any]) -> float:
    """Prefers a follower in a city, and otherwise a place near the start tile."""
    follower = move["follower"]
    claim = WORTH[follower["kind"]] if follower else 0
    distance: int = abs(move["x"]) + abs(move["y"])
    return claim - distance / 100


def main() -> None:
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "turn":
            print(json.dumps(max(message["legal"], key=worth)), flush=True)


if __name__ == "__main__":
    main()
