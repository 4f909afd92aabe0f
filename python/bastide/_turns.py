"""The PettingZoo environment of Carcassonne, in which the seats take turns."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal

import numpy as np
import pettingzoo
from gymnasium import spaces

from bastide import _drawing
from bastide._arrays import Arrays
from bastide._core import Game
from bastide._setup import Image, check_render_mode, match_seed

ARRAYS = Arrays("carcassonne", spaces.Discrete)
EXTENDED = Arrays("carcassonne", spaces.Discrete, "carcassonne_extended")
Reward = Literal["win", "margin"]


def arrays_for(options: Mapping[str, Any]) -> Arrays:
    """The smallest arrays that hold a game with these options, as a view spells them."""
    is_extended = options.get("expansions") or options.get("next_tile") or options.get("hand") == 3
    return EXTENDED if is_extended else ARRAYS


class TurnEnv(pettingzoo.AECEnv[str, Any, Any]):  # type: ignore[misc]
    """The agents are `player_0`, `player_1` and so on, in the order of play."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "carcassonne_v0",
        "render_modes": ["ansi", "rgb_array"],
        "render_fps": 2,
        "is_parallelizable": False,
    }

    def __init__(
        self, players: int, rules: Mapping[str, Any], reward: Reward, render_mode: str | None
    ) -> None:
        if reward not in ("win", "margin"):
            raise ValueError(f"reward is 'win' or 'margin', not {reward!r}")
        self.render_mode = check_render_mode(render_mode, self.metadata["render_modes"])
        self._game, arrays = Game(players, **rules), arrays_for(rules)
        self._rules, self._reward, self._generator = rules, reward, np.random.default_rng()
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        self.agents: list[str] = []
        self.observation_spaces = {it: arrays.observation_space() for it in self.possible_agents}
        self.action_spaces = {it: arrays.action_space() for it in self.possible_agents}
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """`options["deck"]` can give the names of the first tiles to draw."""
        if seed is not None:
            self._generator = np.random.default_rng(seed)
        seed, deck = match_seed(seed, self._generator), (options or {}).get("deck")
        self._game = Game(len(self._seats), seed=seed, deck=deck, **self._rules)
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[0]
        self._earned = [0.0] * len(self.agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, Any] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> Any:
        return self._game.observe(self._seats[agent])

    def step(self, action: Any) -> None:
        """Takes an action or a move. If it is illegal, `ValueError` names the rule, and nothing changes."""
        if not self.agents:
            raise ValueError("no match is running; call reset() first")
        agent, game = self.agent_selection, self._game
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        game.play(action)
        self._cumulative_rewards[agent] = 0.0
        if game.is_over or self._reward == "margin":
            self._pay()
        if game.is_over:
            self.terminations = dict.fromkeys(self.agents, True)
            self.infos = {agent: {"scores": game.scores} for agent in self.agents}
        self.agent_selection = self.possible_agents[game.turn]

    def _pay(self) -> None:
        scores = self._game.scores
        for seat, agent in enumerate(self.agents):
            margin = float(scores[seat] - max(scores[:seat] + scores[seat + 1 :]))
            earned = margin if self._reward == "margin" else max(-1.0, min(margin, 1.0))
            self.rewards[agent], self._earned[seat] = earned - self._earned[seat], earned
        self._accumulate_rewards()

    def game(self) -> Game:
        """A forward model of the position, with the unseen tiles in a new order."""
        return self._game.copy()

    def render(self) -> str | Image | None:
        if self.render_mode is None:
            return None
        draw = _drawing.board_text if self.render_mode == "ansi" else _drawing.board
        return draw(self._game.view())

    def close(self) -> None:
        pass
