//! Results, and the ratings that they move.

use std::collections::{BTreeMap, HashMap};

use bastide_protocol::{PlayerId, Rating, Seat, Standing, api::Rated};

use super::{
    Store,
    column::{PlayerRow, int},
    db::Db,
};
use crate::rating::{self, PROVISIONAL_UNCERTAINTY, Skill};

const LEADERBOARD_ROWS: i64 = 100;

/// A match that has just finished.
pub(super) struct Ending<'a> {
    pub id: &'a str,
    pub game: &'a str,
    pub rated: bool,
    pub standings: &'a [Standing],
    /// Filled in with each seat's, before and after.
    pub ratings: &'a mut Vec<(Seat, Rating, Rating)>,
}

/// Writes each seat's result, and moves the ratings by one match after another.
pub(super) async fn settle(db: &mut Db, endings: &mut [Ending<'_>]) -> sqlx::Result<()> {
    let seats =
        || endings.iter().flat_map(|ending| ending.standings.iter().map(move |it| (ending, it)));
    let results: Vec<_> = seats().map(|(of, it)| (of.id, it.seat.0, it.score, it.rank)).collect();
    let sql = "UPDATE seats SET score = n.score, rank = n.rank FROM n
               WHERE match_id = n.id AND seats.seat = n.seat RETURNING match_id, seats.seat, player_id";
    let columns = "id text, seat bigint, score bigint, rank bigint";
    let seated: Vec<(String, i64, i64)> = db.bulk((columns, &results), sql, &[]).await?;
    let players: HashMap<_, _> = seated.iter().map(|it| ((&*it.0, it.1), it.2)).collect();
    let player = |id, standing: &Standing| {
        players.get(&(id, int(standing.seat.0))).copied().ok_or(sqlx::Error::RowNotFound)
    };

    // Counting the matches locks each rating before it is read, always in the same order.
    let mut counts = BTreeMap::<_, [u32; 2]>::new();
    for (ending, standing) in seats().filter(|(ending, _)| ending.rated) {
        let [matches, wins] =
            counts.entry((player(ending.id, standing)?, ending.game)).or_default();
        (*matches, *wins) = (*matches + 1, *wins + u32::from(standing.rank == 1));
    }
    let counts: Vec<_> = counts.iter().map(|(key, it)| (key.0, key.1, it[0], it[1])).collect();
    let sql = "INSERT INTO ratings (player_id, game, matches, wins, rating, uncertainty)
               SELECT n.*, $2, $3 FROM n WHERE true ON CONFLICT (player_id, game) DO UPDATE
               SET matches = ratings.matches + excluded.matches, wins = ratings.wins + excluded.wins
               RETURNING player_id, game, CAST(rating AS DOUBLE PRECISION),
                   CAST(uncertainty AS DOUBLE PRECISION)";
    let (columns, new) = ("player bigint, game text, matches bigint, wins bigint", Skill::NEW);
    let read: Vec<(i64, String, f64, f64)> =
        db.bulk((columns, &counts), sql, &[&new.rating, &new.uncertainty]).await?;
    let mut skills: HashMap<_, _> =
        read.iter().map(|it| ((it.0, &*it.1), Skill { rating: it.2, uncertainty: it.3 })).collect();

    let mut moves = Vec::new();
    for Ending { id, game, standings, ratings, .. } in endings.iter_mut().filter(|it| it.rated) {
        let mut before = Vec::new();
        for standing in *standings {
            let skill = skills.get(&(player(id, standing)?, *game));
            before.push((*skill.ok_or(sqlx::Error::RowNotFound)?, standing.rank));
        }
        ratings.clear();
        for ((standing, (old, _)), new) in standings.iter().zip(&before).zip(rating::after(&before))
        {
            skills.insert((player(id, standing)?, *game), new);
            moves.push((
                *id,
                standing.seat.0,
                old.rating,
                old.uncertainty,
                new.rating,
                new.uncertainty,
            ));
            ratings.push((standing.seat, old.shown(), new.shown()));
        }
    }
    let skills: Vec<_> =
        skills.iter().map(|(key, it)| (key.0, key.1, it.rating, it.uncertainty)).collect();
    let sql = "UPDATE ratings SET rating = n.rating, uncertainty = n.uncertainty FROM n
               WHERE player_id = n.player AND ratings.game = n.game";
    let columns = "player bigint, game text, rating float8, uncertainty float8";
    db.bulk::<()>((columns, &skills), sql, &[]).await?;
    let sql = "UPDATE seats SET rating_before = r0, uncertainty_before = u0, rating_after = r1,
                   uncertainty_after = u1
               FROM n WHERE match_id = n.id AND seats.seat = n.seat";
    let columns = "id text, seat bigint, r0 float8, u0 float8, r1 float8, u1 float8";
    db.bulk::<()>((columns, &moves), sql, &[]).await.map(drop)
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
