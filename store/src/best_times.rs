//! Each player's best time on each scenery.

use bastide_protocol::{
    Options, Seat,
    api::{BestTime, Board},
};
use sqlx::types::Json;

use crate::{
    Store,
    column::{Time, int, millis, now, parse},
    db::Db,
};

const BOARDS: u32 = 30;
const TIMES_PER_BOARD: u32 = 10;

/// Keeps the time if it is the player's best. In a fast match there is no limit to the thinking,
/// so its times do not count.
pub(crate) async fn offer(db: &mut Db, id: &String, seat: Seat, time_ms: u32) -> sqlx::Result<()> {
    let sql = "INSERT INTO best_times (game, scenery, player_id, time_ms, match_id, at)
               SELECT m.game, m.scenery, s.player_id, $3, m.id, $4
               FROM matches m JOIN seats s ON s.match_id = m.id
               WHERE m.id = $1 AND s.seat = $2 AND m.scenery IS NOT NULL AND NOT m.fast
               ON CONFLICT (game, scenery, player_id) DO UPDATE
               SET time_ms = excluded.time_ms, match_id = excluded.match_id, at = excluded.at
               WHERE excluded.time_ms < best_times.time_ms";
    db.run(sql, &[id, &int(seat.0), &int(time_ms), &now()]).await.map(drop)
}

row! {
    struct TimeRow {
        ..player,
        time_ms: i64,
        match_id: Option<String>,
        at: Time,
    }
}

impl TimeRow {
    fn read(self) -> sqlx::Result<BestTime> {
        Ok(BestTime {
            player: self.player.read()?,
            time_ms: self.time_ms as u32,
            match_id: self.match_id.map(parse).transpose()?,
            at_ms: millis(self.at),
        })
    }
}

impl Store {
    /// The sceneries on which the most players have set a time. One that no public match has used
    /// is not shown, since its hash is all that it takes to download it.
    pub async fn boards(&self, game: &String) -> sqlx::Result<Vec<Board>> {
        let sql = "SELECT b.scenery, c.uploader_id IS NOT NULL, m.options
                   FROM boards b
                   JOIN sceneries c ON c.hash = b.scenery
                   JOIN matches m ON m.id = (
                       SELECT id FROM matches WHERE scenery = b.scenery AND game = $1 AND NOT private
                       ORDER BY created_at LIMIT 1)
                   WHERE b.game = $1 ORDER BY b.players DESC, b.latest DESC LIMIT $2";
        let mut db = self.read().await?;
        let sceneries: Vec<(String, bool, Json<Options>)> =
            db.all(sql, &[game, &int(BOARDS)]).await?;
        let sql = "SELECT b.player_id, p.name, p.kind, b.time_ms, b.at,
                       CASE WHEN NOT m.private THEN m.id END AS match_id
                   FROM best_times b
                   JOIN players p ON p.id = b.player_id JOIN matches m ON m.id = b.match_id
                   WHERE b.game = $1 AND b.scenery = $2 AND p.banned_at IS NULL AND p.erased_at IS NULL
                   ORDER BY b.time_ms, b.at LIMIT $3";
        let mut boards = Vec::new();
        for (hash, uploaded, Json(options)) in sceneries {
            let rows: Vec<TimeRow> = db.all(sql, &[game, &hash, &int(TIMES_PER_BOARD)]).await?;
            let times = rows.into_iter().map(TimeRow::read).collect::<Result<_, _>>()?;
            boards.push(Board { scenery: parse(hash)?, options, uploaded, times });
        }
        Ok(boards)
    }
}
