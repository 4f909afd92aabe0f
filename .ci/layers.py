"""Fails if a dependency points up or goes round in a circle.

It looks at the crates, at the top modules of each crate, and at the top folders of the web client.
`docs/architecture.md` draws the arrows.
"""

import re
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

Graph = dict[str, dict[str, Path]]
"""What each part uses, with a file that shows it."""

ROOT = Path(sys.argv[1] if len(sys.argv) > 1 else ".")
USE = re.compile(r"^\s*(?:pub\S* )?use ([^;]*);", re.MULTILINE)
GAMES = {"carcassonne", "motocross", "urban"}
PURE = {"protocol", "netcode"}
SERVICE = PURE | {"analytics", "tournament", "store", "server", "client", "bots"}
# All that each crate may depend on. Only tests may use the test kit.
CRATES = {
    "protocol": set(),
    "netcode": {"protocol"},
    "analytics": {"protocol"},
    "tournament": {"protocol"},
    "store": PURE | {"analytics"},
    "server": PURE | {"analytics", "tournament", "store"},
    "client": PURE,
    **dict.fromkeys(GAMES, PURE),
    "bots": PURE | GAMES | {"client"},
    "cli": SERVICE,
    "bench": SERVICE | GAMES | {"cli"},
    "bastide": SERVICE | GAMES | {"cli", "bench"},
    "python": PURE | GAMES | {"client", "bots"},
    "testkit": PURE,
}
# Where the order is fixed, each part may use only those after it.
ORDERS = {
    "server": "server cluster_events housekeeping http net tournaments console lobby imports accounts"
    " analytics matches backups certificates cluster ops"
}


def use_paths(tree: str) -> Iterator[list[str]]:
    """The paths in a `use` tree such as `a::{b, c::d}`."""
    stack: list[list[str]] = [[]]
    path: list[str] = []
    for token in re.findall(r"\w+|[{},]", tree + ","):
        if token == "{":
            stack.append(stack[-1] + path)
        elif token in ",}":
            if path:
                yield stack[-1] + path
            if token == "}":
                stack.pop()
        path = [*path, token] if token not in "{}," else []


def rust_graph(source: Path) -> Graph:
    def code(file: Path) -> str:
        return re.sub(r"//.*", "", file.read_text().split("#[cfg(test)]\nmod tests {")[0])

    modules = {it.stem for it in source.iterdir()} - {"lib", "main"}
    homes = {name: name for name in modules}
    for root in filter(Path.exists, [source / "lib.rs", source / "main.rs"]):
        for tree in USE.findall(code(root)):
            homes |= {
                path[-1]: path[0]
                for path in use_paths(tree)
                if path[0] in modules and path[-1] not in modules
            }
    graph: Graph = {}
    for file in sorted(source.rglob("*.rs")):
        parts = file.relative_to(source).with_suffix("").parts
        if parts[0] not in modules or {"tests", "simulation"} & set(parts):
            continue
        up = ["super"] * (len(parts) - (parts[-1] == "mod"))
        trees = USE.findall(code(file)) + re.findall(r"\b(?:crate|super)(?:::\w+)+", code(file))
        for path in (path for tree in trees for path in use_paths(tree)):
            rest = (
                path[1:] if path[0] == "crate" else path[len(up) :] if path[: len(up)] == up else []
            )
            if rest and homes.get(rest[0], parts[0]) != parts[0]:
                graph.setdefault(parts[0], {})[homes[rest[0]]] = file
    return graph


def web_graph(source: Path) -> Graph:
    def part(file: Path) -> str:
        parts = file.resolve().relative_to(source.resolve()).parts
        is_a_game = parts[0] == "games" and len(parts) > 2
        return "/".join(parts[:2]) if is_a_game else parts[0].split(".")[0]

    graph: Graph = {}
    for file in sorted(source.rglob("*.ts*")):
        for target in re.findall(r"(?:from|import)\s*\(?[\"'](\.[^\"']*)", file.read_text()):
            if (used := part(file.parent / target)) != part(file):
                graph.setdefault(part(file), {})[used] = file
    return graph


def circles(graph: Graph, source: Path) -> Iterator[str]:
    """The shortest way from each folder back to itself."""
    for start in (name for name in graph if (source / name).is_dir()):
        ways, seen = [[start]], set[str]()
        for way in ways:
            if start in graph.get(way[-1], {}):
                steps = zip(way, [*way[1:], start], strict=True)
                yield "a circle: " + ", ".join(
                    f"{graph[user][used]} uses {used}" for user, used in steps
                )
                break
            new = sorted(graph.get(way[-1], {}).keys() - seen)
            seen.update(new)
            ways += [[*way, name] for name in new]


def faults() -> Iterator[str]:
    members = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["members"]
    for folder in (ROOT / member for member in [".", *members]):
        manifest = tomllib.loads((folder / "Cargo.toml").read_text())
        crate = manifest["package"]["name"].removeprefix("bastide-")
        if crate not in CRATES:
            yield f"the crate {crate} has no place in .ci/layers.py"
        for name in manifest.get("dependencies", {}):
            if name.startswith("bastide") and name.removeprefix("bastide-") not in CRATES.get(
                crate, ()
            ):
                yield f"an arrow points up: {folder / 'Cargo.toml'} uses {name}"
        graph, order = rust_graph(folder / "src"), ORDERS.get(crate, "").split()
        yield from circles(graph, folder / "src")
        for place, user in enumerate(order):
            for used in graph.get(user, {}).keys() & order[:place]:
                yield f"an arrow points up: {graph[user][used]} uses {used}"
    web = ROOT / "client/web/src"
    graph = web_graph(web)
    yield from circles(graph, web)
    for user, uses in graph.items():
        for used in (it for it in uses if it.startswith("games/") and user != "games"):
            yield f"a game's screen is used from outside: {uses[used]} uses {used}"


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
