//! What the node that runs a tournament reads and writes. As with a match's log, each node that takes
//! one over raises its epoch, and the steps of an earlier epoch are refused.

use std::{collections::BTreeMap, time::Duration};

use bastide_protocol::{
    MatchId, Seat,
    tournament::{TournamentInfo, TournamentStanding, TournamentStatus},
};
use sqlx::{AssertSqlSafe, types::Json};

use super::{Pairing, entrants::write_standings, pairings};
use crate::{
    AbortCause, Fixture, Store,
    column::{int, now, parse, time, word},
    db::Param,
};

/// The open pairings of the tournament `$1`, each with its match.
const OPEN_MATCHES: &str = "tournament_pairings p
    JOIN tournament_matches t ON t.tournament = p.tournament AND t.pairing = p.pairing AND t.attempt = p.attempt
    JOIN matches m ON m.id = t.match_id JOIN seats s ON s.match_id = m.id
    WHERE p.tournament = $1 AND p.ended_at IS NULL";

/// The match of an open pairing, which is over.
pub struct EndedMatch {
    /// The pairing's number.
    pub pairing: u64,
    /// The match.
    pub match_id: MatchId,
    /// Why it was aborted, if it was.
    pub abort_reason: Option<String>,
    /// Whether that is because someone never came.
    pub is_no_show: bool,
    /// Whether it finished with a seat that had never begun to play.
    pub is_unplayed: bool,
    /// In order.
    pub seats: Vec<EndedSeat>,
}

/// A seat of an [`EndedMatch`].
pub struct EndedSeat {
    /// Whether its player never came, or let the time run out without a move.
    pub was_away: bool,
    /// `None` if the match has no result, or if the seat has left an open one.
    pub rank: Option<u32>,
    /// What it has in common with its allies.
    pub side: Option<u32>,
    /// The turns on which the server moved for it while it was in play.
    pub lost_turns: u32,
}

/// A seat of a tournament's match that is in play.
pub struct WaitingSeat {
    /// Whose.
    pub entrant: u32,
    /// The match.
    pub match_id: MatchId,
    /// The seat.
    pub seat: Seat,
    /// Its pairing's.
    pub seed: u64,
}

/// What a tournament stores in one transaction.
#[derive(Default)]
pub struct Step {
    /// New pairings, and those that have a result or a new attempt, by their numbers.
    pub pairings: BTreeMap<u64, Pairing>,
    /// The active entrants who have missed a game.
    pub absent: Vec<u32>,
    /// The lines of the table that have changed.
    pub standings: Vec<TournamentStanding>,
    /// The status that it has just taken.
    pub reached: Option<TournamentStatus>,
}

row! {
    struct EndedRow {
        pairing: i64,
        match_id: String,
        abort_cause: Option<String>,
        abort_reason: Option<String>,
        is_unplayed: bool,
        was_away: bool,
        rank: Option<i64>,
        side: Option<i64>,
        lost_turns: i64,
    }
}

fn read_ended(rows: &[EndedRow]) -> sqlx::Result<EndedMatch> {
    let seat = |row: &EndedRow| EndedSeat {
        was_away: row.was_away,
        rank: row.rank.map(|it| it as u32),
        side: row.side.map(|it| it as u32),
        lost_turns: row.lost_turns as u32,
    };
    let first = rows.first().ok_or(sqlx::Error::RowNotFound)?;
    Ok(EndedMatch {
        pairing: first.pairing.cast_unsigned(),
        match_id: parse(first.match_id.clone())?,
        abort_reason: first.abort_reason.clone(),
        is_no_show: first.abort_cause == Some(word(AbortCause::NoShow)),
        is_unplayed: first.is_unplayed,
        seats: rows.iter().map(seat).collect(),
    })
}

impl Store {
    /// Makes the caller the one who runs a tournament, under the epoch that it gives.
    pub async fn take_tournament(&self, id: &str) -> sqlx::Result<u64> {
        let sql = "UPDATE tournaments SET epoch = epoch + 1 WHERE id = $1 RETURNING epoch";
        Ok(self.write().await?.one::<(i64,)>(sql, &[&id]).await?.0.cast_unsigned())
    }

    /// A tournament's revision, unless it has another epoch by now.
    pub async fn tournament_revision(&self, name: &str, epoch: u64) -> sqlx::Result<Option<u64>> {
        let sql = "SELECT revision FROM tournaments WHERE name = $1 AND epoch = $2";
        let row: Option<(i64,)> = self.read().await?.first(sql, &[&name, &int(epoch)]).await?;
        Ok(row.map(|it| it.0.cast_unsigned()))
    }

    /// The matches that have ended, and whose pairings are still open.
    pub async fn ended_matches(&self, name: &str) -> sqlx::Result<Vec<EndedMatch>> {
        let log = "log_entries WHERE match_id = m.id AND stream = 0 AND seat = s.seat";
        let sql = format!(
            "SELECT p.pairing, m.id AS match_id, abort_cause, abort_reason, s.rank, s.side,
                 unrated IS NOT DISTINCT FROM 'not_played' AS is_unplayed,
                 CASE WHEN m.status = 'aborted' THEN awaited
                     ELSE retired IS NOT DISTINCT FROM 'forfeited' AND first_move_at IS NULL END AS was_away,
                 (SELECT count(*) FROM {log} AND timeout
                     AND (s.retired IS NULL OR seq < (SELECT min(seq) FROM {log} AND kind = 'retired'))) AS lost_turns
             FROM {OPEN_MATCHES} AND m.ended_at IS NOT NULL ORDER BY p.pairing, s.seat"
        );
        let rows: Vec<EndedRow> = self.read().await?.all(AssertSqlSafe(sql), &[&name]).await?;
        rows.chunk_by(|a, b| a.pairing == b.pairing).map(read_ended).collect()
    }

    /// The match of a pairing's attempt, if it has been made.
    pub async fn fixture_match(&self, fixture: &Fixture) -> sqlx::Result<Option<MatchId>> {
        let sql = "SELECT match_id FROM tournament_matches WHERE tournament = $1 AND pairing = $2 AND attempt = $3";
        let params: [&dyn Param; 3] =
            [&fixture.tournament, &int(fixture.pairing), &int(fixture.attempt)];
        let row: Option<(String,)> = self.read().await?.first(sql, &params).await?;
        row.map(|it| parse(it.0)).transpose()
    }

    /// An entrant's seats in play, or without one the seats of all bots that have been awaited for `waited`.
    pub async fn waiting_seats(
        &self,
        name: &str,
        entrant: Option<u32>,
        waited: Duration,
    ) -> sqlx::Result<Vec<WaitingSeat>> {
        let whose = match entrant {
            Some(entrant) => format!("e.entrant = {entrant} AND w.retired IS NULL"),
            None => "e.bot <> '' AND w.is_awaited".into(),
        };
        // The match's seats are those of the pairing that nobody has missed.
        let sql = format!(
            "SELECT e.entrant, w.match_id, w.seat, w.seed FROM (
                 SELECT p.pairing, p.seed, s.match_id, s.seat, s.retired, awaited OR status = 'waiting' AS is_awaited
                 FROM {OPEN_MATCHES} AND m.ended_at IS NULL AND m.created_at <= $2) w
             JOIN tournament_seats g ON g.tournament = $1 AND g.pairing = w.pairing AND g.outcome IS NULL
             JOIN tournament_entrants e ON e.tournament = $1 AND e.entrant = g.entrant
             WHERE {whose} AND w.seat = (SELECT count(*) FROM tournament_seats
                 WHERE tournament = $1 AND pairing = w.pairing AND seat < g.seat AND outcome IS NULL)"
        );
        let rows: Vec<(i64, String, i64, i64)> =
            self.read().await?.all(AssertSqlSafe(sql), &[&name, &(now() - waited)]).await?;
        let read = |(entrant, id, seat, seed): (i64, String, i64, i64)| {
            let (entrant, seat, seed) = (entrant as u32, Seat(seat as u32), seed.cast_unsigned());
            Ok(WaitingSeat { entrant, match_id: parse(id)?, seat, seed })
        };
        rows.into_iter().map(read).collect()
    }

    /// Stores a step, and the status, times and counts of `info`. A tournament that is over loses its open
    /// pairings. Gives `false`, and stores nothing, if the tournament has another epoch by now.
    pub async fn advance_tournament(
        &self,
        (name, epoch): (&str, u64),
        info: &TournamentInfo,
        step: &Step,
    ) -> sqlx::Result<bool> {
        let mut db = self.begin().await?;
        let sql = "UPDATE tournaments SET status = $3, note = $4, started_at = $5, ends_at = $6, ended_at = $7,
                       rounds_begun = $8, games = $9, sprt = $10,
                       paused_at = CASE WHEN $3 = 'paused' THEN COALESCE(paused_at, $11) END,
                       next_status = CASE WHEN $7 IS NULL THEN NULLIF(next_status, $12) END
                   WHERE name = $1 AND epoch = $2";
        let params: [&dyn Param; 12] = [
            &name,
            &int(epoch),
            &word(info.status),
            &info.note,
            &info.started_at_ms.map(time),
            &info.ends_at_ms.map(time),
            &info.ended_at_ms.map(time),
            &int(info.rounds_begun),
            &int(info.games),
            &info.test.map(Json),
            &now(),
            &step.reached.map(word),
        ];
        if db.run(sql, &params).await? == 0 {
            return Ok(false);
        }
        pairings::write(&mut db, name, step.pairings.values()).await?;
        let sql = "UPDATE tournament_entrants SET state = 'absent'
                   WHERE tournament = $2 AND state = 'active' AND entrant IN (SELECT entrant FROM n)";
        let absent = Vec::from_iter(step.absent.iter().map(|it| (it,)));
        db.bulk::<()>(("entrant bigint", &absent), sql, &[&name]).await?;
        write_standings(&mut db, name, &step.standings).await?;
        if info.status.is_over() {
            for sql in [
                "DELETE FROM tournament_seats WHERE tournament = $1 AND pairing IN (
                     SELECT pairing FROM tournament_pairings WHERE tournament = $1 AND ended_at IS NULL)",
                "DELETE FROM tournament_pairings WHERE tournament = $1 AND ended_at IS NULL",
                "UPDATE tournament_secrets SET address = NULL WHERE tournament = $1",
            ] {
                db.run(sql, &[&name]).await?;
            }
        }
        db.commit().await.map(|()| true)
    }
}
