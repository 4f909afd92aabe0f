"""A bot for motocross and the open city that acts at random, to see whether it is given a type.

bastide match motocross --fast --bots 'exec:python3 benches/random_bot.py SEED' --copies 8
"""

import json
import math
import random
import sys
from typing import Any

Json = dict[str, Any]


def ride(dice: random.Random) -> Json:
    steer, throttle = dice.uniform(-1, 1), dice.random()
    return {"steer": steer, "throttle": throttle, "brake": dice.random() * (dice.random() < 0.25)}


def roam(dice: random.Random, view: Json) -> Json:
    if not view["own"]:
        return {}
    heading = dice.uniform(0, math.tau)
    goal = [max(0, part + dice.uniform(-60, 60)) for part in view["own"][0]["at"]]
    tasks: list[str | Json] = ["hold", {"head": heading}, {"go": goal}]
    if view["others"]:
        other = dice.choice(view["others"])["id"]
        tasks += [{"follow": other}, {"attack": other}]
    answer: Json = {"orders": [{"task": dice.choice(tasks), "run": dice.random() < 0.5}]}
    answer |= {"drink": dice.random() < 0.1, "wave": dice.random() < 0.1}
    if dice.random() < 0.1:
        answer["say"] = "hello"
    return answer


def main() -> None:
    print('{"type":"hello","many_matches":true}', flush=True)
    dice = random.Random(int(sys.argv[1]))
    held: dict[tuple[str, int], Json] = {}
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] != "tick":
            continue
        seat, view = (message["match"], message["seat"]), message["view"]
        if "own" in view:
            answer = roam(dice, view) if dice.random() < 1 / 60 else {}
        else:
            if seat not in held or dice.random() < 1 / 20:
                held[seat] = ride(dice)
            answer = held[seat]
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
