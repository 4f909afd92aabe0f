"""Urban agents: environments, maps and routes, recordings and playing online."""

import functools
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from gymnasium import spaces

from bastide import _core, _drawing, _online, _recording
from bastide._arrays import Arrays
from bastide._core import Map
from bastide._gymnasium import Env, VectorEnv
from bastide._online import Account, Policy
from bastide._parallel import ParallelEnv
from bastide._recording import Recording, Source
from bastide._setup import Image, Place, Places, Setup, is_file, sceneries, scenery, seated

__all__ = [
    "DRINK",
    "FOLLOW",
    "GOAL",
    "HEAD",
    "HOLD",
    "ITEM",
    "KEEP",
    "OTHER",
    "RUN",
    "WAVE",
    "Map",
    "enter_tournament",
    "go_online",
    "gym_env",
    "load_map",
    "parallel_env",
    "play_online",
    "recorded",
    "unpack",
    "vector_env",
]

SQUAD = 8
ARRAYS = Arrays("urban", lambda mask: spaces.MultiDiscrete([mask // SQUAD] * SQUAD))
TICK_S = 0.05
ROAM_S = 300
"""How long an open city lasts that has no time limit."""

# A member's choices. Add a direction to HEAD, a row to GOAL, ITEM or OTHER, and RUN to any that moves.
KEEP, HOLD, DRINK, WAVE, FOLLOW, HEAD, GOAL, ITEM, OTHER = 0, 1, 2, 3, 4, 5, 13, 21, 25
RUN = 37

Scenario = str | os.PathLike[str]
"""`escort`, `roam`, `protest`, or a TOML file."""

unpack = ARRAYS.unpack
go_online = _online.Attendance(ARRAYS).go_online
enter_tournament = _online.Attendance(ARRAYS).enter_tournament


_loaded = functools.lru_cache(maxsize=8)(Map)


class _InTown:
    _setup: Setup
    _matches: _core.Matches

    def map(self, index: int = 0) -> Map:
        """The map of the running match, or in a vector of the one with this index."""
        return _loaded(self._setup.scenery_of(self._matches.summary(index)))


class CityParallelEnv(_InTown, ParallelEnv):
    """Every seat that no built-in bot holds."""


class CityEnv(_InTown, Env):
    """One seat against built-in bots."""


class CityVectorEnv(_InTown, VectorEnv):
    """Many matches of one seat against built-in bots."""


def parallel_env(
    scenario: Scenario = "escort",
    *,
    seats: int | None = None,
    bots: Mapping[int, str] | None = None,
    map: Places = "millbrook",
    citizens: int | None = None,
    time_limit_s: int | None = None,
    fair: bool = True,
    repeat: int = 1,
    render_mode: str | None = None,
) -> CityParallelEnv:
    """A PettingZoo environment with an agent `seat_N` for each seat that is not given one of `bots`.

    By default there is a seat for each of the scenario's roles, and two in an open city.
    """
    options, bots = _options(scenario, citizens, time_limit_s, fair), bots or {}
    seats = max(len(_rules(scenario)["roles"]), 2) if seats is None else seats
    if strays := [seat for seat in bots if seat not in range(seats)]:
        raise ValueError(f"bots names the seat {strays[0]!r}, and the seats are 0 to {seats - 1}")
    setup = _setup([bots.get(seat) for seat in range(seats)], options, map, repeat)
    return CityParallelEnv(setup, [f"seat_{seat}" for seat in setup.seats], render_mode)


def gym_env(
    opponents: str | Iterable[str] = "squad",
    *,
    scenario: Scenario = "escort",
    seat: int = 0,
    map: Places = "millbrook",
    citizens: int | None = None,
    time_limit_s: int | None = None,
    fair: bool = True,
    repeat: int = 1,
    render_mode: str | None = None,
) -> CityEnv:
    """A Gymnasium environment of one seat. Built-in bots hold the others, in order."""
    options = _options(scenario, citizens, time_limit_s, fair)
    return CityEnv(_setup(seated(opponents, seat), options, map, repeat), render_mode)


def vector_env(
    count: int,
    opponents: str | Iterable[str] = "squad",
    *,
    scenario: Scenario = "escort",
    seat: int = 0,
    map: Places = "millbrook",
    citizens: int | None = None,
    time_limit_s: int | None = None,
    fair: bool = True,
    repeat: int = 1,
    render_mode: str | None = None,
) -> CityVectorEnv:
    """So many of `gym_env` as one Gymnasium vector environment."""
    options = _options(scenario, citizens, time_limit_s, fair)
    return CityVectorEnv(_setup(seated(opponents, seat), options, map, repeat), count, render_mode)


def load_map(map: Place = "millbrook") -> Map:
    """A built-in town, the town that grows from a seed, or a file that `bastide map import` reads."""
    return Map(scenery(map))


def recorded(source: Source, map: Place | None = None) -> list[Recording]:
    """The orders that `bastide export MATCH… --seat N` has printed. Give `map` if it was a file."""
    return _recording.read(ARRAYS, source, None if map is None else scenery(map))


def play_online(
    policy: Policy,
    opponents: str | Iterable[str] = "Squad bot",
    account: Account | None = None,
    *,
    scenario: Scenario = "escort",
    seat: int = 0,
    map: Place = "millbrook",
    citizens: int | None = None,
    time_limit_s: int | None = None,
    fair: bool = True,
    seed: int | None = None,
    fast: bool = False,
    with_info: bool = False,
) -> dict[str, Any]:
    """Plays one match against bots that are online at a server, and gives it as it ended."""
    options = _options(scenario, citizens, time_limit_s, fair)
    spec = {"game": "urban", "options": options, "seed": seed, "fast": fast}
    policy, seats = _online.adapted(ARRAYS, policy, with_info), seated(opponents, seat)
    return _online.play_online(policy, account, spec, seats, ("map", scenery(map)))


def _rules(scenario: Scenario) -> dict[str, Any]:
    if is_file(scenario):
        return _core.read_scenario(_core.decode(Path(scenario).read_bytes()), True)
    return _core.read_scenario(str(scenario), False)


def _options(
    scenario: Scenario, citizens: int | None, time_limit_s: int | None, fair: bool
) -> dict[str, Any]:
    rules = _rules(scenario)
    if time_limit_s is None and not rules["time_limit_s"]:
        time_limit_s = ROAM_S
    named = {"scenario": "own", "rules": rules} if is_file(scenario) else {"scenario": scenario}
    unweighed = {} if fair else {"fair": False}
    return {**named, **unweighed, "citizens": citizens, "time_limit_s": time_limit_s}


def _draw(setup: Setup, matches: _core.Matches, index: int) -> Image:
    summary = matches.summary(index)
    town = _drawing.town(setup.scenery_of(summary))
    return _drawing.with_figures(town, summary["places"], summary["citizens"])


def _report(summary: dict[str, Any], seat: int) -> dict[str, Any]:
    return {"scores": summary["scores"], "seat": seat}


def _setup(bots: list[str | None], options: dict[str, Any], map: Places, repeat: int) -> Setup:
    settings, rate = {"options": options, "repeat": repeat}, 1 / (TICK_S * max(repeat, 1))
    return Setup(ARRAYS, bots, settings, _draw, _report, rate, sceneries(map))
