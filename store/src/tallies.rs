//! Counts each finished match's results by day, seat, role and map, for the view `balance`.

use sqlx::AssertSqlSafe;

use crate::{Store, db::Db};

/// Adds the matches `m` that `which` gives, which ends in a WHERE clause.
fn statement(db: &mut Db, which: &str) -> String {
    let (day, writer) =
        db.either(("day_of(m.ended_at)", "pg_backend_pid()"), ("substr(m.ended_at, 1, 10)", "0"));
    let sums = ["played", "wins", "draws", "resigned", "forfeited", "scores", "score_sum"]
        .map(|column| format!("{column} = seat_tallies.{column} + excluded.{column}"))
        .join(", ");
    format!(
        "INSERT INTO seat_tallies
         SELECT m.game, (
                 SELECT CASE count(*) FILTER (WHERE p.kind IN ('guest', 'member'))
                     WHEN 0 THEN 'bots' WHEN count(*) THEN 'people' ELSE 'mixed' END
                 FROM seats o JOIN players p ON p.id = o.player_id WHERE o.match_id = m.id),
             {day}, substr(COALESCE(m.options ->> 'scenario', ''), 1, 64), COALESCE(m.scenery, ''), m.size,
             s.seat, COALESCE(s.role, ''), COALESCE(s.side, -1), {writer}, count(*),
             count(*) FILTER (WHERE s.outcome = 'won'), count(*) FILTER (WHERE s.outcome = 'drawn'),
             count(*) FILTER (WHERE s.retired = 'resigned'), count(*) FILTER (WHERE s.retired = 'forfeited'),
             count(s.score), COALESCE(sum(CAST(s.score AS DOUBLE PRECISION)), 0)
         FROM {which} AND s.match_id = m.id AND m.status = 'finished' AND NOT m.open_seats
             AND COALESCE(m.unrated, '') <> 'not_played' AND s.outcome <> 'unopposed'
         GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9
         ON CONFLICT (game, who, day, scenario, scenery, size, seat, role, side, writer) DO UPDATE SET {sums}"
    )
}

/// Adds matches that have just finished, and whose seats have their outcomes.
pub(crate) async fn count(db: &mut Db, matches: &[(&str,)]) -> sqlx::Result<()> {
    if matches.is_empty() {
        return Ok(());
    }
    let sql = statement(db, "n CROSS JOIN matches m CROSS JOIN seats s WHERE m.id = n.id");
    db.bulk::<()>(("id text", matches), &sql, &[]).await.map(drop)
}

impl Store {
    /// Counts all matches if none is counted. A migration cannot, since old results get their outcomes after it.
    pub(crate) async fn tally_if_missing(&self) -> sqlx::Result<()> {
        let sql = "SELECT TRUE FROM seat_tallies LIMIT 1";
        if self.read().await?.first::<(bool,)>(sql, &[]).await?.is_some() {
            return Ok(());
        }
        let mut db = self.begin().await?;
        if !self.writer.is_sqlite() {
            db.run("LOCK TABLE seat_tallies IN EXCLUSIVE MODE", &[]).await?;
        }
        let which = "matches m CROSS JOIN seats s WHERE NOT EXISTS (SELECT 1 FROM seat_tallies)";
        let sql = statement(&mut db, which);
        db.run(AssertSqlSafe(sql), &[]).await?;
        db.commit().await
    }
}
