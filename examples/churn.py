"""From the database to a churn table and a plot: who is gone a week after their first day?

    pip install duckdb matplotlib
    python examples/churn.py [--who bots] [--days 7] [--data DIR or --database URL]

It writes churn.csv, with a row for each player, and churn.png. BASTIDE names the program.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb
from matplotlib.figure import Figure

STEPS = ["signed_up", "asked", "started", "moved", "finished_one", "finished_two"]

# All that describes a player is from their first day, so that it cannot give away that they came back.
CHURN = """
CREATE TABLE churn AS
WITH first_days AS (
    SELECT n.player_id, n.day, n.created_at + INTERVAL 1 DAY AS day_ends,
        CASE WHEN finished_again_at < day_ends THEN 'finished_two'
            WHEN finished_at < day_ends THEN 'finished_one' WHEN moved_at < day_ends THEN 'moved'
            WHEN started_at < day_ends THEN 'started' WHEN asked_at < day_ends THEN 'asked'
            ELSE 'signed_up' END AS step
    FROM newcomers n WHERE day_ends + to_days($days) <= now()
)
SELECT player_id, f.day, step,
    sum(epoch(least(ended_at, day_ends) - began_at)) FILTER (began_at < day_ends) AS first_day_s,
    avg(round_trip_ms) FILTER (began_at < day_ends) AS round_trip_ms,
    count(*) FILTER (ended_at >= day_ends AND began_at < day_ends + to_days($days)) = 0 AS churned
FROM first_days f JOIN visits USING (player_id)
GROUP BY player_id, f.day, step HAVING bool_or(began_at < day_ends) ORDER BY player_id
"""


def export(query: str, file: Path, storage: list[str]) -> None:
    """Saves the answer to a query as Parquet."""
    command = [os.environ.get("BASTIDE", "bastide"), "sql", query, "--format", "parquet", *storage]
    with file.open("wb") as out:
        if subprocess.run(command, stdout=out, check=False).returncode != 0:
            sys.exit(1)


def plot(rows: list[tuple[str, int, float]], days: int) -> None:
    figure = Figure(figsize=(7, 3.5), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh([row[0] for row in rows], [100 * row[2] for row in rows])
    axes.bar_label(bars, [f" {share:.0%} of {players}" for _, players, share in rows])
    axes.set(xlim=(0, 125), xticks=range(0, 101, 25), ylabel="last step on the first day")
    axes.set_xlabel(f"% who did not come back in the next {days} days")
    axes.invert_yaxis()
    figure.savefig("churn.png", dpi=150)


def main() -> None:
    parser = argparse.ArgumentParser(description="Other flags are passed on to `bastide sql`.")
    parser.add_argument("--who", choices=["people", "bots"], default="people")
    parser.add_argument("--days", type=int, default=7, help="the time that they have to come back")
    args, storage = parser.parse_known_args()
    if args.days < 1:
        parser.error("--days must be 1 or more")

    db = duckdb.connect()
    with tempfile.TemporaryDirectory() as folder:
        for view in ["newcomers", "visits"]:
            file = Path(folder, f"{view}.parquet")
            export(f"SELECT * FROM {view} WHERE who = '{args.who}'", file, storage)
            db.execute(f"CREATE TABLE {view} AS FROM read_parquet(?)", [str(file)])
            if not db.table(view).limit(1).shape[0]:
                sys.exit(f"there are no {view} of {args.who} yet")
    db.execute(CHURN, {"days": args.days})
    rows = db.sql("SELECT step, count(*), avg(churned::int) FROM churn GROUP BY step").fetchall()
    if not rows:
        sys.exit(f"nobody's first visit is more than {args.days + 1} days ago yet")
    rows.sort(key=lambda row: STEPS.index(row[0]))
    db.table("churn").write_csv("churn.csv")
    plot(rows, args.days)
    for step, players, share in rows:
        print(f"{step:13}{players:8} players{share:6.0%} churned")


if __name__ == "__main__":
    main()
