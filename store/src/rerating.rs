//! Rating all stored results again, when some were rated by another model.

use crate::rating::Place;
use crate::{
    Store,
    column::now,
    db::Db,
    ratings::{Book, Entrant},
};

const MATCHES_PER_STATEMENT: usize = 2000;

/// A match's number among those asked for, a seat, its player, its rank and its side.
type SeatRow = (i64, i64, i64, Option<i64>, Option<i64>);

/// Only the present model writes an outcome.
async fn is_outdated(db: &mut Db) -> sqlx::Result<bool> {
    let sql = "SELECT TRUE FROM seats WHERE rank IS NOT NULL AND outcome IS NULL LIMIT 1";
    Ok(db.first::<(bool,)>(sql, &[]).await?.is_some())
}

impl Store {
    /// It is one transaction, so it is done wholly or not at all.
    pub(crate) async fn rate_again_if_outdated(&self) -> sqlx::Result<()> {
        if !is_outdated(&mut self.read().await?).await? {
            return Ok(());
        }
        let mut db = self.begin().await?;
        if !self.writer.is_sqlite() {
            // In the order in which a commit takes them.
            db.run("LOCK TABLE seats, ratings IN EXCLUSIVE MODE", &[]).await?;
        }
        let sql = "SELECT id, game, status = 'finished' AND unrated IS NULL AND NOT open_seats
                   FROM matches ORDER BY COALESCE(ended_at, $1), id";
        let matches: Vec<(String, String, bool)> = db.all(sql, &[&now()]).await?;
        tracing::info!("rating the {} stored matches again", matches.len());
        let mut book = Book::default();
        for matches in matches.chunks(MATCHES_PER_STATEMENT) {
            let ids: Vec<_> = matches.iter().map(|it| &it.0).enumerate().collect();
            let sql = "SELECT number, seat, player_id, rank, side
                       FROM n JOIN seats ON match_id = n.id ORDER BY number, seat";
            let seats: Vec<SeatRow> = db.bulk(("number bigint, id text", &ids), sql, &[]).await?;
            for seats in seats.chunk_by(|a, b| a.0 == b.0) {
                let (id, game, rated) = &matches[seats[0].0 as usize];
                let mut entrants = Vec::new();
                for &(_, seat, player, rank, side) in seats {
                    let side = side.map(|side| side as u32);
                    match rank.map(|rank| Place { rank: rank as u32, side }) {
                        Some(place) => entrants.push(Entrant { seat, player, place }),
                        None => book.restate(id, game, seat, player),
                    }
                }
                book.enter((id, game), &entrants, *rated && entrants.len() > 1, true);
            }
            book.write_seats(&mut db).await?;
        }
        db.run("DELETE FROM ratings", &[]).await?;
        book.write_players(&mut db).await?;
        db.commit().await
    }
}
