"""`bastide map analyse` beside networkx, on a graph that is made again from the printed segments."""

import itertools
import json
import math
import os
import random
import statistics
from fractions import Fraction

import networkx
import pytest


def side(a, b, point):
    return (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0])


def intersect(first, second):
    (a, b), (c, d) = first, second
    for axis in (0, 1):
        own, other = (a[axis], b[axis]), (c[axis], d[axis])
        if max(own) < min(other) or max(other) < min(own):
            return False
    return side(a, b, c) * side(a, b, d) <= 0 and side(c, d, a) * side(c, d, b) <= 0


def integration(depths):
    k = len(depths)
    if k < 3:
        return 0
    mean_depth = max(sum(depths.values()), k - 0.5) / (k - 1)
    diamond = 2 * (k * (math.log2((k + 2) / 3) - 1) + 1) / ((k - 1) * (k - 2))
    return diamond / (2 * (mean_depth - 1) / (k - 2))


def check(host, name):
    printed = host.run("map", "analyse", name, "--json", "--lines")
    lines = [json.loads(line) for line in printed.splitlines()]
    ends = [[tuple(map(Fraction, line[end])) for end in ("from", "to")] for line in lines]
    graph = networkx.empty_graph(len(lines))
    pairs = itertools.combinations(graph, 2)
    graph.add_edges_from([(a, b) for a, b in pairs if intersect(ends[a], ends[b])])
    assert len(lines) > 100
    assert networkx.is_connected(graph)
    for number, line in enumerate(lines):
        depths = networkx.single_source_shortest_path_length(graph, number)
        near = networkx.single_source_shortest_path_length(graph, number, cutoff=3)
        assert line["meets"] == sorted(graph[number])
        assert line["connectivity"] == graph.degree[number]
        assert line["total_depth"] == sum(depths.values())
        assert line["integration"] == pytest.approx(integration(depths), rel=1e-12)
        assert line["integration_r3"] == pytest.approx(integration(near), rel=1e-12)

    summary = json.loads(host.run("map", "analyse", name, "--json"))
    assert (summary["lines"], summary["crossings"]) == (len(graph), graph.number_of_edges())
    for key, local in (("intelligibility", "connectivity"), ("synergy", "integration_r3")):
        columns = ([line[column] for line in lines] for column in (local, "integration"))
        assert summary[key] == pytest.approx(statistics.correlation(*columns) ** 2)


def test_a_town_has_the_depths_and_integration_of_networkx(host):
    check(host, "millbrook")


def test_so_have_scattered_walls(host, tmp_path):
    dice = random.Random(1)
    rows = ("".join(dice.choices(".@", [3, 1], k=50)) for _ in range(50))
    grid = tmp_path / "walls.map"
    grid.write_text("type octile\nheight 50\nwidth 50\nmap\n" + "\n".join(rows))
    check(host, grid)


@pytest.mark.reference
def test_so_has_helsinki(host):
    check(host, os.path.join(os.environ["REFERENCE_DATA"], "osm/Helsinki.osm.pbf"))
