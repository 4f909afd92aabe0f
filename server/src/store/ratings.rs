//! Results, and the ratings that they move.

use bastide_protocol::{PlayerId, Rating, Seat, Standing, api::Rated};

use super::{
    Store,
    column::{PlayerRow, int},
    db::Db,
};
use crate::rating::{self, PROVISIONAL_UNCERTAINTY, Skill};

const LEADERBOARD_ROWS: i64 = 100;

/// Writes each seat's result and, if `rated`, moves its player's rating. Gives the ratings before
/// and after.
pub(super) async fn settle(
    db: &mut Db,
    id: &String,
    game: &String,
    rated: bool,
    standings: &[Standing],
) -> sqlx::Result<Vec<(Seat, Rating, Rating)>> {
    let mut players = Vec::new();
    for standing in standings {
        let sql = "UPDATE seats SET score = $3, rank = $4 WHERE match_id = $1 AND seat = $2
                   RETURNING player_id";
        let (seat, rank) = (int(standing.seat.0), int(standing.rank));
        let (player,): (i64,) = db.one(sql, &[id, &seat, &standing.score, &rank]).await?;
        players.push((player, standing));
    }
    if !rated || players.len() < 2 {
        return Ok(Vec::new());
    }
    // Counting the match locks each rating before it is read, always in the same order.
    players.sort_by_key(|&(player, _)| player);
    let mut before = Vec::new();
    for (player, standing) in &players {
        let sql = "INSERT INTO ratings (player_id, game, rating, uncertainty, matches, wins)
                   VALUES ($1, $2, $3, $4, 1, $5) ON CONFLICT (player_id, game)
                   DO UPDATE SET matches = ratings.matches + 1, wins = ratings.wins + $5
                   RETURNING CAST(rating AS DOUBLE PRECISION), CAST(uncertainty AS DOUBLE PRECISION)";
        let (Skill { rating, uncertainty }, won) = (Skill::NEW, i64::from(standing.rank == 1));
        let (rating, uncertainty) =
            db.one(sql, &[player, game, &rating, &uncertainty, &won]).await?;
        before.push((Skill { rating, uncertainty }, standing.rank));
    }
    let mut moved = Vec::new();
    for (((player, standing), (old, _)), new) in
        players.iter().zip(&before).zip(rating::after(&before))
    {
        let sql =
            "UPDATE ratings SET rating = $3, uncertainty = $4 WHERE player_id = $1 AND game = $2";
        db.run(sql, &[player, game, &new.rating, &new.uncertainty]).await?;
        let sql = "UPDATE seats SET rating_before = $3, uncertainty_before = $4, rating_after = $5,
                       uncertainty_after = $6
                   WHERE match_id = $1 AND seat = $2";
        let seat = int(standing.seat.0);
        db.run(sql, &[id, &seat, &old.rating, &old.uncertainty, &new.rating, &new.uncertainty])
            .await?;
        moved.push((standing.seat, old.shown(), new.shown()));
    }
    Ok(moved)
}

/// What [`settle`] gave, for a match that it has been run on.
pub(super) async fn settled(db: &mut Db, id: &String) -> sqlx::Result<Vec<(Seat, Rating, Rating)>> {
    let sql = "SELECT seat, rating_before, uncertainty_before, rating_after, uncertainty_after
               FROM seats WHERE match_id = $1 AND rating_after IS NOT NULL";
    let rows: Vec<(i64, f64, f64, f64, f64)> = db.all(sql, &[id]).await?;
    let shown = |rating, uncertainty| Skill { rating, uncertainty }.shown();
    Ok(rows
        .iter()
        .map(|row| (Seat(row.0 as u32), shown(row.1, row.2), shown(row.3, row.4)))
        .collect())
}

#[derive(sqlx::FromRow)]
struct RatedRow {
    #[sqlx(flatten)]
    player: PlayerRow,
    game: String,
    rating: f64,
    uncertainty: f64,
    matches: i64,
    wins: i64,
}

impl RatedRow {
    fn read(self) -> sqlx::Result<Rated> {
        let Self { player, game, rating, uncertainty, matches, wins } = self;
        let rating = Skill { rating, uncertainty }.shown();
        Ok(Rated {
            player: player.read()?,
            game,
            rating,
            matches: matches as u32,
            wins: wins as u32,
        })
    }
}

macro_rules! rated {
    ($rest:literal) => {
        concat!(
            "SELECT player_id, name, kind, game, rating, uncertainty, matches, wins
             FROM ratings JOIN players ON id = player_id ",
            $rest
        )
    };
}

impl Store {
    /// A player's rating at each game in which they have one.
    pub async fn ratings(&self, player: PlayerId) -> sqlx::Result<Vec<Rated>> {
        let sql = rated!("WHERE player_id = $1 ORDER BY game");
        let rows = self.read().await?.all(sql, &[&int(player.0)]).await?;
        rows.into_iter().map(RatedRow::read).collect()
    }

    /// The ratings that these players have at any game.
    pub async fn ratings_of(&self, players: &[PlayerId]) -> sqlx::Result<Vec<Rated>> {
        if players.is_empty() {
            return Ok(Vec::new());
        }
        let ids: Vec<_> = players.iter().map(|player| int(player.0).to_string()).collect();
        let sql = format!("{} ({})", rated!("WHERE player_id IN"), ids.join(","));
        let rows = self.read().await?.all(sqlx::AssertSqlSafe(sql), &[]).await?;
        rows.into_iter().map(RatedRow::read).collect()
    }

    /// The best at `game`, with provisional ratings after the others.
    pub async fn leaderboard(&self, game: &String) -> sqlx::Result<Vec<Rated>> {
        let sql = rated!(
            "WHERE game = $1 AND banned_at IS NULL
             ORDER BY uncertainty > $2, rating DESC, player_id LIMIT $3"
        );
        let mut db = self.read().await?;
        let rows = db.all(sql, &[game, &PROVISIONAL_UNCERTAINTY, &LEADERBOARD_ROWS]).await?;
        rows.into_iter().map(RatedRow::read).collect()
    }
}
