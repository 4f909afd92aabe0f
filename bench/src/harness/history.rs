//! Fills a database with a long past: two real matches, and any number that are made up in SQL.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use sqlx::{AssertSqlSafe, Connection, PgConnection, SqliteConnection};
use tokio::process::Command;

/// The real matches.
pub struct History {
    /// A game in which many tiles fit nowhere.
    pub duel: String,
    pub race: String,
}

/// Runs a command of this program that plays one match, and gives the match's id.
pub(super) async fn play(arguments: &str, url: &str, data: &Path) -> Result<String> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(arguments.split(' ')).args(["--json", "--data"]).arg(data);
    let output = command.env("DATABASE_URL", url).output().await?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let line: Value = serde_json::from_slice(&output.stdout)?;
    Ok(line["match"].as_str().context("no match was played")?.into())
}

/// One in 7 is private, one in 5 a race, one in 50 aborted, and none urban. The player 1 sits in every
/// other. There is a player, with a rating, a type and a best lap, for every ten.
fn script(count: u32, race: &str, is_postgres: bool) -> String {
    let (id, at) = match is_postgres {
        true => ("lpad(i::text, 10, '0')", "timestamptz '2024-01-01' + i * interval '1 second'"),
        false => (
            "printf('%010d', i)",
            "strftime('%Y-%m-%dT%H:%M:%S+00:00', '2024-01-01', i || ' seconds')",
        ),
    };
    let (players, seed) = (count / 10, "0".repeat(64));
    let scenery = format!("(SELECT scenery FROM matches WHERE id = '{race}')");
    format!(
        "BEGIN;
         CREATE TEMPORARY TABLE n AS WITH RECURSIVE up (i) AS (
             SELECT 1 UNION ALL SELECT i + 1 FROM up WHERE i < {count}
         ) SELECT i, {id} AS id, {at} AS at FROM up;
         INSERT INTO players (id, name, kind, created_at)
         SELECT 100 + i, CASE WHEN i % 2 = 0 THEN 'Guest' ELSE 'Player ' || i END,
             CASE WHEN i % 10 = 0 THEN 'bot' ELSE 'guest' END, at FROM n WHERE i <= {players};
         INSERT INTO matches (id, game, game_version, status, options, size, open_seats, creator_id, turn_ms,
             forfeit_after, private, fast, created_at, started_at, scenery)
         SELECT id, CASE WHEN i % 5 = 0 THEN 'motocross' ELSE 'carcassonne' END, 1,
             CASE WHEN i % 50 = 1 THEN 'aborted' ELSE 'finished' END, '{{}}', 2, FALSE, 101 + i % {players},
             60000, 3, i % 7 = 0, FALSE, at, at, CASE WHEN i % 5 = 0 THEN {scenery} END FROM n;
         INSERT INTO match_secrets (match_id, seed, code)
         SELECT id, '{seed}', CASE WHEN i % 7 = 0 THEN 'code' END FROM n;
         INSERT INTO streams (match_id, stream, epoch) SELECT id, 0, 1 FROM n;
         INSERT INTO seats (match_id, seat, player_id, score, rank, outcome, rating_before, uncertainty_before)
         SELECT id, 0, 101 + i % {players}, 80, 1, 'won', 1500, 100 FROM n UNION ALL
         SELECT id, 1, CASE WHEN i % 2 = 0 THEN 1 ELSE 101 + (i + 1) % {players} END, 70, 2, 'lost', 1500, 100 FROM n;
         {analyse}
         UPDATE matches SET ended_at = created_at WHERE ended_at IS NULL;
         INSERT INTO ratings (player_id, game, rating, uncertainty, matches, wins)
         SELECT 100 + i, 'carcassonne', 1000 + i % 997, 100, i % 40, 0 FROM n WHERE i <= {players};
         INSERT INTO best_times (game, scenery, player_id, time_ms, match_id, at)
         SELECT 'motocross', {scenery}, 100 + i, 30000 + i % 9973, id, at FROM n WHERE i <= {players};
         INSERT INTO player_types (player_id, game, type, confidence, actions, model_version, since, checked_at)
         SELECT 100 + i, 'carcassonne', 'farmer', 0.9, 100, 1, at, at FROM n WHERE i <= {players};
         DROP TABLE n;
         {analyse}
         COMMIT;",
        analyse = match is_postgres {
            true => "SELECT setval(pg_get_serial_sequence('players', 'id'), max(id)) FROM players;
                     ANALYZE matches, match_secrets, streams, seats, players, player_matches, ratings, best_times, player_types;",
            false => "",
        }
    )
}

pub async fn fill(url: &str, data: &Path, count: u32) -> Result<History> {
    tracing::info!("storing {count} matches");
    let duel = play("match carcassonne --bots random,random --seed 1474", url, data).await?;
    let race = play("match motocross --bots line --fast --set laps=1", url, data).await?;
    execute(url, script(count, &race, url.starts_with("postgres"))).await?;
    Ok(History { duel, race })
}

/// Runs statements behind the store's back.
pub async fn execute(url: &str, script: String) -> Result<()> {
    let script = sqlx::raw_sql(AssertSqlSafe(script));
    if url.starts_with("postgres") {
        script.execute(&mut PgConnection::connect(url).await?).await?;
    } else {
        let mut connection = SqliteConnection::connect(url).await?;
        sqlx::raw_sql("PRAGMA cache_size = -1000000").execute(&mut connection).await?;
        script.execute(&mut connection).await?;
        connection.close().await?;
    }
    Ok(())
}
