"""Reads what `bastide export` prints into arrays."""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bastide import _core
from bastide._arrays import Arrays
from bastide._turns import ARRAYS, arrays_for

Source: TypeAlias = str | os.PathLike[str] | Iterable[str]
"""A file, or its lines."""


@dataclass
class Recording:
    """One seat's decisions in one match. Each array has a row for each decision."""

    match: str
    seat: int
    observations: NDArray[np.float32]
    action_masks: NDArray[np.int8]
    actions: NDArray[Any]
    result: dict[str, Any]
    """The export's `end` line, with the seat's `score` and `rank`."""


def read_lines(source: Source) -> Iterator[tuple[int, str, dict[str, Any]]]:
    """The number, the text and the object of each line that is not empty."""
    if isinstance(source, str | os.PathLike):
        source = _core.decode(Path(source).read_bytes()).split("\n")
    for number, line in enumerate(source, 1):
        if not line.strip():
            continue
        try:
            message = json.loads(line)
        except ValueError as error:
            raise ValueError(f"line {number} is not JSON: {error}") from None
        if not isinstance(message, dict) or "type" not in message:
            raise ValueError(f"line {number} is not from `bastide export MATCH --seat N`")
        yield number, line, message


def read(arrays: Arrays, source: Source, scenery: str | bytes | None = None) -> list[Recording]:
    recordings, start, decisions = [], None, list[str]()
    for number, line, message in read_lines(source):
        kind = message["type"]
        if (kind == "start") != (start is None):
            lack = "the match before it has no `end`" if start else "no `start` comes before it"
            raise ValueError(f"line {number} is out of place: {lack}")
        if kind == "start":
            if message.get("game") != arrays.game:
                raise ValueError(f"line {number} starts {message.get('game')}, not {arrays.game}")
            start, decisions = message, []
        elif kind in ("turn", "tick"):
            decisions.append(line)
        elif kind == "end" and start:
            recordings.append(_recording(arrays, start, decisions, message, scenery))
            start = None
    if start:
        raise ValueError(f"it is cut short: match {start['match']} has no `end`")
    if not recordings:
        raise ValueError("the export is empty")
    return recordings


def _recording(
    arrays: Arrays,
    start: dict[str, Any],
    decisions: list[str],
    end: dict[str, Any],
    scenery: str | bytes | None,
) -> Recording:
    count, match = len(decisions), start["match"]
    if arrays is ARRAYS:
        arrays = arrays_for(start["options"])
    try:
        flat = _core.recorded(arrays.layout, json.dumps(start["options"]), scenery, decisions)
    except ValueError as error:
        raise ValueError(f"match {match}: {error}") from None
    actions = flat[2].reshape(count, *arrays.action_shape).astype(arrays.action_space().dtype)
    values, masks = flat[0].reshape(count, arrays.size), flat[1].reshape(count, *arrays.mask_shape)
    return Recording(match, start["seat"], values, masks, actions, end)
