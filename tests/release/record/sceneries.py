"""Made-up inputs for a small track, a small map and a short mission."""

import math
import re
from itertools import product

METRES_PER_DEGREE = 111_000


def heightmap() -> str:
    """An ESRI grid of a gentle slope, 140 m a side."""
    rows = (" ".join([f"{y / 25:.2f}"] * 70) for y in range(70))
    header = "ncols 70\nnrows 70\nxllcorner 0\nyllcorner 0\ncellsize 2\n"
    return header + "\n".join(rows) + "\n"


def centre_line() -> str:
    """An oval of about 220 m."""
    angles = (math.tau * step / 24 for step in range(24))
    points = (f"{70 + 40 * math.cos(it):.1f},{70 + 30 * math.sin(it):.1f}" for it in angles)
    return "x,y\n" + "\n".join(points) + "\n"


def extract() -> str:
    """OpenStreetMap XML of four by four blocks, each with a house and a service."""
    nodes: list[str] = []
    ways: list[str] = []

    def node(x: int, y: int, tag: str = "") -> int:
        place = f"lon='{x / METRES_PER_DEGREE:.7f}' lat='{y / METRES_PER_DEGREE:.7f}'"
        nodes.append(f"<node id='{len(nodes) + 1}' {place}>{tag}</node>")
        return len(nodes)

    def way(ids: list[int], key: str, value: str) -> None:
        refs = "".join(f"<nd ref='{it}'/>" for it in ids)
        ways.append(f"<way id='{len(ways) + 1}'>{refs}<tag k='{key}' v='{value}'/></way>")

    for at in range(10, 211, 50):
        way([node(at, 0), node(at, 220)], "highway", "residential")
        way([node(0, at), node(220, at)], "highway", "residential")
    for number, (x, y) in enumerate(product(range(22, 200, 50), repeat=2)):
        corners = [node(x, y), node(x + 26, y), node(x + 26, y + 26), node(x, y + 26)]
        way([*corners, corners[0]], "building", "yes")
        amenity = ("cafe", "pharmacy", "pub")[number % 3]
        node(x + 2, y + 2, f"<tag k='amenity' v='{amenity}'/>")
    side = f"{220 / METRES_PER_DEGREE:.7f}"
    bounds = f"<bounds minlon='0' minlat='0' maxlon='{side}' maxlat='{side}'/>"
    return "\n".join(["<?xml version='1.0'?>", "<osm>", bounds, *nodes, *ways, "</osm>\n"])


def short_mission(escort: str) -> str:
    """The escort with Red seated first and harmless, and havens so near that Blue wins."""
    near = re.sub(r"distance_m = \d+", "distance_m = 40", escort)
    head, blue, red, green = near.split("[[roles]]")
    red = re.sub(r"damage = \d+", "damage = 1", red)
    return f"{head}[[roles]]{red}[[roles]]{blue}[[roles]]{green}"
