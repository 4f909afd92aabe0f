"""Writes a release's fixtures with its own binary. See ../README.md."""

import argparse
import gzip
import hashlib
import json
import re
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import sceneries
from harness import Bastide, Json, get, postgres, wait_for
from play import Play

GAMES = ("carcassonne", "motocross", "urban")
# A rider's every tick would take megabytes.
EXPORTED_LINES = 12


def write(path: Path, content: bytes | Json | list[Json]) -> None:
    """Writes bytes or JSON, gzipped if the name says so."""
    is_zipped = path.suffix == ".gz"
    if not isinstance(content, bytes):
        text = json.dumps(content, ensure_ascii=False, indent=None if is_zipped else 2)
        content = f"{text}\n".encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(content, mtime=0) if is_zipped else content)


def make_sceneries(bastide: Bastide) -> None:
    for name, text in [
        ("slope.asc", sceneries.heightmap()),
        ("oval.csv", sceneries.centre_line()),
        ("blocks.osm", sceneries.extract()),
        ("mission.toml", sceneries.short_mission(bastide.run("scenario", "escort"))),
    ]:
        (bastide.files / name).write_text(text)
    bastide.run("track", "import", "slope.asc", "oval.csv", "-o", "oval.track", "--no-jumps")
    bastide.run("map", "import", "blocks.osm", "-o", "blocks.map")
    for name in ("slope.asc", "oval.csv", "blocks.osm"):
        (bastide.files / name).unlink()


def install_types(bastide: Bastide) -> None:
    for persona in ("invader", "builder"):
        bastide.run("types", "label", persona, persona, "--game", "carcassonne")
    training = "types train --game carcassonne --random 2 --install -o"
    bastide.run(*training.split(), str(bastide.data / "types.json"))
    typed = "SELECT 1 FROM current_types WHERE player = 'invader' AND model_version = 2"
    wait_for("the new types", lambda: bastide.sql(typed))


def export(bastide: Bastide, *words: str) -> list[Json]:
    lines = bastide.json_lines("export", *words)
    return lines[:-1][:EXPORTED_LINES] + lines[-1:]


def answers(play: Play) -> Json:
    """What the server and `export` say, to an admin."""
    bastide, token = play.bastide, play.accounts["admin"]["token"]
    finished = [ids[0] for case, ids in play.cases.items() if case not in ("waiting", "aborted")]
    member = play.accounts["member"]["id"]
    used = bastide.sql("SELECT DISTINCT game, scenery FROM matches WHERE scenery IS NOT NULL")
    reels = {it["match_id"] for it in bastide.sql("SELECT DISTINCT match_id FROM reels")}

    fixed = [f"/api/matches/{it}{page}" for it in finished for page in ("", "/log")]
    changing = [
        "/api/server",
        "/api/nodes",
        "/api/matches",
        "/api/matches?game=carcassonne&status=finished&limit=2",
        f"/api/matches/{play.cases['resigned_after_both_moved'][0]}/review",
        "/api/best-times/motocross",
        "/api/players?name=invader",
        f"/api/players/{member}",
        f"/api/players/{play.accounts['members_bot']['id']}",
        f"/api/insights/carcassonne/players/{member}",
        *(f"/api/{page}/{game}" for page in ("leaderboards", "insights") for game in GAMES),
        *(f"/api/insights/{it['game']}/places/{it['scenery']}" for it in used),
    ]
    binary = [f"/api/scenery/{it['scenery']}" for it in used]
    binary += [f"/api/matches/{it}/reel" for it in finished if it in reels]
    exports = [f"{it}{seat}" for it in finished for seat in ("", " --seat 0")]
    member_user = play.user("member")
    views = {}
    for name, match in play.running.items():
        member_user.ask("follow", match_id=match["id"], views=True)
        views[name] = {kind: member_user.latest[kind] for kind in ("match", "update")}
        member_user.ask("unfollow", match_id=match["id"])
    return {
        "fixed": {it: json.loads(get(play.address, it, token)) for it in fixed},
        "changing": {it: json.loads(get(play.address, it, token)) for it in changing},
        "sha256": {it: hashlib.sha256(get(play.address, it, token)).hexdigest() for it in binary},
        "exports": {it: export(bastide, *it.split()) for it in exports},
        "follows": views,
    }


def record_database(bastide: Bastide, folder: Path) -> Play:
    """Plays, stops the server in the middle of matches, and writes all but the database."""
    # The bots outlive the server, so that it stops while they play.
    with ExitStack() as bots, bastide.serve() as address:
        play = Play(bastide, address)
        play.finish_matches()
        install_types(bastide)
        play.leave_matches_running(bots)
        write(folder / "answers.json.gz", answers(play))
        if bastide.database_url:
            bastide.run("backup", str(bastide.data / "backup.db"))
            write(folder / "backup.db.gz", (bastide.data / "backup.db").read_bytes())
    contents = {"accounts": play.accounts, "running": play.running}
    write(folder / "contents.json", {**contents, "cases": dict(sorted(play.cases.items()))})
    return play


def dump(url: str) -> bytes:
    """Plain SQL, without comments and the lines that only psql reads."""
    flags = ["--no-owner", "--no-privileges", "--rows-per-insert=200"]
    sql = subprocess.check_output(["pg_dump", *flags, url])
    return re.sub(rb"(?m)^(--( .*)?|\\(un)?restrict .*|SET transaction_timeout.*)\n", b"", sql)


def make_models_and_exports(play: Play) -> None:
    bastide, files = play.bastide, play.bastide.files
    for training in [
        "train carcassonne --games 2 -o value.json",
        "train rider --tracks 1 --lessons 1 --generations 0 -o rider.json",
        "train imitate --player line -o like-line.json",
        "train imitate --player socialiser -o like-socialiser.json",
    ]:
        bastide.run(*training.split())
    shutil.copy(bastide.data / "types.json", files)
    (files / "record.json").write_text(bastide.run("export", play.cases["duels"][0]))
    riding = bastide.run("export", play.cases["did_not_finish"][0], "--seat", "0")
    (files / "riding.jsonl").write_text("".join(riding.splitlines(True)[:EXPORTED_LINES]))
    sequences = "SELECT player, label, actions FROM action_sequences WHERE label IS NOT NULL"
    (files / "sequences.csv").write_text(bastide.run("sql", sequences, "--format", "csv"))


def blocks(page: Path, language: str) -> list[str]:
    return re.findall(f"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def copy_documented(bastide: Bastide, source: Path, folder: Path) -> None:
    """The examples, messages, settings and queries that the release showed its users."""
    shutil.copytree(source / "examples", folder / "examples")
    for side in ("client", "server"):
        messages = source / f"protocol/tests/wire/{side}.txt"
        write(folder / "wire" / messages.name, messages.read_bytes())
    for name, page in [("settings", "hosting"), ("utility", "carcassonne")]:
        (bastide.files / f"{name}.toml").write_text(blocks(source / f"docs/{page}.md", "toml")[0])

    manual = source / "docs/analytics.md"
    queries = [it.strip() for it in blocks(manual, "sql")]
    for text in (manual.read_text(), (source / "README.md").read_text()):
        queries += re.findall(r'bastide sql "(.*?)"', text)
    views = bastide.sql("SELECT name FROM sqlite_master WHERE type = 'view' ORDER BY name")
    queries += [f"SELECT * FROM {it['name']}" for it in views]
    columns = [{"sql": it, "columns": list(bastide.sql(it)[0])} for it in dict.fromkeys(queries)]
    write(folder / "queries.json", columns)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the release's bastide")
    parser.add_argument("source", type=Path, help="a checkout of the release")
    parser.add_argument("folder", type=Path, help="a new folder for its fixtures")
    args = parser.parse_args()
    binary, source, folder = (it.resolve() for it in (args.binary, args.source, args.folder))
    files = folder / "files"
    files.mkdir(parents=True)

    keeper = source / "tests/system/support/postgres.sh"
    with tempfile.TemporaryDirectory() as scratch, postgres(keeper) as url:
        on_sqlite = Bastide(binary, files, Path(scratch, "sqlite"))
        on_postgres = Bastide(binary, files, Path(scratch, "postgres"), url)
        make_sceneries(on_sqlite)
        with ThreadPoolExecutor() as pool:
            folders = [folder / "sqlite", folder / "postgres"]
            play, _ = pool.map(record_database, [on_sqlite, on_postgres], folders)
        log = on_sqlite.data / "bastide.db-wal"
        assert not log.exists() or not log.stat().st_size, "the SQLite file is not whole"
        write(folder / "sqlite/bastide.db.gz", (on_sqlite.data / "bastide.db").read_bytes())
        write(folder / "postgres/dump.sql.gz", dump(url))
        make_models_and_exports(play)
        copy_documented(on_sqlite, source, folder)


if __name__ == "__main__":
    main()
