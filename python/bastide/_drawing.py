"""Draws the games from above, as arrays of red, green and blue."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from bastide import _core
from bastide._setup import Image

SIDE_PX = 512
SEATS = [(31, 111, 208), (215, 55, 47), (20, 90, 50), (240, 200, 30), (30, 30, 30), (142, 79, 199)]
TABLE, CITY, ROAD, FIELD, CLOISTER = (
    (232, 224, 208),
    (196, 140, 92),
    (250, 246, 236),
    (150, 188, 110),
    (120, 116, 128),
)
# The column and row on a tile of five by five, for each point of its rim.
POINTS = {"NNW": (1, 0), "N": (2, 0), "NNE": (3, 0), "ENE": (4, 1), "E": (4, 2), "ESE": (4, 3)}
POINTS |= {"SSE": (3, 4), "S": (2, 4), "SSW": (1, 4), "WSW": (0, 3), "W": (0, 2), "WNW": (0, 1)}
RIVER, GARDEN = (110, 170, 220), (220, 130, 170)
SIGNS = {"~": RIVER, "*": GARDEN, " ": TABLE, "#": CITY, "+": ROAD, ".": FIELD, "@": CLOISTER}
SIGNS |= {str(seat): colour for seat, colour in enumerate(SEATS)}


@lru_cache
def faces() -> dict[str, Any]:
    """Each tile, unturned, as five by five characters."""
    drawn = {}
    for tile in _core.tile_set():
        face = drawn[tile["id"]] = np.full((5, 5), ".")
        for turns, edge in enumerate("NESW"):
            upright = np.rot90(face, turns)
            if edge in tile.get("river", ()):
                upright[:3, 2] = "~"
            if any(edge in road["edges"] for road in tile["roads"]):
                upright[:3, 2] = "+"
            if any(edge in city["edges"] for city in tile["cities"]):
                upright[0], upright[1, 1:4] = "#", "#"
        if tile["cloister"]:
            face[2, 2] = "@"
        elif tile.get("garden"):
            face[2, 2] = "*"
        elif not (tile["roads"] or "river" in tile) and any(
            len(city["edges"]) > 1 for city in tile["cities"]
        ):
            face[2, 2] = "#"
    return drawn


def board_signs(view: dict[str, Any]) -> Any:
    """The board as characters, with north at the top. A follower is its seat's number."""
    xs, ys = ([tile[axis] for tile in view["board"]] for axis in "xy")
    signs = np.full((5 * (max(ys) - min(ys) + 1), 5 * (max(xs) - min(xs) + 1)), " ")

    def cell(it: dict[str, Any]) -> Any:
        return signs[5 * (max(ys) - it["y"]) :, 5 * (it["x"] - min(xs)) :][:5, :5]

    for tile in view["board"]:
        cell(tile)[:] = np.rot90(faces()[tile["tile"]], -tile["rot"])
    for follower in view["followers"]:
        column, row = POINTS.get(follower["at"], (2, 2))
        cell(follower)[row, column] = str(follower["seat"])
    return signs


def board_text(view: dict[str, Any]) -> str:
    rows = ["".join(row).rstrip() for row in board_signs(view)]
    return "\n".join([*rows, f"scores {view['scores']}, {view['tiles_left']} tiles left"])


def board(view: dict[str, Any]) -> Image:
    signs = board_signs(view)
    picture = np.zeros((*signs.shape, 3), np.uint8)
    for sign, colour in SIGNS.items():
        picture[signs == sign] = colour
    return fitted(picture)[0]


def fitted(picture: Image) -> tuple[Image, float]:
    """The picture in the top left of a square of a fixed size, and its pixels for each earlier one."""
    scale = SIDE_PX / max(picture.shape[:2])
    rows, columns = ((np.arange(int(it * scale)) / scale).astype(int) for it in picture.shape[:2])
    square = np.full((SIDE_PX, SIDE_PX, 3), TABLE, np.uint8)
    square[: len(rows), : len(columns)] = picture[rows][:, columns]
    return square, scale


def dot(picture: Image, x: float, y: float, radius: int, colour: Sequence[int]) -> None:
    """`y` counts from the bottom."""
    row, column = SIDE_PX - 1 - int(y), int(x)
    rows, columns = (slice(max(it - radius, 0), max(it + radius + 1, 0)) for it in (row, column))
    picture[rows, columns] = colour


@lru_cache(maxsize=8)
def track(scenery: str | bytes) -> tuple[Image, float]:
    points, width_m = _core.centre_line(scenery)
    scale = SIDE_PX / (np.max(points) + np.min(points))
    picture = np.full((SIDE_PX, SIDE_PX, 3), FIELD, np.uint8)
    for x, y in points:
        dot(picture, x * scale, y * scale, max(1, int(width_m * scale / 2)), CITY)
    dot(picture, points[0][0] * scale, points[0][1] * scale, 2, ROAD)
    return picture, scale


@lru_cache(maxsize=8)
def town(scenery: str | bytes) -> tuple[Image, float]:
    city = _core.Map(scenery)
    picture, scale = fitted(city.colours())
    return picture[::-1], scale / city.cell_m


def with_figures(
    ground: tuple[Image, float], places: Iterable[Any], citizens: Iterable[Any] = ()
) -> Image:
    picture, scale = ground[0].copy(), ground[1]
    for x, y in citizens:
        dot(picture, x * scale, y * scale, 0, (93, 85, 104))
    for seat, x, y in places:
        dot(picture, x * scale, y * scale, 2, SEATS[seat % len(SEATS)])
    return picture
