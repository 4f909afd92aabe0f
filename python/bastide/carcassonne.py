"""Carcassonne: environments, a forward model, recordings and playing online."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from bastide import _core, _drawing, _online, _recording
from bastide._core import Game
from bastide._gymnasium import Env, VectorEnv
from bastide._online import Account, Policy
from bastide._recording import Recording, Source
from bastide._setup import Image, Setup, seated
from bastide._turns import ARRAYS, EXTENDED, Reward, TurnEnv, arrays_for

__all__ = [
    "Game",
    "enter_tournament",
    "env",
    "extended",
    "go_online",
    "gym_env",
    "play_online",
    "recorded",
    "unpack",
    "vector_env",
]

go_online = _online.Attendance(ARRAYS).go_online
enter_tournament = _online.Attendance(ARRAYS).enter_tournament


class _Extended(_online.Attendance):
    """For a policy that reads the extended arrays, which these give also in the base game."""

    def recorded(self, source: Source) -> list[Recording]:
        return _recording.read(self.arrays, source)


extended = _Extended(EXTENDED)


def unpack(observation: Any) -> Any:
    """One observation, or an array of them, as a NumPy record whose fields have names."""
    values = observation["observation"] if isinstance(observation, dict) else observation
    return (EXTENDED if np.shape(values)[-1:] == (EXTENDED.size,) else ARRAYS).unpack(values)


class DuelEnv(Env):
    """One seat against built-in bots."""

    def _spelled_out(self, action: Mapping[str, Any]) -> int:
        return Game.from_view(self.view(), 0).action_of(action)

    def game(self) -> Game:
        """A forward model of the position, with the unseen tiles in a new order."""
        return Game.from_view(self.view(), int(self.np_random.integers(2**63)))


def env(
    players: int = 2,
    *,
    farms: str = "modern",
    expansions: Sequence[str] = (),
    hand: int = 1,
    next_tile: bool = False,
    reward: Reward = "win",
    render_mode: str | None = None,
) -> TurnEnv:
    """A PettingZoo environment in which every seat is an agent."""
    rules = _rules(farms, expansions, hand, next_tile)
    return TurnEnv(players, rules, reward, render_mode)


def gym_env(
    opponents: str | Iterable[str] = "greedy",
    *,
    seat: int | None = None,
    farms: str = "modern",
    expansions: Sequence[str] = (),
    hand: int = 1,
    next_tile: bool = False,
    reward: Reward = "win",
    render_mode: str | None = None,
) -> DuelEnv:
    """A Gymnasium environment against built-in bots. Without a `seat`, the seed chooses one."""
    rules = _rules(farms, expansions, hand, next_tile)
    return DuelEnv(_setup(opponents, seat, rules, reward), render_mode)


def vector_env(
    count: int,
    opponents: str | Iterable[str] = "greedy",
    *,
    seat: int | None = None,
    farms: str = "modern",
    expansions: Sequence[str] = (),
    hand: int = 1,
    next_tile: bool = False,
    reward: Reward = "win",
    render_mode: str | None = None,
) -> VectorEnv:
    """So many of `gym_env` as one Gymnasium vector environment."""
    rules = _rules(farms, expansions, hand, next_tile)
    return VectorEnv(_setup(opponents, seat, rules, reward), count, render_mode)


def recorded(source: Source) -> list[Recording]:
    """The turns that `bastide export MATCH… --seat N` has printed."""
    return _recording.read(ARRAYS, source)


def play_online(
    policy: Policy,
    opponents: str | Iterable[str] = "Medium bot",
    account: Account | None = None,
    *,
    seat: int = 0,
    farms: str = "modern",
    expansions: Sequence[str] = (),
    hand: int = 1,
    next_tile: bool = False,
    clock: str | None = None,
    turn_ms: int | None = None,
    seed: int | None = None,
    with_info: bool = False,
) -> dict[str, Any]:
    """Plays one match against bots that are online at a server, and gives it as it ended."""
    options = _rules(farms, expansions, hand, next_tile) | ({"clock": clock} if clock else {})
    spec = {"game": "carcassonne", "options": options, "turn_ms": turn_ms, "seed": seed}
    policy = _online.adapted(ARRAYS, policy, with_info)
    return _online.play_online(policy, account, spec, seated(opponents, seat))


def _draw(_: Setup, matches: _core.Matches, index: int) -> Image:
    return _drawing.board(matches.view(index, 0))


def _report(summary: dict[str, Any], _: int) -> dict[str, Any]:
    return summary


def _rules(farms: str, expansions: Sequence[str], hand: int, next_tile: bool) -> dict[str, Any]:
    """The options, checked and as a view spells them."""
    game = Game(farms=str(farms), expansions=expansions, hand=hand, next_tile=next_tile)
    return {name: value for name, value in game.view()["options"].items() if name != "aids"}


def _setup(
    opponents: str | Iterable[str], seat: int | None, rules: dict[str, Any], reward: Reward
) -> Setup:
    settings = {"options": rules, "reward": reward, "rotates": seat is None}
    return Setup(arrays_for(rules), seated(opponents, seat or 0), settings, _draw, _report, 2)
