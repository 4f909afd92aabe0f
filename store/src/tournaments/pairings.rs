//! A tournament's games, from their pairing to their results.

use std::collections::HashSet;

use bastide_protocol::{
    limits::LISTED_GAMES,
    tournament::{GameSeat, TournamentGame},
};
use sqlx::AssertSqlSafe;

use crate::{
    Store,
    column::{Time, int, millis, now, parse, time_text, variant, word},
    db::Db,
};

/// A game that has been paired.
#[derive(Clone, Debug, PartialEq)]
pub struct Pairing {
    /// What clients are told.
    pub game: TournamentGame,
    /// What an option's `{seed}` stands for. The games of one meeting share it.
    pub seed: u64,
    /// How many of its matches have come to nothing.
    pub attempt: u32,
}

/// Which of a tournament's games to read. At most [`LISTED_GAMES`] are given.
#[derive(Clone, Copy, Default)]
pub struct GameFilter {
    /// Those from this number up, in order. Without it the newest come first.
    pub from: Option<u64>,
    /// Only those below this number.
    pub before: Option<u64>,
    /// Only this entrant's.
    pub entrant: Option<u32>,
    /// Only those without a result.
    pub open: bool,
}

row! {
    struct SeatRow {
        pairing: i64,
        round: i64,
        seed: i64,
        attempt: i64,
        match_id: Option<String>,
        ended_at: Option<Time>,
        entrant: i64,
        outcome: Option<String>,
        rank: Option<i64>,
        side: Option<i64>,
        points: Option<f64>,
        lost_turns: Option<i64>,
    }
}

fn read(rows: &[SeatRow]) -> sqlx::Result<Pairing> {
    let seat = |row: &SeatRow| {
        Ok(GameSeat {
            entrant: row.entrant as u32,
            outcome: row.outcome.clone().map(variant).transpose()?,
            rank: row.rank.map(|it| it as u32),
            side: row.side.map(|it| it as u32),
            points: row.points,
            lost_turns: row.lost_turns.unwrap_or_default() as u32,
        })
    };
    let first = rows.first().ok_or(sqlx::Error::RowNotFound)?;
    let game = TournamentGame {
        number: first.pairing.cast_unsigned(),
        round: first.round as u32,
        match_id: first.match_id.clone().map(parse).transpose()?,
        seats: rows.iter().map(seat).collect::<sqlx::Result<_>>()?,
        ended_at_ms: first.ended_at.map(millis),
    };
    Ok(Pairing { game, seed: first.seed.cast_unsigned(), attempt: first.attempt as u32 })
}

/// Stores new pairings, and what has become of earlier ones.
pub(super) async fn write<'a>(
    db: &mut Db,
    name: &str,
    pairings: impl Iterator<Item = &'a Pairing>,
) -> sqlx::Result<()> {
    let (mut games, mut seats) = (Vec::new(), Vec::new());
    for Pairing { game, seed, attempt } in pairings {
        let (number, ended_at) = (int(game.number), game.ended_at_ms.and_then(time_text));
        let match_id = game.match_id.filter(|_| ended_at.is_some());
        games.push((number, game.round, int(*seed), *attempt, match_id, ended_at));
        seats.extend((0_u32..).zip(&game.seats).map(|(seat, it)| {
            (
                number,
                seat,
                it.entrant,
                it.outcome.map(word),
                it.rank,
                it.side,
                it.points,
                it.lost_turns,
            )
        }));
    }
    let columns = "pairing bigint, round bigint, seed bigint, attempt bigint, match_id text, ended_at timestamptz";
    // Without a WHERE, SQLite would take the ON for a join's.
    let sql = "INSERT INTO tournament_pairings (tournament, paired_at, pairing, round, seed, attempt, match_id, ended_at)
               SELECT $2, $3, * FROM n WHERE true ON CONFLICT (tournament, pairing) DO UPDATE
               SET attempt = excluded.attempt, match_id = excluded.match_id, ended_at = excluded.ended_at";
    db.bulk::<()>((columns, &games), sql, &[&name, &now()]).await?;
    let columns =
        "pairing bigint, seat bigint, entrant bigint, outcome text, rank bigint, side bigint,
        points float8, lost_turns bigint";
    let sql = "INSERT INTO tournament_seats SELECT $2, * FROM n WHERE true
               ON CONFLICT (tournament, pairing, seat) DO UPDATE SET outcome = excluded.outcome,
                   rank = excluded.rank, side = excluded.side, points = excluded.points, lost_turns = excluded.lost_turns";
    db.bulk::<()>((columns, &seats), sql, &[&name]).await.map(drop)
}

impl Store {
    /// Games of a tournament. An open one has the match of its present attempt, if that has been made.
    pub async fn pairings(&self, name: &str, filter: GameFilter) -> sqlx::Result<Vec<Pairing>> {
        let order = if filter.from.is_some() { "ASC" } else { "DESC" };
        let rows = match filter.entrant {
            Some(entrant) => format!("tournament_seats WHERE entrant = {entrant} AND"),
            None if filter.open => "tournament_pairings WHERE ended_at IS NULL AND".into(),
            None => "tournament_pairings WHERE".into(),
        };
        let sql = format!(
            "SELECT p.pairing, round, seed, p.attempt, COALESCE(p.match_id, m.match_id) AS match_id, ended_at,
                 entrant, outcome, rank, side, points, lost_turns
             FROM (SELECT pairing FROM {rows} tournament = $1 AND pairing >= $2 AND pairing < $3
                 ORDER BY pairing {order} LIMIT {LISTED_GAMES}) chosen
             JOIN tournament_pairings p ON p.tournament = $1 AND p.pairing = chosen.pairing
             JOIN tournament_seats s ON s.tournament = $1 AND s.pairing = chosen.pairing
             LEFT JOIN tournament_matches m ON m.tournament = $1 AND m.pairing = p.pairing AND m.attempt = p.attempt
             ORDER BY p.pairing {order}, seat"
        );
        let [from, before] = [filter.from.unwrap_or(0), filter.before.unwrap_or(u64::MAX)]
            .map(|it| i64::try_from(it).unwrap_or(i64::MAX));
        let rows: Vec<SeatRow> =
            self.read().await?.all(AssertSqlSafe(sql), &[&name, &from, &before]).await?;
        rows.chunk_by(|a, b| a.pairing == b.pairing).map(read).collect()
    }

    /// The number that a tournament's next pairing gets. Those of dropped pairings that have had a match are
    /// not used again.
    pub async fn next_pairing(&self, name: &str) -> sqlx::Result<u64> {
        next_number(&mut self.read().await?, name).await
    }

    /// Adds games that have ended elsewhere, but none whose entrants have a pairing in its round, in the same
    /// seats. Gives `false`, and adds none, while the tournament runs.
    pub async fn add_tournament_games(
        &self,
        name: &str,
        games: &[TournamentGame],
    ) -> sqlx::Result<bool> {
        let mut db = self.begin().await?;
        let sql = "UPDATE tournaments SET epoch = epoch + 1
                   WHERE name = $1 AND status IS DISTINCT FROM 'running' AND next_status IS NULL";
        if db.run(sql, &[&name]).await? == 0 {
            return Ok(false);
        }
        let rounds = Vec::from_iter(HashSet::<_>::from_iter(games.iter().map(|it| (it.round,))));
        let sql = "SELECT p.pairing, p.round, entrant FROM n
                   JOIN tournament_pairings p ON p.tournament = $2 AND p.round = n.round
                   JOIN tournament_seats s ON s.tournament = $2 AND s.pairing = p.pairing ORDER BY 1, seat";
        let rows: Vec<(i64, i64, i64)> = db.bulk(("round bigint", &rounds), sql, &[&name]).await?;
        let key =
            |rows: &[(i64, i64, i64)]| (rows[0].1, Vec::from_iter(rows.iter().map(|it| it.2)));
        let mut known: HashSet<_> = rows.chunk_by(|a, b| a.0 == b.0).map(key).collect();
        let is_new = |game: &&TournamentGame| {
            known.insert((int(game.round), game.seats.iter().map(|it| int(it.entrant)).collect()))
        };
        let numbered = |(number, game): (u64, &TournamentGame)| Pairing {
            game: TournamentGame { number, ..game.clone() },
            seed: 0,
            attempt: 0,
        };
        let numbers = next_number(&mut db, name).await?..;
        let new: Vec<_> = numbers.zip(games.iter().filter(is_new)).map(numbered).collect();
        write(&mut db, name, new.iter()).await?;
        let sql = "UPDATE tournaments SET games = games + $2,
                       rounds_begun = (SELECT COALESCE(max(round) + 1, 0) FROM tournament_pairings WHERE tournament = $1)
                   WHERE name = $1";
        db.run(sql, &[&name, &(new.len() as i64)]).await?;
        db.commit().await.map(|()| true)
    }
}

async fn next_number(db: &mut Db, name: &str) -> sqlx::Result<u64> {
    let sql = "SELECT (SELECT max(pairing) FROM tournament_pairings WHERE tournament = $1),
                   (SELECT max(pairing) FROM tournament_matches WHERE tournament = $1)";
    let (paired, made): (Option<i64>, Option<i64>) = db.one(sql, &[&name]).await?;
    Ok(paired.max(made).map_or(0, |last| last.cast_unsigned() + 1))
}
