//! The books of `bastide tournament`. Its tables are stable, and these types are not.

use bastide_protocol::{MatchId, Options};
use sqlx::types::Json;

use super::{
    Database, Store, StoreError,
    column::{int, now, parse},
};

/// One game of a tournament.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bout {
    /// From 0.
    pub round: u32,
    /// The entrants, by seat.
    pub entrants: [u32; 2],
    /// The match.
    pub match_id: MatchId,
    /// What the first seat got: 1, 0.5 or 0.
    pub points: f64,
}

/// A tournament in a database.
pub struct Tournament {
    store: Store,
    name: String,
}

impl Tournament {
    /// Begins one, or takes it up again if its terms are the same. `entrants` are names and versions.
    pub async fn enter(
        database: &Database,
        name: &str,
        (game, options, seed): (&str, &Options, u64),
        entrants: &[(String, String)],
    ) -> Result<Self, StoreError> {
        let _claim = if database.require().is_err() { database.claim()? } else { None };
        let store = database.open().await?;
        store.migrate().await?;
        let mut db = store.begin().await?;
        let sql = "INSERT INTO tournaments (name, game, options, seed, created_at)
                   VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING";
        if db.run(sql, &[&name, &game, &Json(options), &int(seed), &now()]).await? > 0 {
            for (entrant, (bot, version)) in (0_i64..).zip(entrants) {
                let sql = "INSERT INTO tournament_entrants (tournament, entrant, bot, version)
                           VALUES ($1, $2, $3, $4)";
                db.run(sql, &[&name, &entrant, bot, version]).await?;
            }
        }
        let sql = "SELECT game, options, seed FROM tournaments WHERE name = $1";
        let terms: (String, Json<Options>, i64) = db.one(sql, &[&name]).await?;
        let sql =
            "SELECT bot, version FROM tournament_entrants WHERE tournament = $1 ORDER BY entrant";
        let known: Vec<(String, String)> = db.all(sql, &[&name]).await?;
        let differences = [
            (terms.0 != game, "another game"),
            (terms.1.0 != *options, "other options"),
            (terms.2 != int(seed), "another seed"),
            (known != entrants, "other bots, or other versions of them"),
        ];
        if let Some((_, what)) = differences.iter().find(|(differs, _)| *differs) {
            let why = format!("the tournament {name:?} began with {what}; give another --name");
            return Err(StoreError::Database(why));
        }
        db.commit().await?;
        Ok(Self { store, name: name.into() })
    }

    /// The games that have been played, in order.
    pub async fn bouts(&self) -> Result<Vec<Bout>, StoreError> {
        let sql = "SELECT round, first_entrant, second_entrant, match_id, first_points
                   FROM tournament_games WHERE tournament = $1 ORDER BY 1, 2, 3";
        let rows: Vec<(i64, i64, i64, String, f64)> =
            self.store.read().await?.all(sql, &[&self.name]).await?;
        let bout = |(round, first, second, id, points)| {
            let entrants = [first as u32, second as u32];
            Ok(Bout { round: round as u32, entrants, match_id: parse(id)?, points })
        };
        rows.into_iter().map(bout).collect()
    }

    /// Keeps a game, unless another run has played it meanwhile.
    pub async fn add(&self, bout: Bout) -> Result<(), StoreError> {
        let sql = "INSERT INTO tournament_games
                       (tournament, round, first_entrant, second_entrant, match_id, first_points, at)
                   VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING";
        let ([first, second], id) = (bout.entrants.map(int), bout.match_id.to_string());
        let mut db = self.store.write().await?;
        db.run(sql, &[&self.name, &int(bout.round), &first, &second, &id, &bout.points, &now()])
            .await?;
        Ok(())
    }

    /// Keeps each entrant's rating and the ends of its interval, and finishes with the database.
    pub async fn close(self, ratings: &[[f64; 3]]) -> Result<(), StoreError> {
        let mut db = self.store.begin().await?;
        for (entrant, [rating, low, high]) in (0_i64..).zip(ratings) {
            let sql =
                "UPDATE tournament_entrants SET rating = $3, rating_low = $4, rating_high = $5
                       WHERE tournament = $1 AND entrant = $2";
            db.run(sql, &[&self.name, &entrant, rating, low, high]).await?;
        }
        db.commit().await?;
        self.store.close().await;
        Ok(())
    }
}
