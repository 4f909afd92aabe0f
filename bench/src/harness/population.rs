//! Fills a database with a year of play: copies in SQL of one real duel and one real race, with all that a
//! server notes about their players.

use std::path::Path;

use anyhow::Result;
use bastide_store::{Database, now_ms};

use super::history::{execute, play};

/// Their ids begin here, and the first so many are regulars, who fill a sixth of all seats.
pub const FIRST_PLAYER: u64 = 1000;
pub const REGULARS: u64 = 200;
const YEAR_MS: u64 = 364 * 86_400_000;

/// How one database spells a match's id, and the time and the day of the milliseconds `ms`.
fn spellings(is_postgres: bool) -> [&'static str; 4] {
    match is_postgres {
        true => ["lpad(i::text, 10, '0')", "time_of(ms)", "day_of(time_of(ms))", "s.day - f.day"],
        false => [
            "printf('%010d', i)",
            "strftime('%Y-%m-%dT%H:%M:%S+00:00', ms / 1000, 'unixepoch')",
            "date(ms / 1000, 'unixepoch')",
            "CAST(julianday(s.day) - julianday(f.day) AS INTEGER)",
        ],
    }
}

/// Every tenth match is the race. Each seat has a visit of its own, and every other a wait. Every fourth match
/// had a challenge, and every third comes with a page that was left without an account.
fn script([matches, players]: [u64; 2], [duel, race]: [&str; 2], is_postgres: bool) -> String {
    let ([id, at, day, days_later], first_ms) = (spellings(is_postgres), now_ms() - YEAR_MS);
    let step_ms = YEAR_MS / matches;
    format!(
        "BEGIN;
         CREATE TEMPORARY TABLE n AS WITH RECURSIVE up (i) AS (
             SELECT CAST(0 AS BIGINT) UNION ALL SELECT i + 1 FROM up WHERE i + 1 < {matches}
         ) SELECT i, {id} AS id, ms, {at} AS at, {day} AS day, i * {players} / {matches} AS newcomer,
             CASE WHEN i % 10 = 9 THEN '{race}' ELSE '{duel}' END AS original
         FROM (SELECT i, {first_ms} + i * {step_ms} AS ms FROM up) times;
         CREATE TEMPORARY TABLE sat AS
         SELECT n.*, o.seat, 1000 + 2 * i + o.seat AS sequence, m.game, {FIRST_PLAYER} + CASE WHEN o.seat = 0 THEN newcomer
             WHEN i % 3 = 0 THEN i / 3 % {REGULARS} ELSE newcomer - (1 + i * 7919 % 4000) % (newcomer + 1) END AS player
         FROM n CROSS JOIN seats o CROSS JOIN matches m WHERE o.match_id = original AND m.id = original;
         CREATE TEMPORARY TABLE firsts AS
         SELECT player, min(at) AS at, min(day) AS day, max(at) AS last_at, count(*) AS seats FROM sat GROUP BY player;
         INSERT INTO players (id, name, kind, created_at) SELECT player, 'Player ' || player, 'guest', at FROM firsts;
         INSERT INTO matches (id, game, game_version, status, options, size, open_seats, creator_id, turn_ms,
             forfeit_after, private, fast, created_at, started_at, ended_at, scenery)
         SELECT n.id, game, game_version, status, options, 2, FALSE, {FIRST_PLAYER} + newcomer, 60000, 3, FALSE, FALSE,
             at, at, at, scenery FROM n CROSS JOIN matches m WHERE m.id = original;
         INSERT INTO seats (match_id, seat, player_id, score, rank, outcome, rating_before, uncertainty_before,
             rating_after, uncertainty_after, seated_at, first_move_at)
         SELECT id, seat, player, 80, 1 + (i + seat) % 2, CASE (i + seat) % 2 WHEN 0 THEN 'won' ELSE 'lost' END,
             1500, 100, 1510, 90, at, at FROM sat;
         INSERT INTO log_entries (match_id, stream, seq, epoch, at_ms, seat, proposal, timeout, kind, event, whole_body)
         SELECT id, 0, seq, 1, ms + seq, seat, proposal, timeout, kind, event, whole_body
         FROM n CROSS JOIN log_entries e WHERE e.match_id = original;
         INSERT INTO sequences (id, stream, seat, player_id, last_number, last_ms, match_id, game, is_due,
             model_version, type, confidence, fit, actions)
         SELECT sequence, 0, seat, player, 1000, ms, id, game, FALSE, 1, 'farmer', 0.9, 0.5, 45 FROM sat;
         INSERT INTO sequence_actions (sequence_id, number, at_ms, tick, x, y, action)
         SELECT sequence, number, ms + number, tick, x, y, action
         FROM sat s CROSS JOIN (SELECT * FROM actions WHERE match_id IN ('{duel}', '{race}') LIMIT 100000) a
         WHERE a.match_id = original AND a.seat = s.seat;
         INSERT INTO player_days SELECT game, day, player, max(at) FROM sat GROUP BY game, day, player;
         INSERT INTO player_types (player_id, game, type, confidence, actions, model_version, since, checked_at, fit,
             probabilities)
         SELECT player, game, 'farmer', 0.9, 100, 1, min(at), (SELECT max(ended_at) FROM matches), 0.5,
             '{{\"builder\":0.05,\"farmer\":0.9,\"invader\":0.03,\"blocker\":0.02}}' FROM sat GROUP BY player, game;
         INSERT INTO player_visits (player_id, number, began_ms, ended_ms, next_ms, connections, round_trips,
             round_trips_us, packets, lost_packets, day, who, transport)
         SELECT player, row_number() OVER own, ms, ms + i * 7919 % 4000000, lead(ms) OVER own, 1, 1,
             i * 104729 % 300000, 1000, i % 9, day, 'people', 'webtransport'
         FROM sat WINDOW own AS (PARTITION BY player ORDER BY i, seat) ORDER BY i;
         INSERT INTO player_visits (number, began_ms, ended_ms, connections, round_trips, round_trips_us, packets,
             lost_packets, day, who, transport)
         SELECT 1, ms, ms + 9000, 1, 1, 40000, 20, 0, day, 'anonymous', 'webtransport' FROM n WHERE i % 3 = 0;
         INSERT INTO visit_days
         SELECT DISTINCT 'people', f.day, {days_later}, f.player FROM sat s JOIN firsts f ON f.player = s.player;
         INSERT INTO player_waits (player_id, began_ms, ended_ms, day, bot_offered, who, game, outcome)
         SELECT player, ms, ms + i % 30000, day, FALSE, 'people', game,
             CASE WHEN i % 7 = 0 THEN 'cancelled' ELSE 'matched' END FROM sat WHERE seat = 0;
         INSERT INTO letters (to_id, from_id, match_id, kind, answer, at, expires_at, settled_at)
         SELECT player, {FIRST_PLAYER} + newcomer, id, 'challenge', 'accepted', at, at, at FROM sat
         WHERE seat = 1 AND i % 4 = 0;
         INSERT INTO milestones (player_id, asked_at, started_at, moved_at, finished_at, finished_again_at)
         SELECT player, at, at, at, at, CASE WHEN seats > 1 THEN last_at END FROM firsts;
         DELETE FROM seat_tallies;
         DROP TABLE n; DROP TABLE sat; DROP TABLE firsts;
         COMMIT;
         {}",
        match is_postgres {
            true => "SELECT setval(pg_get_serial_sequence('players', 'id'), max(id)) FROM players;
                     SELECT setval(pg_get_serial_sequence('sequences', 'id'), max(id)) FROM sequences;",
            false => "",
        }
    )
}

/// Stores at least so many actions, of about so many players.
pub async fn fill(url: &str, data: &Path, [actions, players]: [u64; 2]) -> Result<()> {
    let duel = play("match carcassonne --bots utility,utility --seed 1", url, data).await?;
    let race = play("match motocross --bots line,daredevil --fast --set laps=1", url, data).await?;
    let database = Database::new(Some(url), data)?;
    let sql = format!(
        "SELECT count(*) FILTER (WHERE match_id = '{duel}') * 9 + count(*) FILTER (WHERE match_id = '{race}')
         FROM actions"
    );
    let in_ten = super::ask(&database, &sql).await?.1[0][0].as_u64().unwrap_or_default().max(1);
    let matches = (actions.div_ceil(in_ten) * 10).max(players);
    tracing::info!("storing {matches} matches");
    let is_postgres = url.starts_with("postgres");
    execute(url, script([matches, players], [&duel, &race], is_postgres)).await?;
    let store = database.open().await?;
    if is_postgres {
        // As autovacuum would have, in a year. Only this schema's tables are touched.
        let sql =
            "SELECT string_agg(tablename, ', ') FROM pg_tables WHERE schemaname = current_schema()";
        let tables = super::ask(&database, sql).await?.1.remove(0).remove(0);
        execute(url, format!("VACUUM ANALYZE {}", tables.as_str().unwrap_or("players"))).await?;
    }
    store.migrate().await?;
    store.close().await;
    Ok(())
}
