"""A game's spaces, and the names of the numbers in its observations."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from bastide import _core

BOUND = 1e6


class Arrays:
    """The form of one game's observations and actions."""

    def __init__(
        self, game: str, action_space: Callable[[int], spaces.Space[Any]], layout: str | None = None
    ) -> None:
        """`action_space` is given the length of the mask. A game with several layouts names one."""
        self.layout = layout or game
        tables, self.mask_size = _core.layout(self.layout)
        fields: list[Any] = []
        for name, rows, columns in tables:
            numbers = [(column, np.float32) for column in columns]
            fields += [(name, numbers, rows)] if name else numbers
        self.game = game
        self.dtype = np.dtype(fields)
        self.size = self.dtype.itemsize // 4
        self._make_action_space = action_space
        self.action_shape = self.action_space().shape or ()
        # A squad has a row of the mask for each member, which Gymnasium wants as a tuple.
        self.mask_rows = self.action_shape[0] if self.mask_size and self.action_shape else 0

    @property
    def mask_shape(self) -> tuple[int, ...]:
        rows = self.mask_rows
        return (rows, self.mask_size // rows) if rows else (self.mask_size,)

    def action_space(self) -> spaces.Space[Any]:
        return self._make_action_space(self.mask_size)

    def observation_space(self) -> spaces.Space[Any]:
        values = spaces.Box(-BOUND, BOUND, (self.size,), np.float32)
        if not self.mask_size or self.mask_rows:
            return values
        mask = spaces.Box(0, 1, (self.mask_size,), np.int8)
        return spaces.Dict({"observation": values, "action_mask": mask})

    def observation(self, values: NDArray[np.float32], mask: NDArray[np.int8]) -> Any:
        if not self.mask_size or self.mask_rows:
            return values
        return {"observation": values, "action_mask": mask}

    def info(self, mask: NDArray[np.int8]) -> dict[str, Any]:
        return {"action_mask": tuple(mask.reshape(self.mask_rows, -1))} if self.mask_rows else {}

    def unpack(self, observation: Any) -> Any:
        """One observation, or an array of them, as a NumPy record whose fields have names."""
        values = observation["observation"] if isinstance(observation, dict) else observation
        values = np.ascontiguousarray(values, np.float32)
        if values.shape[-1] != self.size:
            raise ValueError(f"an observation has {self.size} numbers, not {values.shape[-1]}")
        return values.view(self.dtype)[..., 0]

    def actions(self, actions: ArrayLike, *batch: int) -> NDArray[np.float32]:
        if actions is None:
            raise TypeError("expected an action, not None")
        numbers = np.asarray(actions, np.float32, order="C")
        if numbers.shape != (shape := (*batch, *self.action_shape)):
            raise ValueError(f"expected actions of the shape {shape}, not {numbers.shape}")
        return numbers


def to_json(value: Any) -> str:
    """JSON, also of NumPy's numbers and arrays."""
    return json.dumps(value, default=_plain, allow_nan=False)


def _plain(value: object) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"{value!r} is not a number, a text, a list or a dict")
