"""Steps a second of the Python package's environments, and of PettingZoo's Connect Four.

`bastide bench python` runs this with the seconds for one round and the number of rounds. It prints a
JSON object for each environment. A step includes its observation, its mask and choosing an action.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import bastide

BATCH = 32
Steps = Iterator[int]
"""Gives the number of steps that it has made since it last gave one."""


def turns(env: Any) -> Steps:
    """The player to move takes the first legal action."""
    while True:
        env.reset()
        for _ in env.agent_iter():
            observation, _, terminated, _, _ = env.last()
            env.step(
                None if terminated else int(observation["action_mask"].view(np.bool_).argmax())
            )
            yield not terminated


def connect_four() -> Steps:
    from pettingzoo.classic.connect_four import connect_four

    return turns(connect_four.env())


def carcassonne_batch() -> Steps:
    """Each step holds the opponent's reply too. A step that only begins a game is not counted."""
    env = bastide.carcassonne.vector_env(BATCH, "random")
    observations, _ = env.reset(seed=1)
    while True:
        actions = observations["action_mask"].view(np.bool_).argmax(axis=1)
        observations, _, terminated, _, _ = env.step(actions)
        yield BATCH - int(terminated.sum())


def motocross_batch() -> Steps:
    """The riders steer for a point ahead, at a modest speed."""
    env = bastide.motocross.vector_env(BATCH)
    observations, _ = env.reset(seed=1)
    actions = np.zeros((BATCH, 4), np.float32)
    while True:
        seen = bastide.motocross.unpack(observations)
        actions[:, 0] = -0.25 * seen["ahead"]["left_m"][:, 4]
        actions[:, 1] = 10 - seen["speed_mps"]
        observations, _, terminated, truncated, _ = env.step(actions)
        yield BATCH - int((terminated | truncated).sum())


def escort() -> Steps:
    """An agent is one of the three seats, with its whole squad. All make for the first haven."""
    env = bastide.urban.parallel_env("escort", citizens=0)
    actions = dict.fromkeys(env.possible_agents, np.full(8, bastide.urban.GOAL))
    while True:
        env.reset()
        while env.agents:
            yield len(env.step(actions)[0])


def rate(steps: Steps, seconds: float) -> float:
    """By the CPU time of the whole process, so that a second thread would gain nothing."""
    count, began = 0, time.process_time()
    while (spent := time.process_time() - began) < seconds:
        count += sum(next(steps) for _ in range(100))
    return count / spent


def main() -> None:
    seconds, rounds = float(sys.argv[1]), int(sys.argv[2])
    environments: list[tuple[str, str, Callable[[], Steps]]] = [
        ("connect_four", "PettingZoo", connect_four),
        ("carcassonne", "PettingZoo", lambda: turns(bastide.carcassonne.env())),
        ("carcassonne", f"vector of {BATCH}", carcassonne_batch),
        ("motocross", f"vector of {BATCH}", motocross_batch),
        ("urban", "PettingZoo", escort),
    ]
    for game, way, make in environments:
        steps = make()
        next(steps)
        median = statistics.median(rate(steps, seconds) for _ in range(rounds))
        print(json.dumps({"game": game, "through": way, "steps_per_s": round(median)}), flush=True)


if __name__ == "__main__":
    main()
