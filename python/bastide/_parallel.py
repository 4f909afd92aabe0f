"""The PettingZoo environment of a real-time game, in which all seats act at once."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pettingzoo
from gymnasium import spaces

from bastide._arrays import to_json
from bastide._setup import Image, Setup, check_render_mode, match_seed

ByAgent = dict[str, Any]


class ParallelEnv(pettingzoo.ParallelEnv[str, Any, Any]):  # type: ignore[misc]
    """An agent is a seat that no built-in bot holds."""

    def __init__(self, setup: Setup, agents: list[str], render_mode: str | None) -> None:
        self.metadata = setup.metadata
        self.render_mode = check_render_mode(render_mode, self.metadata["render_modes"])
        self.possible_agents, self.agents = agents, list[str]()
        self.observation_spaces = {it: setup.arrays.observation_space() for it in agents}
        self.action_spaces = {it: setup.arrays.action_space() for it in agents}
        self._setup, self._arrays, self._matches = setup, setup.arrays, setup.matches(1)
        self._rows = {agent: row for row, agent in enumerate(agents)}
        self._generator = np.random.default_rng()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        if seed is not None:
            self._generator = np.random.default_rng(seed)
        values, masks, *_ = self._matches.reset([match_seed(seed, self._generator)])
        self.agents = self.possible_agents.copy()
        infos = map(self._arrays.info, masks)
        return dict(zip(self.agents, values)), dict(zip(self.agents, infos))

    def step(self, actions: ByAgent) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        """An agent that is given no action does nothing new."""
        numbers = np.zeros((len(self._rows), *self._arrays.action_shape), np.float32)
        for agent, action in actions.items():
            if agent not in self._rows:
                raise ValueError(f"there is no agent {agent!r}; there are {self.possible_agents}")
            if isinstance(action, Mapping):
                self._matches.order(self._rows[agent], to_json(action))
            else:
                numbers[self._rows[agent]] = self._arrays.actions(action)
        values, masks, *figures, _ = self._matches.step(numbers, False)
        rows = [(agent, self._rows[agent]) for agent in self.agents]
        rewards, terminated, truncated = (
            {agent: column[row] for agent, row in rows}
            for column in map(np.ndarray.tolist, figures)
        )
        infos = {agent: self._arrays.info(masks[row]) for agent, row in rows}
        for agent, row in rows:
            if terminated[agent] or truncated[agent]:
                infos[agent] |= self._setup.report(self._matches.summary(0), self._setup.seats[row])
                self.agents = [it for it in self.agents if it != agent]
        return {agent: values[row] for agent, row in rows}, rewards, terminated, truncated, infos

    def view(self, agent: str) -> dict[str, Any]:
        """What an agent knows, as an `exec:` bot would be sent it."""
        return self._matches.view(0, self._rows[agent])

    def render(self) -> Image | None:
        return self._setup.draw(self._setup, self._matches, 0) if self.render_mode else None
