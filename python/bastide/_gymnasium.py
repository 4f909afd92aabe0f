"""Gymnasium environments: one learner against built-in bots, in one match or in many."""

from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from bastide._arrays import to_json
from bastide._setup import Image, Setup, check_render_mode, match_seed

Info = dict[str, Any]


class Env(gymnasium.Env[Any, Any]):
    """One match at a time."""

    def __init__(self, setup: Setup, render_mode: str | None) -> None:
        self.metadata = setup.metadata
        self.render_mode = check_render_mode(render_mode, self.metadata["render_modes"])
        self.observation_space = setup.arrays.observation_space()
        self.action_space = setup.arrays.action_space()
        self._setup, self._arrays, self._matches = setup, setup.arrays, setup.matches(1)
        self._mask = np.zeros(setup.arrays.mask_size, np.int8)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        super().reset(seed=seed)
        values, masks, *_ = self._matches.reset([match_seed(seed, self.np_random)])
        self._mask = masks[0]
        return self._arrays.observation(values[0], masks[0]), self._arrays.info(masks[0])

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        if isinstance(action, Mapping):
            action = self._spelled_out(action)
        step = self._matches.step(self._arrays.actions(action), False)
        values, masks, rewards, terminated, truncated, illegal = step
        self._mask = masks[0]
        info = self._arrays.info(masks[0])
        if terminated[0] or truncated[0]:
            info |= self._setup.report(self._matches.summary(0), self._setup.seats[0])
            if illegal:
                info["illegal"] = illegal[0][1]
        observation = self._arrays.observation(values[0], masks[0])
        return observation, float(rewards[0]), bool(terminated[0]), bool(truncated[0]), info

    def _spelled_out(self, action: Mapping[str, Any]) -> Any:
        """What to step with, for an action that is given as a dict."""
        self._matches.order(0, to_json(action))
        return np.zeros(self._arrays.action_shape)

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask of the last observation, as sb3-contrib's MaskablePPO asks for it."""
        return self._mask.astype(np.bool_)

    def view(self) -> Info:
        """What the learner knows, as an `exec:` bot would be sent it."""
        return self._matches.view(0, 0)

    def render(self) -> Any:
        return self._setup.draw(self._setup, self._matches, 0) if self.render_mode else None


class VectorEnv(gymnasium.vector.VectorEnv[Any, Any, Any]):
    """Many matches, stepped in one call without the GIL. One that is over begins anew at the next step."""

    def __init__(self, setup: Setup, count: int, render_mode: str | None) -> None:
        self.metadata = {**setup.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}
        self.render_mode = check_render_mode(render_mode, self.metadata["render_modes"])
        self._setup, self._arrays, self._matches = setup, setup.arrays, setup.matches(count)
        self.num_envs, self._seat = count, setup.seats[0]
        self.single_observation_space = setup.arrays.observation_space()
        self.single_action_space = setup.arrays.action_space()
        self.observation_space = batch_space(self.single_observation_space, count)
        self.action_space = batch_space(self.single_action_space, count)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Any, Info]:
        """Match `i` has the seed `seed + i`. `options["reset_mask"]` can choose some of them."""
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = range(seed, seed + self.num_envs)
        seeds = [match_seed(it, self.np_random) for it in seed or [None] * self.num_envs]
        chosen = (options or {}).get("reset_mask", [True] * len(seeds))
        values, masks, *_ = self._matches.reset(
            [it if is_chosen else None for it, is_chosen in zip(seeds, chosen, strict=True)]
        )
        return self._arrays.observation(values, masks), self._infos(masks)

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        step = self._matches.step(self._arrays.actions(actions, self.num_envs), True)
        values, masks, rewards, terminated, truncated, illegal = step
        infos = self._infos(masks)
        for index in (terminated | truncated).nonzero()[0].tolist():
            self._add(infos, index, self._setup.report(self._matches.summary(index), self._seat))
        for index, rule in illegal:
            self._add(infos, index, {"illegal": rule})
        return self._arrays.observation(values, masks), rewards, terminated, truncated, infos

    def render(self) -> tuple[Image, ...] | None:
        pictures = (self._setup.draw(self._setup, self._matches, it) for it in range(self.num_envs))
        return tuple(pictures) if self.render_mode else None

    def view(self, index: int) -> Info:
        """What the learner of one match knows, as an `exec:` bot would be sent it."""
        return self._matches.view(index, 0)

    def _add(self, infos: Info, index: int, info: Info) -> None:
        """As arrays of objects, since a value may be a list or `None`."""
        for key, value in info.items():
            if key not in infos:
                infos[key] = np.empty(self.num_envs, object)
                infos[f"_{key}"] = np.zeros(self.num_envs, np.bool_)
            infos[key][index], infos[f"_{key}"][index] = value, True

    def _infos(self, masks: NDArray[np.int8]) -> Info:
        if not self._arrays.mask_rows:
            return {}
        masks = masks.reshape(self.num_envs, *self._arrays.mask_shape)
        return {"action_mask": masks, "_action_mask": np.ones(self.num_envs, np.bool_)}
