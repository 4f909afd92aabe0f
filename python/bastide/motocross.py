"""Motocross: environments, recordings and riding online."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from gymnasium import spaces

from bastide import _core, _drawing, _online, _recording
from bastide._arrays import Arrays
from bastide._gymnasium import Env, VectorEnv
from bastide._online import Account, Policy
from bastide._parallel import ParallelEnv
from bastide._recording import Recording, Source
from bastide._setup import Image, Place, Places, Setup, names, sceneries, scenery, seated

__all__ = [
    "enter_tournament",
    "go_online",
    "gym_env",
    "parallel_env",
    "play_online",
    "recorded",
    "unpack",
    "vector_env",
]

ARRAYS = Arrays("motocross", lambda _: spaces.Box(-1, 1, (4,), np.float32))
BEAT_S = 0.03

unpack = ARRAYS.unpack
go_online = _online.Attendance(ARRAYS).go_online
enter_tournament = _online.Attendance(ARRAYS).enter_tournament


def parallel_env(
    riders: int = 2,
    opponents: str | Iterable[str] = (),
    *,
    track: Places = "meadow",
    laps: int = 1,
    time_limit_s: int | None = None,
    repeat: int = 1,
    render_mode: str | None = None,
) -> ParallelEnv:
    """A PettingZoo environment with the agents `rider_0`, `rider_1` and so on, and built-in bots."""
    if not 1 <= riders <= 16:
        raise ValueError(f"a race has 1 to 16 riders, not {riders}")
    setup = _setup([None] * riders + [*names(opponents)], track, laps, time_limit_s, repeat)
    return ParallelEnv(setup, [f"rider_{seat}" for seat in range(riders)], render_mode)


def gym_env(
    opponents: str | Iterable[str] = (),
    *,
    track: Places = "meadow",
    laps: int = 1,
    time_limit_s: int | None = None,
    repeat: int = 1,
    render_mode: str | None = None,
) -> Env:
    """A Gymnasium environment of one rider, alone or against built-in bots."""
    return Env(_setup(seated(opponents, 0), track, laps, time_limit_s, repeat), render_mode)


def vector_env(
    count: int,
    opponents: str | Iterable[str] = (),
    *,
    track: Places = "meadow",
    laps: int = 1,
    time_limit_s: int | None = None,
    repeat: int = 1,
    render_mode: str | None = None,
) -> VectorEnv:
    """So many of `gym_env` as one Gymnasium vector environment."""
    setup = _setup(seated(opponents, 0), track, laps, time_limit_s, repeat)
    return VectorEnv(setup, count, render_mode)


def recorded(source: Source) -> list[Recording]:
    """The beats that `bastide export MATCH… --seat N` has printed."""
    # What a rider sensed holds all of the track that its arrays need, so any will do.
    return _recording.read(ARRAYS, source, "meadow")


def play_online(
    policy: Policy,
    opponents: str | Iterable[str] = (),
    account: Account | None = None,
    *,
    track: Place = "meadow",
    laps: int = 1,
    time_limit_s: int | None = None,
    seed: int | None = None,
    fast: bool = False,
    with_info: bool = False,
) -> dict[str, Any]:
    """Rides one race on a server, alone or against bots that are online there. Gives it as it ended."""
    options = {"laps": laps, "time_limit_s": time_limit_s}
    spec = {"game": "motocross", "options": options, "seed": seed, "fast": fast}
    policy, seats = _online.adapted(ARRAYS, policy, with_info), seated(opponents, 0)
    return _online.play_online(policy, account, spec, seats, ("track", scenery(track)))


def _draw(setup: Setup, matches: _core.Matches, index: int) -> Image:
    summary = matches.summary(index)
    return _drawing.with_figures(_drawing.track(setup.scenery_of(summary)), summary["places"])


def _report(summary: dict[str, Any], seat: int) -> dict[str, Any]:
    return {key: summary["riders"][seat][key] for key in ("race_ms", "laps_ms", "crashes")}


def _setup(
    bots: list[str | None], track: Places, laps: int, time_limit_s: int | None, repeat: int
) -> Setup:
    settings = {"options": {"laps": laps, "time_limit_s": time_limit_s}, "repeat": repeat}
    rate = 1 / (BEAT_S * max(repeat, 1))
    return Setup(ARRAYS, bots, settings, _draw, _report, rate, sceneries(track))
