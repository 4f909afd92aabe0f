"""A motocross bot that follows the centre line and slows for turns.

bastide match motocross --bots "exec:python3 examples/rider.py",line --fast
"""

import json
import math
import sys
from typing import Any

GRAVITY = 9.81
FULL_ROLL = 0.87  # radians at full steer
CORNERING = 6.0  # m/s², sideways
BRAKING = 4.0  # m/s²
TOP_SPEED = 17.0  # m/s


def ride(view: dict[str, Any]) -> dict[str, float]:
    """Leans into the arc through a point that is about 0.7 s ahead."""
    speed = max(view["speed_mps"], 5.0)
    aim = min(view["ahead"], key=lambda mark: abs(mark["distance_m"] - 2 - 0.6 * speed))
    curvature = 2 * aim["left_m"] / (aim["forward_m"] ** 2 + aim["left_m"] ** 2)
    roll = math.atan(speed**2 * curvature / GRAVITY)

    def safe(mark: dict[str, float]) -> float:
        turning = CORNERING / max(abs(mark["curvature"]), 1e-3)
        return math.sqrt(turning + 2 * BRAKING * mark["distance_m"])

    spare = min(TOP_SPEED, *map(safe, view["ahead"])) - view["speed_mps"]
    # The server clamps each control to its range.
    return {"steer": -roll / FULL_ROLL, "throttle": spare, "brake": -spare}


def main() -> None:
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "tick":
            print(json.dumps(ride(message["view"])), flush=True)


if __name__ == "__main__":
    main()
