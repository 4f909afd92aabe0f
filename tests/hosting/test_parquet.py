"""DuckDB reads what `bastide sql --format parquet` writes, and the churn example runs on it."""

import csv
import os
import sqlite3
import subprocess
import sys

import duckdb
import pytest
from programs import BINARY, ROOT

MANY = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000)"
WIDE = "hex(zeroblob(1500)) AS wide"


@pytest.fixture
def bastide(here, tmp_path):
    def run(*words):
        command = [BINARY, *words, "--data", tmp_path]
        return subprocess.run(command, capture_output=True, check=False)

    assert run("match", "carcassonne", "--bots", "random,greedy").returncode == 0
    return run


@pytest.fixture
def exported(bastide, tmp_path):
    def export(query):
        answer = bastide("sql", query, "--format", "parquet")
        assert answer.returncode == 0, answer.stderr
        (tmp_path / "answer.parquet").write_bytes(answer.stdout)
        return duckdb.read_parquet(str(tmp_path / "answer.parquet"))

    return export


def types(table):
    return dict(zip(table.columns, map(str, table.types), strict=True))


def test_columns_have_their_types_and_values(exported, tmp_path):
    table = exported(
        """SELECT a.number, a.action, a.at, a.tick, a.x, m.private, m.options, d.day,
            a.number / 2.0 AS half, x'00ff' AS bytes, '2027-01-31' || p.name AS name
        FROM actions a JOIN matches m ON m.id = a.match_id JOIN players p ON p.id = a.player_id
        JOIN player_days d USING (player_id) ORDER BY 1"""
    )
    assert list(types(table).values()) == [
        *["BIGINT", "VARCHAR", "TIMESTAMP WITH TIME ZONE", "BIGINT", "DOUBLE", "BOOLEAN"],
        *["JSON", "DATE", "DOUBLE", "VARCHAR", "VARCHAR"],
    ]
    stored = sqlite3.connect(tmp_path / "bastide.db").execute(
        "SELECT number, action, at_ms, tick, x FROM sequence_actions ORDER BY 1"
    )
    assert table.select('number, action, epoch_ms("at"), tick, x').fetchall() == stored.fetchall()
    empty = exported("SELECT player_id, began_at FROM visits WHERE 0")
    assert list(types(empty).values()) == ["BIGINT", "TIMESTAMP WITH TIME ZONE"]


def test_a_long_answer_keeps_a_late_column_and_refuses_one_that_changes(bastide, exported):
    table = exported(f"{MANY} SELECT i, CASE WHEN i = 20000 THEN 0.5 END AS late, {WIDE} FROM n;")
    assert types(table)["late"] == "DOUBLE"
    assert table.sum("i, late").fetchall() == [(200010000, 0.5)]
    changing = f"{MANY} SELECT CASE WHEN i < 20000 THEN i ELSE 0.5 END AS mixed, {WIDE} FROM n"
    answer = bastide("sql", changing, "--format", "parquet")
    assert answer.returncode != 0
    assert b'"mixed" holds "0.5"' in answer.stderr


def test_the_churn_example_finds_who_came_back(bastide, tmp_path):
    with sqlite3.connect(tmp_path / "bastide.db") as db:
        db.executescript(
            """UPDATE players SET created_at = strftime('%Y-%m-%dT%H:%M:%f+00:00', created_at, '-10 days');
            UPDATE player_visits SET began_ms = began_ms - 864000000, ended_ms = ended_ms - 864000000"""
        )
    bastide("match", "carcassonne", "--bots", "random,random")
    script = [sys.executable, ROOT / "examples/churn.py", "--who", "bots", "--data", tmp_path]

    def churned():
        environment = {**os.environ, "BASTIDE": str(BINARY)}
        subprocess.run(script, cwd=tmp_path, env=environment, check=True)
        rows = csv.DictReader((tmp_path / "churn.csv").read_text().splitlines())
        return sorted(row["churned"] for row in rows)

    assert churned() == ["true", "true"], "`random` came back after ten days"
    with sqlite3.connect(tmp_path / "bastide.db") as db:
        db.execute("UPDATE player_visits SET began_ms = began_ms - 432000000 WHERE number > 1")
    assert churned() == ["false", "true"]
    assert (tmp_path / "churn.png").read_bytes().startswith(b"\x89PNG")
