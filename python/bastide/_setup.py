"""Who plays an offline match, where, and by what options."""

import itertools
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bastide import _core
from bastide._arrays import Arrays, to_json

Place: TypeAlias = str | int | os.PathLike[str]
"""A track or a town: a built-in one's name, a seed to make one from, or a file."""
Places: TypeAlias = Place | Iterable[Place]
Image: TypeAlias = NDArray[np.uint8]

EACH_SEED = "{seed}"
MOST_PLACES = 100_000


def is_file(place: Place) -> bool:
    return isinstance(place, os.PathLike) or any(sign in str(place) for sign in "/\\.")


def scenery(place: Place) -> str | bytes:
    """What a file holds, or else the name."""
    return Path(str(place)).read_bytes() if is_file(place) else str(place)


def sceneries(places: Places) -> list[str | bytes]:
    if isinstance(places, str) or not isinstance(places, Iterable):
        return [scenery(places)]
    listed = list(itertools.islice(places, MOST_PLACES + 1))
    if len(listed) > MOST_PLACES:
        raise ValueError(f"a list has {MOST_PLACES} at most; {EACH_SEED!r} makes one for each seed")
    return [scenery(place) for place in listed]


def names(bots: str | Iterable[str]) -> list[str]:
    return [bots] if isinstance(bots, str) else list(bots)


def seated(opponents: str | Iterable[str], seat: int) -> list[str | None]:
    """The opponents in the order of the seats, with `None` at the learner's."""
    bots: list[str | None] = [*names(opponents)]
    if not 0 <= seat <= len(bots):
        raise ValueError(f"with {len(bots)} opponents, the seat is 0 to {len(bots)}, not {seat}")
    bots.insert(seat, None)
    return bots


def check_render_mode(mode: str | None, modes: Sequence[str]) -> str | None:
    if mode is not None and mode not in modes:
        raise ValueError(f"render_mode is None or one of {list(modes)}, not {mode!r}")
    return mode


@dataclass
class Setup:
    arrays: Arrays
    bots: Sequence[str | None]
    """By seat, with `None` for a learner."""
    settings: dict[str, Any]
    draw: Callable[["Setup", _core.Matches, int], Image]
    report: Callable[[dict[str, Any], int], dict[str, Any]]
    """Gives a seat's last info, from the match's summary."""
    steps_per_second: float
    sceneries: list[str | bytes] = field(default_factory=list)

    @property
    def seats(self) -> list[int]:
        return [seat for seat, bot in enumerate(self.bots) if bot is None]

    @property
    def metadata(self) -> dict[str, Any]:
        name, fps = f"{self.arrays.layout}_v0", self.steps_per_second
        return {"name": name, "render_modes": ["rgb_array"], "render_fps": fps}

    def matches(self, count: int) -> _core.Matches:
        settings = to_json(self.settings)
        return _core.Matches(self.arrays.layout, count, self.bots, settings, self.sceneries)

    def scenery_of(self, summary: dict[str, Any]) -> str | bytes:
        chosen = self.sceneries[summary["scenery"]]
        return str(summary["seed"]) if chosen == EACH_SEED else chosen


def match_seed(seed: int | None, generator: np.random.Generator) -> int:
    """A seed that is given is the match's own, as on the command line."""
    return int(generator.integers(2**32)) if seed is None else seed
