//! Results, and the ratings that they move.

use std::collections::{BTreeSet, HashMap};

use bastide_protocol::{PlayerId, Seat, api::Rated};

use crate::rating::{self, Outcome, PROVISIONAL_MATCHES, Place, Skill};
use crate::{
    Store,
    column::{int, word},
    db::Db,
    write::SeatResult,
};

const LEADERBOARD_ROWS: i64 = 100;

/// A seat of a match that is being rated.
pub(crate) struct Entrant {
    pub seat: i64,
    pub player: i64,
    pub place: Place,
}

/// A match, a seat, its outcome, its rating, uncertainty and matches before, and the first two after.
type SeatRow =
    (String, i64, Option<String>, Option<f64>, Option<f64>, Option<u32>, Option<f64>, Option<f64>);

/// Ratings in memory, as one match after another moves them.
#[derive(Default)]
pub(crate) struct Book {
    /// The skill and the wins, by player and game.
    players: HashMap<(i64, String), (Skill, u32)>,
    seats: Vec<SeatRow>,
}

impl Book {
    fn skill(&self, player: i64, game: &str) -> Skill {
        self.players.get(&(player, game.into())).map_or(Skill::NEW, |it| it.0)
    }

    fn note(
        &mut self,
        (id, seat): (&str, i64),
        outcome: Option<Outcome>,
        before: Option<Skill>,
        after: Option<Skill>,
    ) {
        let [(r0, u0), (r1, u1)] =
            [before, after].map(|skill| skill.map(|it| (it.rating, it.uncertainty)).unzip());
        let matches = before.map(|it| it.matches);
        self.seats.push((id.into(), seat, outcome.map(word), r0, u0, matches, r1, u1));
    }

    /// Gives a seat its player's rating as it is now.
    pub fn restate(&mut self, id: &str, game: &str, seat: i64, player: i64) {
        self.note((id, seat), None, Some(self.skill(player, game)), None);
    }

    /// Enters a match's outcomes, and with `restates` the ratings that an unrated one began with. Gives
    /// each seat's skill before and after, if it is `rated`.
    pub fn enter(
        &mut self,
        (id, game): (&str, &str),
        entrants: &[Entrant],
        rated: bool,
        restates: bool,
    ) -> Vec<[Skill; 2]> {
        let places: Vec<_> = entrants.iter().map(|it| it.place).collect();
        let before: Vec<_> = entrants.iter().map(|it| self.skill(it.player, game)).collect();
        let after = if rated { rating::after(&before, &places) } else { Vec::new() };
        for (index, entrant) in entrants.iter().enumerate() {
            let (outcome, after) = (rating::outcome(&places, index), after.get(index).copied());
            let before = Some(before[index]).filter(|_| rated || restates);
            self.note((id, entrant.seat), Some(outcome), before, after);
            if let Some(after) = after {
                let own = self.players.entry((entrant.player, game.into())).or_insert((after, 0));
                *own = (after, own.1 + u32::from(outcome == Outcome::Won));
            }
        }
        before.into_iter().zip(after).map(Into::into).collect()
    }

    /// Writes what has been entered for seats since the last call.
    pub async fn write_seats(&mut self, db: &mut Db) -> sqlx::Result<()> {
        let columns = "id text, seat bigint, outcome text, r0 float8, u0 float8, m0 bigint,
            r1 float8, u1 float8";
        let sql =
            "UPDATE seats SET outcome = n.outcome, rating_before = COALESCE(r0, rating_before),
                       uncertainty_before = COALESCE(u0, uncertainty_before),
                       rated_before = COALESCE(m0, rated_before),
                       rating_after = r1, uncertainty_after = u1
                   FROM n WHERE match_id = n.id AND seats.seat = n.seat";
        db.bulk::<()>((columns, &std::mem::take(&mut self.seats)), sql, &[]).await.map(drop)
    }

    pub async fn write_players(&self, db: &mut Db) -> sqlx::Result<()> {
        let rows = self.players.iter().map(|((player, game), (skill, wins))| {
            (player, game, skill.rating, skill.uncertainty, skill.matches, wins)
        });
        let columns = "player bigint, game text, rating float8, uncertainty float8, matches bigint, wins bigint";
        let sql = "INSERT INTO ratings (player_id, game, rating, uncertainty, matches, wins)
                   SELECT * FROM n WHERE true ON CONFLICT (player_id, game) DO UPDATE
                   SET rating = excluded.rating, uncertainty = excluded.uncertainty,
                       matches = excluded.matches, wins = excluded.wins";
        db.bulk::<()>((columns, &rows.collect::<Vec<_>>()), sql, &[]).await.map(drop)
    }
}

/// A match that has just finished.
pub(crate) struct Ending<'a> {
    pub id: &'a str,
    pub game: &'a str,
    pub rated: bool,
    pub results: &'a mut [SeatResult],
}

/// Writes each seat's result, moves the ratings by one match after another, and fills them in.
pub(crate) async fn settle(db: &mut Db, endings: &mut [Ending<'_>]) -> sqlx::Result<()> {
    let seats = || endings.iter().flat_map(|of| of.results.iter().map(move |it| (of, it)));
    let results: Vec<_> = seats().map(|(of, it)| (of.id, it.seat.0, it.score, it.rank)).collect();
    let sql = "UPDATE seats SET score = n.score, rank = n.rank FROM n
               WHERE match_id = n.id AND seats.seat = n.seat
               RETURNING match_id, seats.seat, player_id, side";
    let columns = "id text, seat bigint, score bigint, rank bigint";
    let seated: Vec<(String, i64, i64, Option<i64>)> =
        db.bulk((columns, &results), sql, &[]).await?;
    let seated: HashMap<_, _> = seated.iter().map(|it| ((&*it.0, it.1), (it.2, it.3))).collect();
    let entrant = |id, result: &SeatResult| {
        let seat = int(result.seat.0);
        let &(player, side) = seated.get(&(id, seat)).ok_or(sqlx::Error::RowNotFound)?;
        let place = Place { rank: result.rank, side: side.map(|side| side as u32) };
        sqlx::Result::Ok(Entrant { seat, player, place })
    };

    // The statement locks each rating as it reads it, always in the same order.
    let keys = seats()
        .filter(|(of, _)| of.rated)
        .map(|(of, it)| Ok((entrant(of.id, it)?.player, of.game)));
    let keys = Vec::from_iter(keys.collect::<sqlx::Result<BTreeSet<_>>>()?);
    let sql = "INSERT INTO ratings (player_id, game, rating, uncertainty, matches, wins)
               SELECT n.*, $2, $3, 0, 0 FROM n WHERE true
               ON CONFLICT (player_id, game) DO UPDATE SET wins = ratings.wins
               RETURNING player_id, game, CAST(rating AS DOUBLE PRECISION),
                   CAST(uncertainty AS DOUBLE PRECISION), matches, wins";
    let (columns, new) = ("player bigint, game text", Skill::NEW);
    let read: Vec<(i64, String, f64, f64, i64, i64)> =
        db.bulk((columns, &keys), sql, &[&new.rating, &new.uncertainty]).await?;
    let mut book = Book::default();
    for (player, game, rating, uncertainty, matches, wins) in read {
        let skill = Skill { rating, uncertainty, matches: matches as u32 };
        book.players.insert((player, game), (skill, wins as u32));
    }

    for Ending { id, game, rated, results } in endings {
        let entrants =
            results.iter().map(|it| entrant(*id, it)).collect::<sqlx::Result<Vec<Entrant>>>()?;
        for (result, skills) in
            results.iter_mut().zip(book.enter((id, game), &entrants, *rated, false))
        {
            result.ratings = Some(skills.map(Skill::shown));
        }
    }
    book.write_players(db).await?;
    book.write_seats(db).await
}

/// Fills in what [`settle`] did, for a match that it has been run on.
pub(crate) async fn settled(
    db: &mut Db,
    id: &String,
    results: &mut [SeatResult],
) -> sqlx::Result<()> {
    let sql = "SELECT seat, rating_before, rating_after, rated_before
               FROM seats WHERE match_id = $1 AND rating_after IS NOT NULL";
    for (seat, before, after, matches) in db.all::<(i64, f64, f64, i64)>(sql, &[id]).await? {
        let own = results.iter_mut().filter(|it| it.seat == Seat(seat as u32));
        own.for_each(|it| it.ratings = Some([shown(before, matches), shown(after, matches + 1)]));
    }
    Ok(())
}

/// A stored rating that rests on so many matches.
pub(crate) fn shown(rating: f64, matches: i64) -> bastide_protocol::Rating {
    Skill { rating, matches: matches as u32, ..Skill::NEW }.shown()
}

row! {
    struct RatedRow {
        ..player,
        game: String,
        rating: f64,
        matches: i64,
        wins: i64,
    }
}

impl RatedRow {
    fn read(self) -> sqlx::Result<Rated> {
        let Self { player, game, rating, matches, wins } = self;
        let (player, rating) = (player.read()?, shown(rating, matches));
        Ok(Rated { player, game, rating, matches: matches as u32, wins: wins as u32 })
    }
}

macro_rules! rated {
    ($rest:literal) => {
        concat!(
            "SELECT player_id, name, kind, game, rating, matches, wins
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
            "WHERE game = $1 AND banned_at IS NULL AND erased_at IS NULL
             ORDER BY matches < 10, rating DESC, player_id LIMIT $2"
        );
        // The number is written out, here and in the index that gives this order.
        const { assert!(PROVISIONAL_MATCHES == 10) };
        let rows = self.read().await?.all(sql, &[game, &LEADERBOARD_ROWS]).await?;
        rows.into_iter().map(RatedRow::read).collect()
    }
}
