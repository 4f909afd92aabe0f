//! Turns the matches that have ended, and the games that cannot be played, into results.

use bastide_protocol::{
    Rejection,
    tournament::{EntrantState, GameOutcome, GameSeat, TournamentGame},
};
use bastide_store::{EndedMatch, Pairing, now_ms, rejection};
use bastide_tournament::{Outcome, points};

use super::Director;

/// A game whose match is aborted is played again, up to so many times in all.
const ATTEMPTS: u32 = 5;

pub(super) fn outcomes(game: &TournamentGame) -> Vec<Outcome> {
    let outcome = |seat: &GameSeat| match seat.outcome {
        // One that has left an open city has no rank.
        Some(GameOutcome::Played) => {
            Outcome::Played { rank: seat.rank.unwrap_or(u32::MAX), side: seat.side }
        }
        Some(GameOutcome::Unopposed) => Outcome::Unopposed,
        Some(GameOutcome::Absent) | None => Outcome::Absent,
    };
    game.seats.iter().map(outcome).collect()
}

/// The seats of a game that are, or will be, those of its match.
fn in_play(game: &mut TournamentGame) -> impl Iterator<Item = &mut GameSeat> {
    game.seats.iter_mut().filter(|it| it.outcome.is_none())
}

impl Director {
    pub(super) async fn take_results(&mut self) -> Result<(), Rejection> {
        if self.open.is_empty() {
            return Ok(());
        }
        for ended in
            self.tournaments.store.ended_matches(&self.record.name).await.map_err(rejection)?
        {
            // Its launch is heard of first, in the next pass.
            if !self.launches.has(ended.pairing)
                && let Some(pairing) = self.open.remove(&ended.pairing)
            {
                self.take_result(pairing, ended);
            }
        }
        Ok(())
    }

    fn take_result(&mut self, mut pairing: Pairing, ended: EndedMatch) {
        let EndedMatch { match_id, abort_reason, is_no_show, is_unplayed, seats, .. } = ended;
        if self.has_own_bots() && (abort_reason.is_some() || is_unplayed) {
            // Such a game says nothing of its bots, and the command must tell its user.
            if self.info().next_status.is_none() {
                let aborted = |why| format!("the server aborted {match_id} ({why})");
                self.halt(
                    abort_reason.map_or(format!("a bot never played in {match_id}"), aborted),
                );
            }
            return self.play_again(pairing);
        }
        pairing.game.match_id = Some(match_id);
        for (seat, ended) in in_play(&mut pairing.game).zip(seats) {
            if abort_reason.is_none() {
                (seat.outcome, seat.lost_turns) = (Some(GameOutcome::Played), ended.lost_turns);
                (seat.rank, seat.side) = (ended.rank, ended.side);
            } else if is_no_show && ended.was_away {
                seat.outcome = Some(GameOutcome::Absent);
            }
            // A person's page comes by itself, also when they have walked away.
            let is_person = self
                .entrants
                .get(&seat.entrant)
                .is_some_and(|it| !it.standing.player.kind.is_bot());
            if ended.was_away && (is_no_show || (is_person && abort_reason.is_none())) {
                self.mark_absent(seat.entrant);
            }
        }
        if abort_reason.is_none() || in_play(&mut pairing.game).count() < self.min_seats {
            self.settle(pairing, GameOutcome::Unopposed);
        } else if !is_no_show && pairing.attempt + 1 >= ATTEMPTS {
            self.settle(pairing, GameOutcome::Absent);
        } else {
            self.play_again(pairing);
        }
    }

    fn play_again(&mut self, mut pairing: Pairing) {
        (pairing.attempt, pairing.game.match_id) = (pairing.attempt + 1, None);
        self.keep_open(pairing);
    }

    fn mark_absent(&mut self, entrant: u32) {
        let Some(record) = self.entrants.get_mut(&entrant) else { return };
        if record.standing.state == EntrantState::Active {
            record.standing.state = EntrantState::Absent;
            self.step.absent.push(entrant);
            self.tell_of(&self.entrants[&entrant]);
        }
    }

    /// Takes those who will not come out of the games that have no match yet. A game that is left with too
    /// few, as a bye is from the start, has its result at once.
    pub(super) fn forfeit_missing(&mut self) {
        let is_missing = |seat: &GameSeat| {
            !matches!(self.state_of(seat.entrant), EntrantState::Active | EntrantState::Paused)
        };
        let mut changed = Vec::new();
        for pairing in self.open.values().filter(|it| !self.is_under_way(it)) {
            let seats = pairing.game.seats.iter().filter(|it| it.outcome.is_none());
            if seats.clone().any(is_missing) || seats.count() < self.min_seats {
                let mut pairing = pairing.clone();
                let missing = in_play(&mut pairing.game).filter(|it| is_missing(it));
                missing.for_each(|it| it.outcome = Some(GameOutcome::Absent));
                changed.push(pairing);
            }
        }
        for mut pairing in changed {
            if in_play(&mut pairing.game).count() < self.min_seats {
                self.open.remove(&pairing.game.number);
                self.settle(pairing, GameOutcome::Unopposed);
                // The round may be complete.
                self.wake.notify_one();
            } else {
                self.keep_open(pairing);
            }
        }
    }

    /// Gives a game its result, with the outcome `rest` for each seat that has none.
    fn settle(&mut self, mut pairing: Pairing, rest: GameOutcome) {
        let game = &mut pairing.game;
        in_play(game).for_each(|it| it.outcome = Some(rest));
        let points = points(&outcomes(game));
        game.seats.iter_mut().zip(points).for_each(|(seat, points)| seat.points = Some(points));
        game.ended_at_ms = Some(now_ms());
        self.record.info.games += 1;
        self.count(&pairing);
        self.step.pairings.insert(pairing.game.number, pairing);
    }
}
